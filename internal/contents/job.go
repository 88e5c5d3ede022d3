package contents

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/sidecar/restic/resticexec"
)

const keepAsItIs = "annotate it with " + stored.ContentsAnnotation + "=" + stored.ContentsCurrent + " to use it as it is"

// failure is a terminal error with a reason of its own.
type failure struct{ reason, message string }

func (f *failure) Error() string  { return f.message }
func (f *failure) Reason() string { return f.reason }
func (f *failure) Terminal() bool { return true }

// task is what a Job does, and the words for that.
type task struct {
	name, running, failed string
	// exits has a reason and some advice for each exit code that is known.
	exits map[int32]failure
}

var (
	fillTask = task{"fill", "Filling", "RestoreFailed", map[int32]failure{
		restic.ExitNoSnapshot:           {"NoSnapshot", ", or " + strings.Replace(keepAsItIs, "it", "the claim", 1)},
		restic.ExitRepositoryUnreadable: {reason: "RepositoryUnreadable"},
		restic.ExitVolumeNotEmpty:       {"VolumeNotEmpty", ", or " + strings.Replace(keepAsItIs, "it", "the claim", 1)},
	}}
	backupTask = task{"last-backup", "BackingUp", "BackupFailed", map[int32]failure{
		int32(resticexec.Incomplete):   {message: ", or give MigrateVia.SecurityContext a user who can read every file"},
		int32(resticexec.NoRepository): {message: " once the repository exists, or leave out MigrateVia.Repository.Path"},
	}}
)

// run is pending until the Job has succeeded.
func (m *Mover) run(ctx context.Context, h *kube.Handle, t task, on *corev1.PersistentVolumeClaim, pod *corev1.PodSpec) error {
	job, claim := m.job(h.ID(), pod), on.Name
	// The outcome for an earlier claim of this name does not count.
	job.Spec.Template.Annotations = map[string]string{stored.MovedClaimAnnotation: string(on.UID)}
	job.Name = names.Label(claim+"-"+t.name+"-"+h.ID()[:5], validation.DNS1123LabelMaxLength)
	outcome, err := runs.Repeatable(ctx, attemptOf(h), job)
	pending, isPending := component.AsPending(err)
	switch {
	case isPending && h.Planning():
		return nil
	case isPending && !pending.Warning:
		seen := pending.Observation
		seen.Reason, seen.Message = t.running, "claim "+claim+": "+seen.Message
		return &component.PendingError{Observation: seen}
	case err != nil, outcome.Phase == runs.Succeeded:
		return err
	}
	known := t.exits[outcome.ExitCode]
	return &failure{cmp.Or(known.reason, t.failed), fmt.Sprintf("claim %s: Job %s %s; delete the Job to try again%s", claim, job.Name, outcome.Failure(), known.message)}
}

// RemoveJobs deletes the Jobs for a claim, or with "" for all claims. Even a pod that has ended keeps its claim from being deleted.
func RemoveJobs(ctx context.Context, h *kube.Handle, claim string) error {
	a := attemptOf(h)
	jobs, err := scope.OwnedBy(ctx, a, apiclient.Labelled, func(kind schema.GroupKind) bool { return kind == object.Job })
	if err != nil {
		return err
	}
	var gone []record.Item
	for _, o := range jobs {
		// A tenant may have put any Job of the scope into the record.
		isMover := object.MapAt(o.Live.Content(), "spec", "template", "metadata", "labels")[stored.MoverLabel] == h.ID()
		if !isMover || !stop.Mounts(o.Live.Content(), func(mounted string) bool { return claim == "" || mounted == claim }) {
			continue
		}
		remaining, err := a.Pruner().Delete(ctx, o.Ref, o.Live, nil)
		if err != nil {
			return o.Ref.Wrap(err)
		} else if remaining == nil {
			gone = append(gone, o.Item)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	return a.Entry().Update(ctx, func(e *record.Entry) { e.Objects = record.Without(e.Objects, gone) })
}

// job returns a Job that runs restic's containers in the mover's pod.
func (m *Mover) job(id string, restic *corev1.PodSpec) *batchv1.Job {
	pod, own := m.Pod.DeepCopy(), map[string]string{stored.MoverLabel: id}
	pod.InitContainers, pod.Containers = slices.Concat(pod.InitContainers, restic.InitContainers), restic.Containers
	pod.Volumes, pod.RestartPolicy = append(pod.Volumes, restic.Volumes...), restic.RestartPolicy
	if pod.SecurityContext == nil {
		pod.SecurityContext = restic.SecurityContext
	} else if generated := restic.SecurityContext; generated != nil && pod.SecurityContext.FSGroup == nil {
		pod.SecurityContext.FSGroup, pod.SecurityContext.FSGroupChangePolicy = generated.FSGroup, generated.FSGroupChangePolicy
	}
	retarget(pod, m.PodLabels, own)
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: m.Namespace}, Spec: batchv1.JobSpec{
		// restic tries again by itself, so only a pod that Kubernetes has ended is replaced.
		BackoffLimit: new(int32(0)),
		PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
			Action:          batchv1.PodFailurePolicyActionIgnore,
			OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
		}}},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: own}, Spec: *pod},
	}}
}

// retarget spreads the Jobs' pods as the application's would be spread, since a new volume stays where its first pod
// runs. They cannot have the application's labels, by which a Service would send them requests.
func retarget(pod *corev1.PodSpec, application, own map[string]string) {
	change := func(selector **metav1.LabelSelector, keys ...*[]string) {
		if parsed, err := metav1.LabelSelectorAsSelector(*selector); err == nil && len(application) > 0 && parsed.Matches(labels.Set(application)) {
			*selector = metav1.SetAsLabelSelector(own)
			for _, k := range keys {
				*k = nil
			}
		}
	}
	changeTerms := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for i := range required {
			change(&required[i].LabelSelector, &required[i].MatchLabelKeys, &required[i].MismatchLabelKeys)
		}
		for i := range preferred {
			term := &preferred[i].PodAffinityTerm
			change(&term.LabelSelector, &term.MatchLabelKeys, &term.MismatchLabelKeys)
		}
	}
	for i := range pod.TopologySpreadConstraints {
		change(&pod.TopologySpreadConstraints[i].LabelSelector, &pod.TopologySpreadConstraints[i].MatchLabelKeys)
	}
	if a := pod.Affinity; a != nil && a.PodAffinity != nil {
		changeTerms(a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := pod.Affinity; a != nil && a.PodAntiAffinity != nil {
		changeTerms(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}
