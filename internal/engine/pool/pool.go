// Package pool keeps the connections to targets: one cluster for each server and identity, for as long as a scope holds it.
package pool

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/kubeconfig"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

var (
	errCannotImpersonate = component.Invalid("Target.ServiceAccount", "a cluster made by FromClient cannot impersonate: set TargetOptions.Client")
	errReleased          = errors.New("the target was released while it was being connected")
)

// Options are the TargetOptions of package kube.
type Options struct {
	Hub           string
	Kubeconfigs   kubeconfig.Policy
	WrapTransport func(http.RoundTripper) http.RoundTripper
}

// Pool is safe for concurrent use. Whatever changes in one of its clusters reaches the subscribers of the hub's cache.
type Pool struct {
	hub      *cluster.Cluster
	options  Options
	lifetime context.Context
	log      logr.Logger
	hubUID   hubUID

	mu      sync.Mutex
	servers map[serverKey]*server
	// local has the sessions in the hub itself.
	local *server
	holds map[Owner]map[ownership.ScopeKey]*hold
}

// Owner identifies the owner of some scopes.
type Owner struct {
	Kind schema.GroupKind
	types.NamespacedName
}

func ownerOf(key ownership.ScopeKey) Owner { return Owner{key.OwnerKind, key.NamespacedName} }

// hold is what the scope of one target uses. It may have a server but no session yet, and neither.
type hold struct {
	key     ownership.ScopeKey
	server  *server
	session *session
	// access is nil in the hub. Identity is what the server has said of its token, and user is impersonated.
	access         *Access
	identity, user string
}

// New returns a pool whose connections end with ctx at the latest.
func New(ctx context.Context, hub *cluster.Cluster, options Options, log logr.Logger) *Pool {
	return &Pool{
		hub: hub, options: options, lifetime: ctx, log: log, servers: map[serverKey]*server{}, holds: map[Owner]map[ownership.ScopeKey]*hold{},
		local: &server{holds: map[*hold]struct{}{}, sessions: map[string]*session{}},
	}
}

// Kubeconfigs returns what a kubeconfig may have.
func (p *Pool) Kubeconfigs() kubeconfig.Policy { return p.options.Kubeconfigs }

// Register notes that a target's scope reads, so that [Pool.Release] finds its watches.
func (p *Pool) Register(key ownership.ScopeKey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.holdOf(key)
}

// holdOf needs p.mu.
func (p *Pool) holdOf(key ownership.ScopeKey) *hold {
	owner := ownerOf(key)
	if p.holds[owner] == nil {
		p.holds[owner] = map[ownership.ScopeKey]*hold{}
	}
	if p.holds[owner][key] == nil {
		p.holds[owner][key] = &hold{key: key}
	}
	return p.holds[owner][key]
}

// Connect returns the cluster that an access leads to, or for nil the hub, as a user who may be empty. The scope with
// that key holds it in place of any earlier one. Only a new token costs a request.
func (p *Pool) Connect(ctx context.Context, key ownership.ScopeKey, a *Access, user string) (*cluster.Cluster, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.holdOf(key)
	if a == nil && user == "" {
		p.leaveServer(h)
		return p.hub, nil
	}
	if h.session != nil && h.user == user && h.vouchesFor(a) {
		return h.session.cluster, nil
	}
	if err := p.joinServer(h, a); err != nil {
		return nil, err
	}
	s := h.server
	identity, isKnown := s.knownIdentity(a)
	if !isKnown {
		p.mu.Unlock()
		var err error
		identity, err = identify(ctx, s, a)
		if p.mu.Lock(); h.server != s {
			return nil, errReleased
		}
		if apierrors.IsUnauthorized(err) { // After any other error the watches may still be of use.
			p.leaveSession(h)
		}
		if err != nil {
			return nil, err
		}
	}
	return p.joinSession(h, a, identity, user)
}

// vouchesFor reports whether the hold's identity is that of an access.
func (h *hold) vouchesFor(a *Access) bool {
	return a == nil && h.access == nil || a != nil && a.equals(h.access) && !h.session.tokens.isRefused(h.key)
}

