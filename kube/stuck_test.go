package kube_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// gadgets returns a CRD in a group of the test's own, whose versions have those properties in their spec.
// The last version is stored.
func gadgets(t *testing.T, e *fixture.Env, properties string, versions ...string) client.Object {
	t.Helper()
	var listed []string
	for i, name := range versions {
		listed = append(listed, fmt.Sprintf("{name: %s, served: true, storage: %v, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}",
			name, i == len(versions)-1, properties))
	}
	return parse(t, fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.%[1]s.example.com},
  spec: {group: %[1]s.example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets}, versions: [%s]}}`, e.Namespace, strings.Join(listed, ", ")))[0]
}

func gadget(t *testing.T, e *fixture.Env, version, spec string) *unstructured.Unstructured {
	t.Helper()
	return parse(t, fmt.Sprintf("{apiVersion: %s.example.com/%s, kind: Gadget, metadata: {name: one}, spec: {%s}}", e.Namespace, version, spec))[0].(*unstructured.Unstructured)
}

func TestWhatAPlainCreateOrUpdateAcceptsIsAccepted(t *testing.T) {
	e := fixture.New(t, cp)
	const backup = "backup: {type: object, properties: {verify: {type: boolean}}}"
	crd := gadgets(t, e, backup+`, hosts: {type: array, items: {type: string}}, values: {type: object, x-kubernetes-preserve-unknown-fields: true},
  members: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id], items: {type: object, required: [id], properties: {id: {type: string}, `+backup+`}}}`, "v1")
	for _, c := range []struct{ spec, want string }{
		{"hosts: null, values: {meant: null}", "values: {meant: null}"},
		{spec: "hosts: [a], backup: {verify: true}, members: [{id: a, backup: {verify: true}}]"},
		{"hosts: null, backup: {}, members: [{id: a, backup: {}}]", "backup: {}, members: [{id: a, backup: {}}]"},
		{spec: "backup: {verify: true}"},
		{"backup: {verify: null}", "backup: {}"},
		{spec: "backup: {verify: true}"},
		{},
	} {
		if c.want == "" {
			c.want = c.spec
		}
		_, err := set(e.Scope(), crd, gadget(t, e, "v1", c.spec)).Plan(t.Context())
		require.NoError(t, err, c.spec)
		e.Deploy(set(e.Scope(), crd, gadget(t, e, "v1", c.spec)))
		assert.Equal(t, gadget(t, e, "v1", c.want).Object["spec"], fixture.Get(e, "one", gadget(t, e, "v1", "")).Object["spec"], c.spec)
		e.Restart()
		e.Deploy(set(e.Scope(), crd, gadget(t, e, "v1", c.spec)))
		assert.Empty(t, e.Tap.Writes(), c.spec)
	}
}

func TestACRDAndItsInstanceChangeTogether(t *testing.T) {
	e := fixture.New(t, cp)
	var properties, spec string
	for i := range 10 {
		properties, spec = fmt.Sprintf("%s f%d: {type: string},", properties, i), fmt.Sprintf("%s f%d: x,", spec, i)
		s, g := e.Scope(), component.NewGraph()
		g.Add("instance", named(s, "instance", kube.Policy{}, gadget(t, e, "v1", spec)), g.Add("crd", set(s, gadgets(t, e, properties, "v1"))))
		plan, err := g.Plan(t.Context())
		require.NoError(t, err)
		if i > 0 {
			assert.Contains(t, plan[1].Diff, fmt.Sprintf("+ spec.f%d", i))
		}
		require.NoError(t, g.Deploy(t.Context()))
	}
	err := set(e.Scope(), gadgets(t, e, properties, "v1"), gadget(t, e, "v1", "typo: x")).Deploy(t.Context())
	assert.True(t, component.IsTerminal(err), "a real typo is still terminal: %v", err)
}

func TestEveryClientFindsTheKindOfAReadyCRD(t *testing.T) {
	for i := range 10 {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(set(e.Scope(), gadgets(t, e, "size: {type: integer}", "v1")))
			kind := gadget(t, e, "v1", "").GroupVersionKind()
			_, err := cp.Client().RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
			require.NoError(t, err)
		})
	}
}

func TestManagedFieldsOfADroppedVersionBlockNoApply(t *testing.T) {
	e := fixture.New(t, cp)
	const size = "size: {type: integer}"
	e.Deploy(set(e.Scope(), gadgets(t, e, size, "v1", "v2"), gadget(t, e, "v2", "size: 1")))
	fixture.Edit(e, "one", gadget(t, e, "v1", ""), func(u *unstructured.Unstructured) { u.SetFinalizers([]string{"example.com/theirs"}) })
	e.Deploy(set(e.Scope(), gadgets(t, e, size, "v2"), gadget(t, e, "v2", "size: 1")))
	e.Eventually("the version is gone", func() bool {
		return cp.Client().Get(t.Context(), client.ObjectKey{Namespace: e.Namespace, Name: "one"}, gadget(t, e, "v1", "")) != nil
	})
	e.Restart()
	e.Deploy(set(e.Scope(), gadgets(t, e, size, "v2"), gadget(t, e, "v2", "size: 2")))
	assert.Equal(t, []string{"example.com/theirs"}, fixture.Get(e, "one", gadget(t, e, "v2", "")).GetFinalizers())
	assert.Len(t, fixture.Get(e, "gadgets."+e.Namespace+".example.com", &apiextensionsv1.CustomResourceDefinition{}).Spec.Versions, 1)
}

func TestReplaceKnowsAnImmutableFieldByItsEffectAndNotByWords(t *testing.T) {
	e := fixture.New(t, cp)
	crd := gadgets(t, e, "region: {type: string, maxLength: 2, x-kubernetes-validations: [{rule: self == oldSelf, message: bleibt so}]}", "v1")
	deploy := func(region string) error {
		return setWith(e.Scope(), kube.Policy{Replace: true}, crd, gadget(t, e, "v1", "region: "+region)).Deploy(t.Context())
	}
	uid := func() string { return string(fixture.Get(e, "one", gadget(t, e, "v1", "")).GetUID()) }
	require.NoError(t, deploy("eu"))
	first := uid()
	assert.True(t, component.IsTerminal(deploy("uss")))
	assert.Equal(t, first, uid())
	require.NoError(t, deploy("us"))
	assert.NotEqual(t, first, uid())
}

func TestANodePortGoesToARenamedOrReplacedServiceButIsNotTakenFromAWantedOne(t *testing.T) {
	e := fixture.New(t, cp)
	exposed := func(name, class string) client.Object {
		return &corev1.Service{ObjectMeta: fixture.Meta("", name), Spec: corev1.ServiceSpec{
			Type: corev1.ServiceTypeLoadBalancer, LoadBalancerClass: new("example.com/" + class), Ports: []corev1.ServicePort{{Port: 80, NodePort: 30042}},
		}}
	}
	replace := kube.Policy{Replace: true}
	require.NoError(t, named(e.Scope(), "old", replace, exposed("old", "a")).Deploy(t.Context()))
	require.NoError(t, named(e.Scope(), "old", replace, exposed("old", "b")).Deploy(t.Context()))

	s := e.Scope()
	named(s, "old", replace, exposed("old", "b"))
	err := named(s, "new", replace, exposed("new", "b")).Deploy(t.Context())
	assert.ErrorContains(t, err, "already allocated")
	assert.False(t, component.IsTerminal(err))

	plan, err := named(e.Scope(), "new", replace, exposed("new", "b")).Plan(t.Context())
	require.NoError(t, err)
	assert.Len(t, plan, 2)
	require.NoError(t, named(e.Scope(), "new", replace, exposed("new", "b")).Deploy(t.Context()))
	assert.False(t, e.Exists("old", &corev1.Service{}))
}

func TestARenamedOrVanishedCoOwnerBlocksNobody(t *testing.T) {
	e := fixture.New(t, cp)
	shared := func(s *kube.Scope, name string) *kube.Component {
		return named(s, name, kube.Policy{Shared: true}, fixture.ConfigMap("shared", name, "1"))
	}
	o := owner(e)
	e.Deploy(shared(e.Cluster.ScopeFor(o), "old"))
	e.Deploy(shared(e.Cluster.ScopeFor(o), "renamed"))
	assert.ErrorIs(t, shared(e.Scope(), "newcomer").Deploy(t.Context()), kube.ErrDisagreement)

	e.Delete("owner", &corev1.ConfigMap{})
	e.Eventually("the newcomer gets its way", func() bool { return shared(e.Scope(), "newcomer").Deploy(t.Context()) == nil })
	assert.Equal(t, map[string]string{"newcomer": "1"}, fixture.Get(e, "shared", &corev1.ConfigMap{}).Data)
	e.Destroy(shared(e.Scope(), "newcomer"))
	assert.False(t, e.Exists("shared", &corev1.ConfigMap{}))
}

func TestTwoRenamedCoOwnersDoNotWaitForEachOther(t *testing.T) {
	e := fixture.New(t, cp)
	deploy := func(owner, name string) error {
		return named(e.Cluster.Scope(e.Namespace, owner), name, kube.Policy{Shared: true}, fixture.ConfigMap("shared", "k", name)).Deploy(t.Context())
	}
	require.NoError(t, errors.Join(deploy("a", "old"), deploy("b", "old")))
	assert.ErrorIs(t, deploy("a", "new"), kube.ErrDisagreement)
	assert.NoError(t, errors.Join(deploy("b", "new"), deploy("a", "new")))
}

func TestARenamedComponentCanStopSharing(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(named(e.Scope(), "old", kube.Policy{Shared: true}, fixture.ConfigMap("c", "old", "1")))
	s := e.Scope()
	e.Deploy(named(s, "new", kube.Policy{}, fixture.ConfigMap("c", "new", "1")))
	settle(t, e, s.Prune)
	assert.Equal(t, map[string]string{"new": "1"}, fixture.Get(e, "c", &corev1.ConfigMap{}).Data)
}

func TestARenamedObjectTakesThePlaceThatAdmissionSaysTheOldOneHas(t *testing.T) {
	e := fixture.NewSerial(t, cp) // A default class would reach the pods of other tests.
	class := func(suffix string) client.Object {
		return &schedulingv1.PriorityClass{ObjectMeta: fixture.Meta("", e.Namespace+suffix), GlobalDefault: true}
	}
	e.Deploy(set(e.Scope(), class("-old")))
	e.Eventually("the rename converges", func() bool { return set(e.Scope(), class("-new")).Deploy(t.Context()) == nil })
	assert.False(t, e.Exists(e.Namespace+"-old", &schedulingv1.PriorityClass{}))
	e.Destroy(set(e.Scope(), class("-new")))
}

func TestARenamedInjectionTakesOverFromItsPredecessor(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(web(nil))
	inject := func(s *kube.Scope, name string) *kube.Component {
		return s.Declare(kube.Definition{Name: name, Deploy: func(ctx context.Context, h *kube.Handle) error {
			return h.Inject(ctx, kube.Injection{Workload: web(nil), Ensure: func(pod *corev1.PodTemplateSpec) error {
				pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "backup", Image: name, Env: []corev1.EnvVar{{Name: name}}})
				return nil
			}})
		}})
	}
	containers := func() []corev1.Container {
		return fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Spec.Containers
	}
	e.Deploy(inject(e.Scope(), "old"))
	both := e.Scope()
	inject(both, "old")
	assert.ErrorIs(t, inject(both, "new").Deploy(t.Context()), component.ErrNotOurs)

	s := e.Scope()
	e.Deploy(inject(s, "new"))
	settle(t, e, s.Prune)
	assert.Equal(t, []corev1.EnvVar{{Name: "new"}}, containers()[1].Env)
	settle(t, e, e.Scope().Destroy)
	assert.Len(t, containers(), 1)
	assert.NotContains(t, fmt.Sprint(fixture.Get(e, "web", &appsv1.Deployment{}).Annotations), "injection")
}

func TestAClaimThatIsNotBoundKeepsItsSizeForNow(t *testing.T) {
	e := fixture.New(t, cp)
	claim := fixture.Claim("data")
	claim.Spec.StorageClassName = new("absent")
	for _, size := range []string{"1Gi", "2Gi"} {
		claim.Spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse(size)
		require.NoError(t, set(e.Scope(), claim).Deploy(t.Context()))
	}
	assert.Equal(t, "1Gi", fixture.Get(e, "data", &corev1.PersistentVolumeClaim{}).Spec.Resources.Requests.Storage().String())
}

func TestPermissionsCoverALazyNodeThatNeedsAnEarlierOnesResult(t *testing.T) {
	e := fixture.New(t, cp)
	s, g := e.Scope(), component.NewGraph()
	g.AddLazy("web", func(ctx context.Context) (component.Deployer, error) {
		if err := s.Get(ctx, client.ObjectKey{Name: "c"}, &corev1.ConfigMap{}); err != nil {
			return nil, err
		}
		return named(s, "web", kube.Policy{}, web(nil)), nil
	}, g.Add("set", set(s, fixture.ConfigMap("c"))))
	needs, err := g.Permissions(t.Context())
	require.NoError(t, err)
	assert.Contains(t, fmt.Sprint(needs), "deployments")
	assert.Empty(t, e.Tap.Writes())
	e.Deploy(g)
}

func TestAnObjectMayBeListedTwiceOnlyIfBothSayTheSame(t *testing.T) {
	e := fixture.New(t, cp)
	twin := parse(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c, namespace: "+e.Namespace+"}, data: {k: v}}")[0]
	assert.ErrorContains(t, set(e.Scope(), fixture.ConfigMap("c", "k", "other"), twin).Deploy(t.Context()), "listed twice")
	e.Deploy(set(e.Scope(), fixture.ConfigMap("c", "k", "v"), twin))
	assert.Len(t, e.Tap.Writes(), 2)
	e.Destroy(set(e.Scope(), fixture.ConfigMap("c", "k", "v"), twin))
}
