package targets

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// link ties the scope of a target to its cluster. That happens with the first call that needs it.
type link struct {
	*Feature
	scope, root *scope.Scope
	// entry has what the author has said of the target, as the record would list it.
	entry  stored.Target
	target Target
	// isNamed says that In has made the scope, and isUsed that a call has needed it.
	isNamed bool
	isUsed  atomic.Bool
	// hasSkipped says that a removal has been passed over, so that its check must not wait for it.
	hasSkipped atomic.Bool
	// isDestroyed is true during the Destroy of a scope that is not one for a teardown.
	isDestroyed atomic.Bool

	opening sync.Mutex
	opened  atomic.Pointer[opened]
	// wasGuessed says that objects have been resolved without the target's server. It is guarded by opening.
	wasGuessed bool
}

// opened is the result of opening a link.
type opened struct {
	// entry is as the record should list it.
	entry stored.Target
	// holder is the value of [stored.HeldByAnnotation] on the target's record.
	holder string
	// void, if set, is why the scope has nothing on the target, and must deploy nothing. It then has no connection.
	void error
	// isLeftOver says that the owner's record does not list the target, whose own waits for a restore.
	isLeftOver bool
	// isWritten says that the two records have been brought up to date.
	isWritten bool
}

// linkOf returns nil for an owner's own scope.
func linkOf(s *scope.Scope) *link {
	l, _ := s.Link().(*link)
	return l
}

// Target implements [scope.Link].
func (l *link) Target() stored.Target { return l.entry }

// Open implements [scope.Link]. A call that blocks may outlast a token, and so opens again each time.
func (l *link) Open(ctx context.Context) error {
	if l.isOpen(ctx) {
		return nil
	}
	l.opening.Lock()
	defer l.opening.Unlock()
	if l.isOpen(ctx) {
		return nil
	}
	l.isUsed.Store(true)
	listed, err := l.listed(ctx)
	if err != nil {
		return err
	}
	if void := l.voidBy(ctx, listed); void != nil {
		l.becomeVoid(void)
		return nil
	}
	switch err = apiclient.RetryOnConflict(func() error { return l.connect(ctx) }); {
	case err == nil && l.isLeaving() && l.awaitsDestination(ctx):
		l.becomeVoid(component.ErrMigrated)
	case err == nil:
	case runstate.ModeOf(ctx).ListsPermissions:
		l.close()
		l.wasGuessed, err = true, nil
	case l.isLeaving() && l.doesWithout(ctx, err):
		l.becomeVoid(err)
		err = nil
	default:
		l.close()
	}
	return err
}

// close keeps the scope from reading through a connection that may no longer be the target's.
func (l *link) close() {
	l.opened.Store(nil)
	l.scope.Reader().Bind(l.unopened(), l.scope.Key())
}

func (l *link) isOpen(ctx context.Context) bool {
	o := l.opened.Load()
	return o != nil && !component.MayBlock(ctx) && (o.isWritten || !runstate.MayWrite(ctx))
}

func (l *link) connect(ctx context.Context) error {
	s := l.scope
	listed, err := l.listed(ctx)
	if err != nil {
		return err
	}
	c, access, err := l.dial(ctx)
	if err != nil {
		return err
	}
	place := place{link: l, cluster: c, listed: listed, opened: opened{entry: l.entry, isWritten: runstate.MayWrite(ctx)}}
	if err := place.find(ctx, access); err != nil {
		return err
	}
	if place.opened.void != nil {
		l.becomeVoid(place.opened.void)
		return nil
	}
	if earlier := l.opened.Load(); c != s.Cluster() || place.id.Key != s.ID().Key || earlier == nil || earlier.holder != place.opened.holder {
		s.Reader().Bind(c, place.id)
		s.Record().Reset(l.recordConfig(place.id, place.opened.holder))
	}
	if l.wasGuessed {
		l.wasGuessed = false
		for _, c := range s.Components() {
			c.Objects().Unresolve()
		}
	}
	l.opened.Store(&place.opened)
	return nil
}

// voidBy returns why no connection is needed, or nil.
func (l *link) voidBy(ctx context.Context, listed stored.Target) error {
	switch _, isOffered := l.offer(); {
	case l.target.Gone:
		return component.Terminal(fmt.Errorf("the target %s is gone for good", l.entry.Name))
	case listed.HeldBy != "" && !isOffered:
		return l.handedOver(listed.HeldBy)
	case l.isLeaving() && l.awaitsDestination(ctx):
		return component.ErrMigrated
	default:
		return nil
	}
}

func (l *link) becomeVoid(why error) {
	s := l.scope
	if earlier := l.opened.Load(); earlier == nil || earlier.void == nil {
		s.Reader().Bind(l.empty(), s.Key())
		s.Record().Reset(nil)
	}
	l.pool.Disconnect(s.Key().ScopeKey)
	l.opened.Store(&opened{void: why, isWritten: true})
}

// IsConnected implements [scope.Link].
func (l *link) IsConnected() bool {
	o := l.opened.Load()
	return o != nil && o.void == nil
}

// Void implements [scope.Link].
func (l *link) Void() error {
	if o := l.opened.Load(); o != nil {
		return o.void
	}
	return nil
}
