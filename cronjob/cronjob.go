// Package cronjob runs a pod on a schedule, as a CronJob.
//
// The schedule and the time zone are checked before any write. By default runs do not overlap and are not retried.
// [CronJob.RunNow] runs the same pod once, outside the schedule. Migrate suspends the CronJob.
package cronjob

import (
	"cmp"
	"context"
	"fmt"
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
	"github.com/deploykit/deploykit/internal/stored"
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
	definition := kube.Definition{
		Name:     names.Component("cronjob", s.Namespace(), v.Namespace, v.Name),
		Objects:  v.Policy.For(object),
		Patches:  v.Patches,
		Err:      cmp.Or(v.check(), err),
		Migrate:  c.suspend,
		Migrated: c.passive,
	}
	if policies.Freezes(v.Policy) {
		definition.Deploy = func(ctx context.Context, h *kube.Handle) error {
			if err := c.resume(ctx, h); err != nil {
				return err
			}
			return h.Apply(ctx, v.Policy.For(object)...)
		}
	}
	c.Component = s.Declare(definition)
	return c
}

// RunNow returns a component that runs the pod once, outside the schedule and whatever Concurrency and
// Suspend say. It runs again only for a new token, such as the value of an annotation on the owner.
func (c *CronJob) RunNow(token string) *job.Job {
	v := &c.values
	return job.New(c.scope, job.Values{
		Name: v.Name + "-now", Namespace: v.Namespace, RunKey: token,
		Pod: v.Pod, Helpers: v.Helpers, Retries: v.Retries, Deadline: v.Deadline, Labels: v.Labels,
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
		check.NotNegative("StartingDeadline", v.StartingDeadline),
		check.NotNegative("SuccessfulHistory", ptr.Deref(v.SuccessfulHistory, 0)),
		check.NotNegative("FailedHistory", ptr.Deref(v.FailedHistory, 0)),
	)
}

// live returns the CronJob if the scope owns it, or else nil.
func (c *CronJob) live(ctx context.Context, h *kube.Handle) (*batchv1.CronJob, error) {
	live := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: c.values.Namespace, Name: c.values.Name}}
	if presence, err := h.Get(ctx, live); presence != kube.Ours {
		return nil, err
	}
	return live, nil
}

func (c *CronJob) suspend(ctx context.Context, h *kube.Handle) error {
	live, err := c.live(ctx, h)
	if live == nil {
		return err
	}
	return h.Patch(ctx, live, func() {
		if !ptr.Deref(live.Spec.Suspend, false) && policies.Freezes(c.values.Policy) {
			metav1.SetMetaDataAnnotation(&live.ObjectMeta, stored.BeforeMigrationAnnotation, "false")
		}
		live.Spec.Suspend = new(true)
	})
}

// resume undoes suspend, which an apply does not do for a create-only field.
func (c *CronJob) resume(ctx context.Context, h *kube.Handle) error {
	live, err := c.live(ctx, h)
	if live == nil || !metav1.HasAnnotation(live.ObjectMeta, stored.BeforeMigrationAnnotation) {
		return err
	}
	return h.Patch(ctx, live, func() {
		delete(live.Annotations, stored.BeforeMigrationAnnotation)
		live.Spec.Suspend = new(false)
	})
}

func (c *CronJob) passive(ctx context.Context, h *kube.Handle) error {
	switch live, err := c.live(ctx, h); {
	case live == nil:
		return err
	case !ptr.Deref(live.Spec.Suspend, false):
		return component.Pending("NotSuspended", "CronJob "+live.Name+" is not suspended")
	case len(live.Status.Active) > 0:
		return component.Pending("Running", fmt.Sprintf("Job %s is still running", live.Status.Active[0].Name))
	default:
		return nil
	}
}
