package apply

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
)

// Mutator changes an object before it is compared with the live one.
type Mutator interface {
	// Mutate replaces the object's Content, or else calls [Object.Amend].
	Mutate(context.Context, apiclient.Reader, *Object) error
	// BeforeDigest is true for a mutator that replaces Content. It runs when the object is declared, and its result
	// counts as what the author wants. The others run in each [Applier.Prepare].
	BeforeDigest() bool
}

// Amendment is a change to a body that is made after the digest is taken.
type Amendment struct {
	// Input identifies what the mutator has read from other objects. An object that was found in place is compared
	// again only when that changes.
	Input string
	// Annotation names one that Apply maintains, so that a change of it is taken for nobody's edit.
	Annotation string
	// Apply is pure. Live is nil for an absent object.
	Apply func(body *unstructured.Unstructured, live *object.Live)
}

// Amend adds a change to the body.
func (o *Object) Amend(a Amendment) { o.amendments = append(o.amendments, a) }

func (o *Object) inputs() (all string) {
	for _, a := range o.amendments {
		all += a.Input
	}
	return all
}

func (a *Applier) amend(ctx context.Context, o *Object) error {
	o.amendments = nil
	for _, m := range a.Mutators {
		if m.BeforeDigest() {
			continue
		}
		if err := m.Mutate(ctx, a.Reader, o); err != nil {
			return err
		}
	}
	return nil
}

// RunInputsFirst is Run for the batch of objects. If a mutator may have read what the batch writes, the workloads
// are prepared again once that is written, so that one change is one rollout.
func (a *Applier) RunInputsFirst(ctx context.Context, objects []Object, batch Batch) error {
	if !slices.ContainsFunc(batch, isInput) || !slices.ContainsFunc(objects, func(o Object) bool { return o.inputs() != "" }) {
		return a.Run(ctx, batch)
	}
	delayed := a.Run(ctx, slices.DeleteFunc(slices.Clone(batch), func(w *Write) bool { return !object.PrecedesWorkloads(w.Ref.GroupKind()) }))
	if delayed != nil && !holdsUpNoOther(delayed) {
		return delayed
	}
	batch, err := a.Prepare(ctx, slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return object.PrecedesWorkloads(o.Ref.GroupKind()) }))
	if err == nil {
		err = a.Run(ctx, batch)
	}
	return cmp.Or(err, delayed)
}

func isInput(w *Write) bool {
	return w.Ref.GroupKind() == object.ConfigMap || w.Ref.GroupKind() == object.Secret
}
