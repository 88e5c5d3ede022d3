package main

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/app/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const node = "app"

// apps describes the controller. Shared has the values that are the same for every App.
func apps(shared app.Values) reconciler.Options[*v1alpha1.App] {
	return reconciler.Options[*v1alpha1.App]{
		For: &v1alpha1.App{},
		Build: func(_ context.Context, s *kube.Scope, owner *v1alpha1.App) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add(node, app.New(s, values(shared, &owner.Spec)))
			return g, nil
		},
		Conditions:   func(owner *v1alpha1.App) *[]metav1.Condition { return &owner.Status.Conditions },
		UpdateStatus: updateStatus,
		// Reading an image or running a hook holds a worker.
		Controller: controller.Options{MaxConcurrentReconciles: 4},
	}
}

func values(v app.Values, spec *v1alpha1.AppSpec) app.Values {
	v.Name, v.Version, v.Config, v.PullSecrets = spec.Name, spec.Version, spec.Config, spec.PullSecrets
	v.ForceUpgrade, v.ForceUninstall = spec.ForceUpgrade, spec.ForceUninstall
	v.Claim.Size, v.Filter = spec.VolumeSize, harmless
	if spec.DeleteData {
		v.Policy.Keep = kube.KeepNever
	}
	return v
}

// harmless keeps an image from using the operator's rights in other namespaces, or from granting any.
func harmless(object *unstructured.Unstructured) error {
	kind := object.GroupVersionKind().GroupKind().String()
	if object.GetNamespace() != "" || !slices.Contains([]string{"ConfigMap", "Service", "ServiceAccount", "Deployment.apps"}, kind) {
		return errors.New("an image may bring only ConfigMaps, Services, ServiceAccounts and a Deployment, without a namespace")
	}
	return nil
}

func updateStatus(ctx context.Context, owner *v1alpha1.App, result reconciler.Result) error {
	status := &owner.Status
	if result.Operation == reconciler.Destroy {
		status.Phase = v1alpha1.Deleting
		return nil
	}
	if result.Graph == nil {
		return nil
	}
	installed, requested, err := result.Graph.Component(node).(*app.App).Versions(ctx)
	switch {
	case err != nil:
		return err
	case installed.IsZero():
		status.Phase = v1alpha1.Installing
	case !requested.IsZero() && installed.Compare(requested) != 0:
		status.Phase = v1alpha1.Upgrading
	default:
		status.Phase = v1alpha1.Installed
	}
	status.InstalledVersion = installed.String()
	return nil
}
