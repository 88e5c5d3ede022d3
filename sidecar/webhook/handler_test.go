package webhook_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/webhook"
)

var backup = sidecar.Additions{
	Containers: []corev1.Container{{
		Name: "backup", Image: "localhost:5000/backup:1",
		Ports:          []corev1.ContainerPort{{ContainerPort: 80}},
		Env:            []corev1.EnvVar{{Name: "POD", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}}},
		ReadinessProbe: &corev1.Probe{ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/", Port: intstr.FromInt32(80)}}},
	}},
	NativeSidecars: []corev1.Container{{Name: "proxy", Image: "proxy"}},
	Volumes:        []corev1.Volume{{Name: "keys", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "keys"}}}},
	Annotations:    map[string]string{"example.com/backup": "on"},
}

const futurePod = `{"metadata":{"generateName":"shop-"},"future":1,"spec":{"future":2,"containers":[
	{"name":"app","future":3,"resources":{"limits":{"cpu":"2000m"}}},{"name":"log","future":4}]}}`

func create(pod string) admission.Request {
	var request admission.Request
	request.Operation, request.Kind.Kind, request.Namespace, request.Object.Raw = "CREATE", "Pod", "ns", []byte(pod)
	return request
}

func editing(edit func(*corev1.PodTemplateSpec)) webhook.Handler {
	return webhook.Handler{Ensurer: sidecar.EnsurerFunc(func(_ context.Context, _ sidecar.Workload, pod *corev1.PodTemplateSpec) error {
		edit(pod)
		return nil
	})}
}

func changes(t *testing.T, response admission.Response) []string {
	t.Helper()
	require.True(t, response.Allowed, "%v", response.Result)
	var all []string
	for _, patch := range response.Patches {
		all = append(all, patch.Operation+" "+patch.Path)
	}
	return all
}

func TestPatchHasOnlyWhatEnsurerChanged(t *testing.T) {
	response := webhook.Handler{Ensurer: backup}.Handle(t.Context(), create(futurePod))
	assert.ElementsMatch(t, []string{
		"add /metadata/annotations", "add /spec/containers/2", "add /spec/initContainers", "add /spec/volumes",
	}, changes(t, response))
}

func TestSecondCallOnPodWithUnknownFieldsPatchesNothing(t *testing.T) {
	handler := webhook.Handler{Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "log", Image: "log:1"}}}}
	assert.Equal(t, []string{"add /spec/containers/1/image"}, changes(t, handler.Handle(t.Context(), create(futurePod))))
	patched := strings.Replace(futurePod, `"name":"log"`, `"name":"log","image":"log:1"`, 1)
	assert.Empty(t, changes(t, handler.Handle(t.Context(), create(patched))))
}

func TestUnknownFieldsMoveWithTheirContainer(t *testing.T) {
	handler := editing(func(pod *corev1.PodTemplateSpec) {
		slices.Reverse(pod.Spec.Containers)
		pod.Spec.Containers[0].Image = "log:1"
	})
	values := map[string]any{}
	for _, patch := range handler.Handle(t.Context(), create(futurePod)).Patches {
		values[patch.Path] = patch.Value
	}
	assert.Equal(t, "log", values["/spec/containers/0/name"])
	assert.EqualValues(t, 4, values["/spec/containers/0/future"])
	assert.EqualValues(t, 3, values["/spec/containers/1/future"])
}

func TestReplacedContainerLosesWhatIsNoDefault(t *testing.T) {
	handler := webhook.Handler{Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "a", Image: "a:latest"}}}}
	pod := `{"spec":{"containers":[{"name":"a","image":"a:1","args":["x"],"imagePullPolicy":"IfNotPresent","terminationMessagePolicy":"File"}]}}`
	assert.ElementsMatch(t, []string{
		"replace /spec/containers/0/image", "remove /spec/containers/0/args", "remove /spec/containers/0/imagePullPolicy",
	}, changes(t, handler.Handle(t.Context(), create(pod))))
}

