package reconciler

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/peers"
)

// definition answers what the options say about an owner. It writes nothing, so a step and a plan can share it.
type definition[T client.Object] struct {
	// Options have their defaults filled in.
	Options[T]
	cluster *kube.Cluster
	// kind is that of the owners.
	kind string
	// isProtectable says that this controller, or another of its kind, can put off a deletion.
	isProtectable func() bool
}

func define[T client.Object](cluster *kube.Cluster, opts Options[T], kind string) *definition[T] {
	return &definition[T]{Options: opts.withDefaults(cluster.Name(), kind), cluster: cluster, kind: kind, isProtectable: func() bool { return opts.DeletionProtection != nil }}
}

func (d *definition[T]) scope(owner T, more ...kube.ScopeOption) *kube.Scope {
	opts := slices.Concat(d.Scope, more)
	if d.Finalizer != "" { // Only a teardown under the owner's finalizer takes the record's off again.
		opts = append(opts, withRecordFinalizer)
		if d.isProtectable() {
			opts = append(opts, protectable)
		}
	}
	if abandons(owner) {
		opts = append(opts, kube.AbandonExternal())
	}
	return d.cluster.ScopeFor(owner, opts...)
}

// limit returns the context for the work of one step.
func (d *definition[T]) limit(ctx context.Context) (_ context.Context, stop func()) {
	return runstate.WithLimit(ctx, d.StepTimeout, stepTimeoutError(d.StepTimeout))
}

type stepTimeoutError time.Duration

func (e stepTimeoutError) Error() string {
	return fmt.Sprintf("the step has exceeded its StepTimeout of %s", time.Duration(e))
}

func (stepTimeoutError) Unwrap() error { return context.DeadlineExceeded }

func abandons(owner client.Object) bool { return owner.GetAnnotations()[AbandonAnnotation] == "true" }

func (d *definition[T]) state(owner T) stateStore {
	return stateStore{
		secret: stateSecretOf(d.scope(owner), owner, d.kind), isClusterWide: d.ClusterWideState,
		// It has no record, so that nothing ever prunes the state or tears it down.
		scope: d.cluster.ScopeFor(owner, slices.Concat(d.Scope, []kube.ScopeOption{kube.WithName("state"), kube.WithoutRecord()})...),
	}
}

func build[T client.Object](ctx context.Context, opts *Options[T], scope *kube.Scope, owner T) (graph *component.Graph, err error) {
	// Caught here, so that an owner which makes Build panic can still be deleted.
	err = errs.Catch(ctx, func() (err error) {
		// A copy, since the nodes run in parallel and the status is patched from the original.
		graph, err = opts.Build(component.NonBlocking(ctx), scope, owners.Copy(owner))
		return err
	})
	if err != nil {
		return nil, err
	}
	if graph == nil {
		// Taken for an empty graph, it would prune everything.
		return nil, component.Terminal(errors.New("the build function returned neither a graph nor an error"))
	}
	return graph, nil
}

func (d *definition[T]) role(ctx context.Context, owner T) peers.Role {
	annotations := owner.GetAnnotations()
	role := peers.Role{
		Handles:    d.Handles == nil || d.Handles(owner),
		Paused:     annotations[d.PausedAnnotation] == "true",
		Observes:   d.ObserveOnly || annotations[ObserveOnlyAnnotation] == "true",
		Protection: d.protection(ctx, owner),
		HasRecord: func() bool {
			recorded, err := recordops.Undeclared(ctx, engineOf(d.scope(owner))) // A new scope declares nothing.
			return err != nil || len(recorded) > 0
		},
	}
	role.Finished = role.Handles && d.Finished != nil && owner.GetDeletionTimestamp() == nil && d.Finished(owner)
	if annotations[OperationAnnotation] != "" && !d.WithoutMigration {
		role.StateSecret = d.state(owner).secret
	}
	return role
}

// member returns the controller as the other controllers of its kind see it. They may have another Go type for the
// kind, in which case the owner is read again from reader.
func (d *definition[T]) member(reader client.Reader) *peers.Member {
	sample := owners.Copy(d.For)
	sample.SetName("sample")
	m := &peers.Member{
		Name: d.Name, HasHandles: d.Handles != nil, ObserveOnly: d.ObserveOnly, MayProtect: d.DeletionProtection != nil,
		Cluster: d.cluster, Scope: engineOf(d.scope(sample)).ID().Key,
		Finalizer: d.Finalizer, LegacyFinalizers: d.LegacyFinalizers, ConditionType: d.ConditionType,
		RoleFor: func(ctx context.Context, obj client.Object) peers.Role {
			owner, isSameType := obj.(T)
			if !isSameType {
				if owner = owners.Copy(d.For); reader.Get(ctx, client.ObjectKeyFromObject(obj), owner) != nil {
					return peers.Role{Handles: true} // In doubt, the controller needs the owner.
				}
			}
			return d.role(ctx, owner)
		},
	}
	if d.Nodes != nil {
		// Two functions point to the same field if they fill a blank owner in the same way.
		*d.Nodes(sample) = []NodeStatus{{}}
		filled, _ := json.Marshal(sample) // An owner that cannot be encoded fails at its first request.
		m.NodesField = string(filled)
	}
	if d.WithoutMigration {
		m.Ignores = append(m.Ignores, OperationAnnotation)
	}
	if !d.Restarts.isOn() {
		m.Ignores = append(m.Ignores, ApproveAnnotation, RestartNowAnnotation)
	}
	return m
}

// choose gathers the facts for chooseAction.
func (d *definition[T]) choose(ctx context.Context, owner T, view *peers.View) (action, error) {
	role := view.Role()
	s := situation{
		handled: role.Handles, paused: role.Paused, finished: role.Finished, conflict: view.Conflict(), yields: view.Yields(),
		operation: Operation(owner.GetAnnotations()[OperationAnnotation]), withoutMigration: d.WithoutMigration,
		sharesStateSecret: slices.Contains(view.OtherStateSecrets(), role.StateSecret), deleting: owner.GetDeletionTimestamp() != nil,
	}
	if s.deleting {
		s.hasFinalizer, s.tearsDown = view.HasFinalizer(), view.TearsDown()
		s.orphaning = controllerutil.ContainsFinalizer(owner, metav1.FinalizerOrphanDependents) || isNotedAsOrphaning(owner)
	}
	if s.protected = view.Protection() != ""; s.protected {
		s.finished = role.Handles && d.Finished != nil && d.Finished(owner)
	}
	s.hibernates = s.handled && (!s.deleting || s.protected) && d.isHibernated(owner) && !d.hasRestoreToFinish(ctx, owner)
	next, err := chooseAction(s)
	if next != actionTearDown {
		return next, err
	}
	// The garbage collector may have removed its finalizer already. Asking the record costs a request, so it comes last.
	if s.orphaning, err = recordops.IsOrphaned(ctx, engineOf(d.scope(owner, kube.ForTeardown()))); err != nil {
		return actionRefuse, err
	}
	return chooseAction(s)
}
