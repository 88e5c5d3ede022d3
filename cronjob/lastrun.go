package cronjob

import (
	"cmp"
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/schedules"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// Run is a scheduled run that has ended.
type Run struct {
	Succeeded bool
	// Time is when a successful run has ended, or when a failed one was scheduled.
	Time time.Time
	// Message says why the run has failed.
	Message string
}

// LastRun returns the last run that has ended, or nil if there is none.
func (c *CronJob) LastRun(ctx context.Context) (last *Run, err error) {
	err = c.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		a := (*scope.Handle)(h).Attempt()
		ref, live, err := hooks.Get(ctx, a, &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{Namespace: c.values.Namespace, Name: c.values.Name}})
		if err != nil || live == nil || !a.Identity.Owns(live) {
			return err
		}
		if failure := schedules.LastFailure(ctx, a, scope.Owned{Ref: ref, Live: live}); !failure.At.IsZero() {
			last = &Run{Time: failure.At, Message: "the run " + c.scope.Redact(cmp.Or(failure.Cause, "has failed"))}
		} else if at := schedules.Of(live).LastSuccess; !at.IsZero() {
			last = &Run{Succeeded: true, Time: at}
		}
		return nil
	})
	return last, err
}
