package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

const (
	destroyInterval = 250 * time.Millisecond
	destroyTimeout  = 5 * time.Minute
)

// leftover is a record whose owner is gone, or an object that no record lists and no pod uses any more.
type leftover struct {
	reference
	Owner    reference `json:"owner"`
	Operator string    `json:"operator"`
	Why      string    `json:"why"`
	// Spared says why --destroy leaves it.
	Spared string `json:"spared,omitempty"`

	// Either record or object is set.
	record *kube.Record
	object *metav1.PartialObjectMetadata
}

func leftoversCommand(s *session) *cobra.Command {
	var destroy, yes bool
	cmd := s.command(&cobra.Command{
		Use: "leftovers", Short: "List kept data, and records whose owner is gone", Args: cobra.NoArgs,
		Example: "  kubectl deploykit leftovers -A\n  kubectl deploykit leftovers -n shop --destroy",
	}, func(ctx context.Context, _ []string) error {
		found, err := s.findLeftovers(ctx)
		switch {
		case err != nil:
			return err
		case destroy:
			return s.destroyLeftovers(ctx, found, yes)
		case s.output == "json":
			return s.out.json(map[string][]leftover{"leftovers": found})
		case len(found) == 0:
			s.out.line("No leftovers in %s.", cmp.Or(s.searched(), "the cluster"))
		}
		for _, l := range found {
			s.out.line("%s  %s  (of %s, operator %s)", l.reference, l.Why, l.Owner, l.Operator)
		}
		return nil
	})
	s.addAllNamespaces(cmd)
	cmd.Flags().BoolVar(&destroy, "destroy", false, "list what would go, ask, and delete it")
	cmd.Flags().BoolVar(&yes, "yes", false, "with --destroy, do not ask")
	cmd.MarkFlagsMutuallyExclusive("destroy", "all-namespaces")
	return cmd
}

// isGone is false on any doubt: the owner may be unreadable, or of a kind that only another cluster has.
func (s *session) isGone(ctx context.Context, scope kube.ScopeKey) bool {
	if scope.OwnerKind.Kind == "" {
		return false
	}
	owner, err := s.fetchOwner(ctx, scope)
	return owner == nil && err == nil
}

func (s *session) findLeftovers(ctx context.Context) ([]leftover, error) {
	// Objects come before records, since an object is recorded before it is created.
	objects, err := s.listManaged(ctx)
	if err != nil {
		return nil, err
	}
	records, err := s.allRecords(ctx)
	if err != nil {
		return nil, err
	}
	found, gone := []leftover{}, map[kube.ScopeKey]bool{}
	isGone := func(scope kube.ScopeKey) bool {
		if _, known := gone[scope]; !known {
			gone[scope] = s.isGone(ctx, scope)
		}
		return gone[scope]
	}
	for i, r := range records {
		if cmp.Or(s.searched(), r.ConfigMap.Namespace) == r.ConfigMap.Namespace && isGone(r.ScopeKey) {
			found = append(found, leftover{
				reference: reference{Kind: "ConfigMap", Namespace: r.ConfigMap.Namespace, Name: r.ConfigMap.Name},
				Owner:     ownerOf(r.ScopeKey), Operator: r.Operator, Why: "a record whose owner is gone", record: &records[i],
			})
		}
	}
	usage := newUsage(s.connection)
	for _, obj := range objects {
		l, isLeft := asLeftover(obj, records, isGone)
		if !isLeft {
			continue
		}
		switch err := usage.checkUnused(ctx, l.reference); {
		case errors.Is(err, errInUse):
			continue
		case err != nil:
			l.Why, l.Spared = "kept, and may be in use", err.Error()
		}
		found = append(found, l)
	}
	return found, nil
}

func asLeftover(obj *metav1.PartialObjectMetadata, records []kube.Record, isGone func(kube.ScopeKey) bool) (leftover, bool) {
	marks, kind, key := kube.Holders(obj, nil), obj.GroupVersionKind().GroupKind(), client.ObjectKeyFromObject(obj)
	// A controller may copy the annotations to what it makes, as to a Deployment's ReplicaSets. A record has no component.
	if len(marks) == 0 || marks[0].Relation != kube.Owns || marks[0].Component == "" || len(obj.OwnerReferences) > 0 || kind.Kind == "Endpoints" {
		return leftover{}, false
	}
	scope := marks[0].ScopeKey
	l := leftover{reference: reference{kind.Group, kind.Kind, key.Namespace, key.Name}, Owner: ownerOf(scope), Operator: scope.Operator, object: obj}
	at := slices.IndexFunc(records, func(r kube.Record) bool { return r.ScopeKey == scope })
	switch {
	case at >= 0 && records[at].MayList(kind, key):
		return l, false
	case at >= 0:
		l.Why = "kept, and no longer used"
	case isGone(scope):
		l.Why = "kept, and its owner is gone"
	case kind.Kind == "Secret" || kind.Kind == claimKind:
		l.Why, l.Spared = "has no record", "a scope without a record may still use it"
	default:
		return l, false
	}
	if kind.Kind == "Namespace" || kind.Kind == "CustomResourceDefinition" {
		l.Spared = "other objects would go with it"
	}
	return l, true
}

