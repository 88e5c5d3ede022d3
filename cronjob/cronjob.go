// Package cronjob runs a pod on a schedule, as a CronJob.
//
// The schedule and the time zone are checked before any write. By default runs do not overlap and are not retried.
// [CronJob.RunNow] runs the same pod once, outside the schedule. Migrate suspends the CronJob.
// A run that has failed or is overdue is a warning in the component's status, which holds nothing up.
package cronjob

import (
	"cmp"
	"math"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/schedule"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

const (
	// maxNameLength leaves room for the time that the controller appends to name a Job.
	maxNameLength  = 52
	defaultHistory = 3
)

// Values describes a CronJob.
type Values struct {
	// Name has at most 52 characters. Namespace is by default the scope's.
	Name, Namespace string
	// Schedule has five fields, or is a word such as "@daily".
	Schedule string
	// TimeZone is a name such as "Europe/Berlin". The default is that of the cluster's controller manager.
	TimeZone string
	// Suspend stops new runs.
	Suspend bool

	// Pod, Helpers, Retries and Deadline describe each run, as in [job.Values].
	Pod      corev1.PodTemplateSpec
	Helpers  []corev1.Container
	Retries  int32
	Deadline time.Duration
	// TTL has a Job and its pods deleted that long after it has ended. By default the histories decide.
	TTL *time.Duration

	// Concurrency is by default Forbid: a run is skipped while the one before is still going.
	Concurrency batchv1.ConcurrencyPolicy
	// StartingDeadline is how late a missed run may still start. The default is no limit.
	StartingDeadline time.Duration
	// SuccessfulHistory and FailedHistory are how many finished Jobs stay. The default is three of each.
	SuccessfulHistory, FailedHistory *int32

	Labels, Annotations map[string]string
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy.Shared is refused. The policy does not reach [CronJob.RunNow].
	Policy kube.Policy
}

// CronJob keeps a CronJob. Migrate suspends it, and it is passive once its last run has ended.
type CronJob struct {
	*kube.Component
	scope  *kube.Scope
	values Values
}

// New returns the component.
func New(s *kube.Scope, v Values) *CronJob {
	c := &CronJob{scope: s, values: v}
	object, err := v.object()
	c.Component = s.Declare(kube.Definition{
		Name:    names.Component("cronjob", s.Namespace(), v.Namespace, v.Name),
		Objects: v.Policy.For(object),
		Patches: v.Patches,
		Err:     cmp.Or(v.check(), err),
	})
	return c
}

// RunNow returns a component that runs the pod once, outside the schedule and whatever Concurrency and
// Suspend say. It runs again only for a new token, such as the value of an annotation on the owner.
func (c *CronJob) RunNow(token string) *job.Job {
	v := &c.values
	return job.New(c.scope, job.Values{
		Name: v.Name + "-now", Namespace: v.Namespace, RunKey: token,
		Pod: v.Pod, Helpers: v.Helpers, Retries: v.Retries, Deadline: v.Deadline, TTL: v.TTL, Labels: v.Labels,
	})
}

func (v *Values) object() (*batchv1.CronJob, error) {
	run, err := pods.JobSpec(pods.ForJob(&v.Pod, v.Helpers), v.Retries, v.Deadline)
	object := &batchv1.CronJob{
		ObjectMeta: metav1.ObjectMeta{Namespace: v.Namespace, Name: v.Name, Labels: v.Labels, Annotations: v.Annotations},
		Spec: batchv1.CronJobSpec{
			Schedule:                   v.Schedule,
			Suspend:                    new(v.Suspend),
			ConcurrencyPolicy:          cmp.Or(v.Concurrency, batchv1.ForbidConcurrent),
			SuccessfulJobsHistoryLimit: cmp.Or(v.SuccessfulHistory, new(int32(defaultHistory))),
			FailedJobsHistoryLimit:     cmp.Or(v.FailedHistory, new(int32(defaultHistory))),
			JobTemplate:                batchv1.JobTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: v.Labels}, Spec: run},
		},
	}
	if v.TimeZone != "" {
		object.Spec.TimeZone = new(v.TimeZone)
	}
	if v.TTL != nil {
		object.Spec.JobTemplate.Spec.TTLSecondsAfterFinished = new(int32(min(pods.Seconds(*v.TTL), math.MaxInt32)))
	}
	if v.StartingDeadline > 0 {
		object.Spec.StartingDeadlineSeconds = new(pods.Seconds(v.StartingDeadline))
	}
	return object, err
}

// honoured lacks Shared, since one owner's migration would suspend the CronJob of all.
var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Replace: true, RestartOnConfigChange: true,
	IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true, SkipWait: true,
}

func (v *Values) check() error {
	switch v.Concurrency {
	case "", batchv1.AllowConcurrent, batchv1.ForbidConcurrent, batchv1.ReplaceConcurrent:
	default:
		return component.Invalid("Concurrency", "%q is not Allow, Forbid or Replace", v.Concurrency)
	}
	return cmp.Or(
		check.Name("Name", v.Name, maxNameLength),
		honoured.Check("a cronjob", v.Policy),
		schedule.Check(v.Schedule, v.TimeZone),
		check.NotNegative("TTL", ptr.Deref(v.TTL, 0)),
		check.NotNegative("StartingDeadline", v.StartingDeadline),
		check.NotNegative("SuccessfulHistory", ptr.Deref(v.SuccessfulHistory, 0)),
		check.NotNegative("FailedHistory", ptr.Deref(v.FailedHistory, 0)),
	)
}
