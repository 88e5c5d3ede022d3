// Package readiness says whether objects are ready or gone, and why not.
package readiness

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Checker checks the objects of one component. Its methods return nil if the goal is reached, a terminal
// error if it no longer can be, and a pending status otherwise.
type Checker struct {
	Identity ownership.Identity
	Reader   apiclient.Reader
	Resolver *object.Resolver
	// Rule returns the user's health rule for an object, or nil for the built-in one.
	Rule func(object.Ref) health.Func
	// Declared returns an object as the component applies it, or nil if that is not known. It may be nil.
	Declared func(object.Ref) client.Object
	// Diagnoser says why a workload is taking its time. If it is nil, only a failure is worth the requests.
	Diagnoser Diagnoser
}

// UndeployedError is the pending status of an object that only a Deploy can make ready.
type UndeployedError struct {
	Ref    object.Ref
	status error
}

func (e *UndeployedError) Error() string { return e.status.Error() }
func (e *UndeployedError) Unwrap() error { return e.status }

// Ready checks every object, so that a failure is not hidden behind one that takes its time. An object
// that is not declared does not count once it is terminating.
func (c Checker) Ready(ctx context.Context, declared, others []record.Item) error {
	var pending error
	var undeployed *UndeployedError
	for i, it := range record.Union(declared, others) {
		ref, live, err := prune.Read(ctx, c.Reader, c.Resolver, it, apiclient.Labelled)
		switch {
		case err != nil:
			return ref.Wrap(err)
		case i >= len(declared) && it.Removal == record.Withdraw && (live == nil || !inject.IsMarked(c.Identity, live)):
			// Only the record names this workload, and a tenant can edit that. Not even its existence is told.
			pending = cmp.Or(pending, component.Pending("NotInjected", it.Ref().String()+" does not exist, or has nothing that the component has added"))
			continue
		case live == nil && it.Removal == record.Withdraw: // The workload's owner may create it again.
		case live != nil && live.Terminating() && i >= len(declared) && (it.Removal == record.Withdraw || c.Identity.Owns(live)):
			continue
		case live == nil, it.Removal != record.Withdraw && !c.Identity.Owns(live):
			undeployed = cmp.Or(undeployed, &UndeployedError{it.Ref(), c.Healthy(ctx, ref, nil)})
			continue
		case it.Removal == record.Withdraw && inject.IsReverted(c.Identity, live):
			undeployed = cmp.Or(undeployed, &UndeployedError{it.Ref(), component.Pending("Reverted", ref.String()+" has lost what was added to it")})
			continue
		}
		if err := c.Healthy(ctx, ref, live); apiclient.IsPending(err) {
			// Only the first status is reported.
			pending, c.Diagnoser = cmp.Or(pending, err), nil
		} else if err != nil {
			return err
		}
	}
	if undeployed != nil {
		return undeployed
	}
	return pending
}

// Healthy is Ready for one object, whoever owns it. Live is nil if the object is absent.
func (c Checker) Healthy(ctx context.Context, ref object.Ref, live *object.Live) error {
	if live == nil {
		return component.Pending("NotFound", ref.String()+" has not been deployed")
	}
	if live.Terminating() {
		return object.AwaitDeletion(ref, live)
	}
	status := c.health(ref, live)
	switch {
	case status.State == health.Healthy, status.State == health.Suspended && c.isSuspendedAsAsked(ref, live):
		return c.Resolver.AwaitDiscovery(ref, live)
	case status.State == health.Suspended:
		return component.Pending(cmp.Or(status.Reason, string(status.State)), fmt.Sprintf(
			"%s: %s, which the component has not asked for: resume it, or set Policy.SkipWait", ref, cmp.Or(status.Message, "it is suspended")))
	}
	seen, err := c.diagnose(ctx, ref, live, status)
	switch {
	case err != nil:
		return ref.Wrap(err)
	case seen.Done:
		return nil
	case status.State == health.Failed:
		return ref.Wrap(component.Terminal(fmt.Errorf("has failed: %s", seen)))
	default:
		seen.Message = ref.String() + ": " + seen.Message
		return &component.PendingError{Observation: seen}
	}
}

func (c Checker) health(ref object.Ref, live *object.Live) health.Status {
	if custom := c.Rule(ref); custom != nil {
		return custom(live.DeepCopy())
	}
	return object.Derive(live, func() health.Status { return Check(live) })
}

// RuleFor returns the rule for a kind, or else that for its group, or nil.
func RuleFor(rules health.Checks, kind schema.GroupKind) health.Func {
	if rule := rules[kind]; rule != nil {
		return rule
	}
	return rules[schema.GroupKind{Group: kind.Group}]
}

// Exists is the rule for an object whose health does not count.
func Exists(*unstructured.Unstructured) health.Status { return health.Status{State: health.Healthy} }

// Gone checks that pruning has nothing left to do about the items.
func (c Checker) Gone(ctx context.Context, items []record.Item, elsewhere prune.Elsewhere) error {
	for _, it := range items {
		if it.Removal == record.Keep {
			continue
		}
		ref, live, err := prune.Read(ctx, c.Reader, c.Resolver, it, apiclient.Labelled)
		if err != nil {
			return ref.Wrap(err)
		}
		if live == nil {
			continue
		}
		switch action := prune.Decide(c.Identity, prune.Target{Item: it}, live, elsewhere(it.ID(), live)); {
		case action == prune.Skip, action == prune.Uninject && !inject.IsMarked(c.Identity, live):
		case live.Terminating():
			return object.AwaitDeletion(ref, live)
		default:
			return component.Pending("NotDestroyed", ref.String()+" has not been destroyed")
		}
	}
	return nil
}
