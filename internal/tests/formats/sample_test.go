package formats_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// This file writes samples, and loads them into a cluster.

const separator = "\n---\n"

// storedKinds has each kind after those whose UIDs it can refer to.
var storedKinds = []schema.GroupVersionKind{
	{Group: "test.example.com", Version: "v1", Kind: "Owner"},
	{Version: "v1", Kind: "ConfigMap"},
	{Version: "v1", Kind: "Secret"},
	{Version: "v1", Kind: "ServiceAccount"},
	{Version: "v1", Kind: "Service"},
	{Version: "v1", Kind: "PersistentVolumeClaim"},
	{Group: "apps", Version: "v1", Kind: "Deployment"},
	{Group: "apps", Version: "v1", Kind: "StatefulSet"},
	{Group: "apps", Version: "v1", Kind: "ControllerRevision"},
	{Group: "batch", Version: "v1", Kind: "CronJob"},
	{Group: "batch", Version: "v1", Kind: "Job"},
	{Version: "v1", Kind: "Pod"},
	{Group: "rbac.authorization.k8s.io", Version: "v1", Kind: "Role"},
	{Group: "rbac.authorization.k8s.io", Version: "v1", Kind: "RoleBinding"},
	{Group: "coordination.k8s.io", Version: "v1", Kind: "Lease"},
	{Group: "snapshot.storage.k8s.io", Version: "v1", Kind: "VolumeSnapshot"},
	{Group: "core.gardener.cloud", Version: "v1beta1", Kind: "BackupEntry"},
	{Group: "core.gardener.cloud", Version: "v1beta1", Kind: "BackupBucket"},
	{Group: "extensions.gardener.cloud", Version: "v1alpha1", Kind: "BackupEntry"},
	{Group: "extensions.gardener.cloud", Version: "v1alpha1", Kind: "BackupBucket"},
}

// open loads the sample of that name, and returns a new process in its namespace. With -write, it runs produce in
// place of that, writes the result and skips the rest of the test.
//
// The components of a test must go on meaning what they meant when its sample was written.
func open(t *testing.T, name string, produce func(*env)) *env {
	t.Helper()
	t.Parallel()
	return openSerial(t, name, produce)
}

// openSerial is open for a sample that must be loaded before the parallel tests begin.
func openSerial(t *testing.T, name string, produce func(*env)) *env {
	t.Helper()
	e := newEnv(t)
	e.Namespace = name // The namespace is part of every owner annotation.
	e.Create(&corev1.Namespace{ObjectMeta: fixture.Meta("", name)})
	if *write == "" {
		e.load()
		return e
	}
	if e.directory() != "" {
		t.Skip("the sample exists")
	}
	e.Eventually("pods are admitted", func() bool { return e.Exists("default", &corev1.ServiceAccount{}) })
	produce(e)
	e.save()
	t.Skip("wrote", e.objectsFile(*write))
	return nil
}

// directory returns that of the format which has the sample, or "".
func (e *env) directory() string {
	if found, _ := filepath.Glob(e.objectsFile("testdata/v*")); len(found) > 0 { // The pattern is valid.
		return filepath.Dir(found[0])
	}
	return ""
}

func (e *env) objectsFile(dir string) string {
	if e.Namespace == basicSample {
		return filepath.Join(dir, "objects.yaml")
	}
	return filepath.Join(dir, e.Namespace+".yaml")
}

func (e *env) stateFile(dir string) string {
	if e.Namespace == basicSample {
		return filepath.Join(dir, "state.json")
	}
	return filepath.Join(dir, e.Namespace+".state.json")
}

// objects leaves out the default account and the pods of Deployments and Jobs, which each cluster makes for itself.
// A cluster-scoped object counts if its name, up to the first dot, is that of the namespace.
func (e *env) objects() (objects []unstructured.Unstructured) {
	e.t.Helper()
	for _, kind := range storedKinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		require.NoError(e.t, cp.Client().List(e.t.Context(), list, client.InNamespace(e.Namespace)))
		objects = append(objects, list.Items...)
	}
	return slices.DeleteFunc(objects, func(u unstructured.Unstructured) bool {
		if u.GetNamespace() == "" {
			sample, _, _ := strings.Cut(u.GetName(), ".")
			return sample != e.Namespace
		}
		controller := metav1.GetControllerOf(&u)
		return u.GetKind() == "ServiceAccount" && u.GetName() == "default" || u.GetKind() == "Pod" && controller != nil && controller.Kind != "StatefulSet"
	})
}

func (e *env) save() {
	e.t.Helper()
	var documents [][]byte
	for _, u := range e.objects() {
		document, err := yaml.Marshal(u.Object)
		require.NoError(e.t, err)
		documents = append(documents, bytes.TrimSuffix(document, []byte("\n")))
	}
	require.NoError(e.t, os.MkdirAll(*write, 0o755))
	if e.exported != nil {
		state, err := json.MarshalIndent(e.Move(e.exported), "", "  ")
		require.NoError(e.t, errors.Join(err, os.WriteFile(e.stateFile(*write), append(state, '\n'), 0o644)))
	}
	require.NoError(e.t, os.WriteFile(e.objectsFile(*write), append(bytes.Join(documents, []byte(separator)), '\n'), 0o644))
}

