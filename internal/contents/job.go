package contents

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const keepAsItIs = "annotate the claim with " + stored.ContentsAnnotation + "=" + stored.ContentsCurrent + " to use it as it is"

// restic's exit codes for which there is advice.
const (
	exitFailure      = 1
	exitIncomplete   = 3
	exitNoRepository = 10
)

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
		exitFailure:                   {message: ", or the claim to have it made anew, as with a larger size"},
		pods.ExitNoSnapshot:           {"NoSnapshot", ", or " + keepAsItIs},
		pods.ExitRepositoryUnreadable: {reason: "RepositoryUnreadable"},
		pods.ExitVolumeNotEmpty:       {"VolumeNotEmpty", ", or " + keepAsItIs},
	}}
	backupTask = task{"last-backup", "BackingUp", "BackupFailed", map[int32]failure{
		exitIncomplete:   {message: ", or give MigrateVia.SecurityContext a user who can read every file"},
		exitNoRepository: {message: " once the repository exists, or leave out MigrateVia.Repository.Path"},
	}}
)

// run is pending until the Job has succeeded.
func (c existing) run(ctx context.Context, h *kube.Handle, t task, pod corev1.PodSpec) error {
	job, claim := c.job(h.ID(), pod), c.Name
	job.Name = t.jobName(h, claim)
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

func (t task) jobName(h *kube.Handle, claim string) string {
	return names.Label(claim+"-"+t.name+"-"+h.ID()[:5], validation.DNS1123LabelMaxLength)
}

// removeJobs deletes the Jobs for the claims. Even a pod that has ended keeps its claim from being deleted.
func removeJobs(ctx context.Context, h *kube.Handle, claims ...string) error {
	a := attemptOf(h)
	e, err := a.Entry().Get(ctx)
	if err != nil {
		return err
	}
	jobs := slices.DeleteFunc(slices.Clone(e.Objects), func(it record.Item) bool {
		return it.Ref().GroupKind() != object.Job || !slices.ContainsFunc(claims, func(claim string) bool {
			return it.Name == fillTask.jobName(h, claim) || it.Name == backupTask.jobName(h, claim)
		})
	})
	if len(jobs) == 0 {
		return nil
	}
	owned, err := scope.OwnedAmong(ctx, a, jobs, apiclient.Confirmed, stop.MayHavePods)
	if err == nil {
		err = apiclient.InParallel(ctx, owned, func(o scope.Owned) error {
			_, err := a.Pruner().Delete(ctx, o.Ref, o.Live, nil)
			return o.Ref.Wrap(err)
		})
	}
	if err != nil {
		return err
	}
	return a.Entry().Update(ctx, func(e *record.Entry) { e.Objects = record.Without(e.Objects, jobs) })
}

// job returns a Job whose pod runs where and as whom the application's does.
func (c existing) job(id string, pod corev1.PodSpec) *batchv1.Job {
	own := metav1.ObjectMeta{
		Labels: map[string]string{stored.MoverLabel: id},
		// The outcome for an earlier claim of this name must not count.
		Annotations: map[string]string{stored.MovedClaimAnnotation: string(c.live.UID)},
	}
	inherit(&pod, c.Application.Spec.DeepCopy())
	retarget(&pod, c.Application.Labels, own.Labels)
	return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace}, Spec: batchv1.JobSpec{
		// restic tries again by itself, so only a pod that Kubernetes has ended is replaced.
		BackoffLimit: new(int32(0)),
		PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
			Action:          batchv1.PodFailurePolicyActionIgnore,
			OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
		}}},
		Template: corev1.PodTemplateSpec{ObjectMeta: own, Spec: pod},
	}}
}
