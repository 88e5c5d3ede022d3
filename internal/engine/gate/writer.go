package gate

import (
	"cmp"
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Writer is the [apiclient.Writer] of one attempt of one component.
type Writer struct {
	Origin
	Next  apiclient.Writer
	Gates []Gate
	// Guards are asked last, since they may spend requests. They may be nil.
	Guards    Gate
	Listeners []Listener
}

// Admit asks the gates about a whole change, so that none of its requests is sent if it is held. The result is for
// those requests. It asks again only about a deletion that was not announced.
func (w *Writer) Admit(ctx context.Context, change Write) (apiclient.Writer, error) {
	change.Origin = &w.Origin
	var partial error
	for _, g := range w.Gates {
		err := g.Admit(ctx, change)
		if _, isPending := component.AsPending(err); isPending {
			w.Tell(Event{Type: EventHeld, Object: change.Ref})
		}
		// A later gate may have more against the write.
		if _, isPartial := errors.AsType[*PartialHoldError](err); isPartial {
			partial = cmp.Or(partial, err)
		} else if err != nil {
			return nil, err
		}
	}
	if partial != nil {
		return nil, partial
	}
	if w.Guards != nil {
		if err := w.Guards.Admit(ctx, change); err != nil {
			return nil, err
		}
	}
	return admitted{w, change.Action == component.Deleted}, nil
}

// Tell passes an event on to the listeners.
func (w *Writer) Tell(e Event) {
	if w.DryRun {
		return
	}
	e.Component, e.Target = w.Identity.Component, w.Identity.Target.Name
	for _, listen := range w.Listeners {
		listen(e)
	}
}

// Apply implements [apiclient.Writer]. Without a dry run to go by, an update counts as changing all that it sends.
func (w *Writer) Apply(ctx context.Context, request apiclient.ApplyRequest) (*object.Live, error) {
	change := Write{Action: component.Created, Ref: request.Ref, Live: request.Live, Body: request.Body}
	if request.Live != nil {
		change.Action, change.Effect = component.Configured, Known(nil, request.Body)
	}
	next, err := w.Admit(ctx, change)
	if err != nil {
		return nil, err
	}
	return next.Apply(ctx, request)
}

// Create implements [apiclient.Writer].
func (w *Writer) Create(ctx context.Context, ref object.Ref, body *unstructured.Unstructured) (*object.Live, error) {
	next, err := w.Admit(ctx, Write{Action: component.Created, Ref: ref, Body: body.Object})
	if err != nil {
		return nil, err
	}
	return next.Create(ctx, ref, body)
}

// Patch implements [apiclient.Writer].
func (w *Writer) Patch(ctx context.Context, request apiclient.PatchRequest) (*object.Live, error) {
	if len(w.Gates) == 0 && w.Guards == nil {
		return admitted{Writer: w}.Patch(ctx, request)
	}
	if patch, err := request.Diff(); err != nil || patch == nil {
		return request.Live, err
	}
	before, _ := fields.Encode(request.Before) // Diff has marshalled both.
	after, _ := fields.Encode(request.After)
	next, err := w.Admit(ctx, Write{Action: component.Configured, Ref: request.Ref, Live: request.Live, Body: after, Effect: Known(before, after)})
	if err != nil {
		return nil, err
	}
	return next.Patch(ctx, request)
}

// Delete implements [apiclient.Writer].
func (w *Writer) Delete(ctx context.Context, request apiclient.DeleteRequest) (*object.Live, error) {
	next, err := w.Admit(ctx, Write{Action: component.Deleted, Ref: request.Ref, Live: request.Live, Orphan: request.Orphan})
	if err != nil {
		return nil, err
	}
	return next.Delete(ctx, request)
}

// admitted sends the requests of a change that has passed the gates.
type admitted struct {
	*Writer
	mayDelete bool
}

func (a admitted) Apply(ctx context.Context, request apiclient.ApplyRequest) (*object.Live, error) {
	reply, err := a.Next.Apply(ctx, request)
	return reply, a.tellUnless(err, EventWritten, request.Ref)
}

func (a admitted) Create(ctx context.Context, ref object.Ref, body *unstructured.Unstructured) (*object.Live, error) {
	reply, err := a.Next.Create(ctx, ref, body)
	return reply, a.tellUnless(err, EventWritten, ref)
}

func (a admitted) Patch(ctx context.Context, request apiclient.PatchRequest) (*object.Live, error) {
	reply, err := a.Next.Patch(ctx, request)
	if reply == request.Live { // Nothing differed.
		return reply, err
	}
	return reply, a.tellUnless(err, EventWritten, request.Ref)
}

func (a admitted) Delete(ctx context.Context, request apiclient.DeleteRequest) (*object.Live, error) {
	if !a.mayDelete {
		return a.Writer.Delete(ctx, request)
	}
	remaining, err := a.Next.Delete(ctx, request)
	return remaining, a.tellUnless(err, EventDeleted, request.Ref)
}

func (a admitted) tellUnless(err error, what EventType, ref object.Ref) error {
	if err == nil {
		a.Tell(Event{Type: what, Object: ref})
	}
	return err
}
