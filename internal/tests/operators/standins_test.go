package operators_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/internal/snapshots"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// databaseKind is another operator's, which makes a claim for each object.
var databaseKind = schema.GroupVersionKind{Group: "databases.example.com", Version: "v1", Kind: "Database"}

func standInCRDs() (crds []*apiextensionsv1.CustomResourceDefinition) {
	for _, kind := range []schema.GroupVersionKind{databaseKind, snapshots.Kind} {
		crd, plural := fixture.WithOwners().CRDs[0], strings.ToLower(kind.Kind)+"s"
		crd.Name, crd.Spec.Group, crd.Spec.Names = plural+"."+kind.Group, kind.Group, apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: plural}
		crd.Annotations = map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: "unapproved, a stand-in"}
		crds = append(crds, crd)
	}
	return crds
}

func blank(kind schema.GroupVersionKind, name string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetGroupVersionKind(kind)
	u.SetName(name)
	return u
}

// startStandIns plays Gardener, a snapshot controller and the operator of the databases.
func startStandIns(t *testing.T) {
	t.Helper()
	_, err := backupentrytest.Start(t.Context(), cp.Config())
	require.NoError(t, err)
	options := manager.Options{Scheme: cp.Client().Scheme()}
	options.Metrics.BindAddress, options.Controller.SkipNameValidation = "0", new(true)
	mgr, err := manager.New(cp.Config(), options)
	require.NoError(t, err)
	c := cp.Client()
	setStatus := func(ctx context.Context, u *unstructured.Unstructured, status string) error {
		return c.Status().Patch(ctx, u, client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`)))
	}
	for kind, serve := range map[schema.GroupVersionKind]func(context.Context, *unstructured.Unstructured) error{
		snapshots.Kind: func(ctx context.Context, u *unstructured.Unstructured) error {
			return setStatus(ctx, u, `{"readyToUse": true, "restoreSize": "1Gi"}`)
		},
		databaseKind: func(ctx context.Context, u *unstructured.Unstructured) error {
			claim := fixture.Claim(u.GetName())
			claim.Namespace, claim.OwnerReferences = u.GetNamespace(), []metav1.OwnerReference{*metav1.NewControllerRef(u, databaseKind)}
			if err := c.Create(ctx, claim); client.IgnoreAlreadyExists(err) != nil {
				return err
			}
			return setStatus(ctx, u, `{"conditions": [{"type": "Ready", "status": "True"}]}`)
		},
	} {
		require.NoError(t, builder.ControllerManagedBy(mgr).For(blank(kind, "")).Complete(reconcile.Func(func(ctx context.Context, r reconcile.Request) (reconcile.Result, error) {
			u := blank(kind, "")
			err := c.Get(ctx, r.NamespacedName, u)
			if err == nil && u.GetDeletionTimestamp() == nil && u.Object["status"] == nil {
				err = serve(ctx, u)
			}
			return reconcile.Result{}, client.IgnoreNotFound(err)
		})))
	}
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
}
