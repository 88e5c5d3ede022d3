package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// handedOverPrefix begins an annotation on a backup entry or bucket that a migration has given to another owner.
const handedOverPrefix = "left.deploykit.io/"

// leftover is a record whose owner is gone, or an object that no record lists and no pod uses any more.
type leftover struct {
	reference
	origin
	Operator string `json:"operator"`
	Why      string `json:"why"`
	// Spared says why --destroy leaves it.
	Spared string `json:"spared,omitempty"`
	// Targets are those that a record still lists.
	Targets []target `json:"targets,omitempty"`

	// Either record or object is set.
	record *kube.Record
	object *metav1.PartialObjectMetadata
}

// findings are what a search for leftovers has met.
type findings struct {
	Leftovers []leftover `json:"leftovers"`
	// OnHubs are the owners on hubs that have a record or an object here. Only a hub knows what its owners still want.
	OnHubs []origin `json:"onHubs,omitempty"`
}

func (f *findings) skip(origins ...origin) {
	for _, o := range origins {
		if !slices.Contains(f.OnHubs, o) {
			f.OnHubs = append(f.OnHubs, o)
		}
	}
}

func leftoversCommand(s *session) *cobra.Command {
	var destroy, yes bool
	cmd := s.command(&cobra.Command{
		Use: "leftovers", Short: "List kept data, and records whose owner is gone", Args: cobra.NoArgs,
		Example: "  kubectl deploykit leftovers -A\n  kubectl deploykit leftovers -n shop --destroy",
	}, func(ctx context.Context, _ []string) error {
		found, err := s.findLeftovers(ctx)
		if err != nil {
			return err
		} else if s.output == "json" && !destroy {
			return s.out.json(found)
		}
		for _, o := range found.OnHubs {
			s.out.line("skipped: the %s", o)
		}
		if destroy {
			return s.destroyLeftovers(ctx, found.Leftovers, yes)
		} else if len(found.Leftovers) == 0 {
			s.out.line("No leftovers in %s.", cmp.Or(s.searched(), "the cluster"))
		}
		for _, l := range found.Leftovers {
			s.out.line("%s  %s  (of %s, operator %s)", l.reference, l.Why, l.origin, l.Operator)
			for _, t := range l.Targets {
				s.out.line("  %s", t)
			}
			if l.Spared != "" {
				s.out.line("  --destroy spares it, since %s", l.Spared)
			}
		}
		return nil
	})
	s.addAllNamespaces(cmd)
	cmd.Flags().BoolVar(&destroy, "destroy", false, "list what would go, ask, and delete it")
	cmd.Flags().BoolVar(&yes, "yes", false, "with --destroy, do not ask")
	cmd.MarkFlagsMutuallyExclusive("destroy", "all-namespaces")
	return cmd
}

// survey says whether anyone still wants an object. It reads each owner once, so a new check needs a new survey.
type survey struct {
	cluster *connection
	records []kube.Record
	gone    map[kube.ScopeKey]bool
}

func newSurvey(ctx context.Context, c *connection) (*survey, error) {
	records, err := c.allRecords(ctx)
	return &survey{cluster: c, records: records, gone: map[kube.ScopeKey]bool{}}, err
}

// isGone is false on any doubt: the owner may be unreadable, on a hub, or of a kind that only another cluster has.
func (v *survey) isGone(ctx context.Context, scope kube.ScopeKey) bool {
	if _, known := v.gone[scope]; !known && scope.OwnerKind.Kind != "" {
		owner, err := v.cluster.fetchOwner(ctx, scope)
		v.gone[scope] = owner == nil && err == nil
	}
	return v.gone[scope]
}

// listing returns a record that lists the object, other than that of one scope, or nil.
func (v *survey) listing(obj reference, except kube.ScopeKey) *kube.Record {
	for i, r := range v.records {
		if r.ScopeKey != except && !r.IsDamaged() && r.MayList(obj.groupKind(), obj.key()) {
			return &v.records[i]
		}
	}
	return nil
}

