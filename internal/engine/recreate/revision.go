package recreate

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// revision is the ControllerRevision that holds a workload while the workload is created again. Unlike the record,
// a tenant cannot edit it, so a new process can trust it. It is bookkeeping as the record is, and passes no gate.
type revision struct {
	a   *scope.Attempt
	ref object.Ref
}

func revisionIn(a *scope.Attempt, namespace string) revision {
	key := client.ObjectKey{Namespace: namespace, Name: stored.RecreationRevisionPrefix + a.Identity.ID()}
	return revision{a, object.Ref{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("ControllerRevision"), NamespacedName: key}}
}

func (r revision) client() client.Client { return r.a.Scope.Cluster().Connection.Client() }

// check tries save out, so that a refusal does not set and drop the note at each attempt.
func (r revision) check(ctx context.Context, workload *unstructured.Unstructured) error {
	if err := r.create(ctx, workload, client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("cannot keep a copy in %s: %w; the object is left as it is", r.ref, err)
	}
	return nil
}

// save replaces an earlier revision, since its data is immutable.
func (r revision) save(ctx context.Context, workload *unstructured.Unstructured) error {
	err := r.create(ctx, workload)
	if apierrors.IsAlreadyExists(err) {
		if err = r.client().Delete(ctx, r.ref.Empty()); err == nil {
			err = r.create(ctx, workload)
		}
	}
	return r.ref.Wrap(err)
}

// create gives the revision no label, by which a workload might adopt it, and no owner, which might go first.
func (r revision) create(ctx context.Context, workload *unstructured.Unstructured, opts ...client.CreateOption) error {
	u := r.ref.Empty()
	u.Object["revision"], u.Object["data"] = int64(1), workload.DeepCopy().Object
	return r.client().Create(ctx, u, append(opts, client.FieldOwner(creator(r.a)))...)
}

// load returns nil if there is no copy.
func (r revision) load(ctx context.Context) (*unstructured.Unstructured, error) {
	u := r.ref.Empty()
	if err := r.client().Get(ctx, r.ref.NamespacedName, u); err != nil {
		return nil, ignoreUnsaved(err)
	}
	return &unstructured.Unstructured{Object: object.MapAt(u.Object, "data")}, nil
}

func (r revision) delete(ctx context.Context) error {
	return ignoreUnsaved(r.client().Delete(ctx, r.ref.Empty()))
}

// ignoreUnsaved passes over Forbidden too: an operator without rights on revisions has saved none.
func ignoreUnsaved(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}
