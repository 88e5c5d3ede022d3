package reconciler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/peers"
)

// StepperOptions describes a [Stepper]. Only For is required.
type StepperOptions[T client.Object] struct {
	// For is an empty object of the owners' kind.
	For T
	// Name names the controller in metrics and in the ConfigMap with the turns. The default is the kind in lower case.
	Name string
	// Scope options are given to every scope.
	Scope []kube.ScopeOption
	// Restarts holds the changes that replace pods.
	Restarts Restarts[T]
	// StepTimeout is as in [Options].
	StepTimeout time.Duration
	// IsNew, if set, says that an owner has had no step yet, as an empty status shows. Its restarts are then not held
	// until a step is done for the first time.
	IsNew func(T) bool
	// Handles, if set, tells the other controllers of the kind which owners your controller serves.
	Handles func(T) bool
	// ConditionType names the condition in which your controller reports, if there is one. [Describe] reads it.
	ConditionType string
}

// Stepper gives a controller of your own what [Setup] does around each step. It holds restarts, obeys and removes
// [ApproveAnnotation], [RestartNowAnnotation] and [RetryAnnotation], records events and metrics, and stores what
// [Describe] reads. The finalizer, the teardown and the status stay with your controller.
type Stepper[T client.Object] struct{ runner *runner[T] }

// NewStepper returns a stepper for the owners of one kind. Like [Setup], it refuses options that cannot work beside
// the manager's other controllers of that kind.
func NewStepper[T client.Object](mgr manager.Manager, cluster *kube.Cluster, opts StepperOptions[T]) (*Stepper[T], error) {
	if reflect.ValueOf(&opts.For).Elem().IsZero() {
		return nil, errors.New("reconciler: StepperOptions.For must be set")
	}
	kind, err := mgr.GetClient().GroupVersionKindFor(opts.For)
	if err != nil {
		return nil, fmt.Errorf("reconciler: StepperOptions.For: %w", err)
	}
	d := define(cluster, Options[T]{For: opts.For, Name: opts.Name, Scope: opts.Scope, Restarts: opts.Restarts, Handles: opts.Handles, StepTimeout: opts.StepTimeout, WithoutMigration: true}, kind.Kind)
	d.Finalizer, d.ConditionType = "", opts.ConditionType
	r, err := newRunner(mgr, d, kind.GroupKind())
	if err != nil {
		return nil, err
	}
	if opts.IsNew != nil {
		r.isNew = opts.IsNew
	}
	return &Stepper[T]{r}, nil
}

// Source returns the event source that your controller must watch. It includes [kube.Cluster.Source], and also
// enqueues an owner whose turn to restart has come.
func (s *Stepper[T]) Source() source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		context.AfterFunc(ctx, s.runner.member.Leave)
		return errors.Join(s.runner.cluster.Source(s.runner.For).Start(ctx, queue), s.runner.turns.Start(ctx, queue))
	})
}

var errOldOwner = errors.New("the manager's cache has an older version of the owner than the server had at the start")

// Step calls step with a new scope of the owner, and returns its results for [Requeue]. In step, build the components
// on that scope and pass that context to them. The report must be done only when all of them are ready. A retry
// reaches the Jobs in that scope's record; call [kube.Scope.Retry] for any other.
//
// If Step removes an annotation, it updates the annotations and the resource version of owner.
func (s *Stepper[T]) Step(ctx context.Context, owner T, step func(context.Context, *kube.Scope) (component.Report, error)) (component.Report, error) {
	return s.run(ctx, owner, Deploy, startingRest(func(ctx context.Context, scope *kube.Scope) Result {
		report, err := step(component.NonBlocking(ctx), scope)
		result := Result{Report: report, Err: err}
		if _, isPending := component.AsPending(err); isPending {
			return result.withError(err)
		}
		result.Done = result.Done && err == nil
		return result
	}))
}

// Hibernate takes the place of Step while the owner is to hibernate. It calls [kube.Scope.Hibernate] with the graph that
// build returns, which may be nil. It ends the owner's turn, and leaves the annotations for the next Step.
func (s *Stepper[T]) Hibernate(ctx context.Context, owner T, build func(context.Context, *kube.Scope) *component.Graph) (component.Report, error) {
	return s.run(ctx, owner, Hibernate, func(ctx context.Context, scope *kube.Scope) Result {
		report, err := scope.Hibernate(ctx, build(component.NonBlocking(ctx), scope))
		return Result{Report: report, Err: err}
	})
}

func (s *Stepper[T]) run(ctx context.Context, owner T, operation Operation, do work) (component.Report, error) {
	if isOld, err := s.runner.owners.PredatesStart(ctx, owner); err != nil || isOld {
		return component.Report{}, cmp.Or(err, errOldOwner)
	}
	view := s.runner.member.View(ctx, owner)
	if err := view.Conflict(); err != nil {
		return component.Report{}, component.Terminal(err)
	}
	if operation == Deploy {
		if err := s.retry(ctx, owner, view); err != nil {
			return component.Report{}, err
		}
	}
	result, end := s.runner.run(ctx, owner, view, operation, do)
	defer end()
	if err := s.removeRequests(ctx, owner, view, noteRequests(owner, view, &result)); err != nil {
		return result.Report, errors.Join(result.Err, err)
	}
	return result.Report, result.Err
}

func (s *Stepper[T]) retry(ctx context.Context, owner T, view *peers.View) error {
	removable, err := retryIfAsked(ctx, owner, view, func() []*kube.Scope { return []*kube.Scope{s.runner.scope(owner)} })
	if err != nil {
		return err
	}
	return s.removeRequests(ctx, owner, view, removable)
}

// removeRequests patches a copy of the owner, since the answer would overwrite a status that the caller has not sent yet.
func (s *Stepper[T]) removeRequests(ctx context.Context, owner T, view *peers.View, removable []peers.Request) error {
	if len(removable) == 0 {
		return nil
	}
	patched := owners.Copy(owner)
	if err := s.runner.removeRequests(ctx, patched, view, removable); err != nil || patched.GetResourceVersion() == owner.GetResourceVersion() {
		return err
	}
	s.runner.owners.Forget(client.ObjectKeyFromObject(owner))
	owner.SetAnnotations(patched.GetAnnotations())
	owner.SetResourceVersion(patched.GetResourceVersion())
	return nil
}

// Forget ends the turn of an owner that is gone, or gets no more steps.
func (s *Stepper[T]) Forget(ctx context.Context, key client.ObjectKey) error {
	owner := owners.Copy(s.runner.For)
	owner.SetNamespace(key.Namespace)
	owner.SetName(key.Name)
	s.runner.forget(key)
	return s.runner.endTurn(ctx, owner)
}