func (s *session) findLeftovers(ctx context.Context) (findings, error) {
	found := findings{Leftovers: []leftover{}}
	// Objects come before records, since an object is recorded before it is created.
	objects, err := s.listMarked(ctx, s.searched())
	if err != nil {
		return found, err
	}
	v, err := newSurvey(ctx, s.connection)
	if err != nil {
		return found, err
	}
	for _, r := range v.records {
		if cmp.Or(s.searched(), r.ConfigMap.Namespace) != r.ConfigMap.Namespace {
			continue
		}
		if l, isLeft := v.recordAsLeftover(ctx, r); isLeft {
			found.Leftovers = append(found.Leftovers, l)
		}
	}
	usage := newUsage(s.connection)
	for _, obj := range objects { // The ConfigMaps of the records are among them.
		found.skip(hubOrigins(obj, v.records)...)
		l, isLeft := v.asLeftover(ctx, obj)
		if !isLeft {
			continue
		}
		switch err := usage.checkUnused(ctx, l.reference); {
		case errors.Is(err, errInUse):
			continue
		case err != nil:
			l.Why, l.Spared = "kept, and may be in use", err.Error()
		}
		found.Leftovers = append(found.Leftovers, l)
	}
	return found, nil
}

func (v *survey) recordAsLeftover(ctx context.Context, r kube.Record) (leftover, bool) {
	if !v.isGone(ctx, r.ScopeKey) {
		return leftover{}, false
	}
	l := leftover{reference: configMapOf(r), origin: originOf(r.ScopeKey), Operator: r.Operator, Why: "a record whose owner is gone", Targets: targetsOf(r), record: &r}
	if len(l.Targets) > 0 {
		l.Spared = "it is the only trace of its targets (" + targetNames(l.Targets) + "): " + targetsWayOut(r)
	} else if r.Target != "" {
		l.Spared = v.whyTargetWaits(ctx, r.ScopeKey)
	}
	return l, true
}

// whyTargetWaits returns "" if the owner's record is known not to list a target. While it does, only the operator knows
// the order of the teardown, and the code that must run in it.
func (v *survey) whyTargetWaits(ctx context.Context, scope kube.ScopeKey) string {
	// The survey has only one namespace's records if the user may not list them all.
	besideOwner, err := kube.Records(ctx, v.cluster, scope.Owner.Namespace)
	if err != nil {
		return "it is not known whether its owner's record lists it: " + err.Error()
	}
	for _, r := range slices.Concat(besideOwner, v.records) {
		if r.ScopeKey != ownScopeOf(scope) {
			continue
		}
		if targets, err := v.cluster.readTargets(ctx, r); err != nil || slices.ContainsFunc(targets, func(t target) bool { return t.Name == scope.Target }) {
			return "its owner's record may still list it: " + targetsWayOut(r)
		}
	}
	return ""
}

// livingTarget returns a target that has marked the object and whose owner may exist, or nil. A target's record does not
// tell what its owner wants, so nothing of it is left over before the owner is gone.
func (v *survey) livingTarget(ctx context.Context, obj client.Object) *origin {
	for _, h := range kube.Holders(obj, nil) {
		if h.Target != "" && !v.isGone(ctx, h.ScopeKey) {
			return new(originOf(currentScope(h.ScopeKey, v.records)))
		}
	}
	return nil
}

func (v *survey) asLeftover(ctx context.Context, obj *metav1.PartialObjectMetadata) (leftover, bool) {
	marks := kube.Holders(obj, nil)
	// A controller may copy the annotations to what it makes, as to a Deployment's ReplicaSets. A record has no component.
	if len(marks) == 0 || marks[0].Relation != kube.Owns && marks[0].Relation != kube.LeftBehind || marks[0].Component == "" ||
		len(obj.OwnerReferences) > 0 || obj.Kind == "Endpoints" {
		return leftover{}, false
	}
	if v.livingTarget(ctx, obj) != nil {
		return leftover{}, false
	}
	mark := marks[0]
	l := leftover{reference: referenceTo(obj), origin: originOf(mark.ScopeKey), Operator: mark.Operator, object: obj}
	at := slices.IndexFunc(v.records, func(r kube.Record) bool { return r.ScopeKey == mark.ScopeKey })
	switch {
	case v.listing(l.reference, kube.ScopeKey{}) != nil, at >= 0 && v.records[at].IsDamaged():
		return l, false
	case at >= 0:
		l.Why, l.Spared = "kept, and no longer used", v.whyOwnerMayWant(ctx, v.records[at], mark.Component)
	case v.isGone(ctx, mark.ScopeKey):
		l.Why = "kept, and its owner is gone"
	case obj.Kind == "Secret" || obj.Kind == claimKind:
		l.Why, l.Spared = "has no record", "a scope without a record may still use it"
	default:
		return l, false
	}
	l.Spared = cmp.Or(v.whyOthersMayWant(l), l.Spared)
	return l, true
}

