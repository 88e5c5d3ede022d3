package kube_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestAnUpdateHasTheResultOfAFreshInstall(t *testing.T) {
	type pod struct{ account, deprecatedAccount, image string }
	for name, versions := range map[string][2]pod{
		"a dropped account":            {{account: "robot"}, {}},
		"a dropped deprecated account": {{deprecatedAccount: "robot"}, {}},
		"a changed deprecated account": {{deprecatedAccount: "robot"}, {deprecatedAccount: "other"}},
		"from one field to its twin":   {{account: "robot"}, {deprecatedAccount: "other"}},
		"an image that gets a tag":     {{}, {image: ":1"}},
	} {
		t.Run(name, func(t *testing.T) {
			updated := fixture.New(t, cp)
			deploy := func(e *fixture.Env, p pod) corev1.PodSpec {
				e.Deploy(set(e.Scope(), web(func(d *appsv1.Deployment, c *corev1.Container) {
					spec := &d.Spec.Template.Spec
					spec.ServiceAccountName, spec.DeprecatedServiceAccount, c.Image = p.account, p.deprecatedAccount, "app"+p.image
				})))
				return fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Spec
			}
			deploy(updated, versions[0])
			assert.Equal(t, deploy(fixture.NewSerial(t, cp), versions[1]), deploy(updated, versions[1]))
		})
	}
}

func TestAHeadlessServiceGetsAnAddressOnlyByReplacement(t *testing.T) {
	e := fixture.New(t, cp)
	headless, plain := service(corev1.ServicePort{Port: 80}), service(corev1.ServicePort{Port: 80})
	headless.Spec.ClusterIP = corev1.ClusterIPNone
	e.Deploy(set(e.Scope(), headless))
	err := set(e.Scope(), plain).Deploy(t.Context())
	assert.ErrorContains(t, err, "spec.clusterIP")
	assert.True(t, component.IsTerminal(err))
	e.Deploy(setWith(e.Scope(), kube.Policy{Replace: true}, plain))
	assert.NotEqual(t, corev1.ClusterIPNone, fixture.Get(e, "web", &corev1.Service{}).Spec.ClusterIP)
}

func TestARemovedFieldGoesAfterARestoreFromABackup(t *testing.T) {
	for name, c := range map[string]struct {
		deployBetween bool
		want          map[string]string
	}{
		"removed later":            {true, map[string]string{"stays": "1", "theirs": "1"}},
		"removed since the backup": {false, map[string]string{"stays": "1"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			old := fixture.ConfigMap("c", "stays", "1", "goes", "1")
			e.Deploy(set(e.Scope(), old))
			saved := fixture.Get(e, "c", &corev1.ConfigMap{})
			e.Delete("c", &corev1.ConfigMap{})
			saved.ResourceVersion, saved.ManagedFields, saved.Data["theirs"], saved.Labels["theirs"] = "", nil, "1", "1"
			e.Create(saved, client.FieldOwner("backup-tool"))
			if e.Restart(); c.deployBetween {
				e.Deploy(set(e.Scope(), old))
			}
			e.Deploy(set(e.Scope(), fixture.ConfigMap("c", "stays", "1")))
			live := fixture.Get(e, "c", &corev1.ConfigMap{})
			assert.Equal(t, c.want, live.Data)
			assert.Contains(t, live.Labels, "theirs")
		})
	}
}

func TestOrderFollowsWhatObjectsNeed(t *testing.T) {
	e := fixture.New(t, cp)
	objects := parse(t, strings.ReplaceAll(`
{apiVersion: NS.k8s.io/v1, kind: Role, metadata: {name: custom}}
---
{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: roles.NS.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}},
  spec: {group: NS.k8s.io, scope: Namespaced, names: {kind: Role, plural: roles}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
`, "NS", e.Namespace))
	position := func(name string) int {
		at := slices.IndexFunc(e.Tap.Writes(), func(r deploytest.Request) bool { return strings.HasSuffix(r.Path, "/"+name) })
		require.NotEqual(t, -1, at, name)
		return at
	}
	e.Deploy(set(e.Scope(), append(objects, web(nil))...))
	assert.Less(t, position("robot"), position("token"))
	e.Tap.Reset()
	e.Destroy(set(e.Scope(), append(objects, web(nil))...))
	assert.Less(t, position("custom"), position("web"), "a custom resource goes before what may be its controller")
}
