package main

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func TestWhatACustomResourceMentions(t *testing.T) {
	claim, secret := reference{Kind: claimKind, Name: "x"}, reference{Kind: "Secret", Name: "x"}
	for spec, c := range map[string]struct {
		target reference
		want   bool
	}{
		`{workers: [{template: {spec: {containers: [], volumes: [{persistentVolumeClaim: {claimName: x}}]}}}]}`: {claim, true},
		`{template: {spec: {containers: [], subdomain: x}}}`:                                                    {reference{Kind: "Service", Name: "x"}, true},
		`{volumeClaimTemplates: [{metadata: {name: data}}]}`:                                                    {reference{Kind: claimKind, Name: "data-db-3"}, true},
		`{storage: {existingClaim: x}}`:                                                                         {claim, true},
		`{auth: {secretRef: {name: x}}}`:                                                                        {secret, true},
		`{source: {apiVersion: a.io/v1, kind: Bucket, name: x}}`:                                                {reference{Group: "a.io", Kind: "Bucket", Name: "x"}, true},
		`{secretName: x}`: {claim, false},
		`{title: x}`:      {secret, false},
	} {
		obj := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(`{apiVersion: a.io/v1, kind: A, metadata: {name: db}, spec: `+spec+`}`), obj))
		uses := mentionsIn(obj)
		assert.Equal(t, c.want, uses.has(c.target), spec)
	}
}

func TestLeftoversSparesWhatOthersMayWant(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	term.leaveClaims("mentioned", "parent", "source", "unused")
	term.Create(&fixture.Owner{ObjectMeta: fixture.Meta("", "custom"), Spec: map[string]string{"existingClaim": "mentioned"}})
	child, clone := fixture.Claim("child"), fixture.Claim("clone")
	child.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: claimKind, Name: "parent", UID: fixture.Get(term.Env, "parent", &corev1.PersistentVolumeClaim{}).UID}}
	clone.Spec.StorageClassName, clone.Spec.DataSource = new("absent"), &corev1.TypedLocalObjectReference{Kind: claimKind, Name: "source"}
	term.Create(child)
	term.Create(clone)

	out := term.run("leftovers --destroy --yes", 0)
	assert.Regexp(t, `(?s)custom refers to it.*child would go with it`, out)
	assert.Equal(t, []bool{true, true, true, false}, []bool{term.hasClaim("mentioned"), term.hasClaim("parent"), term.hasClaim("source"), term.hasClaim("unused")}, out)
}

func TestLeftoversSparesWhatALivingOwnerMayWant(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	startControllers(t, term.Env, options{Build: func(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
		g := component.NewGraph()
		g.Add("settings", resources.New(s, resources.Values{Name: "settings", Objects: []client.Object{fixture.ConfigMap("settings", "mode", o.Spec["mode"])}}))
		if o.Spec["mode"] != "without" {
			g.Add("data", component.When(o.Spec["mode"] != "off", resources.New(s, resources.Values{Name: "data", Objects: []client.Object{fixture.Claim("data")}})))
		}
		return g, nil
	}})
	newShop(term.Env)
	term.awaitStatus("PersistentVolumeClaim data  Healthy", 0)
	setMode := func(mode string) {
		fixture.Edit(term.Env, "shop", &fixture.Owner{}, func(o *fixture.Owner) { o.Spec["mode"] = mode })
		term.awaitStatus("Healthy", 0)
	}
	setMode("off")
	assert.Contains(t, term.run("leftovers --destroy --yes", 0), "only switched off")
	setMode("without")
	term.run("pause owner/shop", 0)
	assert.Contains(t, term.run("leftovers --destroy --yes", 0), "is Paused")
	assert.True(t, term.hasClaim("data"))

	term.run("resume owner/shop", 0)
	term.awaitStatus("Healthy", 0)
	term.run("leftovers --destroy --yes", 0)
	assert.False(t, term.hasClaim("data"))
}

func TestLeftoversSparesWhatAnotherControllerMayWant(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	owner := &fixture.Owner{ObjectMeta: fixture.Meta("", "shop")}
	term.Create(owner)
	step := func(on bool, names ...string) {
		s, g := term.Cluster.ScopeFor(owner), component.NewGraph()
		g.Add("settings", resources.New(s, resources.Values{Name: "settings", Objects: []client.Object{fixture.ConfigMap("settings")}}))
		for _, name := range names {
			g.Add(name, component.When(on, resources.New(s, resources.Values{Name: name, Objects: []client.Object{fixture.Claim(name)}})))
		}
		term.Deploy(g)
		term.Eventually("pruned", func() bool { seen, _ := s.Prune(t.Context()); return seen.Done })
	}
	step(true, "off", "removed")
	step(false, "off")
	assert.Regexp(t, `(?s)off, since its component is only switched off.*removed, since its owner may still want it`, term.run("leftovers --destroy --yes", 0))
	assert.True(t, term.hasClaim("off") && term.hasClaim("removed"))
}

func TestLeftoversSparesARecordThatExpectsADestroy(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	s := term.Cluster.ScopeFor(&fixture.Owner{ObjectMeta: fixture.Meta(term.Namespace, "gone")})
	term.Deploy(resources.New(s, resources.Values{Name: "settings", Objects: []client.Object{fixture.ConfigMap("settings")}}))
	require.NoError(t, s.SetNote(t.Context(), "deploykit.io/own-destroys", "bucket"))
	assert.Contains(t, term.run("leftovers --destroy --yes", 0), "only the operator can run the Destroy of bucket")
	assert.True(t, term.Exists("settings", &corev1.ConfigMap{}))
}

func TestLeftoversHasTheClaimsOfASetThatIsGone(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	web := fixture.Deployment("", "db")
	set := &appsv1.StatefulSet{ObjectMeta: web.ObjectMeta, Spec: appsv1.StatefulSetSpec{
		Replicas: new(int32(0)), Selector: web.Spec.Selector, Template: web.Spec.Template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*fixture.Claim("store")},
	}}
	for _, name := range []string{"store-db-0", "store-db-old-0"} {
		claim := fixture.Claim(name)
		claim.Labels = web.Spec.Selector.MatchLabels
		term.Create(claim)
	}
	term.deployFor("gone", set)
	assert.NotContains(t, term.run("leftovers", 0), "store-db")
	term.run("leftovers --destroy --yes", 0)

	assert.Regexp(t, `^\S+ \S+/store-db-0  kept, and its owner is gone.*\n$`, term.run("leftovers", 0))
	assert.Contains(t, term.run("owner pvc/store-db-0", 0), "left behind by")
	term.run("leftovers --destroy --yes", 0)
	assert.Equal(t, []bool{false, true}, []bool{term.hasClaim("store-db-0"), term.hasClaim("store-db-old-0")})
}
