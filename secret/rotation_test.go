package secret_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
)

func podWith(secretName string) corev1.PodSpec {
	pod := fixture.Pod("app:1").Spec
	pod.Containers[0].EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: secretName}}}}
	return pod
}

func consumer(s *kube.Scope, secretName string) component.Deployer {
	app := fixture.Deployment("", "app")
	app.Spec.Template.Spec = podWith(secretName)
	return resources.New(s, resources.Values{Name: "app", Objects: []client.Object{app}, Policy: kube.Policy{RestartOnConfigChange: true}})
}

// requireIdleWait requires that a new process finds what the rotation waits for, and then sends no request.
func (d *database) requireIdleWait(what string) {
	d.t.Helper()
	d.Restart()
	d.step()
	d.Tap.Reset()
	require.Contains(d.t, d.step().Message, what)
	require.Empty(d.t, d.Tap.Requests())
	require.Len(d.t, d.accepted, 2)
}

func TestARotationByAgeWaitsForEveryConsumer(t *testing.T) {
	d := newDatabase(t, fixture.New(t, cp))
	d.values.Rotation, d.rotation.MaxAge = nil, 30*day
	d.values.Patches = []patch.Patch{{Patch: "[{op: copy, from: /data/password, path: /data/copy}]"}}
	d.more = func(s *kube.Scope, g *component.Graph, _ *secret.Secret, login *component.Node) {
		g.Add("app", consumer(s, "repo"), login)
	}
	label := kube.WithMutator(func(_ context.Context, u *unstructured.Unstructured) error {
		u.SetLabels(labels.Merge(u.GetLabels(), labels.Set{"team": "shop"}))
		return nil
	})
	d.options = []kube.ScopeOption{label}
	first, before := d.install(), stored(d.Env)
	d.Create(&corev1.Pod{ObjectMeta: fixture.Meta("", "bare"), Spec: podWith("repo")})

	d.pass(100 * day)
	d.values.Rotation = d.rotation
	needs, err := d.graph().Permissions(t.Context())
	require.NoError(t, err)
	d.RestartAs(cp.User(t, "", needs.Rules()...))
	assert.Equal(t, 30*day, d.step().RetryAfter, "the age counts from now")
	assert.Equal(t, before, stored(d.Env))
	assert.EqualValues(t, 1, fixture.Get(d.Env, "app", &appsv1.Deployment{}).Generation)
	d.pass(29 * day)
	d.Tap.Reset()
	assert.Equal(t, day, d.step().RetryAfter)
	assert.Empty(t, d.Tap.Requests())

	d.pass(day)
	plan, err := d.graph().Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.String(), "Deployment", "the plan shows the restart")
	assert.NotContains(t, plan.String(), first)
	assert.Empty(t, d.Tap.Writes())
	assert.Zero(t, d.calls)

	d.options = append(d.options, kube.WithRestartGate(func(context.Context, kube.Restart) error {
		return &component.PendingError{Observation: component.Observation{Reason: "Window", Held: true}}
	}))
	d.step()
	assert.Equal(t, "shop", fixture.Get(d.Env, changeName, &corev1.Secret{}).Labels["team"])
	assert.Equal(t, d.password(), string(stored(d.Env)["copy"]))
	d.requireIdleWait("Deployment app: the workload has not been restarted")
	d.options = d.options[:1]
	d.Deploy(d.graph())
	restarted := fixture.Get(d.Env, "app", &appsv1.Deployment{}).Generation
	d.requireIdleWait("Pod bare: the pod has started with an older Secret/repo")

	d.RestartAs(cp.User(t, "", needs.Rules()...))
	d.Delete("bare", &corev1.Pod{})
	d.requireRotated(first)
	assert.Equal(t, before["encryption"], stored(d.Env)["encryption"])
	assert.Equal(t, restarted, fixture.Get(d.Env, "app", &appsv1.Deployment{}).Generation, "one rotation is one restart")
	assert.Equal(t, 2, d.calls)
	d.Tap.Reset()
	assert.Equal(t, 30*day, d.step().RetryAfter)
	assert.Empty(t, d.Tap.Requests())
}