func (s *server) knownIdentity(a *Access) (identity string, isKnown bool) {
	if a == nil || a.token == "" {
		return "", true
	}
	for h := range s.holds {
		if h.session != nil && h.vouchesFor(a) {
			return h.identity, true
		}
	}
	return "", false
}

func (p *Pool) joinServer(h *hold, a *Access) (err error) {
	s := p.local
	if a != nil {
		if s = p.servers[a.key]; s == nil {
			if s, err = p.newServer(a); err != nil {
				p.leaveServer(h)
				return component.Terminal(err)
			}
			p.servers[a.key] = s
		}
	}
	if h.server != s {
		p.leaveServer(h)
		h.server, s.holds[h] = s, struct{}{}
	}
	return nil
}

func (p *Pool) leaveServer(h *hold) {
	s := h.server
	if s == nil {
		return
	}
	p.leaveSession(h)
	if delete(s.holds, h); len(s.holds) == 0 && s != p.local {
		delete(p.servers, s.key)
		s.stop()
	}
	h.server = nil
}

func (p *Pool) joinSession(h *hold, a *Access, identity, user string) (_ *cluster.Cluster, err error) {
	name := sessionName(a, identity, user)
	next := h.server.sessions[name]
	if next == nil {
		if next, err = p.newSession(h.server, a, user); err != nil {
			return nil, err
		}
		h.server.sessions[name] = next
	}
	if h.session != next { // If only the token is new, the scope's watches stay.
		p.leaveSession(h)
		next.holds++
	}
	if a != nil {
		next.tokens.set(h.key, a.token)
	}
	h.session, h.access, h.identity, h.user = next, a, identity, user
	return next.cluster, nil
}

func sessionName(a *Access, identity, user string) string {
	if a == nil {
		return user
	}
	return a.credentials + " " + identity + " " + user
}

func (p *Pool) leaveSession(h *hold) {
	s := h.session
	if s == nil {
		return
	}
	forget(s.cluster, h.key)
	s.tokens.remove(h.key)
	if s.holds--; s.holds == 0 {
		delete(h.server.sessions, sessionName(h.access, h.identity, h.user))
		s.stop()
	}
	h.session, h.access = nil, nil
}

func forget(c *cluster.Cluster, key ownership.ScopeKey) {
	c.Cache.Retain(key, func(object.Ref) bool { return false })
	c.Reverts.ForgetScope(key.String())
}

// Held returns the access that a scope has used last, or nil.
func (p *Pool) Held(key ownership.ScopeKey) *Access {
	p.mu.Lock()
	defer p.mu.Unlock()
	if h := p.holds[ownerOf(key)][key]; h != nil {
		return h.access
	}
	return nil
}

// Disconnect ends a scope's use of its target. Its watches in the hub stay.
func (p *Pool) Disconnect(key ownership.ScopeKey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.leaveServer(p.holdOf(key))
}

// Release ends all that the targets of a scope hold, except those for which keep is true.
func (p *Pool) Release(scope ownership.ScopeKey, keep func(ownership.TargetKey) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	owner := ownerOf(scope)
	for key, h := range p.holds[owner] {
		if key.ScopeName == scope.ScopeName && !keep(key.Target) {
			p.leaveServer(h)
			forget(p.hub, key)
			delete(p.holds[owner], key)
		}
	}
	if len(p.holds[owner]) == 0 {
		delete(p.holds, owner)
	}
}

// IsAwaited reports whether a request to one of an owner's targets has been waiting for longer than that.
func (p *Pool) IsAwaited(owner Owner, after time.Duration) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, h := range p.holds[owner] {
		if h.server != nil && h.server != p.local && h.server.watchdog.IsOverdue(after) {
			return true
		}
	}
	return false
}

func (p *Pool) enqueueAll(s *server) {
	p.mu.Lock()
	holds := slices.Collect(maps.Keys(s.holds))
	p.mu.Unlock()
	for _, h := range holds {
		p.hub.Cache.Enqueue(h.key)
	}
}