func TestLabelThatLooksLikeDefaultIsRemoved(t *testing.T) {
	handler := editing(func(pod *corev1.PodTemplateSpec) { delete(pod.Labels, "protocol") })
	response := handler.Handle(t.Context(), create(`{"metadata":{"labels":{"app":"a","protocol":"TCP"}}}`))
	assert.Equal(t, []string{"remove /metadata/labels/protocol"}, changes(t, response))
}

func TestOtherRequestsAreAdmittedUnchanged(t *testing.T) {
	handler := webhook.Handler{Ensurer: backup, Match: func(w sidecar.Workload, _ metav1.Object) bool { return w.Namespace == "ns" }}
	for name, change := range map[string]func(*admission.Request){
		"no match":    func(r *admission.Request) { r.Namespace = "other" },
		"pod update":  func(r *admission.Request) { r.Operation = "UPDATE" },
		"deletion":    func(r *admission.Request) { r.Operation, r.Object.Raw = "DELETE", nil },
		"subresource": func(r *admission.Request) { r.SubResource = "binding" },
		"other kind":  func(r *admission.Request) { r.Kind.Kind = "Service" },
		"other group": func(r *admission.Request) { r.Kind.Group = "example.com" },
		"being deleted": func(r *admission.Request) {
			r.Object.Raw = []byte(`{"metadata":{"deletionTimestamp":"2026-01-01T00:00:00Z"}}`)
		},
	} {
		request := create(futurePod)
		change(&request)
		assert.Empty(t, changes(t, handler.Handle(t.Context(), request)), name)
	}
}

func TestRefusalNamesItsCause(t *testing.T) {
	away := sidecar.EnsurerFunc(func(context.Context, sidecar.Workload, *corev1.PodTemplateSpec) error {
		return errors.New("store is away")
	})
	for _, c := range []struct {
		ensurer    sidecar.Ensurer
		pod, cause string
		code       int32
	}{
		{away, futurePod, "Pod ns/shop-: store is away", http.StatusInternalServerError},
		{sidecar.Extension{Container: "db"}, futurePod, `no container "db"`, http.StatusForbidden},
		{nil, futurePod, "Ensurer is nil", http.StatusInternalServerError},
		{backup, `{`, "decode Pod", http.StatusBadRequest},
		{backup, `{"spec":{"containers":7}}`, "decode the pod template", http.StatusForbidden},
		{backup, `null`, "no pod template", http.StatusForbidden},
	} {
		response := webhook.Handler{Ensurer: c.ensurer}.Handle(t.Context(), create(c.pod))
		assert.False(t, response.Allowed, c.cause)
		assert.Contains(t, response.Result.Message, c.cause)
		assert.Equal(t, c.code, response.Result.Code, c.cause)
	}
}

func TestWorkloadThatAnotherWorkloadControlsIsLeftAlone(t *testing.T) {
	for _, c := range []struct {
		group, kind, ownerVersion, ownerKind string
		patched                              bool
	}{
		{"apps", "ReplicaSet", "apps/v1", "Deployment", false},
		{"apps", "ReplicaSet", "argoproj.io/v1alpha1", "Rollout", false},
		{"batch", "Job", "batch/v1", "CronJob", false},
		{"apps", "StatefulSet", "example.com/v1", "Database", true},
		{"apps", "Deployment", "example.com/v1", "Deployment", true},
		{"", "Pod", "apps/v1", "ReplicaSet", true},
	} {
		request := create(fmt.Sprintf(`{"metadata":{"ownerReferences":[{"apiVersion":%q,"kind":%q,"controller":true}]},
			"spec":{"template":{"spec":{}}}}`, c.ownerVersion, c.ownerKind))
		request.Kind.Group, request.Kind.Kind = c.group, c.kind
		assert.Equal(t, c.patched, len(changes(t, webhook.Handler{Ensurer: backup}.Handle(t.Context(), request))) > 0, "%+v", c)
	}
}
