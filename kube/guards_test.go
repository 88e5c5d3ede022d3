package kube_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func editRecord(e *fixture.Env, from, to string) {
	fixture.Edit(e, e.Records()[0].Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) {
		c.Data["record.json"] = strings.ReplaceAll(c.Data["record.json"], from, to)
	})
	e.Restart()
}

func TestWhatIsOutOfReachIsNeitherReadNorWritten(t *testing.T) {
	e := fixture.New(t, cp)
	for _, stray := range []client.Object{
		&corev1.Secret{ObjectMeta: fixture.Meta(cp.Namespace(t), "stray")},
		&rbacv1.ClusterRole{ObjectMeta: fixture.Meta("", "stray-"+e.Namespace)},
	} {
		c := e.Scope().Declare(kube.Definition{
			Name: "chart", Objects: kube.Policy{}.For(fixture.ConfigMap("a"), stray), Within: []string{e.Namespace}, WidenWith: "ClusterWide",
		})
		for _, err := range []error{c.Deploy(t.Context()), c.Wait(t.Context())} {
			assert.ErrorIs(t, err, kube.ErrOutOfReach)
			assert.ErrorContains(t, err, "set ClusterWide")
		}
	}
	assert.Empty(t, e.Tap.Writes())

	outside := &corev1.Secret{ObjectMeta: fixture.Meta(cp.Namespace(t), "theirs")}
	require.NoError(t, cp.Client().Create(t.Context(), outside))
	err := e.Scope().Declare(kube.Definition{Name: "chart", Within: []string{e.Namespace}}).Do(t.Context(), func(ctx context.Context, h *kube.Handle) error {
		return h.Patch(ctx, outside, func() { outside.Labels = map[string]string{"a": "b"} })
	})
	assert.ErrorIs(t, err, kube.ErrOutOfReach)
}

func TestAnEditedRecordDeletesNothingThatIsKept(t *testing.T) {
	for name, policy := range map[string]kube.Policy{"alone": {Keep: kube.KeepAlways}, "shared": {Keep: kube.KeepAlways, Shared: true}} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			s := e.Scope()
			require.NoError(t, setWith(s, policy, service(corev1.ServicePort{Port: 80})).Deploy(t.Context()))
			require.NoError(t, named(s, "data", kube.Policy{}, fixture.Claim("data")).Deploy(t.Context()))
			editRecord(e, `"removal":"keep"`, `"removal":"delete"`)
			require.Contains(t, e.Records()[0].Data["record.json"], `"removal":"delete"`)

			settle(t, e, e.Scope().Destroy)
			assert.True(t, e.Exists("web", &corev1.Service{}))
			assert.Nil(t, fixture.Get(e, "data", &corev1.PersistentVolumeClaim{}).DeletionTimestamp)
			assert.Empty(t, e.Records())
		})
	}
}

func TestAnEditedRecordAnnotatesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	held := fixture.ConfigMap("a")
	held.Finalizers = []string{"example.com/hold"}
	desired := kube.Desired{Object: held, Protocol: &kube.Protocol{BeforeDelete: map[string]string{"confirm": "yes"}}}
	e.Deploy(e.Scope().Declare(kube.Definition{Name: "set", Objects: []kube.Desired{desired}}))
	editRecord(e, `"confirm"`, `"force"`)

	_, err := e.Scope().Destroy(t.Context())
	require.NoError(t, err)
	annotations := fixture.Get(e, "a", &corev1.ConfigMap{}).Annotations
	assert.Contains(t, annotations, "confirm")
	assert.NotContains(t, annotations, "force")
}

func TestAnotherSpellingInTheRecordPrunesNoWantedObject(t *testing.T) {
	e := fixture.New(t, cp)
	role := &rbacv1.ClusterRole{ObjectMeta: fixture.Meta("", e.Namespace)}
	e.Deploy(set(e.Scope(), web(nil), role))
	editRecord(e, `"kind":"Deployment"`, `"kind":"deployment"`)
	editRecord(e, `"kind":"ClusterRole"`, `"kind":"ClusterRole","namespace":"any"`)
	e.Deploy(set(e.Scope(), web(nil), role))
	assert.False(t, slices.ContainsFunc(e.Tap.Writes(), func(r deploytest.Request) bool { return r.Method == http.MethodDelete }), e.Tap.Writes())
}

func TestTheMarkFollowsThePolicy(t *testing.T) {
	e := fixture.New(t, cp)
	for _, keep := range []kube.Keep{kube.KeepAlways, kube.KeepData} {
		e.Deploy(setWith(e.Scope(), kube.Policy{Keep: keep}, fixture.ConfigMap("a")))
	}
	settle(t, e, e.Scope().Destroy)
	assert.False(t, e.Exists("a", &corev1.ConfigMap{}))
}

