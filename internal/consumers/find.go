package consumers

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/runstate"
)

// pollInterval is how soon to look again at a consumer whose changes no watch reports.
const pollInterval = 10 * time.Second

// Permissions returns the rules that a [Finder] needs. The scope of a consumer of another kind has the rule for that.
func Permissions(namespace string) component.Permissions {
	needs := component.Permissions{component.Allow(namespace, "", "pods", permissions.Read...), component.Allow(namespace, "batch", "cronjobs", "list")}
	for _, resource := range [...]string{"daemonsets", "deployments", "statefulsets"} {
		needs = append(needs, component.Allow(namespace, appsv1.GroupName, resource, permissions.Read...))
	}
	return needs
}

// Relation says what another Secret has to do with the one that rotates.
type Relation int

// A Derived Secret has data that comes from the rotating one. So has an Outdated one, but from before the rotation.
const (
	Unrelated Relation = iota
	Derived
	Outdated
)

// Finder looks for the consumers of a Secret and of those derived from it, in one attempt.
//
// It stores nothing in the cluster. The owner's watches are its memory: what one reconcile has found and watched, the
// next one reads from the cache.
type Finder struct {
	Attempt *scope.Attempt
	// Secret is the one that rotates.
	Secret client.ObjectKey
	// Candidates selects the Secrets that may be derived from it, and Relate says which are. Rotations with the same
	// selector share their lists.
	Candidates labels.Selector
	Relate     func(*object.Live) Relation
	// Reloading is as in [View].
	Reloading labels.Selector

	// found has nil for an object that is absent.
	found objects
}

// Known returns the consumers that the scope declares or its owner watches, and lists nothing. That is enough to go on waiting.
func (f *Finder) Known(ctx context.Context) (*View, error) {
	a, s := f.Attempt, f.Attempt.Scope
	if !s.Cluster().Capabilities.Watch {
		scope.RetryAfter(a, pollInterval)
	}
	if q := f.queue(ctx); q != nil {
		q.expect(f.rotation())
	}
	sources := map[object.Ref]apiclient.Source{}
	for _, w := range s.Cluster().Cache.WatchedBy(s.Key().ScopeKey, f.Secret.Namespace) {
		if w.IsStored || w.Ref.GroupKind() == object.Secret {
			sources[w.Ref] = max(sources[w.Ref], w.From) // Named covers more than Labelled.
		}
	}
	for _, c := range s.Components() {
		items, _, _ := c.Objects().Items() // The component's own verbs report the error.
		for _, it := range items {
			if it.Removal == record.Withdraw {
				sources[it.Ref()] = apiclient.Named
			} else {
				sources[it.Ref()] = max(sources[it.Ref()], apiclient.Labelled)
			}
		}
	}
	f.found = objects{}
	for ref, from := range sources {
		if kind := ref.GroupKind(); ref.Namespace != f.Secret.Namespace || kind != object.Secret && kind != object.ConfigMap && !object.MayHavePods(kind) {
			continue
		}
		if live, err := s.Reader().Get(ctx, ref, from); err == nil {
			f.found[ref] = live
		} else if !isOutOfSight(err) {
			return nil, ref.Wrap(err)
		}
	}
	return f.view(ctx)
}

// Search adds to [Finder.Known] what only a list can show, and watches that. It is for the moment at which a rotation would move on.
// The view may await a listing that other rotations share; the owner is then enqueued when that has come.
func (f *Finder) Search(ctx context.Context) (*View, error) {
	l, err := f.listing(ctx)
	switch {
	case err != nil:
		return nil, err
	case l == nil:
	case l.podsErr != nil && !f.Reloading.Empty(): // Unless all pods reload, only the pods themselves show which data they run with.
		return nil, l.podsErr
	default:
		f.take(l)
	}
	view, err := f.view(ctx)
	if err != nil {
		return nil, err
	}
	view.AwaitsListing = l == nil
	return view, f.watch(ctx, view)
}

func (f *Finder) subject() subject {
	return subject{operator: f.Attempt.Identity.Operator, namespace: f.Secret.Namespace, candidates: f.Candidates.String()}
}

func (f *Finder) rotation() rotation { return rotation{f.Attempt.Scope.Key().ScopeKey, f.Secret.Name} }

