package recordops

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// Finish is for an owner that will not be reconciled again. It accepts any content of the shared objects.
func Finish(ctx context.Context, s *scope.Scope) error {
	if err := eachReachable(ctx, s, Finish); err != nil {
		return err
	}
	return leave(ctx, s, eachRecorded(ctx, s, func(e *record.Entry) error {
		return s.Call(e.Name).Try(ctx, func(ctx context.Context, a *scope.Attempt) error { return abstain(ctx, a, e.Objects) })
	}))
}

// Orphan is Finish that also takes the finalizer off the record, and removes the references to the owner.
func Orphan(ctx context.Context, s *scope.Scope) error {
	if _, err := scope.ConfirmOwner(ctx, s); err != nil {
		return err
	}
	if err := eachReachable(ctx, s, Orphan); err != nil && !component.IsTerminal(err) && !apierrors.IsForbidden(err) {
		return err
	}
	err := eachRecorded(ctx, s, func(e *record.Entry) error {
		return s.Call(e.Name).Try(ctx, func(ctx context.Context, a *scope.Attempt) error {
			// An object that is being created again would otherwise be lost.
			if err := a.Resume(ctx); err != nil {
				return err
			}
			if err := abstain(ctx, a, e.Objects); err != nil || s.ID().Owner == nil && !s.Settings().RecordFinalizer {
				return err
			}
			return removeReferences(ctx, a, e.Objects)
		})
	})
	// Neither a damaged record nor a lost right on some kind may keep a namespace from going.
	if s.Err() == nil && !s.Settings().WithoutRecord && s.Root() == s && (err == nil || component.IsTerminal(err) || apierrors.IsForbidden(err)) {
		err = s.Call("").Try(ctx, letGo)
	}
	return leave(ctx, s, err)
}

// letGo leaves the objects of an owner whose finalizer someone has removed to the garbage collector.
func letGo(ctx context.Context, a *scope.Attempt) error {
	s := a.Scope
	isCollected, err := scope.WentWithDependants(ctx, s)
	if err == nil {
		err = scope.RemoveAnchor(ctx, s, !isCollected)
	}
	if err == nil && s.ID().Owner == nil {
		err = scope.RemoveWitness(ctx, s)
	}
	if err != nil {
		return err
	}
	return s.Record().Config().Orphan(ctx, &a.Session, &a.Session)
}

// IsOrphaned is [scope.IsOrphaned]. In a scope for a teardown it asks the server, and otherwise the cache.
func IsOrphaned(ctx context.Context, s *scope.Scope) (bool, error) {
	if s.Settings().ForTeardown {
		return scope.IsOrphaned(ctx, s, apiclient.Server)
	}
	return scope.IsOrphaned(ctx, s, apiclient.Labelled)
}

// OwnersWithRecordFinalizer returns the owners of owner's kind whose records have the finalizer. Without cluster-wide
// rights on ConfigMaps, it finds only the records in the cluster's record namespace.
func OwnersWithRecordFinalizer(ctx context.Context, c *cluster.Cluster, owner client.Object) ([]client.ObjectKey, error) {
	kind, err := c.Resolver.KindOf(owner)
	if err != nil {
		return nil, err
	}
	configMaps := object.ConfigMap.WithVersion("v1")
	all, err := c.Cache.All(ctx, configMaps)
	if apierrors.IsForbidden(err) && c.RecordNamespace != "" {
		all, err = c.Cache.List(ctx, configMaps, c.RecordNamespace, c.Selector())
	}
	var owners []client.ObjectKey
	for _, live := range all {
		key, ok := ownership.ParseScopeKey(live.Annotation(stored.OwnerAnnotation))
		if ok && record.HasFinalizer(live) && key.OwnerKind == kind.GroupKind() {
			owners = append(owners, key.NamespacedName)
		}
	}
	return owners, err
}

// abstain has the component accept any content of the shared objects among items.
func abstain(ctx context.Context, a *scope.Attempt, items []record.Item) error {
	for _, it := range items {
		if it.Removal == record.Withdraw {
			continue
		}
		ref, live, err := a.Read(ctx, it, apiclient.Labelled)
		if err == nil && live != nil && a.Identity.CoOwns(live) {
			err = apply.Vote(ctx, &a.Writer, ref, live, stored.AnyContent, a.Identity.ID())
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}

// removeReferences removes the owner references that a reconcile may have put back behind the garbage collector. If
// the owner is gone, it removes only those by which data would go.
func removeReferences(ctx context.Context, a *scope.Attempt, items []record.Item) error {
	for _, it := range items {
		if it.Removal != record.Delete {
			continue
		}
		ref, live, err := a.Read(ctx, it, apiclient.Labelled)
		switch {
		case live == nil || live.Terminating() || !a.Identity.Owns(live) || !prune.IsCollected(a.Identity, live):
		case a.Identity.Owner == nil:
			err = a.Pruner().SpareData(ctx, ref, live)
		default:
			err = a.Pruner().Orphan(ctx, ref, live)
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}

// Reclaim is for an owner that is known to live, although its record shows an orphaning deletion. That was its
// predecessor's, and must not be taken for its own.
func Reclaim(ctx context.Context, s *scope.Scope) error { return s.Call("").Try(ctx, markRecord) }
