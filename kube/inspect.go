package kube

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file is for tools that look at what any operator has deployed.

// OperatorLabel is on the records and objects of every operator. Its value is the operator's name.
const OperatorLabel = stored.OperatorLabel

// ScopeKey identifies a scope.
type ScopeKey struct {
	Operator string
	// OwnerKind is empty for a scope that has no owner object.
	OwnerKind schema.GroupKind
	// Owner is the name of the owner, or what was given to [Cluster.Scope].
	Owner types.NamespacedName
	// Name is that of [WithName].
	Name string
	// Target and TargetNamespace are those given to [Scope.In], and empty for the owner's own scope.
	Target, TargetNamespace string
	// Hub names the owner's cluster, if the target is reached by a kubeconfig or a Config. See [TargetOptions].
	Hub string
}

func parseScopeKey(text string) (ScopeKey, bool) {
	key, ok := ownership.ParseScopeKey(text)
	return ScopeKey{
		Operator: key.Operator, OwnerKind: key.OwnerKind, Owner: key.NamespacedName, Name: key.ScopeName,
		Target: key.Target.Name, TargetNamespace: key.Target.Namespace, Hub: key.Target.Hub,
	}, ok
}

func (k ScopeKey) internal() ownership.ScopeKey {
	return ownership.ScopeKey{
		Operator: k.Operator, OwnerKind: k.OwnerKind, NamespacedName: k.Owner, ScopeName: k.Name,
		Target: ownership.TargetKey{Name: k.Target, Namespace: k.TargetNamespace, Hub: k.Hub},
	}
}

// Record is the record of a scope.
type Record struct {
	ScopeKey
	// HeldBy is the scope that has the record now. It differs from ScopeKey after a migration has handed a target over.
	HeldBy ScopeKey
	// ConfigMap is where the record is kept.
	ConfigMap types.NamespacedName
	// Created tells the original from a later copy in another namespace, which anyone there can make.
	Created time.Time

	// content is nil if the record cannot be read.
	content *record.Record
	holder  string
}

// Records lists the records of all operators in a namespace, or for "" in the whole cluster.
func Records(ctx context.Context, c client.Reader, namespace string) (records []Record, err error) {
	list := object.EmptyList(object.ConfigMap.WithVersion("v1"))
	err = c.List(ctx, list, client.InNamespace(namespace), client.HasLabels{OperatorLabel})
	for i := range list.Items {
		live := object.NewLive(&list.Items[i])
		key, ok := parseScopeKey(live.Annotation(stored.OwnerAnnotation))
		if ok && record.Is(live) && (record.Config{Scope: ownership.NewScope(key.internal(), nil)}).Ref().Name == live.Key().Name {
			content, _ := record.Decode(live) // The scope's methods report the error.
			r := Record{ScopeKey: key, HeldBy: key, ConfigMap: live.Key(), Created: list.Items[i].GetCreationTimestamp().Time, content: content, holder: live.Annotation(stored.HeldByAnnotation)}
			if heldBy, isValid := parseScopeKey(r.holder); isValid && key.Hub != "" && heldBy.Hub != "" {
				r.HeldBy = heldBy
			}
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return strings.Compare(a.internal().String(), b.internal().String()) })
	return records, err
}

// Scope returns the record's scope on a cluster made by [FromClient]. It has no components, and is for
// [Scope.Status], [Scope.Note], [Scope.PlanPrune] and [Scope.Destroy]. It connects to no target, so the last two fail
// while the record lists one.
func (r Record) Scope(c client.Client) (*Scope, error) {
	direct, err := FromClient(c, Options{Name: r.Operator})
	if err != nil {
		return nil, err
	}
	return (*Scope)(direct.engine().Named(r.internal(), scope.Settings{Name: r.Name, RecordNamespace: r.ConfigMap.Namespace, Holder: r.holder, WithoutTargets: true})), nil
}

// IsDamaged reports whether the record cannot be read.
func (r Record) IsDamaged() bool { return r.content == nil }

