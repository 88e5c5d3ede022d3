package kube

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Finish is for an owner that will not be reconciled again. All that it has deployed stays, but it no
// longer keeps the other owners of a shared object from changing the content. Finish also calls [Scope.Release].
func (s *Scope) Finish(ctx context.Context) error {
	return s.leave(ctx, s.eachRecorded(ctx, func(c call, e *record.Entry) error {
		return c.try(ctx, func(ctx context.Context, a *attempt) error { return a.abstain(ctx, e.Objects) })
	}))
}

// Orphan takes the place of [Scope.Destroy] for an owner that is deleted with --cascade=orphan, or is gone
// already. It deletes nothing. It does what [Scope.Finish] does, and takes the finalizer off the record.
// If the scope's owner has a UID, Orphan also removes the references to it.
func (s *Scope) Orphan(ctx context.Context) error {
	err := s.eachRecorded(ctx, func(c call, e *record.Entry) error {
		return c.try(ctx, func(ctx context.Context, a *attempt) error {
			if err := a.abstain(ctx, e.Objects); err != nil || s.id.Owner == nil {
				return err
			}
			return a.orphan(ctx, e.Objects)
		})
	})
	// Neither a damaged record nor a lost right on some kind may keep a namespace from going.
	if s.invalid == nil && !s.options.withoutRecord && (err == nil || component.IsTerminal(err) || apierrors.IsForbidden(err)) {
		err = call{scope: s}.try(ctx, func(ctx context.Context, a *attempt) error {
			return s.recordConfig().Orphan(ctx, &a.session, &a.session)
		})
	}
	return s.leave(ctx, err)
}

// IsOrphaned reports whether the record has lost its reference to the owner. That is the trace which a
// deletion with --cascade=orphan leaves, once the garbage collector has removed its own finalizer.
// In a scope made [ForTeardown] it asks the server, and otherwise the cache.
func (s *Scope) IsOrphaned(ctx context.Context) (bool, error) {
	if s.invalid != nil || s.options.withoutRecord {
		return false, s.invalid
	}
	from := apiclient.Labelled
	if s.options.forTeardown {
		from = apiclient.Server
	}
	return s.recordConfig().IsOrphaned(ctx, &s.reader, from)
}

// OwnersWithRecordFinalizer returns the owners of owner's kind whose records have the finalizer of [WithRecordFinalizer].
// Call [Scope.Orphan] for those that are gone. Without cluster-wide rights on ConfigMaps, it finds only the
// records in [Options.RecordNamespace].
func (c *Cluster) OwnersWithRecordFinalizer(ctx context.Context, owner client.Object) ([]client.ObjectKey, error) {
	kind, err := c.resolver.KindOf(owner)
	if err != nil {
		return nil, err
	}
	configMaps := object.ConfigMap.WithVersion("v1")
	all, err := c.cache.All(ctx, configMaps)
	if apierrors.IsForbidden(err) && c.options.RecordNamespace != "" {
		all, err = c.cache.List(ctx, configMaps, c.options.RecordNamespace, c.selector())
	}
	var owners []client.ObjectKey
	for _, live := range all {
		key, ok := ownership.ParseScopeKey(live.Annotation(ownership.OwnerAnnotation))
		if ok && record.HasFinalizer(live) && key.OwnerKind == kind.GroupKind() {
			owners = append(owners, key.NamespacedName)
		}
	}
	return owners, err
}

// leave ends the owner's watches, unless err calls for another try.
func (s *Scope) leave(ctx context.Context, err error) error {
	if err == nil && !runstate.IsDryRun(ctx) {
		s.Release()
	}
	return err
}

// abstain has the component accept any content of the shared objects among items.
func (a *attempt) abstain(ctx context.Context, items []record.Item) error {
	for _, it := range items {
		if it.Removal == record.Withdraw {
			continue
		}
		ref, live, err := prune.Read(ctx, &a.session, a.scope.cluster.resolver, it, apiclient.Labelled)
		if err == nil && live != nil && a.id.CoOwns(live) {
			err = apply.Vote(ctx, &a.session, ref, live, ownership.AnyContent, a.id.ID())
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}

// orphan removes the owner references that a reconcile may have put back behind the garbage collector.
func (a *attempt) orphan(ctx context.Context, items []record.Item) error {
	items = slices.DeleteFunc(slices.Clone(items), func(it record.Item) bool { return it.Removal != record.Delete })
	for _, it := range items {
		ref, live, err := prune.Read(ctx, &a.session, a.scope.cluster.resolver, it, apiclient.Labelled)
		it.Removal = record.Keep
		if err == nil && prune.Decide(a.id, prune.Target{Item: it, Recorded: record.Delete}, live, false) == prune.Orphan {
			err = a.pruner().Orphan(ctx, ref, live)
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}