func TestAnObjectStaysIfAClaimWouldGoWithIt(t *testing.T) {
	e := fixture.New(t, cp)
	crd, widget := widgets(t, e, "{}")
	e.Deploy(named(e.Scope(kube.WithName("crd")), "crd", kube.Policy{}, crd))
	o := owner(e)
	var kept []string
	database := func(keep kube.Keep) *kube.Component {
		s := e.Cluster.ScopeFor(o, kube.WithListener(func(event kube.Event) {
			if event.Type == kube.Kept {
				kept = append(kept, event.Object.Key.Name)
			}
		}))
		return setWith(s, kube.Policy{Keep: keep}, widget)
	}
	e.Deploy(database(kube.KeepData))
	between, claim := fixture.ConfigMap("between"), fixture.Claim("data")
	between.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(fixture.Get(e, "one", widget.DeepCopy()), widget.GroupVersionKind())}
	e.Create(between)
	claim.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(between, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	e.Create(claim)

	err := database(kube.KeepData).Do(t.Context(), func(ctx context.Context, h *kube.Handle) error { return h.Delete(ctx, kube.Desired{Object: widget}) })
	assert.ErrorContains(t, err, "the claim data would be deleted too: set Policy.Keep to KeepNever")

	e.Destroy(database(kube.KeepData))
	assert.Empty(t, fixture.Get(e, "one", widget.DeepCopy()).GetOwnerReferences())
	assert.Equal(t, []string{"one"}, kept)
	e.Tap.Reset()
	e.Destroy(database(kube.KeepData))
	assert.Empty(t, e.Tap.Requests(), "a node that stays switched off is idle")

	e.Destroy(database(kube.KeepNever))
	assert.False(t, e.Exists("one", widget.DeepCopy()))
}

func TestWithoutTheRightToLookForClaimsACustomResourceStays(t *testing.T) {
	e := fixture.New(t, cp)
	crd, widget := widgets(t, e, "{}")
	e.Deploy(named(e.Scope(kube.WithName("crd")), "crd", kube.Policy{}, crd))
	e.Deploy(set(e.Scope(), widget))
	needs, err := set(e.Scope(), widget).Permissions(t.Context())
	require.NoError(t, err)

	verbs := []string{"get", "list", "watch", "patch", "delete"}
	e.RestartAs(cp.User(t, e.Namespace, fixture.Rule("", "configmaps", verbs...), fixture.Rule(widget.GroupVersionKind().Group, "widgets", verbs...)))
	assert.ErrorContains(t, set(e.Scope(), widget).Destroy(t.Context()), "cannot tell whether a PersistentVolumeClaim would be deleted too")
	require.True(t, e.Exists("one", widget.DeepCopy()))

	var rules []rbacv1.PolicyRule
	for _, need := range needs {
		rules = append(rules, need.PolicyRule)
	}
	e.RestartAs(cp.User(t, e.Namespace, rules...))
	e.Destroy(set(e.Scope(), widget))
	assert.False(t, e.Exists("one", widget.DeepCopy()))
}

func using(configMap string) corev1.PodTemplateSpec {
	template := fixture.Pod("app:1")
	template.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: configMap}}}}
	return template
}

func TestWhatSomeoneElsesPodsNeedStaysUntilTheyHaveGone(t *testing.T) {
	cronJob := &batchv1.CronJob{ObjectMeta: fixture.Meta("", "user"), Spec: batchv1.CronJobSpec{Schedule: "0 0 29 2 *"}}
	cronJob.Spec.JobTemplate.Spec.Template = using("old")
	cronJob.Spec.JobTemplate.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	for kind, user := range map[string]client.Object{"Pod": &corev1.Pod{ObjectMeta: fixture.Meta("", "user"), Spec: using("old").Spec}, "CronJob": cronJob} {
		t.Run(kind, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(set(e.Scope(), fixture.ConfigMap("old")))
			e.Create(user)
			step := func(ctx context.Context) (component.Observation, error) {
				s := e.Scope()
				require.NoError(t, set(s, fixture.ConfigMap("new")).Deploy(ctx))
				return s.Prune(ctx)
			}
			seen, err := step(t.Context())
			require.NoError(t, err)
			assert.Contains(t, seen.Message, "/old stays while "+kind+" "+e.Namespace+"/user uses it")

			e.Tap.Reset()
			again, err := step(t.Context())
			require.NoError(t, err)
			assert.Equal(t, seen, again)
			assert.Empty(t, e.Tap.Requests(), "the wait is idle")

			err = set(e.Scope()).Do(t.Context(), func(ctx context.Context, h *kube.Handle) error {
				return h.Delete(ctx, kube.Desired{Object: fixture.ConfigMap("old")})
			})
			assert.ErrorContains(t, err, "stays while")
			require.True(t, e.Exists("old", &corev1.ConfigMap{}))

			require.NoError(t, cp.Client().Delete(t.Context(), user, client.GracePeriodSeconds(0)))
			settle(t, e, step)
			assert.False(t, e.Exists("old", &corev1.ConfigMap{}))
		})
	}
}

