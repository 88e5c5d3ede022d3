package fake

import (
	"cmp"
	"context"
	"encoding/json"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/kube"
)

// NewCluster returns a cluster on c, which is usually controller-runtime's fake client. It is
// [kube.FromClient] with waits that suit a test: they look every millisecond, and give up after ten seconds.
// The objects of all targets go to c too. [NewHub] keeps them apart.
func NewCluster(t testing.TB, c client.Client) *kube.Cluster {
	t.Helper()
	return NewHub(t, c, nil)
}

// NewHub is [NewCluster] with a client for each target, by the name given to [kube.Scope.In]. Any other target uses c.
// No kubeconfig Secret is read, and no account is impersonated. Call [MarkReady] for each client.
func NewHub(t testing.TB, c client.Client, targets map[string]client.Client) *kube.Cluster {
	t.Helper()
	clientOf := func(name string, _ kube.Target) client.Client {
		if own := targets[name]; own != nil {
			return own
		}
		return c
	}
	cluster, err := kube.FromClient(c, kube.Options{
		Name: "test", PollInterval: time.Millisecond, WaitTimeout: 10 * time.Second, Targets: kube.TargetOptions{Hub: "test", Client: clientOf},
	})
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

// statuses gives, by kind, the status that its controller would write when all is well.
var statuses = map[schema.GroupVersionKind]func(*unstructured.Unstructured) fields.Map{
	{Group: "apps", Version: "v1", Kind: "Deployment"}:  rolledOut,
	{Group: "apps", Version: "v1", Kind: "StatefulSet"}: rolledOut,
	{Group: "apps", Version: "v1", Kind: "DaemonSet"}: func(*unstructured.Unstructured) fields.Map {
		return fields.Map{"desiredNumberScheduled": 1, "currentNumberScheduled": 1, "updatedNumberScheduled": 1, "numberReady": 1, "numberAvailable": 1}
	},
	{Group: "batch", Version: "v1", Kind: "Job"}: func(u *unstructured.Unstructured) fields.Map {
		if suspended, _, _ := unstructured.NestedBool(u.Object, "spec", "suspend"); suspended {
			return nil
		}
		return fields.Map{"succeeded": 1, "conditions": holding("Complete")}
	},
	{Version: "v1", Kind: "PersistentVolumeClaim"}: func(*unstructured.Unstructured) fields.Map { return fields.Map{"phase": "Bound"} },
	{Version: "v1", Kind: "Namespace"}:             func(*unstructured.Unstructured) fields.Map { return fields.Map{"phase": "Active"} },
	{Version: "v1", Kind: "Service"}: func(*unstructured.Unstructured) fields.Map {
		return fields.Map{"loadBalancer": fields.Map{"ingress": []fields.Map{{"hostname": "example.com"}}}}
	},
	{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}: func(*unstructured.Unstructured) fields.Map {
		return fields.Map{"conditions": holding("Established")}
	},
	{Group: "core.gardener.cloud", Version: "v1beta1", Kind: "BackupEntry"}:         operated,
	{Group: "core.gardener.cloud", Version: "v1beta1", Kind: "BackupBucket"}:        operated,
	{Group: "extensions.gardener.cloud", Version: "v1alpha1", Kind: "BackupEntry"}:  operated,
	{Group: "extensions.gardener.cloud", Version: "v1alpha1", Kind: "BackupBucket"}: operated,
}

// MarkReady does on a fake client what controllers would: workloads have rolled out, Jobs have succeeded,
// claims are bound, load balancers have an address, CRDs are established, and the operations requested on
// Gardener's backup kinds have succeeded. Call it after Deploy and before Wait, or between two steps.
func MarkReady(t testing.TB, c client.Client) {
	t.Helper()
	for kind, status := range statuses {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if !c.Scheme().Recognizes(kind) {
			continue
		}
		if err := c.List(t.Context(), list); err != nil {
			t.Fatalf("list %s: %v", kind.Kind, err)
		}
		for i := range list.Items {
			if err := setStatus(t.Context(), c, &list.Items[i], status); err != nil {
				t.Fatalf("mark %s %s ready: %v", kind.Kind, list.Items[i].GetName(), err)
			}
		}
	}
}

func setStatus(ctx context.Context, c client.Client, u *unstructured.Unstructured, statusOf func(*unstructured.Unstructured) fields.Map) error {
	status := statusOf(u)
	if status == nil {
		return nil
	}
	// The fake client leaves the generation at zero, which no status can be told to have observed.
	u.SetGeneration(max(u.GetGeneration(), 1))
	status["observedGeneration"] = u.GetGeneration()
	patch, err := json.Marshal(fields.Map{"status": status})
	if err == nil {
		err = c.Update(ctx, u)
	}
	if err != nil {
		return err
	}
	// Whether a custom kind has the subresource is up to whoever built the client.
	if err := c.Status().Patch(ctx, u, client.RawPatch(types.MergePatchType, patch)); !apierrors.IsNotFound(err) {
		return err
	}
	return c.Patch(ctx, u, client.RawPatch(types.MergePatchType, patch))
}

func holding(condition string) []fields.Map {
	return []fields.Map{{"type": condition, "status": "True"}}
}

func rolledOut(u *unstructured.Unstructured) fields.Map {
	n, isSet, _ := unstructured.NestedInt64(u.Object, "spec", "replicas")
	if !isSet {
		n = 1
	}
	return fields.Map{"replicas": n, "updatedReplicas": n, "readyReplicas": n, "availableReplicas": n}
}

// operated also consumes the request on u.
func operated(u *unstructured.Unstructured) fields.Map {
	const request = "gardener.cloud/operation"
	annotations := u.GetAnnotations()
	operation := map[string]string{"reconcile": "Reconcile", "migrate": "Migrate", "restore": "Restore"}[annotations[request]]
	seed, _, _ := unstructured.NestedString(u.Object, "spec", "seedName")
	if was, _, _ := unstructured.NestedString(u.Object, "status", "seedName"); operation == "" && was != "" && was != seed {
		operation = "Migrate"
	}
	if operation == "" {
		return nil
	}
	delete(annotations, request)
	u.SetAnnotations(annotations)
	// The time of the request, as that may come from a test's clock.
	done := cmp.Or(annotations["gardener.cloud/timestamp"], time.Now().UTC().Format(time.RFC3339))
	return fields.Map{"seedName": seed, "lastOperation": fields.Map{"type": operation, "state": "Succeeded", "lastUpdateTime": done}}
}
