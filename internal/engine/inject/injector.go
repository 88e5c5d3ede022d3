// Package inject adds to the pod template of a workload that is someone else's, and takes exactly that out again.
package inject

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/revert"
	"github.com/deploykit/deploykit/internal/stored"
)

// limits are tight, since every repair of a pod template restarts pods.
var limits = revert.Limits{FreeRepairs: 3, FirstPause: time.Minute}

// Injector injects for one component.
type Injector struct {
	Identity     ownership.Identity
	Reader       apiclient.Reader
	Writer       *gate.Writer
	DryRunner    apiclient.DryRunner
	Resolver     *object.Resolver
	Peers        ownership.Peers
	Backoff      revert.Backoff
	Capabilities apiclient.Capabilities
}

// Prepare reads a workload, and returns the change that it needs or nil. It writes nothing.
func (in *Injector) Prepare(ctx context.Context, ref object.Ref, spec Spec) (*Change, error) {
	live, err := in.Reader.Get(ctx, ref, apiclient.Named)
	switch {
	case err != nil:
		return nil, err
	case live == nil:
		return nil, in.Resolver.NotFound(ref)
	case live.Terminating():
		return nil, object.AwaitDeletion(ref, live)
	}
	for {
		c, err := Decide(in.Identity, ref, live, spec, in.Capabilities)
		// A renamed component is pruned only once its successor is ready, so the successor must not wait for that.
		if conflict, ok := errors.AsType[*conflictError](err); ok && in.isGone(ctx, conflict) {
			spec.Predecessors = append(spec.Predecessors, conflict.id)
			continue
		}
		if err != nil || c == nil {
			return nil, err
		}
		if i := slices.IndexFunc(c.rewritten, func(conflict *conflictError) bool { return in.isGone(ctx, conflict) }); i >= 0 {
			spec.Predecessors = append(spec.Predecessors, c.rewritten[i].id)
			continue
		}
		return in.confirm(ctx, c)
	}
}

func (in *Injector) isGone(ctx context.Context, conflict *conflictError) bool {
	scope, _ := ownership.ParseScopeKey(conflict.marker.Owner)
	return scope.Operator == in.Identity.Operator && in.Peers.IsGone(ctx, conflict.id)
}

// confirm returns nil for a change that the server says would make no difference.
func (in *Injector) confirm(ctx context.Context, c *Change) (*Change, error) {
	if !c.Unconfirmed {
		return c, nil
	}
	inPlace, err := apiclient.ChangesNothing(ctx, in.DryRunner, c.request(c.Live))
	if err != nil {
		return nil, err
	}
	if !inPlace {
		return c, nil
	}
	c.Live.Verify(c.fingerprint())
	return nil, nil
}

func (c *Change) request(live *object.Live) apiclient.ApplyRequest {
	return apiclient.ApplyRequest{Ref: c.Ref, Live: live, Body: c.body(), Manager: c.id.CoOwnerManager()}
}

// Run makes the change. It forces no field: one that someone else has set is a conflict.
func (in *Injector) Run(ctx context.Context, c *Change) error {
	if len(c.Added) == 0 {
		return in.Remove(ctx, c.Ref, c.Live)
	}
	writer, err := in.admit(ctx, gate.Write{
		Ref: c.Ref, Live: c.Live, Body: c.body(), Adopts: c.TakeOver != nil || len(c.predecessors) > 0,
		Injection: &gate.Injection{Wanted: c.wanted(), CertificateExpiry: c.CertificateExpiry},
	}, c.changesTemplate())
	if err != nil {
		return err
	}
	content := object.Fingerprint{Writer: c.fingerprint().Writer, Content: object.Hash(c.wanted())}
	if err := in.Backoff.Check(c.Ref, content, limits); err != nil {
		return revert.Blame(err, c.Live, ownership.IsEngine, c.body())
	}
	reply := c.Live
	if !c.onlyOrder {
		if reply, err = in.write(ctx, writer, c); err != nil {
			return err
		}
	}
	if reply, err = c.putInOrder(ctx, writer, reply); err != nil {
		return err
	}
	if c.Live.Annotation(markerName(c.id)) == c.marker && c.changesTemplate() {
		editor := c.Live.Managers().Without(ownership.IsEngine).LastToWrite(c.body())
		in.Writer.Tell(gate.Event{Type: gate.EventRepaired, Object: c.Ref, Manager: editor})
	}
	reply.Verify(c.fingerprint())
	in.Backoff.Wrote(c.Ref, content)
	return nil
}

func (in *Injector) write(ctx context.Context, writer apiclient.Writer, c *Change) (*object.Live, error) {
	if in.Capabilities.HidesManagers(c.Live) {
		// The fake client would fill a partial apply up with zero values.
		return apiclient.Edit(ctx, writer, c.Ref, c.Live, func(u *unstructured.Unstructured) { c.fill(u, c.Template) })
	}
	live, err := apiclient.SetManagers(ctx, writer, c.Ref, c.Live, c.TakeOver)
	if err != nil {
		return nil, err
	}
	return writer.Apply(ctx, c.request(live))
}

// putInOrder sends a patch, since an apply can only order the containers that it names, and would then own them.
func (c *Change) putInOrder(ctx context.Context, writer apiclient.Writer, live *object.Live) (*object.Live, error) {
	owners := analyze(c.id, live)
	if len(c.misplaced(owners)) == 0 {
		return live, nil
	}
	live, err := apiclient.Edit(ctx, writer, c.Ref, live, func(u *unstructured.Unstructured) { setTemplate(u, owners.inOrder()) })
	if err != nil {
		return nil, err
	}
	if owners = analyze(c.id, live); len(c.misplaced(owners)) == 0 {
		return live, nil
	}
	// A webhook insists on this order. The marker says so, or every later pass would try again.
	c.mayFollow = owners.ownContainersAfter(c.Added)
	c.marker = encodeMarker(c.id, c.Added, c.mayFollow)
	return writer.Apply(ctx, c.request(live))
}

// Remove takes the component's additions out of a workload. It is one patch rather than an empty apply,
// which removes nothing once field ownership is lost.
func (in *Injector) Remove(ctx context.Context, ref object.Ref, live *object.Live) error {
	in.Backoff.Forget(ref)
	parties := partiesToTakeOver(in.Identity, live)
	owners := analyze(in.Identity, live, parties...)
	if owners.untouched() && len(parties) == 0 {
		return nil
	}
	without := live.DeepCopy()
	setTemplate(without, owners.removable().RemoveFrom(owners.template))
	ownership.Unmark(in.Identity, without, live, stored.InjectionAnnotationPrefix)
	for _, id := range parties {
		object.RemoveAnnotation(without, stored.InjectionAnnotationPrefix+id)
	}
	if rest := live.Managers().Without(managersOf(append(parties, in.Identity.ID())...)); len(parties) > 0 && len(rest) > 0 {
		without.SetManagedFields(rest)
	}
	writer, err := in.admit(ctx, gate.Write{
		Ref: ref, Live: live, Body: without.Object, Injection: &gate.Injection{Wanted: "without " + in.Identity.ID()},
	}, len(owners.removable()) > 0)
	if err == nil {
		_, err = writer.Patch(ctx, apiclient.PatchRequest{Ref: ref, Live: live, Before: live.Unstructured(), After: without})
	}
	return err
}
