package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
	if err == nil && !orphan {
		err = a.checkOwnsNoClaim(ctx, w.Ref, w.Live)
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
	deleter, err := a.Writer.Admit(ctx, gate.Write{Action: component.Deleted, Ref: w.Ref, Live: w.Live, Successor: asked, Orphan: orphan})
	if err != nil {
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

// checkOwnsNoClaim returns a terminal error if the garbage collector would delete a claim with live.
func (a *Applier) checkOwnsNoClaim(ctx context.Context, ref object.Ref, live *object.Live) error {
	claims, err := a.Reader.List(ctx, object.PersistentVolumeClaim.WithVersion("v1"), client.InNamespace(ref.Namespace))
	// No built-in controller makes such claims, except for the StatefulSet's, which Dependants knows about.
	if apierrors.IsForbidden(err) && object.IsBuiltIn(ref.Group) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot tell whether a replacement would delete a claim: %w", err)
	}
	search := ownerSearch{reader: a.Reader, target: live.UID(), visited: map[types.UID]bool{}}
	for i := range claims.Items {
		claim := &claims.Items[i]
		if found, err := search.from(ctx, claim); err != nil {
			return err
		} else if found {
			return component.Terminal(fmt.Errorf("the claim %s would be deleted too: delete the object yourself, with --cascade=orphan to keep the data", claim.GetName()))
		}
	}
	return nil
}

// ownerSearch follows owner references upwards.
type ownerSearch struct {
	reader  apiclient.Reader
	target  types.UID
	visited map[types.UID]bool
}

func (s ownerSearch) from(ctx context.Context, dependant metav1.Object) (found bool, err error) {
	for _, owner := range dependant.GetOwnerReferences() {
		kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind)
		// A pod owns only its ephemeral volumes, which go with every restart.
		if s.visited[owner.UID] || kind.GroupKind() == object.Pod {
			continue
		}
		if s.visited[owner.UID] = true; owner.UID == s.target {
			return true, nil
		}
		ref := object.Ref{GroupVersionKind: kind, NamespacedName: types.NamespacedName{Namespace: dependant.GetNamespace(), Name: owner.Name}}
		live, err := s.reader.Get(ctx, ref, apiclient.Server)
		if err != nil && !apierrors.IsForbidden(err) && !object.IsKindNotServed(err) {
			return false, ref.Wrap(err)
		}
		if live != nil {
			if found, err := s.from(ctx, live.Unstructured()); found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}
