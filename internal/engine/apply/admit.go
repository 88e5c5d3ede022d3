package apply

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/podtemplate"
	"github.com/deploykit/deploykit/internal/fields"
)

// admit asks the gates, and returns the writer for the requests of w. If a gate holds only some fields, admit writes
// the others and returns the hold.
func (a *Applier) admit(ctx context.Context, w *Write) (apiclient.Writer, error) {
	change := gate.Write{Action: component.Created, Ref: w.Ref, Live: w.Live, Body: w.Body.Object}
	if w.Live != nil {
		change.Action, change.Adopts = component.Configured, !w.id.Owns(w.Live)
		change.Effect = func(ctx context.Context, path ...string) (gate.Effect, error) { return a.effect(ctx, w, path) }
	}
	writer, err := a.Writer.Admit(ctx, change)
	hold, isPartial := errors.AsType[*gate.PartialHoldError](err)
	if !isPartial || len(w.heldFields) > 0 {
		return writer, err
	}
	rest := *w.Object
	rest.CreateOnlyFields, rest.Replace, rest.heldFields = slices.Concat(rest.CreateOnlyFields, hold.Fields), false, hold.Fields
	part, err := a.prepare(ctx, &rest)
	if err == nil && part != nil {
		err = a.writeAroundHold(ctx, part)
	}
	return nil, cmp.Or(err, hold.Status)
}

// writeAroundHold sends nothing if a held field would change all the same, as when a webhook rewrites the object.
func (a *Applier) writeAroundHold(ctx context.Context, w *Write) error {
	for _, field := range w.heldFields {
		if w.Live == nil || strings.HasPrefix(field, "metadata.") {
			continue
		}
		if effect, err := a.effect(ctx, w, strings.Split(field, ".")); err != nil || effect != gate.Unchanged {
			return err
		}
	}
	return a.write(ctx, w)
}

// effects has the effect of each write on one version of an object, so that a held write costs one dry run.
type effects struct{ sync.Map }

type effectKey struct {
	write object.Fingerprint
	path  string
}

func (a *Applier) effect(ctx context.Context, w *Write, path []string) (gate.Effect, error) {
	key := effectKey{w.fingerprint, strings.Join(path, ".")}
	if w.OnlyMarks && path[0] != "metadata" {
		return gate.Unchanged, nil
	}
	known := object.Derive(w.Live, func() *effects { return &effects{} })
	if found, isKnown := known.Load(key); isKnown {
		return found.(gate.Effect), nil // Nothing else is stored.
	}
	found, err := a.askForEffect(ctx, w, path)
	if err == nil {
		known.Store(key, found)
	}
	return found, err
}

// askForEffect asks the server, since only the server knows its defaults.
func (a *Applier) askForEffect(ctx context.Context, w *Write, path []string) (gate.Effect, error) {
	mayReplace, current := w.Replace && !w.Policy.Keep, valueAt(w.Live.Content(), path)
	if current == nil && valueAt(w.Body.Object, path) == nil && !mayReplace {
		return gate.Unchanged, nil
	}
	result, err := a.DryRunner.DryRunApply(ctx, w.request())
	switch {
	case mayReplace && apiclient.MayBeImmutable(err):
		return gate.Replaced, nil
	case err != nil && !component.IsTerminal(err):
		return gate.Unchanged, err
	}
	changes := result != nil && !reflect.DeepEqual(current, valueAt(result.Content(), path))
	// The dry run knows nothing of the fields that the write takes over first.
	if result == nil || w.TakeOver != nil {
		predicted := valueAt(fields.Predict(w.Live.DeepCopy().Object, w.Body.DeepCopy().Object, w.managers(), w.Manager), path)
		changes = changes || !isSame(path, current, predicted)
	}
	if changes {
		return gate.Changed, nil
	}
	return gate.Unchanged, nil
}

func valueAt(content fields.Map, path []string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(content, path...)
	return value
}

func isSame(path []string, current, predicted any) bool {
	before, wasMap := current.(fields.Map)
	if after, isMap := predicted.(fields.Map); wasMap && isMap && slices.Equal(path, []string{"spec", "template"}) {
		return podtemplate.Same(before, after)
	}
	return fields.Contains(current, predicted) && fields.Contains(predicted, current)
}
