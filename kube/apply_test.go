package kube_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestRepeatedDeployWritesOnceHoweverQuantitiesAreSpelt(t *testing.T) {
	e := fixture.New(t, cp)
	objects := parse(t, `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostNetwork: false
      containers:
      - name: app
        image: app:1
        args: []
        ports: [{containerPort: 80}]
        resources: {limits: {cpu: 2000m, memory: 0.3Gi}, requests: {cpu: 1}}
`)
	for i := range 10 {
		if i%3 == 2 {
			e.Restart()
		}
		e.Tap.Reset()
		e.Deploy(set(e.Scope(kube.WithoutRecord()), objects...))
		assert.Len(t, e.Tap.Writes(), max(1-i, 0), "round %d", i)
	}
}

func TestFirstDeployOfAGraphWritesEachObjectAndTheRecordOnce(t *testing.T) {
	e := fixture.New(t, cp)
	deploy := func(value string) {
		s, g := e.Scope(), component.NewGraph()
		for _, name := range []string{"a", "b", "c"} {
			g.Add(name, named(s, name, kube.Policy{}, fixture.ConfigMap(name, "k", map[bool]string{true: value}[name == "a"])))
		}
		e.Tap.Reset()
		e.Deploy(g)
	}
	deploy("1")
	assert.Len(t, e.Tap.Writes(), 4)
	deploy("2")
	assert.Len(t, e.Tap.Requests(), 1, "one field changed")
}

func TestDuplicateListEntriesAreRefusedBeforeAnyWrite(t *testing.T) {
	e := fixture.New(t, cp)
	tcp, udp := corev1.ContainerPort{ContainerPort: 9000}, corev1.ContainerPort{ContainerPort: 9000, Protocol: corev1.ProtocolUDP}
	for duplicate, change := range map[string]func(*appsv1.Deployment, *corev1.Container){
		"LOG_LEVEL": func(_ *appsv1.Deployment, c *corev1.Container) {
			c.Env = []corev1.EnvVar{{Name: "LOG_LEVEL"}, {Name: "LOG_LEVEL"}}
		},
		"9000": func(_ *appsv1.Deployment, c *corev1.Container) {
			c.Ports = []corev1.ContainerPort{tcp, {ContainerPort: 9000, Protocol: corev1.ProtocolTCP}}
		},
	} {
		err := set(e.Scope(), fixture.ConfigMap("first"), web(change)).Deploy(t.Context())
		assert.ErrorContains(t, err, duplicate)
		assert.True(t, component.IsTerminal(err))
	}
	assert.Empty(t, e.Tap.Writes())
	e.Deploy(set(e.Scope(), web(func(_ *appsv1.Deployment, c *corev1.Container) { c.Ports = []corev1.ContainerPort{tcp, udp} })))
}

func TestUnsetFieldsAreNotSentButDeliberateZerosAre(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), service(corev1.ServicePort{Port: 80}), web(func(d *appsv1.Deployment, _ *corev1.Container) { d.Spec.Replicas = new(int32(0)) })))

	owned := func(obj client.Object) string {
		return fixture.Get(e, "web", obj).GetManagedFields()[0].FieldsV1.GetRawString()
	}
	assert.NotContains(t, owned(&corev1.Service{}), "targetPort")
	d := &appsv1.Deployment{}
	assert.Contains(t, owned(d), "f:emptyDir")
	assert.NotContains(t, owned(d), "f:strategy")
	assert.Zero(t, *d.Spec.Replicas)
}

func TestReplicasAreHandedOverNotReset(t *testing.T) {
	e := fixture.New(t, cp)
	replicas := func() int32 { return *fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Replicas }
	e.Deploy(set(e.Scope(), web(func(d *appsv1.Deployment, _ *corev1.Container) { d.Spec.Replicas = new(int32(3)) })))
	e.Deploy(set(e.Scope(), web(nil)))
	assert.EqualValues(t, 3, replicas())

	// The cache does not see the autoscaler's write, which must not be undone all the same.
	release := e.Tap.HoldWatches()
	scale := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: 7}}
	require.NoError(t, cp.Client().SubResource("scale").Update(t.Context(), fixture.Deployment(e.Namespace, "web"), client.WithSubResourceBody(scale)))
	require.NoError(t, set(e.Scope(), web(func(_ *appsv1.Deployment, c *corev1.Container) { c.Image = "app:2" })).Deploy(t.Context()))
	release()
	assert.EqualValues(t, 7, replicas())
}

func TestAKeyDroppedFromStringDataIsRemoved(t *testing.T) {
	e := fixture.New(t, cp)
	for _, key := range []string{"old", "new"} {
		e.Deploy(set(e.Scope(), &corev1.Secret{ObjectMeta: fixture.Meta("", "s"), StringData: map[string]string{key: "value"}}))
	}
	assert.Equal(t, map[string][]byte{"new": []byte("value")}, fixture.Get(e, "s", &corev1.Secret{}).Data)
}