// listManaged returns the metadata of all objects with an operator's label, of the kinds that may be listed.
func (s *session) listManaged(ctx context.Context) (objects []*metav1.PartialObjectMetadata, err error) {
	served, err := s.discovery.ServerPreferredResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return nil, err
	}
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, served) {
		for _, resource := range group.APIResources {
			if !resource.Namespaced && !s.allNamespaces {
				continue
			}
			list, kind := &metav1.PartialObjectMetadataList{}, schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind)
			list.SetGroupVersionKind(kind)
			if err := s.List(ctx, list, client.InNamespace(s.searched()), client.HasLabels{kube.OperatorLabel}); client.IgnoreNotFound(err) != nil && !apierrors.IsForbidden(err) {
				return nil, fmt.Errorf("list %s: %w", resource.Name, err)
			}
			for i := range list.Items {
				list.Items[i].SetGroupVersionKind(kind)
				objects = append(objects, &list.Items[i])
			}
		}
	}
	slices.SortStableFunc(objects, func(a, b *metav1.PartialObjectMetadata) int { return strings.Compare(a.Kind, b.Kind) })
	return objects, nil
}

func (s *session) destroyLeftovers(ctx context.Context, found []leftover, yes bool) error {
	var offered []leftover
	for _, l := range found {
		var plan component.Plan
		if l.record != nil {
			var err error
			if plan, err = s.planTeardown(ctx, *l.record); err != nil {
				l.Spared = err.Error()
			}
		}
		if l.Spared != "" {
			s.out.line("stays: %s, since %s", l.reference, l.Spared)
			continue
		}
		for _, change := range plan {
			s.out.line("would be %s: %s", change.Action, change.Object)
		}
		s.out.line("would go: %s  (%s)", l.reference, l.Why)
		offered = append(offered, l)
	}
	if len(offered) == 0 {
		s.out.line("Nothing to delete.")
		return nil
	}
	if !yes {
		s.out.line("Data in these objects cannot be brought back. Type yes to delete them:")
		if answer, _ := bufio.NewReader(s.in).ReadString('\n'); strings.TrimSpace(answer) != "yes" {
			return errors.New("nothing was deleted")
		}
	}
	return s.deleteConfirmed(ctx, offered)
}

// planTeardown returns what tearing a record down would change. It fails if that may delete an object that is in use.
func (s *session) planTeardown(ctx context.Context, r kube.Record) (component.Plan, error) {
	scope, err := r.Scope(s.Client)
	if err != nil {
		return nil, err
	}
	plan, err := scope.PlanPrune(ctx) // The scope declares nothing, so this is all of it.
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(plan, func(c component.Change) bool { return c.Action == component.Unknown }); at >= 0 {
		return nil, fmt.Errorf("it is not known what would go with it: %s", plan[at].Diff)
	}
	var deleted []reference
	for _, change := range plan {
		if obj := change.Object; change.Action == component.Deleted {
			deleted = append(deleted, reference{obj.Kind.Group, obj.Kind.Kind, obj.Key.Namespace, obj.Key.Name})
		}
	}
	return plan, newUsage(s.connection).checkTeardown(ctx, deleted)
}

// deleteConfirmed looks again first, since an owner or a pod may have come while the question stood.
func (s *session) deleteConfirmed(ctx context.Context, confirmed []leftover) error {
	current, err := s.findLeftovers(ctx)
	if err != nil {
		return err
	}
	for _, l := range confirmed {
		at := slices.IndexFunc(current, func(now leftover) bool { return now.reference == l.reference })
		if at < 0 {
			s.out.line("stays: %s, since it is no leftover any more", l.reference)
			continue
		}
		if err := s.checkDeletable(ctx, current[at]); err != nil {
			s.out.line("stays: %s, since %v", l.reference, err)
			continue
		}
		if l.record != nil {
			err = s.destroyScope(ctx, *l.record)
		} else {
			err = client.IgnoreNotFound(s.Delete(ctx, l.object, client.Preconditions{UID: &l.object.UID}))
		}
		if err != nil {
			return fmt.Errorf("delete %s: %w", l.reference, err)
		}
		s.out.line("deleted: %s", l.reference)
	}
	return nil
}

// checkDeletable lists the pods anew for each leftover, since the teardown of the previous one can take minutes.
func (s *session) checkDeletable(ctx context.Context, l leftover) error {
	switch {
	case l.Spared != "":
		return errors.New(l.Spared)
	case l.record != nil:
		_, err := s.planTeardown(ctx, *l.record)
		return err
	}
	return newUsage(s.connection).checkUnused(ctx, l.reference)
}

func (s *session) destroyScope(ctx context.Context, r kube.Record) error {
	return wait.PollUntilContextTimeout(ctx, destroyInterval, destroyTimeout, true, func(ctx context.Context) (bool, error) {
		scope, err := r.Scope(s.Client)
		if err != nil {
			return false, err
		}
		seen, err := scope.Destroy(ctx)
		return seen.Done, err
	})
}
