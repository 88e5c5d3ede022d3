package reconciler_test

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const poolDefinition = `
metadata: {name: pools.status.example.com}
spec:
  group: status.example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            required: [ready, members, backup]
            properties:
              ready: {type: integer}
              phase: {type: string, enum: [Running]}
              members:
                type: array
                items: {type: object, required: [roles], properties: {roles: {type: array, items: {type: string}}}}
              backup: {type: object, required: [done, id], properties: {done: {type: boolean}, id: {type: string}}}
              zones:
                type: object
                additionalProperties: {type: object, required: [size], properties: {size: {type: integer}}}
`

type pool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Status            struct {
		Conditions []metav1.Condition `json:"conditions,omitempty"`
		Ready      int32              `json:"ready"`
		// Phase is optional, and the server would refuse its zero value.
		Phase   string              `json:"phase"`
		Members []poolMember        `json:"members"`
		Zones   map[string]poolZone `json:"zones,omitempty"`
		Backup  struct {
			Done bool   `json:"done"`
			ID   string `json:"id"`
		} `json:"backup"`
	} `json:"status"`
}

type poolMember struct {
	Roles []string `json:"roles"`
}

type poolZone struct {
	Size int `json:"size,omitempty"`
}

type poolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []pool `json:"items"`
}

func (p *pool) DeepCopyObject() runtime.Object     { return copyByJSON(p) }
func (l *poolList) DeepCopyObject() runtime.Object { return copyByJSON(l) }

func copyByJSON[T any](original *T) *T {
	clone := new(T)
	data, err := json.Marshal(original)
	if err == nil {
		err = json.Unmarshal(data, clone)
	}
	if err != nil {
		panic(err)
	}
	return clone
}