// queue returns nil unless this is a step, since nothing else is repeated when its owner is enqueued.
func (f *Finder) queue(ctx context.Context) *queue {
	c, s := f.Attempt.Scope.Cluster(), f.subject()
	if !c.Capabilities.Watch || !runstate.ModeOf(ctx).NonBlocking || f.Attempt.IsDryRun() {
		return nil
	}
	q, _ := c.ConsumerQueues.LoadOrStore(s, newQueue(func() { c.ConsumerQueues.Delete(s) }))
	return q.(*queue) // Nothing else is stored.
}

// listing returns nil while the rotation waits in the namespace's queue.
func (f *Finder) listing(ctx context.Context) (l *listing, err error) {
	a, c, s := f.Attempt, f.Attempt.Scope.Cluster(), f.subject()
	own, q := f.found[f.secretRef(f.Secret.Name)], f.queue(ctx)
	if own == nil || q == nil {
		return list(ctx, c, s, f.Candidates)
	}
	next := q.ask(f.rotation(), own.ResourceVersion(), c.Clock.Now())
	if next.wait > 0 {
		scope.RetryAfter(a, next.wait)
	}
	if next.wait > 0 || next.listing != nil {
		return next.listing, nil
	}
	defer func() {
		for _, waiting := range q.deliver(next.sending, l) {
			c.Cache.Enqueue(waiting)
		}
	}()
	return list(ctx, c, s, f.Candidates)
}

// take adds the part of a listing that concerns the rotation.
func (f *Finder) take(l *listing) {
	for ref, live := range l.secrets {
		if _, isKnown := f.found[ref]; isKnown || f.Relate(live) != Unrelated {
			f.found[ref] = live
		}
	}
	for _, ref := range slices.Collect(maps.Keys(f.found)) {
		if ref.GroupKind() == object.Secret {
			maps.Copy(f.found, l.users[podconfig.Source{Kind: ref.Kind, Name: ref.Name}])
		}
	}
	// A tenant of another namespace must not be able to hold the rotation up.
	trusted := []string{f.Secret.Namespace, f.Attempt.Scope.Cluster().RecordNamespace, f.Attempt.Scope.Settings().RecordNamespace}
	for ref, live := range l.recreating {
		if slices.Contains(trusted, ref.Namespace) {
			f.found[ref] = live
		}
	}
}

// watch has the owner enqueued when a consumer moves on. Pods are many, so it watches only the first that is awaited.
func (f *Finder) watch(ctx context.Context, view *View) error {
	refs := slices.Clone(view.Recreating)
	for _, s := range view.Secrets {
		refs = append(refs, f.secretRef(s.Name))
	}
	for _, w := range view.Workloads {
		if lag, _ := view.judgeWorkload(w); lag != "" {
			refs = append(refs, w.Ref)
		}
	}
	if i := slices.IndexFunc(view.Pods, func(p Pod) bool { lag, _ := view.judgePod(p); return lag != "" }); i >= 0 {
		refs = append(refs, view.Pods[i].Ref)
		for _, w := range view.workloadsOf(view.Pods[i]) { // The verdict on the pod depends on them.
			refs = append(refs, w.Ref)
		}
	}
	for _, ref := range refs {
		live, err := f.Attempt.Scope.Reader().Get(ctx, ref, apiclient.Named)
		if err != nil && !isOutOfSight(err) {
			return ref.Wrap(err)
		}
		// A new watch does not report a change that came between the list and its start.
		if listed := f.found[ref]; live == nil || listed == nil || live.ResourceVersion() != listed.ResourceVersion() {
			scope.RetryAfter(f.Attempt, pollInterval)
		}
	}
	return nil
}

func (f *Finder) secretRef(name string) object.Ref {
	return object.Ref{GroupVersionKind: object.Secret.WithVersion("v1"), NamespacedName: client.ObjectKey{Namespace: f.Secret.Namespace, Name: name}}
}

// isOutOfSight holds for a kind that the operator cannot read, and so cannot have deployed.
func isOutOfSight(err error) bool { return apierrors.IsForbidden(err) || object.IsKindNotServed(err) }

func compareRefs(a, b object.Ref) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Group, b.Group), cmp.Compare(a.Version, b.Version))
}