func TestADefaultedStrategyCanBecomeRecreate(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), web(nil)))
	before := fixture.Get(e, "web", &appsv1.Deployment{})
	e.Deploy(set(e.Scope(), web(func(d *appsv1.Deployment, _ *corev1.Container) {
		d.Spec.Strategy.Type = appsv1.RecreateDeploymentStrategyType
	})))
	after := fixture.Get(e, "web", &appsv1.Deployment{})
	assert.Equal(t, appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}, after.Spec.Strategy)
	assert.Equal(t, before.UID, after.UID)
}

func TestARenumberedServicePortIsPutBack(t *testing.T) {
	for _, name := range []string{"web", ""} {
		t.Run("port named "+name, func(t *testing.T) {
			e := fixture.New(t, cp)
			desired := service(corev1.ServicePort{Name: name, Port: 8080})
			e.Deploy(set(e.Scope(), desired))
			before := fixture.Get(e, "web", &corev1.Service{})
			fixture.Edit(e, "web", &corev1.Service{}, func(s *corev1.Service) { s.Spec.Ports[0].Port = 8081 })
			e.Restart()
			e.Deploy(set(e.Scope(), desired))
			assert.Equal(t, before.Spec, fixture.Get(e, "web", &corev1.Service{}).Spec)
		})
	}
}

func TestDriftThatWeakerComparisonsMissIsRepaired(t *testing.T) {
	desired := web(func(d *appsv1.Deployment, c *corev1.Container) {
		d.Spec.Template.Spec.NodeSelector = map[string]string{"zone": "a"}
		c.Args = []string{"serve"}
		c.Env = []corev1.EnvVar{{Name: "ZONE", Value: "1"}, {Name: "ADDR", Value: "$(ZONE).svc"}}
		c.Ports = []corev1.ContainerPort{{Name: "http", ContainerPort: 80}}
		c.LivenessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"true"}}}}
	})
	for name, drift := range map[string]func(*corev1.PodSpec, *corev1.Container){
		"a key added to nodeSelector":        func(p *corev1.PodSpec, _ *corev1.Container) { p.NodeSelector["disk"] = "ssd" },
		"an argument added":                  func(_ *corev1.PodSpec, c *corev1.Container) { c.Args = append(c.Args, "--debug") },
		"env reordered":                      func(_ *corev1.PodSpec, c *corev1.Container) { slices.Reverse(c.Env) },
		"a port switched to UDP":             func(_ *corev1.PodSpec, c *corev1.Container) { c.Ports[0].Protocol = corev1.ProtocolUDP },
		"a string that is the same quantity": func(_ *corev1.PodSpec, c *corev1.Container) { c.Env[0].Value = "1000m" },
		"a value turned into a reference": func(_ *corev1.PodSpec, c *corev1.Container) {
			c.Env[0] = corev1.EnvVar{Name: "ZONE", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "spec.nodeName"}}}
		},
		"another volume source": func(p *corev1.PodSpec, _ *corev1.Container) {
			p.Volumes[0].VolumeSource = corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/tmp"}}
		},
		"another probe handler": func(_ *corev1.PodSpec, c *corev1.Container) {
			c.LivenessProbe.ProbeHandler = corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(80)}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(set(e.Scope(), desired))
			want := fixture.Get(e, "web", &appsv1.Deployment{}).Spec
			require.Equal(t, "ZONE", want.Template.Spec.Containers[0].Env[0].Name, "the order of env is kept")
			fixture.Edit(e, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { drift(&d.Spec.Template.Spec, &d.Spec.Template.Spec.Containers[0]) })
			e.Eventually("the same process repairs it", func() bool {
				return !assert.NoError(t, set(e.Scope(), desired).Deploy(t.Context())) ||
					assert.ObjectsAreEqual(want, fixture.Get(e, "web", &appsv1.Deployment{}).Spec)
			})
		})
	}
}

func TestResourceNamesAddedToARuleAreRemoved(t *testing.T) {
	e := fixture.New(t, cp)
	role := &rbacv1.Role{ObjectMeta: fixture.Meta("", "r"), Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}}
	e.Deploy(set(e.Scope(), role))
	fixture.Edit(e, "r", &rbacv1.Role{}, func(r *rbacv1.Role) { r.Rules[0].ResourceNames = []string{"one"} })
	e.Restart()
	e.Deploy(set(e.Scope(), role))
	assert.Equal(t, role.Rules, fixture.Get(e, "r", &rbacv1.Role{}).Rules)
}

