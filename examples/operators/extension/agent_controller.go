package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/imagevector"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// agentController runs the agent's graph for each Extension. It takes the place of reconciler.Setup, because the
// gardenlet has annotations and a status of its own.
type agentController struct {
	// client has no cache, in which a migration might not show yet.
	client client.Client
	seed   *kube.Cluster
	image  string
}

func addAgentController(mgr manager.Manager, direct client.Client, seed *kube.Cluster, images imagevector.Vector) error {
	image, err := images.Find(agentName, imagevector.Query{})
	if err != nil {
		return err
	}
	// A write of the status must not start the next reconcile, which would undo the back-off.
	requests := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.Extension{}, builder.WithPredicates(requests)).
		// A shoot that does not answer holds up one worker.
		WithOptions(controller.Options{MaxConcurrentReconciles: 20}).
		WatchesRawSource(seed.Source(&v1alpha1.Extension{})).
		Complete(&agentController{client: direct, seed: seed, image: image.String()})
}

func (c *agentController) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	extension := &v1alpha1.Extension{}
	if err := c.client.Get(ctx, request.NamespacedName, extension); err != nil || extension.Spec.Type != agentName {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	operation := dueOperation(extension)
	if operation == none {
		return reconcile.Result{}, nil
	}
	if err := begin(ctx, c.client, extension); err != nil {
		return reconcile.Result{}, err
	}
	before := extension.DeepCopy()
	report, err := c.step(ctx, extension, operation)
	setLastOperation(extension, operation, report.Observation, err)
	return reconciler.Requeue(ctx, report, errors.Join(err, answer(ctx, c.client, before, extension)))
}

// step does what can be done now. Prune and Destroy of the Extension's scope cover the shoot too.
func (c *agentController) step(ctx context.Context, extension *v1alpha1.Extension, operation v1beta1.LastOperationType) (report component.Report, err error) {
	scope := c.scope(extension, operation)
	graph := agentGraph(scope, c.image)
	switch operation {
	case v1beta1.LastOperationTypeDelete:
		report.Observation, err = scope.Destroy(ctx)
		return report, err
	case v1beta1.LastOperationTypeMigrate:
		report, err = graph.StepMigrate(ctx)
	case v1beta1.LastOperationTypeRestore:
		report, err = restore(ctx, scope, graph, extension.Status.State)
	default:
		report, err = graph.Step(ctx)
	}
	if report.Done {
		report.Observation, err = scope.Prune(ctx)
	}
	if report.Done && operation == v1beta1.LastOperationTypeMigrate {
		extension.Status.State, err = export(ctx, scope, graph)
	}
	return report, err
}

func (c *agentController) scope(extension *v1alpha1.Extension, operation v1beta1.LastOperationType) *kube.Scope {
	var options []kube.ScopeOption
	if operation == v1beta1.LastOperationTypeDelete {
		options = append(options, kube.ForTeardown())
	}
	if extension.Annotations[reconciler.AbandonAnnotation] == "true" {
		options = append(options, kube.AbandonExternal())
	}
	return c.seed.ScopeFor(extension, options...)
}

// export returns the status.state that the gardenlet carries to the next seed. The state of a graph with generated
// secrets would belong in a Secret instead.
func export(ctx context.Context, scope *kube.Scope, graph *component.Graph) (*runtime.RawExtension, error) {
	state := &component.State{}
	if err := errors.Join(graph.Export(ctx, state), scope.ExportNotes(ctx, state)); err != nil {
		return nil, err
	}
	raw, err := json.Marshal(state)
	return &runtime.RawExtension{Raw: raw}, err
}

func restore(ctx context.Context, scope *kube.Scope, graph *component.Graph, saved *runtime.RawExtension) (component.Report, error) {
	state := &component.State{}
	if saved != nil {
		if err := json.Unmarshal(saved.Raw, state); err != nil {
			return component.Report{}, fmt.Errorf("status.state: %w", err)
		}
	}
	if err := scope.RestoreNotes(ctx, state); err != nil {
		return component.Report{}, err
	}
	return graph.StepRestore(ctx, state)
}
