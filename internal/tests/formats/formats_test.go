package formats_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/volume"
)

var (
	cp    *deploytest.ControlPlane
	write = flag.String("write", "", "write what this release stores to this new directory")
)

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	if err := backupentrytest.AddToScheme(scheme); err != nil {
		log.Fatal(err)
	}

	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDs: backupentrytest.CRDs()}))
}

// The namespace is part of every stamp.
const namespace = "formats"

var storedKinds = []schema.GroupVersionKind{
	{Version: "v1", Kind: "ConfigMap"}, {Version: "v1", Kind: "Secret"}, {Version: "v1", Kind: "ServiceAccount"},
	{Version: "v1", Kind: "PersistentVolumeClaim"}, {Group: "apps", Version: "v1", Kind: "Deployment"},
	{Group: "batch", Version: "v1", Kind: "CronJob"}, {Group: "batch", Version: "v1", Kind: "Job"},
	{Group: rbacv1.GroupName, Version: "v1", Kind: "Role"}, {Group: rbacv1.GroupName, Version: "v1", Kind: "RoleBinding"},
	{Group: "core.gardener.cloud", Version: "v1beta1", Kind: "BackupEntry"},
}

// stack must go on meaning what it meant when the files were written.
func stack(s *kube.Scope) *component.Graph { return stackOf(s, nil) }

// stackOf gives the BackupEntry an owner, which its restore needs.
func stackOf(s *kube.Scope, shoot *metav1.OwnerReference) *component.Graph {
	g := component.NewGraph()
	g.Add("settings", resources.New(s, resources.Values{Name: "settings", Objects: []client.Object{fixture.ConfigMap(s.Name("Needs.A.Digest"), "a", "b")}}))
	g.Add("password", secret.New(s, secret.Values{Name: "repo", Generate: []secret.Generator{secret.Password{}}}))
	g.Add("volume", volume.New(s, volume.Values{Name: "data", Size: resource.MustParse("1Gi")}))
	g.Add("rbac", rbac.New(s, rbac.Values{Name: s.ClusterName("shared"), Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}, Policy: kube.Policy{Shared: true}}))
	g.Add("schedule", cronjob.New(s, cronjob.Values{Name: "backup", Schedule: "@daily", Pod: fixture.Pod("backup:1")}))
	g.Add("init", job.New(s, job.Values{Name: "init", RunKey: "first", Pod: fixture.Pod("init:1"), TTL: new(time.Duration(0))}))
	g.Add("entry", backupentry.NewCore(s, backupentry.CoreValues{Name: "entry", BucketName: s.Namespace(), SeedName: "one", MigrateTo: "two", OwnerReference: shoot}))
	g.Add("sidecar", sidecar.New(s, sidecar.Values{
		Target:  sidecar.Workload{Kind: "Deployment", Name: "app"},
		Ensurer: sidecar.Chain(sidecar.Additions{Containers: []corev1.Container{{Name: "backup", Image: "backup:1"}}}, sidecar.Mirror{Into: "backup"}),
	}))
	return g
}

func stored(t *testing.T) (objects []unstructured.Unstructured) {
	t.Helper()
	for _, kind := range storedKinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		require.NoError(t, cp.Client().List(t.Context(), list, client.InNamespace(namespace)))
		objects = append(objects, list.Items...)
	}
	return objects
}

func TestWhatVersionOneStoredOpens(t *testing.T) {
	_, err := backupentrytest.Start(t.Context(), cp.Config())
	require.NoError(t, err)
	e, there := fixture.NewSerial(t, cp), fixture.NewSerial(t, cp)
	e.Namespace = namespace
	e.Create(&corev1.Namespace{ObjectMeta: fixture.Meta("", namespace)})
	if *write != "" {
		store(t, e, *write)
		t.Skip("wrote", *write)
	}

	load(t, e, "testdata/v1/objects.yaml")
	password := fixture.Get(e, "repo", &corev1.Secret{}).Data
	e.Deploy(stack(e.Scope()))
	assert.Empty(t, e.Tap.Writes(), "it deploys idle")

	e.Eventually("it is pruned", func() bool {
		seen, err := e.Scope().Prune(t.Context())
		return !assert.NoError(t, err) || seen.Done
	})
	var left []string
	for _, u := range stored(t) {
		left = append(left, u.GetKind())
	}
	assert.Equal(t, []string{"Secret", "PersistentVolumeClaim", "Deployment", "BackupEntry"}, left)
	assert.Len(t, fixture.Get(e, "app", &appsv1.Deployment{}).Spec.Template.Spec.Containers, 1)

	var state component.State
	data, err := os.ReadFile("testdata/v1/state.json")
	require.NoError(t, errors.Join(err, json.Unmarshal(data, &state)))
	there.Create(fixture.Deployment("", "app"))
	restored := stackOf(there.Scope(), &metav1.OwnerReference{APIVersion: "core.gardener.cloud/v1beta1", Kind: "Shoot", Name: "shop", UID: "1"})
	require.NoError(t, errors.Join(restored.Restore(t.Context(), &state), restored.Wait(t.Context())))
	assert.Equal(t, password, fixture.Get(there, "repo", &corev1.Secret{}).Data)
	assert.Equal(t, namespace, fixture.Get(there, "entry", &backupentry.CoreEntry{}).Spec.BucketName)
	assert.Zero(t, cp.Runs(there.Namespace, "init"))
}

// load creates the objects, and gives their fields back to the managers in the file.
func load(t *testing.T, e *fixture.Env, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	objects, err := manifest.Parse(path, data)
	require.NoError(t, err)
	for _, u := range objects {
		managers, status := u.GetManagedFields(), u.Object["status"]
		fields.DropServerFields(u.Object)
		e.Create(u)
		patch, err := json.Marshal(fields.Map{"metadata": fields.Map{"managedFields": managers}, "status": status})
		require.NoError(t, errors.Join(err, cp.Client().Patch(t.Context(), u, client.RawPatch(types.MergePatchType, patch))))
		if u.GetKind() == "BackupEntry" {
			patch, err = json.Marshal(fields.Map{"status": status})
			require.NoError(t, errors.Join(err, cp.Client().Status().Patch(t.Context(), u, client.RawPatch(types.MergePatchType, patch))))
		}
	}
}

func store(t *testing.T, e *fixture.Env, dir string) {
	t.Helper()
	require.NoError(t, os.Mkdir(dir, 0o755))
	e.Create(fixture.Deployment("", "app"))
	e.Deploy(stack(e.Scope()))
	e.Eventually("the TTL removes the Job", func() bool { return !e.Exists("init", &batchv1.Job{}) })
	var documents [][]byte
	for _, u := range stored(t) {
		document, err := yaml.Marshal(u.Object)
		require.NoError(t, err)
		documents = append(documents, document)
	}
	state, err := json.MarshalIndent(e.Move(stack(e.Scope())), "", "  ")
	require.NoError(t, errors.Join(err,
		os.WriteFile(filepath.Join(dir, "objects.yaml"), bytes.Join(documents, []byte("---\n")), 0o644),
		os.WriteFile(filepath.Join(dir, "state.json"), append(state, '\n'), 0o644)))
}