func TestARotationWaitsForACopyAndGivesReloadingPodsTime(t *testing.T) {
	d := newDatabase(t, fixture.New(t, cp))
	d.rotation.Reloading = labels.SelectorFromSet(labels.Set{"reloads": "true"})
	first := d.install()
	reloader := &corev1.Pod{ObjectMeta: fixture.Meta("", "reloader"), Spec: podWith("repo")}
	reloader.Labels = map[string]string{"reloads": "true"}
	d.Create(reloader)
	copyToOtherOwner := func() {
		s := d.Cluster.Scope(d.Namespace, "other")
		password, err := secret.New(d.Scope(), d.values).Value(t.Context(), "password")
		require.NoError(t, err)
		g := component.NewGraph()
		g.Add("app", consumer(s, "url"), g.Add("url", secret.New(s, secret.Values{Name: "url", Data: map[string][]byte{"url": fmt.Appendf(nil, "db://app:%s@db", password)}})))
		d.Deploy(g)
	}
	copyToOtherOwner()

	d.rotation.RotationKey = "second"
	d.step()
	d.requireIdleWait("the end of the overlap")
	assert.Equal(t, 5*time.Minute, d.step().RetryAfter)
	d.pass(5 * time.Minute)
	d.requireIdleWait("Deployment app: it uses Secret/url, which still has the old value")

	// It would start with that value after a hibernation.
	d.Eventually("the consumer has no pod", func() bool {
		report, _ := d.Cluster.Scope(d.Namespace, "other").Hibernate(t.Context(), nil)
		return report.Done
	})
	d.Restart()
	assert.Contains(t, d.step().Message, "Deployment app: it uses Secret/url")
	copyToOtherOwner()
	d.requireRotated(first)
}

func TestARotationSurvivesAFaultAtEachWrite(t *testing.T) {
	d := newDatabase(t, fixture.New(t, cp))
	d.install()
	rotate := func() {
		d.rotation.RotationKey += "+"
		for range 2 {
			_, _ = d.graph().Step(t.Context())
			require.Contains(t, d.accepted, d.password())
		}
	}
	d.Tap.Reset()
	rotate()
	for n := range len(d.Tap.Writes()) {
		for _, inject := range []func(*deploytest.Tap, int){
			(*deploytest.Tap).CrashBefore, (*deploytest.Tap).CrashAfter, func(tap *deploytest.Tap, n int) { tap.Fail(n, http.StatusConflict) },
		} {
			before := d.password()
			inject(d.Tap, n+1)
			if rotate(); d.Tap.Crashed() {
				d.Restart()
			}
			d.requireRotated(before)
		}
	}
}

func TestAHookThatFailsBlocksNobodyAndLeaksNothing(t *testing.T) {
	d := newDatabase(t, fixture.New(t, cp))
	d.more = func(s *kube.Scope, g *component.Graph, _ *secret.Secret, login *component.Node) {
		g.Add("server", resources.New(s, resources.Values{Name: "server", Objects: []client.Object{fixture.ConfigMap("server")}}), login)
	}
	first, activate, release := d.install(), d.rotation.Activate, make(chan struct{})
	d.rotation.RotationKey = "second"
	for _, c := range []struct {
		says    string
		retry   time.Duration
		timeout time.Duration
		hook    secret.Hook
	}{
		{"Activate has failed: refused", 30 * time.Second, 0, func(ctx context.Context, c secret.Change) error {
			logr.FromContextOrDiscard(ctx).Info("Activating", "change", c)
			return component.Terminal(fmt.Errorf("refused %s", c))
		}},
		{"Activate has failed: panic", 30 * time.Second, 0, func(_ context.Context, c secret.Change) error { panic(fmt.Sprintf("%q", c)) }},
		{"waiting for Activate", time.Minute, 0, func(_ context.Context, c secret.Change) error {
			return &component.PendingError{Observation: component.Observation{Reason: string(c.New["password"]), Message: string(c.Old["password"]), RetryAfter: time.Minute}}
		}},
		{"Timeout of 1ms", 30 * time.Second, time.Millisecond, func(context.Context, secret.Change) error { <-release; return nil }},
		{"an earlier call has ignored its context", 30 * time.Second, 0, activate},
	} {
		d.rotation.Activate, d.rotation.Timeout = c.hook, c.timeout
		var log strings.Builder
		report, err := d.graph().Step(logr.NewContext(t.Context(), funcr.New(func(_, line string) { log.WriteString(line) }, funcr.Options{})))
		require.NoError(t, err)
		assert.True(t, report.Done, c.says)
		assert.Contains(t, report.Message, c.says)
		assert.Equal(t, c.says != "waiting for Activate", report.Warning, c.says)
		assert.Equal(t, c.retry, report.RetryAfter, c.says)
		for _, value := range fixture.Get(d.Env, changeName, &corev1.Secret{}).Data {
			assert.NotContains(t, fmt.Sprintf("%+v %s %v", report.Nodes, report.Reason, d.Records())+log.String(), string(value), c.says)
		}
		assert.Equal(t, first, d.password())
	}
	d.Delete("server", &corev1.ConfigMap{})
	d.Eventually("the dependant is repaired", func() bool { d.step(); return d.Exists("server", &corev1.ConfigMap{}) })
	close(release)
	d.requireRotated(first)
}

