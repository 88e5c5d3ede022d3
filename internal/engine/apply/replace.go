package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// replace deletes and re-creates an object whose update was refused. What makes the field immutable, and
// not mistyped, is that the server would create the same object.
func (a *Applier) replace(ctx context.Context, w *Write, refusal error) (*object.Live, error) {
	asked := w.Body.Object // The gates have seen this one.
	w.Body = cmp.Or(w.creationBody, w.Body)
	if err := a.DryRunner.DryRunCreate(ctx, w.replacementProbe()); err != nil {
		return nil, fmt.Errorf("%w; the object is left as it is, since its replacement would be refused", err)
	}
	orphan, err := Dependants(w.Ref.GroupKind(), w.Live.Content(), w.Body.Object)
	var deleter apiclient.Writer
	if err == nil {
		deleter, err = a.Writer.Admit(ctx, gate.Write{Action: component.Deleted, Ref: w.Ref, Live: w.Live, Successor: asked, Orphan: orphan})
	}
	if component.IsTerminal(err) {
		return nil, fmt.Errorf("%w; the object is not replaced, since %w", refusal, err)
	} else if err != nil {
		return nil, err
	}
	// Before the deletion, so that a gate cannot leave the object absent.
	if w.writer, err = a.Writer.Admit(ctx, gate.Write{Action: component.Created, Ref: w.Ref, Body: w.Body.Object}); err != nil {
		return nil, err
	}
	remaining, err := deleter.Delete(ctx, apiclient.DeleteRequest{Ref: w.Ref, Live: w.Live, Orphan: orphan})
	if err != nil {
		return nil, err
	}
	a.Writer.Tell(gate.Event{Type: gate.EventReplaced, Object: w.Ref})
	if remaining != nil {
		return nil, object.AwaitDeletion(w.Ref, remaining)
	}
	w.Live, w.TakeOver, w.Refusal = nil, nil, nil
	return a.send(ctx, w)
}

// replacementProbe returns the body without the node ports and addresses that the old object will free.
func (w *Write) replacementProbe() *unstructured.Unstructured {
	probe := w.Body.DeepCopy()
	if w.Ref.GroupKind() == object.Service {
		freed := allocations(w.Live.Content())
		eachAllocation(probe.Object, func(parent fields.Map, name string) {
			if slices.Contains(freed, parent[name]) {
				if delete(parent, name); name == "clusterIP" {
					delete(parent, "clusterIPs")
				}
			}
		})
	}
	return probe
}

// Dependants reports whether the dependants of live are to be orphaned, as its replacement will adopt
// them. It returns a terminal error if they must be deleted, and the two objects show that data would go.
func Dependants(kind schema.GroupKind, live, replacement fields.Map) (orphan bool, err error) {
	if object.HoldsData(kind) {
		return false, component.Terminal(errors.New("the object's data would be lost: delete the object yourself if that is meant"))
	}
	if kind.Group != "apps" {
		return false, nil
	}
	if object.SelectsPodsOf(replacement, live) {
		return true, nil
	}
	templates, _ := object.MapAt(live, "spec")["volumeClaimTemplates"].([]any)
	if len(templates) > 0 && object.MapAt(live, "spec", "persistentVolumeClaimRetentionPolicy")["whenDeleted"] == "Delete" {
		return false, component.Terminal(errors.New("the StatefulSet's claims would be deleted: first set persistentVolumeClaimRetentionPolicy.whenDeleted to Retain"))
	}
	return false, nil
}