func TestAnEditInsideASchemalessFieldIsRepaired(t *testing.T) {
	e := fixture.New(t, cp)
	crd, widget := widgets(t, e, "{}")
	e.Deploy(set(e.Scope(), widget, crd))
	fixture.Edit(e, "one", widget.DeepCopy(), func(w *unstructured.Unstructured) {
		require.NoError(t, unstructured.SetNestedSlice(w.Object, []any{int64(1), int64(2), int64(3)}, "spec", "deep", "list"))
	})
	e.Restart()
	e.Deploy(set(e.Scope(), widget, crd))
	assert.Equal(t, widget.Object["spec"], fixture.Get(e, "one", widget.DeepCopy()).Object["spec"])
}

func TestALaggingCacheNeverHidesAWriteThatIsNeeded(t *testing.T) {
	e := fixture.New(t, cp)
	version := func(value string) *kube.Component { return set(e.Scope(), fixture.ConfigMap("c", "k", value)) }
	e.Deploy(version("a"))
	release := e.Tap.HoldWatches()
	for _, value := range []string{"b", "a", "b", "a"} {
		e.Deploy(version(value))
		assert.Equal(t, value, fixture.Get(e, "c", &corev1.ConfigMap{}).Data["k"])
	}
	for range 3 {
		e.Destroy(version("a"))
		e.Deploy(version("a"))
		assert.True(t, e.Exists("c", &corev1.ConfigMap{}))
	}

	// The old events arrive now, and a later one shows when they have.
	release()
	fixture.Edit(e, "c", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["k"] = "drift" })
	e.Tap.Reset()
	e.Eventually("the drift is seen", func() bool { return version("a").Deploy(t.Context()) != nil || len(e.Tap.Writes()) > 0 })
	assert.Len(t, e.Tap.Requests(), 1, "the old events must cause nothing")
}

// The engine relies on this behaviour of the server, which is not documented.
func TestAnApplyWithAStaleVersionCanOnlyCreate(t *testing.T) {
	e := fixture.New(t, cp)
	apply := func() error {
		u := parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, resourceVersion: '1', namespace: "+e.Namespace+"}}")[0]
		return cp.Client().Apply(t.Context(), client.ApplyConfigurationFromUnstructured(u.(*unstructured.Unstructured)), client.FieldOwner("test"))
	}
	require.NoError(t, apply())
	assert.True(t, apierrors.IsConflict(apply()))
}

func TestAnImmutableFieldReplacesOnlyWhenAskedAndOnlyForThatCause(t *testing.T) {
	e := fixture.New(t, cp)
	uid := func() types.UID { return fixture.Get(e, "web", &appsv1.Deployment{}).UID }
	relabelled := func(container string) *appsv1.Deployment {
		return web(func(d *appsv1.Deployment, c *corev1.Container) {
			d.Spec.Template.Labels["app"], c.Name = "other", container
		})
	}
	e.Deploy(set(e.Scope(), web(nil)))
	first, replace := uid(), kube.Policy{Replace: true}

	for reason, c := range map[string]*kube.Component{
		"not asked":     set(e.Scope(), relabelled("app")),
		"also a typo":   setWith(e.Scope(), replace, relabelled("Not Valid")),
		"only a typo":   setWith(e.Scope(), replace, web(func(_ *appsv1.Deployment, c *corev1.Container) { c.Name = "Not Valid" })),
		"a kept object": setWith(e.Scope(), kube.Policy{Replace: true, Keep: kube.KeepAlways}, relabelled("app")),
	} {
		assert.True(t, component.IsTerminal(c.Deploy(t.Context())), reason)
		assert.Equal(t, first, uid(), reason)
	}

	plan, err := setWith(e.Scope(), replace, relabelled("app")).Plan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, component.Replaced, plan[0].Action)
	assert.Equal(t, first, uid())
	e.Deploy(setWith(e.Scope(), replace, relabelled("app")))
	assert.NotEqual(t, first, uid())
}

func TestAnUnknownFieldIsTerminal(t *testing.T) {
	e := fixture.New(t, cp)
	err := set(e.Scope(), parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, dta: {}}")...).Deploy(t.Context())
	assert.ErrorContains(t, err, "dta")
	assert.True(t, component.IsTerminal(err))
}

func TestOneObjectInTwoComponentsIsRefused(t *testing.T) {
	e := fixture.New(t, cp)
	s := e.Scope()
	e.Deploy(named(s, "a", kube.Policy{}, fixture.ConfigMap("c")))
	assert.ErrorContains(t, named(s, "b", kube.Policy{}, fixture.ConfigMap("c")).Deploy(t.Context()), "a has this object too")

	g := component.NewGraph()
	g.Add("one", set(s, fixture.ConfigMap("x")))
	g.Add("two", set(s, fixture.ConfigMap("y")))
	assert.ErrorContains(t, g.Deploy(t.Context()), `same component as node "one"`)
}