// state returns the sample's migration state.
func (e *env) state() *component.State {
	e.t.Helper()
	state := &component.State{}
	data, err := os.ReadFile(e.stateFile(e.directory()))
	require.NoError(e.t, errors.Join(err, json.Unmarshal(data, state)))
	return state
}

var observedGeneration = regexp.MustCompile(`observedGeneration: \d+`)

// load creates the sample's objects. They get new UIDs and generations, so whatever refers to the old ones is changed too.
func (e *env) load() {
	e.t.Helper()
	data, err := os.ReadFile(e.objectsFile(e.directory()))
	require.NoError(e.t, err)
	data = observedGeneration.ReplaceAll(data, []byte("observedGeneration: 1"))
	newUIDs := map[types.UID]types.UID{}
	parse := func(document []byte) *unstructured.Unstructured {
		for old, current := range newUIDs {
			document = bytes.ReplaceAll(document, []byte(old), []byte(current))
		}
		u := &unstructured.Unstructured{}
		require.NoError(e.t, yaml.Unmarshal(document, u))
		return u
	}
	for document := range bytes.SplitSeq(data, []byte(separator)) {
		stored := parse(document)
		e.scriptAs(stored)
		live := asNew(stored)
		e.Create(live)
		newUIDs[stored.GetUID()] = live.GetUID()
		e.complete(live, parse(document))
	}
	e.loaded = e.running()
}

// asNew returns the object without what only the server may choose.
func asNew(stored *unstructured.Unstructured) *unstructured.Unstructured {
	u := stored.DeepCopy()
	delete(u.Object, "status")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"} {
		unstructured.RemoveNestedField(u.Object, "metadata", field)
	}
	switch u.GetKind() {
	case "Job":
		unstructured.RemoveNestedField(u.Object, "spec", "selector")
		for _, label := range []string{"controller-uid", batchv1.ControllerUidLabel} {
			unstructured.RemoveNestedField(u.Object, "spec", "template", "metadata", "labels", label)
		}
	case "Service":
		unstructured.RemoveNestedField(u.Object, "spec", "clusterIP")
		unstructured.RemoveNestedField(u.Object, "spec", "clusterIPs")
	}
	return u
}

func count(u *unstructured.Unstructured, field string) int64 {
	n, _, _ := unstructured.NestedInt64(u.Object, "status", field)
	return n
}

// scriptAs has the stand-ins bring a Job or Deployment to the status in the sample.
func (e *env) scriptAs(stored *unstructured.Unstructured) {
	switch kind := stored.GetKind(); {
	case kind == "Job" && count(stored, "failed") > 0:
		e.script(stored.GetName(), failing)
	case kind == "Job" && count(stored, "succeeded") == 0, kind == "Deployment" && count(stored, "unavailableReplicas") > 0:
		e.script(stored.GetName(), deploytest.Behavior{Running: true})
	}
}

// complete gives an object what a create cannot: references to its own UID, its field managers and its status.
func (e *env) complete(live, stored *unstructured.Unstructured) {
	e.t.Helper()
	type fields = map[string]any
	patch := func(content fields) client.Patch {
		data, err := json.Marshal(content)
		require.NoError(e.t, err)
		return client.RawPatch(types.MergePatchType, data)
	}
	ctx, c := e.t.Context(), cp.Client()
	await := func(holds func() bool) {
		e.Eventually(live.GetKind()+" "+live.GetName()+" has its status", func() bool { return e.Exists(live.GetName(), live) && holds() })
	}
	switch live.GetKind() {
	case "Owner":
		require.NoError(e.t, c.Patch(ctx, live, patch(fields{"metadata": fields{"annotations": stored.GetAnnotations()}})))
		fallthrough
	case "Pod", "VolumeSnapshot", "BackupEntry", "BackupBucket":
		require.NoError(e.t, c.Status().Patch(ctx, live, patch(fields{"status": stored.Object["status"]})))
	case "Deployment", "StatefulSet":
		await(func() bool { return count(live, "observedGeneration") == live.GetGeneration() })
	case "PersistentVolumeClaim":
		await(func() bool {
			phase, _, _ := unstructured.NestedString(live.Object, "status", "phase")
			return phase == string(corev1.ClaimBound)
		})
	case "Job":
		suspended, _, _ := unstructured.NestedBool(live.Object, "spec", "suspend")
		await(func() bool {
			return suspended || count(live, "active")+count(live, "succeeded")+count(live, "failed") > 0
		})
	}
	require.NoError(e.t, c.Patch(ctx, live, patch(fields{"metadata": fields{"managedFields": stored.GetManagedFields()}})))
}
