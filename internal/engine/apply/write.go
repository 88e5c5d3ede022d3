package apply

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

// maxRemedies bounds how often one write is sent again after the cause of its refusal was removed.
const maxRemedies = 4

// ErrDisagreement says that the co-owners of a shared object want different content.
var ErrDisagreement = errors.New("the object's other owners want different content")

// limits leave room for a person who edits an object again and again before they notice the operator.
var limits = revert.Limits{FreeRepairs: 8, FirstPause: 5 * time.Second}

// writeInTurn is write that waits for the other co-owners of a shared object.
func (a *Applier) writeInTurn(ctx context.Context, w *Write) (err error) {
	if w.Policy.Shared {
		latest, done := a.TakeTurn(ctx, w.Ref, w.Live)
		defer done()
		if latest != w.Live && w.OnlyMarks && latest.Annotation(stored.CoOwnerAnnotationPrefix+w.id.ID()) == "" {
			w.Live = latest
		} else if latest != w.Live {
			if w, err = a.prepare(ctx, w.Object); w == nil {
				return err
			}
		}
	}
	return a.write(ctx, w)
}

// write makes one object as desired.
func (a *Applier) write(ctx context.Context, w *Write) (err error) {
	if w.Live != nil && w.Live.Terminating() {
		return object.AwaitDeletion(w.Ref, w.Live)
	}
	if err := a.agree(ctx, w); err != nil {
		return err
	}
	if w.writer, err = a.admit(ctx, w); err != nil {
		return err
	}
	if err := a.Backoff.Check(w.Ref, w.fingerprint, limits); err != nil && !w.Resend {
		return revert.Blame(err, w.Live, w.ours(), w.Body.Object)
	}

	editor := w.editor()
	reply, err := a.send(ctx, w)
	if component.IsTerminal(err) && a.Resolver.CRDJustChanged(w.Ref.GroupKind()) {
		return object.AwaitSchema(w.Ref, err)
	}
	if w.Replace && !w.Policy.Keep && w.Live != nil && apiclient.MayBeImmutable(err) {
		reply, err = a.replace(ctx, w, err)
	}
	if err != nil {
		return err
	}
	if !w.Resend {
		a.Backoff.Wrote(w.Ref, w.fingerprint)
	}
	if editor != "" {
		a.Writer.Tell(gate.Event{Type: gate.EventRepaired, Object: w.Ref, Manager: editor})
	}
	// Whatever a webhook has made of it, the same write would have the same result.
	verify(w.Ref, reply, w.fingerprint)
	return nil
}

// editor returns the field manager whose edit the write undoes, or "".
func (w *Write) editor() string {
	if w.Live == nil || w.Resend || w.OnlyMarks || w.changesContent() || !w.undoesAdditions && fields.Contains(w.Live.Content(), w.Body.Object) {
		return ""
	}
	// These change although the content does not, and by nobody's edit.
	maintained := []string{stored.ComponentAnnotation}
	for _, amendment := range w.amendments {
		maintained = append(maintained, amendment.Annotation)
	}
	for _, name := range maintained {
		if wanted := w.Body.GetAnnotations()[name]; w.Live.Annotation(name) != wanted && wanted != "" {
			return ""
		}
	}
	return w.Live.Managers().Without(fields.Either(w.ours(), ownership.IsEngine)).LastToWrite(w.Body.Object)
}

// send applies the body, and tries again after a refusal that a plain create or update would not have met.
// It keeps w.Live up to date.
func (a *Applier) send(ctx context.Context, w *Write) (reply *object.Live, err error) {
	if w.OnlyMarks {
		return a.patchMarks(ctx, w)
	}
	if w.Refusal != nil {
		return nil, w.Refusal
	}
	if w.Live, err = apiclient.SetManagers(ctx, w.writer, w.Ref, w.Live, w.TakeOver); err != nil {
		return nil, err
	}
	for remedies := 0; ; remedies++ {
		reply, refusal := w.writer.Apply(ctx, w.request())
		if refusal == nil || remedies == maxRemedies {
			return reply, refusal
		}
		if remedied, err := a.remedy(ctx, w, refusal); err != nil {
			return nil, err
		} else if !remedied {
			return nil, refusal
		}
	}
}

func (w *Write) request() apiclient.ApplyRequest {
	if w.CreateFirst && w.Live == nil {
		return apiclient.ApplyRequest{Ref: w.Ref, Body: w.Body.Object, Manager: w.creator(), Create: true}
	}
	return apiclient.ApplyRequest{Ref: w.Ref, Live: w.Live, Body: w.Body.Object, Manager: w.Manager, Force: true}
}

// remedy reports whether it has removed the cause of a refusal.
func (a *Applier) remedy(ctx context.Context, w *Write, refusal error) (remedied bool, err error) {
	// Create drops a null where a custom resource's schema does not allow it, and apply does not.
	nulls := apiclient.RefusedNulls(refusal)
	if nulls.DropNulls(w.Body.Object) {
		return true, nil
	}
	if w.Live != nil {
		// Apply turns an object into null when it removes the last field.
		if emptied := w.Live.DeepCopy(); nulls.EmptyMaps(emptied.Object, w.Body.Object) {
			w.Live, err = w.writer.Patch(ctx, apiclient.PatchRequest{Ref: w.Ref, Live: w.Live, Before: w.Live.Unstructured(), After: emptied})
			return true, err
		}
		// Apply converts the object to every version that its managedFields name, also one that the CRD has dropped,
		// or that lacks a field which the object now has.
		relabelled := w.Live.Managers().InVersion(w.Ref.GroupVersion().String())
		if relabelled != nil && (apiclient.IsUnknownVersion(refusal) || apiclient.MisfitsOtherVersion(refusal)) {
			w.Live, err = apiclient.SetManagers(ctx, w.writer, w.Ref, w.Live, relabelled)
			return true, err
		}
	}
	if blocker := w.blockerTest(refusal); blocker != nil {
		return a.MakeRoom(ctx, w.Ref, *blocker)
	}
	return false, nil
}

// agree returns an error unless the co-owners that still want a shared object accept the content. A co-owner
// that wants new content says so in its annotation, and the content changes when the last of them has.
func (a *Applier) agree(ctx context.Context, w *Write) error {
	for _, coOwner := range w.Disagreeing {
		if a.Peers.IsGone(ctx, coOwner) {
			continue
		}
		// A renamed component speaks for its former self, or two renamed ones would wait for each other.
		if err := Vote(ctx, a.Writer, w.Ref, w.Live, w.Digest, append(a.Peers.Predecessors(ctx), a.Identity.ID())...); err != nil {
			return err
		}
		return fmt.Errorf("%w: give all owners the same values, or remove the annotation %s%s if its owner is gone",
			ErrDisagreement, stored.CoOwnerAnnotationPrefix, coOwner)
	}
	return nil
}

// Vote says which content some components want of a shared object: a digest, or [stored.AnyContent].
// A component that is no co-owner has no say.
func Vote(ctx context.Context, w apiclient.Writer, ref object.Ref, live *object.Live, digest string, componentIDs ...string) error {
	_, err := apiclient.Edit(ctx, w, ref, live, func(u *unstructured.Unstructured) {
		for _, id := range componentIDs {
			if live.Annotation(stored.CoOwnerAnnotationPrefix+id) != "" {
				object.SetAnnotation(u, stored.CoOwnerAnnotationPrefix+id, digest)
			}
		}
	})
	return err
}