// MayList reports whether the record lists an object, or cannot be read.
func (r Record) MayList(kind schema.GroupKind, key types.NamespacedName) bool {
	id := object.ID{Group: kind.Group, Kind: kind.Kind, Namespace: key.Namespace, Name: key.Name}
	return r.content == nil || slices.ContainsFunc(r.content.Components, func(e *record.Entry) bool { return record.Contains(e.Objects, id) })
}

// HasComponent reports whether the record has an entry for the component, which it loses when it is destroyed.
func (r Record) HasComponent(name string) bool {
	return r.content != nil && r.content.Entry(name) != nil
}

// Relation is what a component has to do with an object.
type Relation string

// The relations.
const (
	Owns    Relation = "Owns"
	Shares  Relation = "Shares"
	Injects Relation = "Injects"
	// LeftBehind is for a claim of a StatefulSet that the component has deleted.
	LeftBehind Relation = "LeftBehind"
)

// Holder is a component that has marked an object.
type Holder struct {
	Relation Relation
	// ScopeKey and Component are empty for a co-owner that none of the records has.
	ScopeKey
	Component string
	// ID is the component's, as in the names of annotations.
	ID string
}

// Holders returns the components that own, share, have injected into or have left behind an object. Records name those
// that share it.
func Holders(obj metav1.Object, records []Record) (holders []Holder) {
	annotations := obj.GetAnnotations()
	add := func(relation Relation, owner, name string) {
		if key, ok := parseScopeKey(owner); ok {
			holders = append(holders, Holder{relation, key, name, ownership.ComponentID(owner, name)})
		}
	}
	add(Owns, annotations[stored.OwnerAnnotation], annotations[stored.ComponentAnnotation])
	add(LeftBehind, annotations[stored.SetOwnerAnnotation], annotations[stored.SetComponentAnnotation])
	for _, name := range slices.Sorted(maps.Keys(annotations)) {
		if strings.HasPrefix(name, stored.InjectionAnnotationPrefix) {
			owner, injector := inject.MarkedBy(annotations[name])
			add(Injects, owner, injector)
		}
		if id, isCoOwner := strings.CutPrefix(name, stored.CoOwnerAnnotationPrefix); isCoOwner {
			holders = append(holders, coOwner(id, records))
		}
	}
	return holders
}

// DeleteKept deletes an object that a scope has kept or left behind, for a tool whose user has asked for this very
// object. It refuses an object that is in use, or with which the garbage collector would delete data. It does nothing
// unless the object still has the UID and the first of the [Holders] of obj.
func DeleteKept(ctx context.Context, c client.Client, obj client.Object) error {
	holders := Holders(obj, nil)
	if len(holders) == 0 || holders[0].Relation != Owns && holders[0].Relation != LeftBehind {
		return fmt.Errorf("%w: no scope has kept %s", component.ErrNotOurs, obj.GetName())
	}
	holder := holders[0]
	direct, err := FromClient(c, Options{Name: holder.Operator})
	if err != nil {
		return err
	}
	s := direct.engine().Named(holder.internal(), scope.Settings{Name: holder.Name, WithoutRecord: true})
	return s.Call(holder.Component).TryUnnamed(component.NonBlocking(ctx), func(ctx context.Context, a *scope.Attempt) error {
		ref, live, err := hooks.Get(ctx, a, obj)
		if err != nil || live == nil || live.UID() != obj.GetUID() || !slices.Contains(Holders(live.Unstructured(), nil), holder) {
			return err
		}
		pruner := a.Pruner()
		pruner.Removal = gate.Requested
		_, err = pruner.Delete(ctx, ref, live, nil)
		return err
	})
}

func coOwner(id string, records []Record) Holder {
	for _, r := range records {
		if r.content == nil {
			continue
		}
		if e := r.content.Find(r.internal().String(), id); e != nil {
			return Holder{Shares, r.ScopeKey, e.Name, id}
		}
	}
	return Holder{Relation: Shares, ID: id}
}