// whyOwnerMayWant returns "" if the record is known to list all that its owner wants. That takes an operator which has
// finished its work, and so has undone any edit of the record. If the operator reports nothing, only a component that
// is still deployed shows that it does without an object.
func (v *survey) whyOwnerMayWant(ctx context.Context, r kube.Record, component string) string {
	if v.isGone(ctx, r.ScopeKey) {
		return ""
	}
	var d reconciler.Description
	var owner *unstructured.Unstructured
	scope, err := r.Scope(v.cluster.Client)
	if err == nil && r.OwnerKind.Kind != "" {
		owner, err = v.cluster.fetchOwner(ctx, r.ScopeKey)
	}
	if err == nil {
		d, err = reconciler.Describe(ctx, scope, cmp.Or(owner, &unstructured.Unstructured{}))
	}
	switch {
	case err != nil:
		return "it is not known whether its owner wants it: " + err.Error()
	case slices.Contains(d.SwitchedOff, component):
		return "its component is only switched off"
	case owner != nil && d.State == reconciler.StateUnknown && !r.HasComponent(component):
		return "its owner may still want it, and has no condition that says whether it is ready"
	case owner != nil && d.State != reconciler.StateReady && d.State != reconciler.StateUnknown:
		return fmt.Sprintf("its owner may still want it, and is %s", d.State)
	default:
		return ""
	}
}

func (v *survey) whyOthersMayWant(l leftover) string {
	for name := range l.object.Annotations {
		if strings.HasPrefix(name, handedOverPrefix) {
			return "a migration has handed it to another owner"
		}
	}
	switch {
	case l.Kind == "Namespace" || l.Kind == "CustomResourceDefinition":
		return "other objects would go with it"
	case isState(l.object, l.Owner):
		return "the destination of a migration may still need it"
	case slices.ContainsFunc(kube.Holders(l.object, nil), func(h kube.Holder) bool { return h.Relation == kube.Shares || h.Relation == kube.Injects }):
		return "another component has marked it too"
	case slices.ContainsFunc(v.records, func(r kube.Record) bool { return r.IsDamaged() && r.ConfigMap.Namespace == l.Namespace }):
		return "a record that cannot be read may list it"
	default:
		return ""
	}
}

// listMarked returns the metadata of the objects that may have a scope's mark, of the kinds that may be listed.
// It takes "" for the whole cluster.
func (c *connection) listMarked(ctx context.Context, namespace string) ([]*metav1.PartialObjectMetadata, error) {
	kinds, _, err := c.listableKinds(namespace == "")
	if err != nil {
		return nil, err
	}
	var objects []*metav1.PartialObjectMetadata
	for _, kind := range kinds {
		options := []client.ListOption{client.InNamespace(namespace)}
		if kind.GroupKind() != (schema.GroupKind{Kind: claimKind}) { // The claims of a StatefulSet lack the label.
			options = append(options, client.HasLabels{kube.OperatorLabel})
		}
		some, err := c.listMetadata(ctx, kind, options...)
		if err != nil {
			return nil, err
		}
		objects = append(objects, some...)
	}
	slices.SortStableFunc(objects, func(a, b *metav1.PartialObjectMetadata) int { return strings.Compare(a.Kind, b.Kind) })
	return objects, nil
}
