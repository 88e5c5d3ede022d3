package targets

import (
	"context"
	"errors"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/pool"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/stored"
)

// place finds out under which mark the scope has objects on a target, and whether this is still the cluster that has them.
type place struct {
	*link
	cluster *cluster.Cluster
	// listed is the entry in the owner's record, or zero.
	listed stored.Target

	id     *ownership.Scope
	opened opened
	// live is the target's record, or nil.
	live *object.Live
}

func (p *place) find(ctx context.Context, access *pool.Access) (err error) {
	if p.id = p.scope.Key(); p.entry.IsRemote() {
		err = p.findRemote(ctx, access)
	} else {
		p.live, err = p.readRecord(ctx, p.id, p.listed.RecordUID != "")
	}
	if err != nil {
		return err
	}
	entry := &p.opened.entry
	if entry.RecordUID = p.listed.RecordUID; p.live != nil { // A record that is lost may have left objects.
		entry.RecordUID = string(p.live.UID())
	}
	if !p.opened.isWritten || p.opened.isLeftOver || *entry == p.listed || p.listed.Name == "" && p.live == nil && entry.Mark == "" {
		return p.takeOver(ctx)
	}
	if err := p.noteCluster(ctx, p.cluster, entry); err != nil {
		return err
	}
	if err := p.list(ctx, entry); err != nil {
		return err
	}
	return p.takeOver(ctx)
}

func (p *place) findRemote(ctx context.Context, access *pool.Access) (err error) {
	entry := &p.opened.entry
	entry.Server, entry.Endpoint = access.Server, access.Endpoint
	if entry.Hub, err = p.hubName(ctx); err != nil {
		return err
	}
	if hasObjects := p.listed.RecordUID != ""; hasObjects && entry.Hub != p.listed.Hub {
		if err := p.move(p.moved("has the objects of the hub %s, and this is %s: set kube.TargetOptions.Hub if the two are one", p.listed.Hub, entry.Hub)); err != nil {
			return err
		}
	}
	key := p.scope.Key().ScopeKey
	key.Target.Hub = entry.Hub
	own := p.idOf(key)
	if err := p.use(ctx, own, p.listed.Mark); err != nil {
		return err
	}
	if err := p.checkCluster(ctx, own); err != nil {
		return err
	}
	return p.inherit(ctx, own)
}

func (p *place) checkCluster(ctx context.Context, own *ownership.Scope) error {
	entry := &p.opened.entry
	if p.listed.RecordUID == "" {
		if entry.Endpoint == p.listed.Endpoint {
			entry.ClusterUID = p.listed.ClusterUID
		}
		return p.checkFormerNamespaces(ctx)
	}
	if isSame, err := p.isClusterOf(ctx, p.listed); err != nil || isSame {
		entry.ClusterUID = p.listed.ClusterUID
		return err
	}
	if err := p.move(p.moved("now leads to another cluster, while its objects are in the one at %s: put the kubeconfig back", p.listed.Server)); err != nil {
		return err
	}
	return p.use(ctx, own, "")
}

// checkFormerNamespaces refuses a new namespace that comes with another cluster. The scopes for the former ones have this
// one's kubeconfig.
func (p *place) checkFormerNamespaces(ctx context.Context) error {
	if !p.isNamed {
		return nil
	}
	all, err := Of(ctx, p.root)
	for _, other := range all {
		if l := linkOf(other); !l.isNamed && l.entry.Name == p.entry.Name && other.Err() == nil {
			if moved, is := errors.AsType[*targetError](l.Open(ctx)); is && moved.reason == reasonMoved {
				return moved
			}
		}
	}
	return err
}

// move forgets the objects in the former place, if that is allowed.
func (p *place) move(refusal error) error {
	if !p.scope.Settings().AbandonTargets {
		return refusal
	}
	p.listed = stored.Target{Name: p.listed.Name}
	return nil
}

// hubName falls back on the owner's UID, which no other hub has, if the operator may not read that of its cluster.
func (p *place) hubName(ctx context.Context) (string, error) {
	owner := string(p.root.OwnerUID())
	if owner != "" && p.listed.Hub == owner {
		return owner, nil
	}
	name, err := p.pool.HubName(ctx)
	switch {
	case err != nil || name != "":
		return name, err
	case p.client != nil:
		return "test", nil
	case owner != "" && p.listed.RecordUID == "":
		return owner, nil
	default:
		return "", errors.New("the operator must name its cluster on the target: let it get the namespace kube-system, or set kube.TargetOptions.Hub")
	}
}

func (p *place) idOf(key ownership.ScopeKey) *ownership.Scope {
	id := ownership.NewScope(key, nil)
	id.Shard = p.scope.Key().Shard
	return id
}

func (p *place) readRecord(ctx context.Context, id *ownership.Scope, isExpected bool) (*object.Live, error) {
	if p.scope.Settings().WithoutRecord {
		return nil, nil
	}
	from, ref := apiclient.Labelled, record.Config{Scope: id, Namespace: p.scope.Settings().RecordNamespace}.Ref()
	if isExpected { // It may have another shard's label.
		from = apiclient.Confirmed
	}
	live, err := p.cluster.Cache.Get(ctx, p.scope.Key().ScopeKey, ref, from)
	if live == nil || live.Annotation(stored.OwnerAnnotation) != id.Key {
		return nil, ref.Wrap(err)
	}
	return live, nil
}

// isClusterOf reports whether an entry was made for this cluster. The record's UID shows that without a request or
// a right. Without it, the cluster's UID decides, and else the address and the CA.
func (p *place) isClusterOf(ctx context.Context, entry stored.Target) (bool, error) {
	if p.live != nil && string(p.live.UID()) == entry.RecordUID {
		return true, nil
	}
	if entry.ClusterUID != "" {
		if uid, err := pool.UIDOf(ctx, p.cluster); err != nil || uid != "" {
			return uid == entry.ClusterUID, err
		}
	}
	return entry.Endpoint == p.opened.entry.Endpoint, nil
}
