package main

import (
	"context"
	"regexp"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// contender is a way to deploy objects. Its file says what it is given.
type contender struct {
	name string
	// install, if set, prepares a server for the contender.
	install func(context.Context, *server)
	// declare, if set, stores what the contender reads about an owner, and returns what it has stored.
	// Nil objects stand for a deleted owner. It is the user's part, and is not measured.
	declare func(ctx context.Context, srv *server, owner client.ObjectKey, objects []client.Object) []client.Object
	// start returns the contender's functions, to be called in place of a controller's workers.
	start func(context.Context, manager.Manager) verbs
	// control, if set, adds a controller that gives each owner the six objects.
	control func(context.Context, manager.Manager)
	// watchesEdits says that the controller repairs an edit at once, and not on an interval.
	watchesEdits bool
	// keepsInventory says that the contender prunes, and has a teardown.
	keepsInventory bool
}

// deployFunc makes one owner's objects exist. The owner has the name of the first object.
type deployFunc func(ctx context.Context, objects []client.Object) error

// teardownFunc removes one owner's objects, knowing only the owner.
type teardownFunc func(ctx context.Context, owner client.ObjectKey) error

// verbs are what a contender does. A wait is optional, and is what a controller would leave to a later reconcile.
type verbs struct {
	deploy, waitDeployed deployFunc
	teardown, waitGone   teardownFunc
}

// withWaits fills in the missing waits with ones that do nothing.
func (v verbs) withWaits() verbs {
	if v.waitDeployed == nil {
		v.waitDeployed = func(context.Context, []client.Object) error { return nil }
	}
	if v.waitGone == nil {
		v.waitGone = func(context.Context, client.ObjectKey) error { return nil }
	}
	return v
}

func ownerOf(objects []client.Object) client.ObjectKey { return client.ObjectKeyFromObject(objects[0]) }

// contenders are in the order of the tables. The build tag "peers" adds those that take minutes to compile.
func contenders() []contender {
	return slices.Concat([]contender{deploykit, flux}, taggedPeers(), []contender{overwriting, careful, bareApply})
}

// choose returns the contenders whose names match, in any case.
func choose(pattern string, among []contender) []contender {
	chosen := regexp.MustCompile("(?i)" + pattern)
	return slices.DeleteFunc(slices.Clone(among), func(c contender) bool { return !chosen.MatchString(c.name) })
}
