package kube_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

const marker = "marker-that-must-not-show"

func assertHidden(t *testing.T, text string) {
	t.Helper()
	assert.NotContains(t, text, marker)
	assert.NotContains(t, text, base64.StdEncoding.EncodeToString([]byte(marker))[:24])
}

func TestAPlanShowsEachChangeMasksSecretsAndWritesNothing(t *testing.T) {
	e := fixture.New(t, cp)
	token := func(value string) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: fixture.Meta("", "token"), StringData: map[string]string{"key": value}}
	}
	e.Deploy(set(e.Scope(), web(nil), token(marker), fixture.ConfigMap("same"), fixture.ConfigMap("stale"), fixture.ConfigMap("less", "a", "1")))
	e.Tap.Reset()

	changed := web(func(_ *appsv1.Deployment, c *corev1.Container) { c.Image = "app:2" })
	plan, err := set(e.Scope(), changed, token("new-"+marker), fixture.ConfigMap("same"), fixture.ConfigMap("less"), fixture.ConfigMap("new", "copy", marker)).Plan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, `set: ConfigMap ns/less configured
  - data.a: "1"
set: ConfigMap ns/new created
  + data.copy: "(hidden)"
set: ConfigMap ns/stale deleted
set: Deployment ns/web configured
  ~ spec.template.spec.containers[name="app"].image: "app:1" -> "app:2"
set: Secret ns/token configured
  ~ data.key: (hidden) -> (hidden)
`, strings.ReplaceAll(plan.String(), e.Namespace, "ns"))
	assert.Empty(t, e.Tap.Writes())
}

func TestAPlanReportsWhatTheServerWouldRefuse(t *testing.T) {
	e := fixture.New(t, cp)
	_, err := set(e.Scope(), service(corev1.ServicePort{Port: 70000})).Plan(t.Context())
	assert.ErrorContains(t, err, "70000")
	e.Create(fixture.ConfigMap("theirs"))
	_, err = set(e.Scope(), fixture.ConfigMap("theirs")).Plan(t.Context())
	assert.ErrorIs(t, err, component.ErrNotOurs)
}

func TestARejectedSecretGivesItsReasonButNotItsValue(t *testing.T) {
	e := fixture.New(t, cp)
	policy := parse(t, strings.ReplaceAll(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: NS}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
  validations:
  - expression: "false"
    messageExpression: "'too weak: ' + object.data.key + ', which is `+marker+`'"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: NS}
spec:
  policyName: NS
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: NS}}}
`, "NS", e.Namespace))
	for _, obj := range policy {
		require.NoError(t, cp.Client().Create(t.Context(), obj))
	}
	weak := &corev1.Secret{ObjectMeta: fixture.Meta(e.Namespace, "weak"), Data: map[string][]byte{"key": []byte(marker)}}
	e.Eventually("the server quotes the value", func() bool {
		return strings.Contains(fmt.Sprint(cp.Client().Create(t.Context(), weak.DeepCopy(), client.DryRunAll)), marker)
	})

	_, planErr := set(e.Scope(), weak).Plan(t.Context())
	for _, err := range []error{planErr, set(e.Scope(), weak).Deploy(t.Context())} {
		assert.ErrorContains(t, err, "too weak")
		var status *apierrors.StatusError
		require.ErrorAs(t, err, &status)
		assertHidden(t, fmt.Sprintf("%v %#v %s", err, status.ErrStatus, status.ErrStatus.String()))
	}
	assertHidden(t, e.Records()[0].String())

	err := set(e.Scope(), parse(t, "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {pin: 123456789}}")...).Deploy(t.Context())
	assert.ErrorContains(t, err, "stringData.pin")
	assert.NotContains(t, err.Error(), "123456789")
}

func TestASecretThatWasOnlyReadIsHiddenToo(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "theirs"), StringData: map[string]string{"key": marker + "\n"}})
	s, cause := e.Scope(), errors.New("login failed")
	err := s.Declare(kube.Definition{Name: "careless", Deploy: func(ctx context.Context, _ *kube.Handle) error {
		var theirs corev1.Secret
		require.NoError(t, s.Get(ctx, client.ObjectKey{Name: "theirs"}, &theirs))
		return fmt.Errorf("%w with %q or %s", cause, theirs.Data["key"], theirs.Data["key"])
	}}).Deploy(t.Context())
	assert.ErrorIs(t, err, cause)
	assertHidden(t, err.Error())
}

func TestTheOwnersNameStaysReadableAlthoughASecretHoldsIt(t *testing.T) {
	e := fixture.New(t, cp)
	s := e.Cluster.Scope(e.Namespace, "redmine")
	e.Deploy(set(s, &corev1.Secret{ObjectMeta: fixture.Meta("", "login"), StringData: map[string]string{"user": "redmine", "password": marker, "pin": "42"}}))
	assert.Equal(t, `redmine has (hidden) and (hidden), in 42 s`, s.Redact(`redmine has `+marker+` and "42", in 42 s`))
}
