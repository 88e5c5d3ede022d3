package main

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

const accessSecret = "access"

// newHub returns a namespace for owners, with a kubeconfig that leads back to the control plane.
func newHub(t *testing.T, name string) *terminal {
	t.Helper()
	hub := newTerminal(t, fixture.NewSerial(t, cp))
	hub.Options.Targets.Hub = name
	hub.Restart()
	hub.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", accessSecret), Data: hub.kubeconfigData(cp.Config())})
	return hub
}

func (term *terminal) kubeconfigData(config *rest.Config) map[string][]byte {
	term.t.Helper()
	text, err := clientcmd.Write(kubeconfigOf(config, ""))
	require.NoError(term.t, err)
	return map[string][]byte{"kubeconfig": text}
}

func (term *terminal) asRemote() kube.Target {
	return kube.Target{KubeconfigSecret: accessSecret, Namespace: term.Namespace}
}

func (term *terminal) asLocal() kube.Target { return kube.Target{Namespace: term.Namespace} }

// shopScope is that of the owner "shop", which need not exist.
func (term *terminal) shopScope() *kube.Scope {
	return term.Cluster.ScopeFor(&fixture.Owner{ObjectMeta: fixture.Meta(term.Namespace, "shop")})
}

func (term *terminal) deployOn(scope *kube.Scope, objects ...client.Object) {
	term.t.Helper()
	term.Deploy(resources.New(scope, resources.Values{Name: "all", Objects: objects}))
}

func (term *terminal) decode(command string, wantCode int, into any) {
	term.t.Helper()
	require.NoError(term.t, json.Unmarshal([]byte(term.run(command+" -o json", wantCode)), into))
}

// agentIn is an operator that deploys an agent into each target.
func agentIn(targets map[string]kube.Target) options {
	return options{Build: func(_ context.Context, s *kube.Scope, _ *fixture.Owner) (*component.Graph, error) {
		g := component.NewGraph()
		for name, t := range targets {
			g.Add(name, resources.New(s.In(name, t), resources.Values{Name: "agent", Objects: []client.Object{fixture.Deployment("", name+"-agent")}}))
		}
		return g, nil
	}}
}

func TestStatusListsTheTargetsOfAnOwner(t *testing.T) {
	far := newTerminal(t, fixture.New(t, cp))
	hub, near := newHub(t, "north"), newTerminal(t, fixture.NewSerial(t, cp))
	startControllers(t, hub.Env, agentIn(map[string]kube.Target{"far": far.asRemote(), "near": near.asLocal()}))
	newShop(hub.Env)
	out := hub.awaitStatus("all nodes are ready", 0)
	assert.Contains(t, out, "├─ target far  (namespace "+far.Namespace+", server "+strings.TrimSuffix(cp.Config().Host, "/"))
	assert.Contains(t, out, ", Secret access)\n└─ target near  (namespace "+near.Namespace+", this cluster)\n   └─ resources/agent\n      └─ Deployment near-agent  Healthy")
	assert.NotContains(t, out, "far-agent")
	assert.Equal(t, out, hub.run("status owner/shop", 0))

	var shown struct{ Scopes []scopeStatus }
	hub.decode("status", 0, &shown)
	require.Len(t, shown.Scopes, 1)
	require.Len(t, shown.Scopes[0].Targets, 2)
	remote, local := shown.Scopes[0].Targets[0], shown.Scopes[0].Targets[1]
	assert.Equal(t, target{Name: "far", Namespace: far.Namespace, KubeconfigSecret: accessSecret, Server: remote.Server}, remote.target)
	assert.Equal(t, "near-agent", local.Components[0].Objects[0].Name)

	everywhere, _ := hub.try(t.Context(), "status -A")
	assert.Equal(t, 1, strings.Count(everywhere, "near-agent"), everywhere)
	assert.Contains(t, near.run("status owner/shop", 0), "target near of Owner "+hub.Namespace+"/shop  Healthy")
	hub.run("retry owner/shop", 0)

	hub.logIn(cp.User(t, hub.Namespace, fixture.Rule("", "configmaps", "get", "list"), fixture.Rule("*", "owners", "get")))
	assert.Regexp(t, `target near .*\n.*its record cannot be read: .*forbidden`, hub.run("status", 0))
}