func TestWhatIsInUseHoldsUpNoRemovalOfItsUser(t *testing.T) {
	build := func(s *kube.Scope, keep kube.Keep) *component.Graph {
		g := component.NewGraph()
		user := named(s, "user", kube.Policy{Keep: keep}, web(func(_ *appsv1.Deployment, c *corev1.Container) {
			c.EnvFrom = using("settings").Spec.Containers[0].EnvFrom
		}))
		g.Add("settings", named(s, "settings", kube.Policy{}, fixture.ConfigMap("settings")), g.Add("user", user).Applied())
		return g
	}
	for name, remove := range map[string]func(*testing.T, *fixture.Env){
		"by the graph":  func(_ *testing.T, e *fixture.Env) { e.Destroy(build(e.Scope(), kube.KeepData)) },
		"by the record": func(t *testing.T, e *fixture.Env) { settle(t, e, e.Scope().Destroy) },
		"switched off, while the user is pruned": func(t *testing.T, e *fixture.Env) {
			settle(t, e, func(ctx context.Context) (component.Observation, error) {
				s, g := e.Scope(), component.NewGraph()
				g.Add("settings", component.When(false, named(s, "settings", kube.Policy{}, fixture.ConfigMap("settings"))))
				if report, err := g.Step(ctx); !report.Done {
					return report.Observation, err
				}
				return s.Prune(ctx)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(build(e.Scope(), kube.KeepData))
			e.Tap.Reset()
			remove(t, e)
			var deleted []string
			for _, r := range e.Tap.Writes() {
				if r.Method == http.MethodDelete && !strings.Contains(r.Path, "deploykit-") {
					deleted = append(deleted, r.Path[strings.LastIndex(r.Path, "/")+1:])
				}
			}
			assert.Equal(t, []string{"web", "settings"}, deleted)
			assert.Empty(t, e.Records())
		})
	}
	t.Run("a user that is kept keeps it", func(t *testing.T) {
		e := fixture.New(t, cp)
		e.Deploy(build(e.Scope(), kube.KeepAlways))
		settle(t, e, e.Scope().Destroy)
		assert.True(t, e.Exists("settings", &corev1.ConfigMap{}))
	})
	t.Run("so do the pods of an object that is kept", func(t *testing.T) {
		e := fixture.New(t, cp)
		s := e.Scope()
		e.Deploy(named(s, "database", kube.Policy{Keep: kube.KeepAlways}, fixture.ConfigMap("database")))
		e.Deploy(named(s, "settings", kube.Policy{}, fixture.ConfigMap("settings")))
		pod := &corev1.Pod{ObjectMeta: fixture.Meta("", "user"), Spec: using("settings").Spec}
		pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "database", UID: fixture.Get(e, "database", &corev1.ConfigMap{}).UID}}
		e.Create(pod)
		settle(t, e, e.Scope().Destroy)
		assert.True(t, e.Exists("settings", &corev1.ConfigMap{}))
	})
}

func TestAStaleViewOfTheOwnerHarmsNoSuccessor(t *testing.T) {
	e := fixture.New(t, cp)
	stale := owner(e)
	e.Delete("owner", &corev1.ConfigMap{})
	successor := owner(e)
	e.Deploy(set(e.Cluster.ScopeFor(successor), fixture.ConfigMap("a")))
	e.Tap.Reset()

	ctx := t.Context()
	assert.ErrorContains(t, set(e.Cluster.ScopeFor(stale, kube.ForTeardown()), fixture.ConfigMap("a")).Destroy(ctx), "has been created again")
	assert.ErrorContains(t, e.Cluster.ScopeFor(stale).Orphan(ctx), "has been created again")
	_, err := e.Cluster.ScopeFor(stale).Destroy(ctx)
	assert.ErrorContains(t, err, "has been created again")
	assert.Empty(t, e.Tap.Writes())

	assert.ErrorContains(t, set(e.Cluster.ScopeFor(stale), fixture.ConfigMap("a")).Deploy(ctx), "has been created again")
	assert.True(t, metav1.IsControlledBy(fixture.Get(e, "a", &corev1.ConfigMap{}), successor))
	assert.True(t, metav1.IsControlledBy(&e.Records()[0], successor))
}