func TestWhatHappensDuringARotation(t *testing.T) {
	t.Parallel()
	edit := func(d *database, name string, change func(*corev1.Secret)) {
		fixture.Edit(d.Env, name, &corev1.Secret{}, change)
		d.Restart()
	}
	lose := func(d *database, name string) {
		d.Delete(name, &corev1.Secret{})
		d.Restart()
	}
	for name, c := range map[string]struct {
		before string
		happen func(*testing.T, *database)
	}{
		"a further request": {"Retire", func(t *testing.T, d *database) {
			second := d.password()
			d.rotation.RotationKey = "third"
			d.requireRotated(second)
		}},
		"the record and the annotations are lost": {"Retire", func(_ *testing.T, d *database) {
			d.Delete(d.Records()[0].Name, &corev1.ConfigMap{})
			edit(d, "repo", func(s *corev1.Secret) { delete(s.Annotations, "deploykit.io/rotation-phase") })
		}},
		"the new value is lost": {"Activate", func(_ *testing.T, d *database) { lose(d, changeName) }},
		"the old value is lost": {"Retire", func(t *testing.T, d *database) {
			d.Create(&corev1.Pod{ObjectMeta: fixture.Meta("", "bare"), Spec: podWith("repo")})
			edit(d, "repo", func(s *corev1.Secret) { s.ManagedFields = []metav1.ManagedFieldsEntry{{}} }) // The pod may be older than the write.
			lose(d, changeName)
			assert.Contains(t, d.step().Message, "the old value may still be accepted")
			d.rotation.RotationKey = "third"
			assert.Contains(t, d.step().Message, "Pod bare")
			d.Delete("bare", &corev1.Pod{})
			d.accepted = sets.New(d.password())
		}},
		"the Secret is lost": {"Activate", func(t *testing.T, d *database) {
			backup := fixture.Get(d.Env, "repo", &corev1.Secret{})
			lose(d, "repo")
			assert.ErrorContains(t, d.graph().Deploy(t.Context()), "has lost the key")
			d.values.Policy.Adopt = kube.AdoptUnowned
			d.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "repo"), Data: backup.Data})
			d.Restart()
		}},
		"a tenant adds a key": {"Activate", func(t *testing.T, d *database) {
			before := stored(d.Env)
			edit(d, changeName, func(s *corev1.Secret) {
				s.Data["old.encryption"], s.Data["new.encryption"] = before["encryption"], []byte("mine")
			})
			assert.Contains(t, d.step().Message, "delete the Secret "+changeName)
			assert.Equal(t, before, stored(d.Env))
			lose(d, changeName)
		}},
		"someone else has the name": {"Activate", func(t *testing.T, d *database) {
			d.values.Policy.Adopt = kube.AdoptAlways
			lose(d, changeName)
			d.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", changeName)})
			assert.Contains(t, d.step().Message, "not ours")
			lose(d, changeName)
		}},
		"switched off": {"Retire", func(t *testing.T, d *database) {
			d.values.Rotation, d.values.Policy.Keep = nil, kube.KeepNever
			assert.Equal(t, "RotationFailed", d.step().Reason)
			d.values.Rotation = d.rotation
		}},
		"a reinstall": {"Retire", func(_ *testing.T, d *database) { d.Destroy(d.graph()) }},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDatabase(t, fixture.New(t, cp))
			first := d.install()
			d.reach(c.before)
			c.happen(t, d)
			d.requireRotated(first)
		})
	}
}

func TestARotationAndTheAgeTravelInAMigration(t *testing.T) {
	d := newDatabase(t, fixture.New(t, cp))
	d.values.Policy.Keep, d.rotation.MaxAge = kube.KeepNever, 30*day
	first := d.install()
	migrate := func() {
		state, calls := d.Move(d.graph()), d.calls
		d.Destroy(d.graph())
		assert.False(t, d.Exists(changeName, &corev1.Secret{}))
		d.Env = fixture.NewSerial(t, cp)
		d.Options.Clock = d.clock
		d.Restart()
		require.NoError(t, d.graph().Restore(t.Context(), state))
		assert.Equal(t, calls, d.calls, "a Restore calls no hook")
	}
	d.reach("Activate")
	next := string(fixture.Get(d.Env, changeName, &corev1.Secret{}).Data["new.password"])
	migrate()
	d.step()
	migrate()
	d.requireRotated(first)
	assert.Equal(t, next, d.password())
	d.pass(10 * day)
	migrate()
	assert.Equal(t, 20*day, d.step().RetryAfter)
	assert.Len(t, stored(d.Env), 2)
}

