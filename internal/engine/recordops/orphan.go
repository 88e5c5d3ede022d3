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
	return leave(ctx, s, eachRecorded(ctx, s, func(e *record.Entry) error {
		return s.Call(e.Name).Try(ctx, func(ctx context.Context, a *scope.Attempt) error { return abstain(ctx, a, e.Objects) })
	}))
}

// Orphan is Finish that also takes the finalizer off the record, and removes the references to the owner.
func Orphan(ctx context.Context, s *scope.Scope) error {
	err := eachRecorded(ctx, s, func(e *record.Entry) error {
		return s.Call(e.Name).Try(ctx, func(ctx context.Context, a *scope.Attempt) error {
			if err := abstain(ctx, a, e.Objects); err != nil || s.ID().Owner == nil {
				return err
			}
			return removeReferences(ctx, a, e.Objects)
		})
	})
	// Neither a damaged record nor a lost right on some kind may keep a namespace from going.
	if s.Err() == nil && !s.Settings().WithoutRecord && (err == nil || component.IsTerminal(err) || apierrors.IsForbidden(err)) {
		err = s.Call("").Try(ctx, func(ctx context.Context, a *scope.Attempt) error {
			return s.Record().Config().Orphan(ctx, &a.Session, &a.Session)
		})
	}
	return leave(ctx, s, err)
}

// IsOrphaned reports whether the record has lost its reference to the owner. That is the trace which a deletion with
// --cascade=orphan leaves, once the garbage collector has removed its own finalizer. In a scope for a teardown it asks
// the server, and otherwise the cache.
func IsOrphaned(ctx context.Context, s *scope.Scope) (bool, error) {
	if s.Err() != nil || s.Settings().WithoutRecord {
		return false, s.Err()
	}
	from := apiclient.Labelled
	if s.Settings().ForTeardown {
		from = apiclient.Server
	}
	return s.Record().Config().IsOrphaned(ctx, s.Reader(), from)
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

// removeReferences removes the owner references that a reconcile may have put back behind the garbage collector.
func removeReferences(ctx context.Context, a *scope.Attempt, items []record.Item) error {
	for _, it := range items {
		if it.Removal != record.Delete {
			continue
		}
		ref, live, err := a.Read(ctx, it, apiclient.Labelled)
		it.Removal = record.Keep
		if err == nil && prune.Decide(a.Identity, prune.Target{Item: it, Recorded: record.Delete}, live, false) == prune.Orphan {
			err = a.Pruner().Orphan(ctx, ref, live)
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}
