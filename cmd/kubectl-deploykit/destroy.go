package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const (
	destroyInterval = 250 * time.Millisecond
	destroyTimeout  = 5 * time.Minute
)

// dataKinds are those of which the garbage collector must not delete an object that the user has not been shown.
var dataKinds = []schema.GroupKind{{Kind: claimKind}, {Kind: "Secret"}, snapshotKind, {Group: "core.gardener.cloud", Kind: "BackupEntry"}}

// offer is a leftover that may go. For a record, it has the changes of the teardown.
type offer struct {
	leftover
	plan component.Plan
}

func (s *session) destroyLeftovers(ctx context.Context, found []leftover, yes bool) error {
	var offers []offer
	for _, l := range found {
		plan, err := s.checkDeletable(ctx, l)
		if err != nil {
			s.out.line("stays: %s, since %v", l.reference, err)
			continue
		}
		for _, change := range plan {
			s.out.line("would be %s: %s", change.Action, change.Object)
		}
		s.out.line("would go: %s  (%s)", l.reference, l.Why)
		offers = append(offers, offer{l, plan})
	}
	if len(offers) == 0 {
		s.out.line("Nothing to delete.")
		return nil
	}
	if !yes && !s.isConfirmed("Data in these objects cannot be brought back. Type yes to delete them:") {
		return errors.New("nothing was deleted")
	}
	for _, o := range offers {
		if err := s.deleteConfirmed(ctx, o); err != nil {
			return fmt.Errorf("delete %s: %w", o.reference, err)
		}
	}
	return nil
}

// checkDeletable fails unless it is sure that nobody wants or uses anything that would go with a leftover.
func (s *session) checkDeletable(ctx context.Context, l leftover) (plan component.Plan, err error) {
	if l.Spared != "" {
		return nil, errors.New(l.Spared)
	}
	usage, deleted := newUsage(s.connection), []reference{l.reference}
	if l.record == nil {
		err = usage.checkUnused(ctx, l.reference)
	} else if plan, err = s.planTeardown(ctx, *l.record); err == nil {
		deleted = deletedBy(plan)
	}
	if err == nil {
		err = usage.checkTeardown(ctx, deleted)
	}
	if err != nil {
		return nil, err
	}
	return plan, s.checkUnwanted(ctx, l, deleted)
}

// planTeardown returns what tearing a record down would change.
func (s *session) planTeardown(ctx context.Context, r kube.Record) (component.Plan, error) {
	scope, err := r.Scope(s.Client)
	if err != nil {
		return nil, err
	}
	if err := checkNoDestroyExpected(ctx, scope); err != nil {
		return nil, err
	}
	plan, err := scope.PlanPrune(ctx) // The scope declares nothing, so this is all of it.
	if at := slices.IndexFunc(plan, func(c component.Change) bool { return c.Action == component.Unknown }); err == nil && at >= 0 {
		return nil, fmt.Errorf("it is not known what would go with it: %s", plan[at].Diff)
	}
	return plan, err
}

// checkNoDestroyExpected fails if a teardown from the record would skip code that only the operator has.
func checkNoDestroyExpected(ctx context.Context, scope *kube.Scope) error {
	d, err := reconciler.Describe(ctx, scope, &unstructured.Unstructured{})
	if err != nil || len(d.ExpectedDestroys) == 0 {
		return err
	}
	return fmt.Errorf("only the operator can run the Destroy of %s: create the owner again and delete it, with the annotation %s=true to do without",
		strings.Join(d.ExpectedDestroys, ", "), reconciler.AbandonAnnotation)
}

func deletedBy(plan component.Plan) (deleted []reference) {
	for _, change := range plan {
		if obj := change.Object; change.Action == component.Deleted {
			deleted = append(deleted, reference{obj.Kind.Group, obj.Kind.Kind, obj.Key.Namespace, obj.Key.Name})
		}
	}
	return deleted
}