func TestABrokenTargetInTheSameClusterShowsInItsOwner(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	newShop(term.Env)
	cp.Script(term.Namespace, "setup", deploytest.Behavior{ExitCode: 3})
	require.NoError(t, job.New(term.shopScope().In("near", term.asLocal()), job.Values{Name: "setup", Pod: fixture.Pod("setup:1")}).Deploy(t.Context()))

	out := term.awaitStatus("kubectl deploykit retry owner.test.example.com/shop -n "+term.Namespace+"\n", exitNotReady)
	assert.True(t, strings.HasPrefix(out, "Owner "+term.Namespace+"/shop  Failed"), out)
	assert.Equal(t, 1, strings.Count(out, "target near"), out)
}

func TestOnATargetEveryCommandNamesTheHub(t *testing.T) {
	far := newTerminal(t, fixture.New(t, cp))
	hub := newHub(t, "north")
	// This cluster lacks the kind of the first owner.
	shoot := &unstructured.Unstructured{}
	shoot.SetAPIVersion("far.example.com/v1")
	shoot.SetKind("Shoot")
	shoot.SetNamespace(hub.Namespace)
	shoot.SetName("shop")
	hub.deployOn(hub.Cluster.ScopeFor(shoot).In("far", far.asRemote()), fixture.Deployment("", "agent"))
	hub.deployOn(hub.shopScope().In("far", far.asRemote()), fixture.ConfigMap("settings"))
	namesake := &fixture.Owner{ObjectMeta: metav1.ObjectMeta{Name: "shop", Finalizers: []string{"example.com/other"}}}
	far.Create(namesake)
	namesake.Status.Conditions = []metav1.Condition{{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Ready", LastTransitionTime: metav1.Now()}}
	require.NoError(t, cp.Client().Status().Update(t.Context(), namesake))

	ofShoot, ofOwner := "target far of Shoot "+hub.Namespace+"/shop on the hub north", "target far of Owner "+hub.Namespace+"/shop on the hub north"
	for _, command := range []string{"status", "status shoot/shop", "status shoots.far.example.com/shop -n " + hub.Namespace} {
		assert.Regexp(t, ofShoot+`  Healthy.*\n.*\n.*Deployment agent  Healthy`, far.run(command, 0))
	}
	assert.Contains(t, far.run("status owner/shop", 0), ofOwner)
	assert.Contains(t, far.run("owner deploy/agent", 0), "owned by "+ofShoot)
	assert.Contains(t, far.run("status deploy/agent", exitFailed), ofShoot)
	assert.Contains(t, far.run("pause deploy/agent", exitFailed), ofShoot)
	for _, command := range []string{"pause", "resume", "retry", "approve --now", "migrate --to test --to-namespace elsewhere"} {
		assert.Contains(t, far.run(command+" shoot/shop", exitFailed), ofShoot)
		assert.Contains(t, far.run(command+" owner/shop", exitFailed), ofOwner)
	}
	assert.Empty(t, fixture.Get(far.Env, "shop", &fixture.Owner{}).Annotations)

	var shown struct {
		Scopes  []scopeStatus
		Holders []relation
	}
	far.decode("status shoot/shop", 0, &shown)
	far.decode("owner deploy/agent", 0, &shown)
	want := origin{Owner: reference{"far.example.com", "Shoot", hub.Namespace, "shop"}, Hub: "north", Target: "far"}
	assert.Equal(t, want, shown.Scopes[0].origin)
	assert.Equal(t, want, origin{*shown.Holders[0].Owner, shown.Holders[0].Hub, shown.Holders[0].Target})

	far.deployFor("shop", fixture.ConfigMap("own"))
	assert.NotContains(t, far.run("status owner/shop", 0), "hub", "with a record, it is an owner of this cluster")
	far.run("pause owner/shop", 0)
}

func TestAdviceOnATargetCannotBePastedForANamesake(t *testing.T) {
	of := origin{Owner: reference{Kind: "Shoot", Namespace: "garden", Name: "shop"}, Hub: "north", Target: "far"}
	assert.Equal(t, "fix the cause, and then kubectl deploykit retry shoot/shop -n garden --context HUB",
		objectWayOut(verdict{State: "Failed"}, reference{Kind: "Job"}, of))
}

func TestAfterAMigrationATargetNamesTheNewHub(t *testing.T) {
	far := newTerminal(t, fixture.New(t, cp))
	source, destination := newHub(t, "north"), newHub(t, "south")
	for _, hub := range []*terminal{source, destination} {
		startControllers(t, hub.Env, agentIn(map[string]kube.Target{"far": far.asRemote()}))
	}
	newShop(source.Env)
	source.awaitStatus("all nodes are ready", 0)
	source.run("migrate owner/shop --to test --to-namespace "+destination.Namespace, 0)

	for command, code := range map[string]int{"status": 0, "owner deploy/far-agent": 0, "leftovers --destroy --yes": 0, "pause owner/shop": exitFailed} {
		out := far.run(command, code)
		assert.Contains(t, out, "target far of Owner "+destination.Namespace+"/shop on the hub south", command)
		assert.NotContains(t, out, "north", command)
	}
	far.awaitStatus("Deployment far-agent  Healthy", 0)
}

// setTargetsNote replaces the list of targets in the record of an owner that has no components of its own.
func (term *terminal) setTargetsNote(note string) {
	term.t.Helper()
	term.EditEntry(func(entry map[string]any) { entry["notes"] = map[string]string{"deploykit.io/targets": note} })
}

func TestATenantsTextAboutTargetsIsOnlyPrinted(t *testing.T) {
	far := newTerminal(t, fixture.New(t, cp))
	hub := newHub(t, "north")
	hub.deployOn(hub.shopScope().In("far", far.asRemote()), fixture.ConfigMap("settings"))
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	t.Cleanup(server.Close)
	fixture.Edit(hub.Env, accessSecret, &corev1.Secret{}, func(s *corev1.Secret) { s.Data = hub.kubeconfigData(&rest.Config{Host: server.URL}) })

	const escapes = "\x1b[2J\u009b\u202e\r\nforged"
	note, err := json.Marshal([]target{
		{Name: "far", Namespace: far.Namespace, KubeconfigSecret: accessSecret, ServiceAccount: "agent", Server: server.URL},
		{Name: escapes, Namespace: escapes, KubeconfigSecret: escapes, ServiceAccount: escapes, Server: escapes},
		{Name: "near", Namespace: escapes},
	})
	require.NoError(t, err)
	hub.setTargetsNote(string(note))
	fixture.Edit(far.Env, far.Records()[0].Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) {
		c.Annotations["deploykit.io/held-by"] = "test-operator@%1B%5B2J,," + escapes + "/test.example.com/Owner/" + escapes + "/shop/"
	})

	assert.Contains(t, hub.run("status", exitNotReady), "server "+server.URL+", Secret access, account agent)")
	for term, commands := range map[*terminal][]string{
		hub: {"status", "status -o json", "leftovers", "leftovers -o json", "leftovers --destroy --yes"},
		far: {"status", "status -o json", "leftovers", "owner cm/settings", "pause owner/shop"},
	} {
		for _, command := range commands {
			out, _ := term.try(t.Context(), command)
			assert.Contains(t, out, "forged", command)
			assert.NotRegexp(t, "[\x1b\u009b\u202e\r]|\nforged", out, command)
		}
	}
	assert.Zero(t, requests.Load())
}

// leaveEverything gives a target a record, a kept claim that the record does not list, and the claim of a deleted set.
func (term *terminal) leaveEverything(in *terminal, t kube.Target) {
	term.t.Helper()
	web := fixture.Deployment("", "db")
	claim := fixture.Claim("store-db-0")
	claim.Labels = web.Spec.Selector.MatchLabels
	in.Create(claim)
	term.deployOn(term.shopScope().In("place", t), fixture.Claim("kept"), &appsv1.StatefulSet{ObjectMeta: web.ObjectMeta, Spec: appsv1.StatefulSetSpec{
		Replicas: new(int32(0)), Selector: web.Spec.Selector, Template: web.Spec.Template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*fixture.Claim("store")},
	}})
	term.deployOn(term.shopScope().In("place", t), fixture.ConfigMap("settings"))
	require.Contains(term.t, in.run("owner pvc/store-db-0", 0), "left behind by target place")
}

