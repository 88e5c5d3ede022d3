package controller

import (
	"cmp"
	"context"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/sidecar/restic/drill"
)

const drillNode = "drill"

func (o Operator) drill(s *kube.Scope, cfg *v1alpha1.BackupConfiguration, repository restic.Repository) (component.Deployer, error) {
	spec := cfg.Spec.Drill
	target, err := findTarget(cfg, "spec.drill.target", spec.Target)
	if err != nil {
		return nil, err
	}
	source := restic.Source{Container: restic.Container{Image: o.Image, Repository: repository}, Host: nameOf(spec.Target), Directory: dataDirectory}
	if target.Kind == statefulSet {
		source.Host += "-" + strconv.Itoa(int(spec.Ordinal))
	}
	if len(target.Paths) > 0 {
		source.Directory = target.Paths[0]
	}
	// The user's image never runs as root. It has no need to, since the restored files belong to whoever restores them.
	check := usersContainer("check", spec.Program, cmp.Or(ptr.Deref(cfg.Spec.RunAsUser, 0), imageUser), source.Directory)
	return drill.New(s, drill.Values{
		Name: s.Name("drill"), Schedule: spec.Schedule, TimeZone: cfg.Spec.TimeZone, Suspend: cfg.Spec.Suspend,
		Source: source, Size: spec.Size, StorageClass: spec.StorageClassName,
		Check: corev1.PodTemplateSpec{Spec: corev1.PodSpec{AutomountServiceAccountToken: new(false), Containers: []corev1.Container{check}}},
	}), nil
}

// publishVerdict keeps the last verdict until there is another, or the drill is switched off.
func publishVerdict(ctx context.Context, cfg *v1alpha1.BackupConfiguration, result reconciler.Result) error {
	if cfg.Spec.Drill == nil {
		cfg.Status.LastDrill = nil
	}
	drills, isBuilt := result.Graph.Component(drillNode).(*drill.Drill)
	if !isBuilt {
		return nil
	}
	run, err := drills.Verdict(ctx)
	if run != nil {
		cfg.Status.LastDrill = &v1alpha1.Verdict{Passed: run.Succeeded, Time: metav1.NewTime(run.Time), Message: run.Message}
	}
	return err
}