// servePools runs a reconciler of pools, and returns the tap on its requests.
func servePools(t *testing.T, kind schema.GroupVersionKind, update func(*pool)) *deploytest.Tap {
	t.Helper()
	definition := &apiextensionsv1.CustomResourceDefinition{}
	require.NoError(t, yaml.Unmarshal([]byte(poolDefinition), definition))
	_, err := envtest.InstallCRDs(cp.Config(), envtest.CRDInstallOptions{CRDs: []*apiextensionsv1.CustomResourceDefinition{definition}})
	require.NoError(t, err)
	scheme := runtime.NewScheme()
	require.NoError(t, clientscheme.AddToScheme(scheme))
	scheme.AddKnownTypeWithName(kind, &pool{})
	scheme.AddKnownTypeWithName(kind.GroupVersion().WithKind("PoolList"), &poolList{})
	metav1.AddToGroupVersion(scheme, kind.GroupVersion())

	tap := deploytest.NewTap(cp.Config())
	mgr, err := manager.New(tap.Config(), manager.Options{
		Scheme: scheme, Metrics: metricsserver.Options{BindAddress: "0"}, Controller: ctrlconfig.Controller{SkipNameValidation: new(true)},
	})
	require.NoError(t, err)
	cluster, err := kube.FromManager(mgr, kube.Options{Name: fixture.Operator})
	require.NoError(t, err)
	require.NoError(t, reconciler.Setup(mgr, cluster, reconciler.Options[*pool]{
		For:          &pool{},
		Conditions:   func(p *pool) *[]metav1.Condition { return &p.Status.Conditions },
		Build:        func(context.Context, *kube.Scope, *pool) (*component.Graph, error) { return component.NewGraph(), nil },
		UpdateStatus: func(_ context.Context, p *pool, _ reconciler.Result) error { update(p); return nil },
	}))
	stopped := make(chan error)
	go func() { stopped <- mgr.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
	return tap
}

func TestARequiredFieldThatIsZeroDoesNotBlockTheStatus(t *testing.T) {
	e := fixture.New(t, cp)
	kind := schema.GroupVersionKind{Group: "status.example.com", Version: "v1", Kind: "Pool"}
	var step atomic.Value
	tap := servePools(t, kind, func(p *pool) {
		p.Status.Members, p.Status.Zones = nil, nil
		if p.Annotations["step"] == "grow" {
			p.Status.Members, p.Status.Zones = []poolMember{{}}, map[string]poolZone{"a.example.com": {}}
		}
		step.Store(p.Annotations["step"])
	})
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(kind)
	live.SetName("p")
	e.Create(live)
	advance := func(to string) {
		fixture.Edit(e, "p", live, func(u *unstructured.Unstructured) { u.SetAnnotations(map[string]string{"step": to}) })
		e.Eventually("the reconciler has seen the step", func() bool { return step.Load() == to })
	}
	awaitStatus := func(want string) {
		e.Eventually("the status is "+want, func() bool {
			status, _, _ := unstructured.NestedMap(fixture.Get(e, "p", live).Object, "status")
			reported := status["conditions"] != nil
			delete(status, "conditions")
			got, err := json.Marshal(status)
			return err == nil && reported && string(got) == want
		})
	}
	awaitStatus(`{"backup":{"done":false,"id":""},"members":[],"ready":0}`)

	theirs := client.RawPatch(types.MergePatchType, []byte(`{"status":{"ready":3,"theirs":"stays"}}`))
	require.NoError(t, cp.Client().Status().Patch(t.Context(), live, theirs))
	advance("grow")
	awaitStatus(`{"backup":{"done":false,"id":""},"members":[{"roles":[]}],"ready":3,"theirs":"stays","zones":{"a.example.com":{"size":0}}}`)
	advance("shrink")
	awaitStatus(`{"backup":{"done":false,"id":""},"members":[],"ready":3,"theirs":"stays"}`)

	tap.Reset()
	advance("idle")
	advance("the idle pass has ended")
	assert.Empty(t, slices.DeleteFunc(tap.Writes(), func(r deploytest.Request) bool { return !strings.HasSuffix(r.Path, "/status") }))
}

func TestNoTextOfAStepHasASecretsValue(t *testing.T) {
	const text = "refused letmein"
	e := fixture.New(t, cp)
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "db"), StringData: map[string]string{"url": "db://shop:letmein@db"}})
	op := newOperator(t, e, options{
		Build: func(ctx context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
			g := component.NewGraph()
			g.Add("own", component.Funcs{DeployFunc: func(ctx context.Context) error {
				log.FromContext(ctx).Info("node: " + text)
				panic(text)
			}})
			return g, s.Get(ctx, client.ObjectKey{Name: "db"}, &corev1.Secret{})
		},
		UpdateStatus: func(_ context.Context, o *owner, _ reconciler.Result) error {
			meta.SetStatusCondition(&o.Status.Conditions, metav1.Condition{Type: "Own", Status: metav1.ConditionFalse, Reason: "Own", Message: text})
			return errors.New("hook: " + text)
		},
	})
	var mu sync.Mutex
	var lines strings.Builder
	mgr, err := manager.New(cp.Config(), manager.Options{
		Scheme: cp.Client().Scheme(), Metrics: metricsserver.Options{BindAddress: "0"}, Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{e.Namespace: {}}},
		Logger: funcr.New(func(_, line string) { mu.Lock(); defer mu.Unlock(); lines.WriteString(line) }, funcr.Options{}),
	})
	require.NoError(t, err)
	require.NoError(t, reconciler.Setup(mgr, e.Cluster, op.opts))
	op.run(mgr)
	op.create("o", nil)
	status, err := json.Marshal(op.await("o", "refused (hidden)").Status)
	require.NoError(t, err)
	e.Eventually("the hook's error is logged", func() bool { mu.Lock(); defer mu.Unlock(); return strings.Contains(lines.String(), "hook: refused") })
	op.stop()
	mu.Lock()
	defer mu.Unlock()
	assert.Contains(t, lines.String(), "node: refused")
	assert.NotContains(t, lines.String()+string(status), "letmein")
}