func succeed(context.Context, secret.Change) error { return nil }

func TestBadRotationsAreRefused(t *testing.T) {
	cluster, err := kube.FromClient(fake.NewClientBuilder().Build(), kube.Options{Name: "test"})
	require.NoError(t, err)
	deploy := func(change func(*secret.Values)) (component.Observation, error) {
		v := secret.Values{
			Name: "repo", Generate: []secret.Generator{secret.Password{}, secret.KeyPair{}, secret.Func("constant", func() ([]byte, error) { return []byte("unchanging"), nil })},
			Rotation: &secret.Rotation{Keys: []string{"password"}, Activate: succeed, Retire: succeed},
		}
		change(&v)
		c := secret.New(cluster.Scope("default", "owner"), v)
		err := c.Deploy(t.Context())
		seen, _ := c.Observe(t.Context(), component.Ready)
		return seen, err
	}
	for _, c := range []struct {
		field  string
		change func(*secret.Values)
	}{
		{"Rotation.Keys: must name", func(v *secret.Values) { v.Rotation.Keys = nil }},
		{`Rotation.Keys: "user"`, func(v *secret.Values) { v.Rotation.Keys = []string{"user"} }},
		{`Rotation.Keys: must have "public.pem"`, func(v *secret.Values) { v.Rotation.Keys = []string{"private.pem"} }},
		{"Rotation.Activate", func(v *secret.Values) { v.Rotation.Activate = nil }},
		{"Rotation.Retire", func(v *secret.Values) { v.Rotation.Retire = nil }},
		{"Rotation.MaxAge", func(v *secret.Values) { v.Rotation.MaxAge = 90 }},
		{"Rotation.Overlap", func(v *secret.Values) { v.Rotation.Overlap = -1 }},
		{"Policy.Shared", func(v *secret.Values) { v.Policy.Shared = true }},
		{"Policy.CreateOnly:", func(v *secret.Values) { v.Policy.CreateOnly = true }},
		{"Policy.CreateOnlyFields", func(v *secret.Values) { v.Policy.CreateOnlyFields = []string{"data.password"} }},
		{"Policy.CreateOnlyFields", func(v *secret.Values) { v.Policy.CreateOnlyFields = []string{"metadata.annotations"} }},
	} {
		_, err := deploy(c.change)
		assert.ErrorContains(t, err, c.field)
		assert.True(t, component.IsTerminal(err), c.field)
	}

	var pair secret.Change
	for _, c := range []struct {
		says, key string
		keys      []string
	}{
		{"", "first", []string{"constant"}},
		{"has made the same value again", "second", []string{"constant"}},
		{"the new value is accepted", "second", []string{"private.pem", "public.pem"}},
	} {
		seen, err := deploy(func(v *secret.Values) {
			v.Policy.CreateOnlyFields = []string{"data.password", "metadata.annotations.note"}
			v.Rotation.Keys, v.Rotation.RotationKey = c.keys, c.key
			v.Rotation.Activate = func(_ context.Context, c secret.Change) error { pair = c; return nil }
		})
		require.NoError(t, err)
		assert.Contains(t, seen.Message, c.says)
	}
	assert.Len(t, pair.New, 2, "the keys of one generator rotate together")
}

func TestASecretWithRotationConforms(t *testing.T) {
	build := func(maxAge time.Duration, data map[string][]byte) conformance.Builder {
		return func(s *kube.Scope) component.DeployMigrateWaiter {
			return secret.New(s, secret.Values{
				Name: "login", Generate: []secret.Generator{secret.Password{}}, Data: data,
				Rotation: &secret.Rotation{Keys: []string{"password"}, RotationKey: "first", MaxAge: maxAge, Activate: succeed, Retire: succeed},
			})
		}
	}
	fixture.Conform(t, cp, conformance.Subject{
		Build: build(day, map[string][]byte{"user": []byte("the-shop-user")}), Changed: build(2*day, nil), Invalid: build(time.Second, nil), InvalidField: "MaxAge",
	})
}
