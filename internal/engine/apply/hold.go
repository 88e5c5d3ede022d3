package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/runstate"
)

// This file holds back the writes that replace pods.

// impact is what a write does to the pods of an object.
type impact int

const (
	keepsPods impact = iota
	rollsPods
	replacesObject
)

// impacts has the impact of each fingerprint on one version of an object, so that a held write costs one dry run.
type impacts struct{ sync.Map }

// heldFields are what stays as it is while a rollout is held.
var heldFields = []string{"spec.template", `metadata.annotations["` + podconfig.Annotation + `"]`}

// holdRestart returns nil if the write may go. Otherwise it writes all but the pod template, and returns why.
func (a *Applier) holdRestart(ctx context.Context, w *Write) error {
	admit := runstate.OversightOf(ctx).AdmitRestart
	if admit == nil || w.Live == nil || w.isHeldPart || w.OnlyMarks || !object.MayHavePods(w.Ref.GroupKind(), w.Live) {
		return nil
	}
	known := object.Derive(w.Live, func() *impacts { return &impacts{} })
	found, isKnown := known.Load(w.fingerprint)
	if !isKnown {
		var err error
		if found, err = a.impactOf(ctx, w); err != nil {
			return err
		}
		known.Store(w.fingerprint, found)
	}
	if found == keepsPods {
		return nil
	}
	hold := admit(ctx, w.restart())
	if !apiclient.IsPending(hold) || found == replacesObject {
		return hold
	}
	rest := *w.Object
	rest.CreateOnlyFields, rest.Replace, rest.isHeldPart = slices.Concat(rest.CreateOnlyFields, heldFields), false, true
	part, err := a.prepare(ctx, &rest)
	if err == nil && part != nil {
		err = a.write(ctx, part)
	}
	return cmp.Or(err, hold)
}

// impactOf asks the server, since only the server knows its defaults.
func (a *Applier) impactOf(ctx context.Context, w *Write) (impact, error) {
	mayReplace, template := w.Replace && !w.Policy.Keep, object.MapAt(w.Live.Content(), "spec", "template")
	if template == nil && !mayReplace {
		return keepsPods, nil
	}
	result, err := a.DryRunner.DryRunApply(ctx, w.request())
	switch {
	case mayReplace && apiclient.MayBeImmutable(err):
		return replacesObject, nil
	case err != nil && !component.IsTerminal(err):
		return keepsPods, err
	case !object.RollsOnTemplateChange(w.Live):
		return keepsPods, nil
	}
	changes := result != nil && !reflect.DeepEqual(template, object.MapAt(result.Content(), "spec", "template"))
	// The dry run knows nothing of the fields that the write takes over first.
	if result == nil || w.TakeOver != nil {
		predicted := object.MapAt(fields.Predict(w.Live.DeepCopy().Object, w.Body.DeepCopy().Object, w.managers(), w.Manager), "spec", "template")
		changes = changes || !fields.Contains(template, predicted) || !fields.Contains(predicted, template)
	}
	if changes {
		return rollsPods, nil
	}
	return keepsPods, nil
}

func (w *Write) restart() runstate.Restart {
	wanted, _ := json.Marshal(object.MapAt(w.Body.Object, "spec", "template")) // Encode has marshalled it.
	r := object.Restart(w.Ref, w.Live, string(wanted))
	r.Adopts = !w.id.Owns(w.Live)
	r.CertificateExpiry = podconfig.Parse(w.Live.Annotation(podconfig.Annotation)).ExpiryOfReplaced(w.config)
	return r
}
