package runs

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/stored"
)

// Hold marks a Job to be created suspended. The run then takes three writes: the Job is created, the log says
// "running", the Job is released. So whatever the crash, a Job that the log does not know has never run.
func Hold(job *batchv1.Job) {
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, stored.HeldAnnotation, "true")
	job.Spec.Suspend = new(true)
}

// heldBody is [Hold] for a declared Job.
func (s Spec) heldBody() *unstructured.Unstructured {
	u := s.body(false)
	object.SetAnnotation(u, stored.HeldAnnotation, "true")
	_ = unstructured.SetNestedField(u.Object, true, "spec", "suspend") // A spec that is no map is the server's to refuse.
	return u
}

// isHeld reports whether a Job is suspended only until the record knows of it. One that someone has resumed has started.
func isHeld(live *object.Live) bool {
	return live.Annotation(stored.HeldAnnotation) != "" && isSuspended(live)
}

func release(job *unstructured.Unstructured) {
	object.MapAt(job.Object, "spec")["suspend"] = false
	object.RemoveAnnotation(job, stored.HeldAnnotation)
}

// IsQueued asks whether the server would suspend a new Job by itself, as a queue's webhook does. Such a Job must not be
// held, since its release would jump the queue.
func (r *Run) IsQueued(ctx context.Context, job client.Object) (bool, error) {
	if r.Attempt.IsDryRun() {
		return false, nil
	}
	body, err := (&apply.Object{Ref: r.Ref, Content: job}).Body()
	if err != nil {
		return false, err
	}
	created, err := r.Attempt.Scope.Cluster().DryRunner.DryRunApply(ctx, apiclient.ApplyRequest{
		Ref: r.Ref, Body: body.Object, Manager: ownership.Manager(r.Attempt.Identity.Operator), Force: true,
	})
	return created != nil && isSuspended(created), r.Ref.Wrap(err)
}