// checkUnwanted fails if another record lists one of the deleted objects or of their dependants. For a kept object, it
// also fails if a dependant holds data. A teardown knows the author's policy for that.
func (s *session) checkUnwanted(ctx context.Context, l leftover, deleted []reference) error {
	dependants, err := s.dependantsOf(ctx, l.Namespace, deleted)
	if err != nil {
		return err
	}
	v, err := newSurvey(ctx, s.connection)
	if err != nil {
		return err
	}
	var own kube.ScopeKey
	if l.record != nil {
		own = l.record.ScopeKey
	}
	for _, obj := range slices.Concat(deleted, dependants) {
		if other := v.listing(obj, own); other != nil && (l.record == nil || !v.isGone(ctx, other.ScopeKey)) {
			return fmt.Errorf("%s would go, which the record of %s lists", obj, originOf(other.HeldBy))
		}
		if l.record == nil && obj != l.reference && slices.Contains(dataKinds, obj.groupKind()) {
			return fmt.Errorf("%s would go with it", obj)
		}
		if obj.groupKind() == (schema.GroupKind{Kind: "Namespace"}) {
			if err := v.checkHoldsNoTarget(ctx, obj.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkHoldsNoTarget fails if deleting a namespace would delete something of a target whose owner may exist.
func (v *survey) checkHoldsNoTarget(ctx context.Context, namespace string) error {
	objects, err := v.cluster.listMarked(ctx, namespace)
	for _, obj := range objects {
		if of := v.livingTarget(ctx, obj); of != nil {
			return fmt.Errorf("%s would go, which belongs to the %s", referenceTo(obj), of)
		}
	}
	return err
}

// dependantsOf returns what the garbage collector would delete in a namespace after the objects.
func (c *connection) dependantsOf(ctx context.Context, namespace string, deleted []reference) (dependants []reference, err error) {
	kinds, _, err := c.listableKinds(false) // The check for users has failed if a group does not answer.
	if err != nil {
		return nil, err
	}
	owned := map[types.UID][]*metav1.PartialObjectMetadata{}
	var queue []types.UID
	for _, kind := range kinds {
		objects, err := c.listMetadata(ctx, kind, client.InNamespace(namespace))
		if err != nil {
			return nil, err
		}
		for _, obj := range objects {
			if slices.Contains(deleted, referenceTo(obj)) {
				queue = append(queue, obj.UID)
			}
			for _, owner := range obj.OwnerReferences {
				owned[owner.UID] = append(owned[owner.UID], obj)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, obj := range owned[queue[i]] {
			queue, dependants = append(queue, obj.UID), append(dependants, referenceTo(obj))
		}
		delete(owned, queue[i]) // Owner references can form a cycle.
	}
	return dependants, nil
}

// deleteConfirmed looks again first, since an owner or a pod may have come while the question stood, or during the
// teardown of the previous leftover.
func (s *session) deleteConfirmed(ctx context.Context, o offer) error {
	if err := s.checkAgain(ctx, o); err != nil {
		s.out.line("stays: %s, since %v", o.reference, err)
		return nil
	}
	var err error
	if o.record != nil {
		err = s.destroyScope(ctx, *o.record)
	} else {
		err = kube.DeleteKept(ctx, s.Client, o.object)
	}
	if err == nil {
		s.out.line("deleted: %s", o.reference)
	}
	return err
}

func (s *session) checkAgain(ctx context.Context, o offer) error {
	now, isLeft, err := s.lookAgain(ctx, o.leftover)
	if err != nil {
		return err
	} else if !isLeft {
		return errors.New("it is no leftover any more")
	}
	plan, err := s.checkDeletable(ctx, now)
	for _, change := range plan {
		if !slices.ContainsFunc(o.plan, func(shown component.Change) bool {
			return shown.Object == change.Object && shown.Action == change.Action
		}) {
			return fmt.Errorf("%s would be %s too, which was not shown", change.Object, change.Action)
		}
	}
	return err
}

func (s *session) lookAgain(ctx context.Context, l leftover) (now leftover, isLeft bool, err error) {
	v, err := newSurvey(ctx, s.connection)
	if err != nil {
		return l, false, err
	}
	if l.record != nil {
		if at := slices.IndexFunc(v.records, func(r kube.Record) bool { return r.ConfigMap == l.record.ConfigMap }); at >= 0 {
			now, isLeft = v.recordAsLeftover(ctx, v.records[at])
		}
		return now, isLeft, nil
	}
	obj := &metav1.PartialObjectMetadata{TypeMeta: l.object.TypeMeta}
	if err := s.Get(ctx, l.key(), obj); err != nil {
		return l, false, client.IgnoreNotFound(err)
	}
	obj.TypeMeta = l.object.TypeMeta
	now, isLeft = v.asLeftover(ctx, obj)
	return now, isLeft && obj.UID == l.object.UID && now.origin == l.origin, nil
}

// destroyScope stops if the owner comes back, whose objects these then are.
func (s *session) destroyScope(ctx context.Context, r kube.Record) error {
	return wait.PollUntilContextTimeout(ctx, destroyInterval, destroyTimeout, true, func(ctx context.Context) (bool, error) {
		if owner, err := s.fetchOwner(ctx, r.ScopeKey); err != nil {
			return false, err
		} else if owner != nil {
			return false, errors.New("its owner has been created again")
		}
		scope, err := r.Scope(s.Client)
		if err != nil {
			return false, err
		}
		seen, err := scope.Destroy(ctx)
		return seen.Done, err
	})
}
