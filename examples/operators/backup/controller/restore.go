package controller

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

const (
	restoreNode = "restore"
	restoreName = "backup-restore"
)

func (o Operator) restores() reconciler.Options[*v1alpha1.RestoreSession] {
	return reconciler.Options[*v1alpha1.RestoreSession]{
		For: &v1alpha1.RestoreSession{}, Build: o.buildRestore, UpdateStatus: advanceRestore, WithoutMigration: true,
		Conditions: func(r *v1alpha1.RestoreSession) *[]metav1.Condition { return &r.Status.Conditions },
		Nodes:      func(r *v1alpha1.RestoreSession) *[]reconciler.NodeStatus { return &r.Status.Nodes },
		Finished:   func(r *v1alpha1.RestoreSession) bool { return r.Status.Phase.Final() },
	}
}

func (o Operator) buildRestore(ctx context.Context, s *kube.Scope, session *v1alpha1.RestoreSession) (*component.Graph, error) {
	g, spec := component.NewGraph(), &session.Spec
	inject := func(ensurer sidecar.Ensurer, after ...component.Dependency) {
		g.Add(restoreNode, sidecar.New(s, sidecar.Values{Target: sidecar.Workload{Kind: spec.Target.Kind, Name: spec.Target.Name}, Ensurer: ensurer}), after...)
	}
	if session.Status.Phase == v1alpha1.CleaningUp {
		// The init containers restore each volume once. Left in place, they would also fill the volumes of later replicas.
		inject(sidecar.Additions{})
		return g, nil
	}

	cfg, repository, err := open(ctx, s, spec.Configuration)
	if err != nil {
		return nil, err
	}
	target, err := findTarget(cfg, "spec.target", spec.Target)
	if err != nil {
		return nil, err
	}
	inspected, err := inspectForSession(ctx, s, target)
	if err != nil {
		return nil, err
	}
	if len(inspected.hosts) > 1 && spec.Snapshot != "latest" {
		return nil, component.Invalid("spec.snapshot", `must be "latest" for a StatefulSet with several pods, each of which has its own snapshots`)
	}
	// restic heeds --host only for "latest".
	container := o.container(cfg, repository, hostFlag(spec.Target))
	container.Command = append(container.Command, "restic")

	if target.Kind == claim {
		run := restic.Job{Container: container, Claim: target.Name, RestoreSnapshot: spec.Snapshot}
		g.AddLazy(restoreNode, func(context.Context) (component.Deployer, error) {
			return once(s, run, job.Values{Name: s.Name("restore")})
		})
		return g, nil
	}
	// An init container that cannot find its snapshot would keep the application from starting.
	var found []component.Dependency
	for _, host := range inspected.hosts {
		run := restic.Job{Container: o.container(cfg, repository, "restic", "ls", "--host="+host, spec.Snapshot, "/")}
		found = append(found, g.AddLazy("find/"+host, func(context.Context) (component.Deployer, error) {
			return once(s, run, job.Values{Name: s.Name("find-" + host)})
		}))
	}
	container.Name = restoreName
	restore := restic.Restore{Container: container, Snapshot: spec.Snapshot, From: target.Container, Paths: target.Paths}
	inject(sidecar.Chain(restore, sidecar.EnsurerFunc(refuseEmptyDir)), found...)
	return g, nil
}

// refuseEmptyDir keeps a restore from succeeding in vain: taking the init containers out replaces the pods.
func refuseEmptyDir(_ context.Context, _ sidecar.Workload, pod *corev1.PodTemplateSpec) error {
	first := slices.IndexFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == restoreName })
	for _, container := range pod.Spec.InitContainers[first:] {
		for _, mount := range container.VolumeMounts {
			if mount.Name != restoreName+"-scratch" && slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
				return v.Name == mount.Name && (v.EmptyDir != nil || v.Ephemeral != nil)
			}) {
				return component.Invalid("paths", "%s is on a volume that goes with its pod, and the restored files would too", mount.MountPath)
			}
		}
	}
	return nil
}

func advanceRestore(_ context.Context, session *v1alpha1.RestoreSession, result reconciler.Result) error {
	if result.Operation != reconciler.Deploy {
		return nil
	}
	status := &session.Status
	status.Phase = cmp.Or(status.Phase, v1alpha1.Pending)
	// Once the workload may have been changed, only a Job's failure is final: a finished session would leave
	// its init containers behind.
	_, jobFailed := errors.AsType[*job.RunError](result.Err)
	switch {
	case result.Done && (status.Phase == v1alpha1.CleaningUp || session.Spec.Target.Kind == claim):
		status.Phase = v1alpha1.Succeeded
	case result.Done:
		status.Phase = v1alpha1.CleaningUp
		ready := meta.FindStatusCondition(status.Conditions, reconciler.ConditionReady)
		ready.Status, ready.Reason, ready.Message = metav1.ConditionFalse, string(status.Phase), "the files are restored"
	case jobFailed, status.Phase == v1alpha1.Pending && result.Graph == nil && component.IsTerminal(result.Err):
		status.Phase = v1alpha1.Failed
	case status.Phase == v1alpha1.Pending && result.Graph != nil:
		status.Phase = v1alpha1.Running
	}
	if status.Phase.Final() {
		status.Duration = time.Since(session.CreationTimestamp.Time).Round(time.Second).String()
	}
	return nil
}
