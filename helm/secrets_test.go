package helm_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

func TestAFailedRenderQuotesNoValue(t *testing.T) {
	e := fixture.New(t, cp)
	for _, text := range []string{
		"data: {a: {{ .Values.password }} }",
		`{{ fail (print "bad " (b64enc .Values.password)) }}`,
		`{{ fail (print "bad " (randAlpha 40)) }}`,
	} {
		err := helm.New(e.Scope(), helm.Values{Name: "small", Values: values{"password": "*letmein", "name": "small"}, Chart: chartOf("templates/a.yaml", text)}).Deploy(t.Context())
		assert.ErrorContains(t, err, "small/templates/a.yaml")
		assert.ErrorContains(t, err, "(hidden)")
		assert.NotContains(t, fmt.Sprint(err), "letmein")
	}
}

func TestAFailedHookQuotesNothingThatIsMeantForASecret(t *testing.T) {
	e := fixture.New(t, cp)
	build := func() *helm.Chart {
		return helm.New(e.Scope(), helm.Values{Name: "small", Values: values{"word": "letmein"}, Chart: chartOf(
			"templates/hook.yaml", workJob("helm.sh/hook: pre-install"),
			"templates/db.yaml", `{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {file: "admin {{ .Values.word }} all"} }`,
		)})
	}
	start(e, build())
	cp.Script(e.Namespace, "work", deploytest.Behavior{ExitCode: 1, Message: "refused letmein"})
	assert.ErrorContains(t, build().Deploy(t.Context()), "refused (hidden)")
	assert.NotContains(t, fmt.Sprint(e.Records()), "letmein")
}

func TestWhatWasLookedUpIsHiddenAfterARestart(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "theirs"), StringData: map[string]string{"word": "letmein"}})
	e.Deploy(small(e, chartOf("templates/web.yaml", web(`{{ (lookup "v1" "Secret" .Release.Namespace "theirs").data.word | b64dec }}`, ""))))
	e.Delete("theirs", &corev1.Secret{})
	e.Restart()
	plan, err := small(e, chartOf("templates/web.yaml", web("other", ""))).Plan(t.Context())
	require.NoError(t, err)
	assert.Contains(t, plan.String(), "other")
	assert.NotContains(t, plan.String(), "letmein")
}
