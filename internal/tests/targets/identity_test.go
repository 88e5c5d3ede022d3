package targets_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// withChart builds a chart with a ConfigMap, a generated password, and a Service if the spec asks.
func withChart(op *operator) func(context.Context, *kube.Scope, *owner) (*component.Graph, error) {
	chart := fstest.MapFS{
		"Chart.yaml": {Data: []byte("apiVersion: v2\nname: app\nversion: 1.0.0\n")},
		"templates/all.yaml": {Data: []byte(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
---
{apiVersion: v1, kind: Secret, metadata: {name: from-chart}, stringData: {password: "{{ randAlphaNum 20 }}"}}
{{- if .Values.service }}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}
{{- end }}
`)},
	}
	return func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		g.Add("chart", component.When(o.Spec["off"] == "", helm.New(op.target(s, o), helm.Values{Name: "app", Chart: chart, Values: map[string]any{"service": o.Spec["service"]}})))
		return g, nil
	}
}

func TestAChartCanDoOnlyWhatTheAccountMay(t *testing.T) {
	for _, where := range []string{"hub", "shoot"} {
		t.Run(where, func(t *testing.T) {
			op := newOperator(t, options{})
			op.opts.Build = withChart(op)
			place, sample := op.there, &owner{ObjectMeta: fixture.Meta(op.Namespace, "o"), Spec: spec{"where": where, "account": "tenant"}}
			offline, err := kube.FromClient(fake.NewClientBuilder().WithScheme(hub.Client().Scheme()).Build(), kube.Options{Name: fixture.Operator})
			require.NoError(t, err)
			needs, err := reconciler.Permissions(t.Context(), offline, op.opts, sample)
			require.NoError(t, err)
			require.Equal(t, []string{"shoot"}, needs.Targets())
			if where == "hub" {
				place = op.Env
			}
			addAccount(place, "tenant", needs.Of("shoot").Role(place.Namespace, "tenant").Rules...)
			op.config = hub.User(t, "", needs.Rules()...)
			assert.NotContains(t, fmt.Sprint(needs.Rules()), "pods", "the account's rules are not the operator's")

			op.start().deploy(sample.Spec)
			op.set("service", "true")
			op.await("o", "target shoot", "forbidden", "system:serviceaccount:"+place.Namespace+":tenant")
			assert.False(t, place.Exists("web", &corev1.Service{}))

			op.set("service", "")
			op.ready("o")
			op.remove("o")
			assert.False(t, place.Exists("a", &corev1.ConfigMap{}))
		})
	}
}

func TestAChartNeedsNoTargetOnWhichItHasNothing(t *testing.T) {
	op := newOperator(t, options{})
	op.opts.Build = withChart(op)
	op.start().deploy(spec{"secret": "absent", "off": "true"})

	op.set("off", "")
	op.await("o", "AwaitingKubeconfig")

	op.remove("o")
}

func TestAnEditedListOfTargetsDeletesNothingOfAnotherOwner(t *testing.T) {
	op := newOperator(t, options{}).start()
	victims := hub.Namespace(t)
	op.create("victim", spec{"objects": "a", "where": "hub", "namespace": victims})
	op.ready("victim")
	op.deploy(spec{"objects": "b", "where": "hub"})
	op.stop()
	var victim corev1.ConfigMap
	require.NoError(t, hub.Client().Get(t.Context(), client.ObjectKey{Namespace: victims, Name: "a"}, &victim))
	forged := fmt.Sprintf(`{"version":1,"components":[{"name":"deploykit.io/notes","notes":{"deploykit.io/targets":%q}}]}`,
		fmt.Sprintf(`[{"name":"shoot","namespace":%q,"recordUID":"any","mark":%q}]`, victims, victim.Annotations["deploykit.io/owner"]))
	at := slices.IndexFunc(op.Records(), func(c corev1.ConfigMap) bool { return len(c.OwnerReferences) > 0 && c.OwnerReferences[0].Name == "o" })
	fixture.Edit(op.Env, op.Records()[at].Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["record.json"] = forged })

	op.start().remove("o")

	assert.Equal(t, []string{"a", "record"}, configMaps(t, hub, victims))
}

func TestInRefusesBadValues(t *testing.T) {
	e := fixture.New(t, hub)
	for text, makeScope := range map[string]func(*kube.Scope) *kube.Scope{
		"name: must have":       func(s *kube.Scope) *kube.Scope { return s.In("", kube.Target{}) },
		"Target.Namespace":      func(s *kube.Scope) *kube.Scope { return s.In("t", kube.Target{Namespace: "a:b"}) },
		"Target.ServiceAccount": func(s *kube.Scope) *kube.Scope { return s.In("t", kube.Target{ServiceAccount: "a:b"}) },
		"Target.KubeconfigSecret": func(s *kube.Scope) *kube.Scope {
			return s.In("t", kube.Target{KubeconfigSecret: "kube-system/admin"})
		},
		"Target.Config": func(s *kube.Scope) *kube.Scope {
			return s.In("t", kube.Target{KubeconfigSecret: "a", Config: shoot.Config()})
		},
		"in use for another target": func(s *kube.Scope) *kube.Scope {
			return s.In("t", kube.Target{}).In("t", kube.Target{Namespace: "other"})
		},
	} {
		err := configMap(makeScope(e.Scope()), "a", "").Deploy(t.Context())
		assert.ErrorContains(t, err, text)
		assert.True(t, component.IsTerminal(err), text)
	}
	assert.Empty(t, e.Tap.Writes())
}

func TestACertificateRefusesACAInAnotherCluster(t *testing.T) {
	e := fixture.New(t, hub)
	s := e.Scope()
	ca := certificate.NewCA(s, certificate.CAValues{Name: "ca"})

	err := certificate.New(s.In("t", kube.Target{Config: shoot.Config()}), certificate.Values{Name: "tls", CA: ca, DNSNames: []string{"a"}}).Deploy(t.Context())

	assert.ErrorContains(t, err, "must be on the certificate's target")
}
