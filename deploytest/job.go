package deploytest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (s *standIns) syncJob(ctx context.Context, key types.NamespacedName) error {
	job := &batchv1.Job{}
	if active, err := s.getActive(ctx, key, job); !active {
		return err
	}
	if ptr.Deref(job.Spec.ManagedBy, batchv1.JobControllerName) != batchv1.JobControllerName {
		return nil
	}
	for _, c := range job.Status.Conditions {
		if (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue {
			return s.expireJob(ctx, job, c.LastTransitionTime)
		}
	}

	status := job.Status.DeepCopy()
	status.Active, status.Ready, status.Terminating = 0, new(int32(0)), new(int32(0))
	advance := s.runJob
	if ptr.Deref(job.Spec.Suspend, false) {
		advance = s.suspendJob
	}
	podErr := advance(ctx, job, status)
	return errors.Join(podErr, setStatus(ctx, s.client, job, &job.Status, *status))
}

func (s *standIns) suspendJob(ctx context.Context, job *batchv1.Job, status *batchv1.JobStatus) error {
	// The deadline counts from the resumption, when the server no longer lets this change.
	status.StartTime = nil
	setJobCondition(status, batchv1.JobSuspended, true, "JobSuspended", "Job suspended")
	return s.deletePod(ctx, job)
}

func (s *standIns) runJob(ctx context.Context, job *batchv1.Job, status *batchv1.JobStatus) error {
	key := client.ObjectKeyFromObject(job)
	if jobCondition(status, batchv1.JobSuspended) >= 0 {
		setJobCondition(status, batchv1.JobSuspended, false, "JobResumed", "Job resumed")
	}
	if status.StartTime == nil {
		status.StartTime = new(metav1.Now())
	} else if seconds := job.Spec.ActiveDeadlineSeconds; seconds != nil && s.elapsed(key, *status.StartTime, *seconds) {
		if err := s.deletePod(ctx, job); err != nil {
			return err
		}
		failJob(status, batchv1.JobReasonDeadlineExceeded, "Job was active longer than specified deadline")
		return nil
	}

	pod, err := s.ensurePod(ctx, job, &job.Spec.Template)
	if err != nil {
		return err
	}
	s.scripts.recordRun(key, job.UID)
	b := s.scripts.get(key, &pod.Spec)
	if err := s.runPod(ctx, pod, b); err != nil {
		status.Active = 1
		return err
	}
	switch pod.Status.Phase {
	case corev1.PodSucceeded:
		completeJob(status, &job.Spec)
	case corev1.PodFailed:
		failJob(status, batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit")
	default:
		status.Active = 1
		if !b.hasPodProblem() {
			status.Ready = new(int32(1))
		}
	}
	return nil
}

func (s *standIns) expireJob(ctx context.Context, job *batchv1.Job, finished metav1.Time) error {
	ttl := job.Spec.TTLSecondsAfterFinished
	if ttl == nil || !s.elapsed(client.ObjectKeyFromObject(job), finished, int64(*ttl)) {
		return nil
	}
	return client.IgnoreNotFound(s.client.Delete(ctx, job,
		client.PropagationPolicy(metav1.DeletePropagationForeground),
		client.Preconditions{UID: &job.UID, ResourceVersion: &job.ResourceVersion}))
}

// elapsed reports whether that many seconds have passed, and if not enqueues the Job when they have.
func (s *standIns) elapsed(job types.NamespacedName, since metav1.Time, seconds int64) bool {
	left := time.Until(time.Unix(since.Unix()+seconds, 0))
	if left > 0 {
		s.queues[jobKind].AddAfter(job, left)
	}
	return left <= 0
}

// completeJob also sets the interim condition, without which the server refuses the final one.
func completeJob(status *batchv1.JobStatus, spec *batchv1.JobSpec) {
	status.CompletionTime = new(metav1.Now())
	status.Succeeded = ptr.Deref(spec.Completions, 1)
	if ptr.Deref(spec.CompletionMode, "") == batchv1.IndexedCompletion && status.Succeeded > 0 {
		status.CompletedIndexes = "0"
		if status.Succeeded > 1 {
			status.CompletedIndexes = fmt.Sprintf("0-%d", status.Succeeded-1)
		}
	}
	for _, t := range []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete} {
		setJobCondition(status, t, true, batchv1.JobReasonCompletionsReached, "Reached expected number of succeeded pods")
	}
}

func failJob(status *batchv1.JobStatus, reason, message string) {
	status.Failed++
	for _, t := range []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed} {
		setJobCondition(status, t, true, reason, message)
	}
}

func setJobCondition(status *batchv1.JobStatus, t batchv1.JobConditionType, holds bool, reason, message string) {
	now := metav1.Now()
	c := batchv1.JobCondition{Type: t, Status: conditionStatus(holds), Reason: reason, Message: message, LastProbeTime: now, LastTransitionTime: now}
	if i := jobCondition(status, t); i < 0 {
		status.Conditions = append(status.Conditions, c)
	} else if status.Conditions[i].Status != c.Status {
		status.Conditions[i] = c
	}
}

func jobCondition(status *batchv1.JobStatus, t batchv1.JobConditionType) int {
	return slices.IndexFunc(status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == t })
}