func (term *terminal) hasEverything() bool {
	return term.hasClaim("kept") && term.hasClaim("store-db-0") && term.Exists("settings", &corev1.ConfigMap{})
}

func TestLeftoversSkipsAllThatIsAHubs(t *testing.T) {
	far := newTerminal(t, fixture.New(t, cp))
	hub := newHub(t, "north")
	hub.leaveEverything(far, far.asRemote())
	skipped := "skipped: the target place of Owner " + hub.Namespace + "/shop on the hub north\n"
	check := func(when string) {
		assert.Equal(t, skipped+"No leftovers in "+far.Namespace+".\n", far.run("leftovers", 0), when)
		assert.Equal(t, skipped+"Nothing to delete.\n", far.run("leftovers --destroy --yes", 0), when)
		assert.True(t, far.hasEverything(), when)
	}
	check("this cluster has the owner's kind, and no such owner")
	newShop(hub.Env)
	check("this cluster has a namesake")
	hub.Delete("shop", &fixture.Owner{})
	far.Delete(far.Records()[0].Name, &corev1.ConfigMap{})
	check("the record is gone")

	var shown findings
	far.decode("leftovers", 0, &shown)
	assert.Equal(t, findings{Leftovers: []leftover{}, OnHubs: []origin{{reference{"test.example.com", "Owner", hub.Namespace, "shop"}, "north", "place"}}}, shown)
}

