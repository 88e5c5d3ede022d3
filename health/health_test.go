package health_test

import (
	"testing"

	gardencore "github.com/gardener/gardener/pkg/apis/core/v1beta1"
	gardenextensions "github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/health"
)

// Widget stands for a user's own type, with a status that is never omitted.
type Widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Suspend bool `json:"suspend"`
	} `json:"spec"`
	Status struct {
		Phase              string             `json:"phase"`
		ObservedGeneration int64              `json:"observedGeneration"`
		Conditions         []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

func (w *Widget) DeepCopyObject() runtime.Object { return new(*w) }

var scheme = func() *runtime.Scheme {
	s := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientscheme.AddToScheme, apiextensionsv1.AddToScheme, gardencore.AddToScheme, gardenextensions.AddToScheme)
	if err := builder.AddToScheme(s); err != nil {
		panic(err)
	}
	s.AddKnownTypes(schema.GroupVersion{Group: "example.com", Version: "v1"}, &Widget{})
	return s
}()

// check judges a document, and requires the same verdict on its Go type with an empty TypeMeta.
func check(t *testing.T, document []byte) health.Status {
	t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal(document, obj))
	before := obj.DeepCopy()
	status := health.Check(obj)
	assert.Equal(t, before, obj, "the input must not change")

	if typed, err := scheme.New(obj.GroupVersionKind()); err == nil {
		require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed))
		typed.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{})
		assert.Equal(t, status, health.Check(typed), "typed and unstructured must agree")
		assert.True(t, typed.GetObjectKind().GroupVersionKind().Empty(), "the input must not change")
	}
	return status
}

// testCase has an object's fields in YAML's flow style, and the start of "State Reason: Message".
type testCase struct{ reason, fields, want string }

func run(t *testing.T, apiVersion, kind string, cases []testCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(kind+"/"+c.reason, func(t *testing.T) {
			s := check(t, []byte("{apiVersion: "+apiVersion+", kind: "+kind+", "+c.fields+"}"))
			assert.Regexp(t, `^\Q`+c.want+`\E`, string(s.State)+" "+s.Reason+": "+s.Message)
		})
	}
}

func TestEveryBuiltInTypeRevealsItsKind(t *testing.T) {
	want := health.Status{State: health.Suspended, Reason: "Found"}
	for gvk := range clientscheme.Scheme.AllKnownTypes() {
		obj, err := scheme.New(gvk)
		require.NoError(t, err)
		if _, stored := obj.(metav1.Object); stored {
			checks := health.Checks{gvk.GroupKind(): func(*unstructured.Unstructured) health.Status { return want }}
			assert.Equal(t, want, checks.Check(obj), gvk)
			assert.NotEqual(t, health.ReasonNoStatus, health.Check(obj).Reason, gvk)
		}
	}
}

func TestCallersCheckFindsTheirOwnType(t *testing.T) {
	own := func(*unstructured.Unstructured) health.Status { return health.Status{Reason: "Own"} }
	checks := health.Checks{{Group: "example.com", Kind: "Widget"}: own, {Group: "example.com", Kind: "Service"}: own}
	assert.Equal(t, "Own", checks.Check(&Widget{}).Reason)
	assert.Equal(t, health.Status{State: health.Healthy}, checks.Check(&corev1.Service{}), "a namesake in another group is another kind")

	checks[schema.GroupKind{Group: "example.org", Kind: "Widget"}] = own
	assert.Equal(t, "AmbiguousKind", checks.Check(&Widget{}).Reason)
	assert.Equal(t, "Own", checks.Check(&Widget{TypeMeta: metav1.TypeMeta{APIVersion: "example.org/v1", Kind: "Widget"}}).Reason)
}

func TestInvalidObjectsFail(t *testing.T) {
	for _, obj := range []runtime.Object{nil, (*corev1.Pod)(nil), &unstructured.Unstructured{}} {
		s := health.Check(obj)
		assert.Equal(t, health.Failed, s.State)
		assert.Equal(t, "InvalidObject", s.Reason)
	}
}

func TestNumbersOfAnyGoTypeCount(t *testing.T) {
	s := health.Check(&unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apps/v1", "kind": "ReplicaSet",
		"spec": map[string]any{"replicas": 3}, "status": map[string]any{"availableReplicas": 2.0, "conditions": []any{"junk"}},
	}})
	assert.Equal(t, "2 of 3 pods are available", s.Message)
}

func BenchmarkCheck(b *testing.B) {
	obj := &unstructured.Unstructured{}
	require.NoError(b, yaml.Unmarshal([]byte(`{apiVersion: apps/v1, kind: Deployment, metadata: {generation: 1},
		status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1,
		conditions: [{type: Available, status: "True"}, {type: Progressing, status: "True"}]}}`), obj))
	for b.Loop() {
		health.Check(obj)
	}
}