func TestLeftoversWaitsForTheOwnerOfATargetInTheSameCluster(t *testing.T) {
	near := newTerminal(t, fixture.New(t, cp))
	home := newTerminal(t, fixture.NewSerial(t, cp))
	newShop(home.Env)
	home.leaveEverything(near, near.asLocal())
	assert.Contains(t, near.run("leftovers", 0), "No leftovers")

	home.Delete("shop", &fixture.Owner{})
	near.logIn(cp.User(t, near.Namespace, fixture.Rule("*", "*", "*")))
	assert.Contains(t, near.run("leftovers", 0), "No leftovers", "this user cannot see that the owner is gone")
	near.logIn(cp.Config())

	ownersRecord := home.Records()[0].Name
	wayOut := "create the owner again and delete it.*kubectl delete configmap/" + ownersRecord + " -n " + home.Namespace
	assert.Regexp(t, `owner is gone.*\n  target place  \(namespace `+near.Namespace+`.*\n.*only trace.*`+wayOut, home.run("leftovers", 0))
	assert.Regexp(t, "OwnerGone.*\n.*"+wayOut, home.run("status", exitNotReady))
	var shown findings
	home.decode("leftovers", 0, &shown)
	assert.Equal(t, []target{{Name: "place", Namespace: near.Namespace}}, shown.Leftovers[0].Targets)
	assert.Contains(t, home.run("leftovers --destroy --yes", 0), "Nothing to delete")
	assert.Regexp(t, "stays: ConfigMap .*may still list it: "+wayOut, near.run("leftovers --destroy --yes", 0))
	assert.False(t, near.hasClaim("kept") || near.hasClaim("store-db-0"))

	home.setTargetsNote("damaged")
	assert.Contains(t, home.run("status", exitNotReady), "Unreadable")
	assert.Contains(t, home.run("leftovers --destroy --yes", 0), "Nothing to delete")
	assert.Contains(t, near.run("leftovers --destroy --yes", 0), "Nothing to delete")

	home.Delete(ownersRecord, &corev1.ConfigMap{})
	near.run("leftovers --destroy --yes", 0)
	assert.False(t, near.Exists("settings", &corev1.ConfigMap{}))
	assert.Empty(t, near.Records())
}

func TestLeftoversSparesANamespaceThatIsATarget(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	hub, name := newHub(t, "north"), term.Namespace+"-made"
	term.Deploy(resources.New(term.shopScope(), resources.Values{
		Name: "all", Objects: []client.Object{&corev1.Namespace{ObjectMeta: fixture.Meta("", name)}}, Policy: kube.Policy{Keep: kube.KeepNever},
	}))
	hub.deployOn(hub.shopScope().In("far", kube.Target{KubeconfigSecret: accessSecret, Namespace: name}), fixture.ConfigMap("settings"))
	assert.Regexp(t, "stays: .*on the hub north\nNothing to delete", term.run("leftovers --destroy --yes", 0))
}

func TestACopyOfATargetsRecordDoesNotSpeakForIt(t *testing.T) {
	near := newTerminal(t, fixture.New(t, cp))
	home := newTerminal(t, fixture.NewSerial(t, cp))
	home.deployOn(home.shopScope().In("near", near.asLocal()), fixture.ConfigMap("settings"))
	r := near.Records()[0]
	home.Delete(home.Records()[0].Name, &corev1.ConfigMap{})
	home.Create(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: r.Name, Labels: r.Labels, Annotations: r.Annotations}, Data: r.Data})

	assert.Contains(t, home.run("status", 0), "No records found")
	assert.Contains(t, home.run("leftovers --destroy --yes", 0), "Nothing to delete")
	assert.Contains(t, near.run("status", exitNotReady), "OwnerGone")
}
