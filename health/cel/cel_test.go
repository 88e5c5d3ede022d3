package cel_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/health/cel"
)

func widget(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: example.com/v1, kind: Widget, "+fields+"}"), obj))
	return obj
}

func verdict(t *testing.T, e cel.Expressions, fields string) string {
	t.Helper()
	checks, err := cel.Checks(cel.Rule{APIVersion: "example.com/v1", Kind: "Widget", Expressions: e})
	require.NoError(t, err)
	obj := widget(t, fields)
	s := checks[obj.GroupVersionKind().GroupKind()](obj)
	return string(s.State) + " " + s.Reason + ": " + s.Message
}

func TestTheFirstTrueExpressionDecides(t *testing.T) {
	e := cel.Expressions{InProgress: "status.busy", Failed: "status.broken", Current: "status.ok"}
	for fields, want := range map[string]string{
		`status: {busy: true, broken: true, ok: true}`:    "Progressing Progressing: the rule inProgress (status.busy) is true",
		`status: {busy: false, broken: true, ok: true}`:   "Failed Failed: the rule failed (status.broken) is true",
		`status: {busy: false, broken: false, ok: true}`:  "Healthy",
		`status: {busy: false, broken: false, ok: false}`: "Progressing NotCurrent",
		``:                                "Progressing FieldMissing",
		`status: {busy: false, ok: true}`: "Progressing FieldMissing: the rule failed (status.broken) reads what is not there yet: no such key: broken",
		`status: {busy: "no"}`:            "Degraded RuleError: the rule inProgress (status.busy) gives a string, not a bool",
		`metadata: {generation: 2}, status: {observedGeneration: 1, busy: false, broken: true}`:   "Progressing NotObserved",
		`metadata: {generation: 2}, status: {observedGeneration: abc, busy: false, broken: true}`: "Failed",
	} {
		assert.Regexp(t, `^\Q`+want+`\E`, verdict(t, e, fields), fields)
	}
}

func TestExpressions(t *testing.T) {
	const fields = `spec: {replicas: 2}, status: {ready: 2.0, zones: [a, b], conditions: [{type: Ready, status: "True"}]}`
	for source, want := range map[string]string{
		`status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')`: "Healthy",
		`status.ready >= spec.replicas && !spec.?paused.orValue(false)`:             "Healthy",
		`sets.contains(status.zones, ['a']) && status.zones.join('-') == 'a-b'`:     "Healthy",
		`'aaa'.replace('a', 'b', 2) == 'bba' && 'aa'.replace('a', 'b') == 'bb'`:     "Healthy",
		"status.ready > 0 // a comment\r\n":                                         "Healthy",
		`status.zones[2] == 'c'`:                                                    "Progressing FieldMissing",
		`has(data.key)`:                                                             "Progressing FieldMissing",
		`status.ready.startsWith('2')`:                                              "Degraded RuleError",
		`nonsense(status)`:                                                          "Degraded RuleError",
		`[1].join('') == ''`:                                                        "Degraded RuleError",
	} {
		assert.Regexp(t, `^\Q`+want+`\E`, verdict(t, cel.Expressions{Current: source}, fields), source)
	}
}

func TestAnErrorQuotesNothingOfTheObject(t *testing.T) {
	for _, source := range []string{`spec[spec.word.substring(1)]`, `timestamp(spec.word) == 1`, `''.matches('(' + spec.word)`, `timestamp(0).getHours(spec.word) == 1`} {
		got := verdict(t, cel.Expressions{Current: source}, `spec: {word: letmein}`)
		assert.Regexp(t, "FieldMissing|RuleError", got)
		assert.NotContains(t, got, "etmein")
	}
}

func TestARuleSeesOnlyWhichValuesASecretHas(t *testing.T) {
	secret := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Secret", "data": map[string]any{"key": "bGV0bWVpbg==", "empty": ""}}}
	checks, err := cel.Checks(cel.Rule{APIVersion: "v1", Kind: "Secret", Expressions: cel.Expressions{
		Failed: `data.key.startsWith('bG')`, Current: `data.key != '' && data.empty == ''`,
	}})
	require.NoError(t, err)
	assert.EqualValues(t, "Healthy", checks[secret.GroupVersionKind().GroupKind()](secret).State)
	assert.Equal(t, map[string]any{"key": "bGV0bWVpbg==", "empty": ""}, secret.Object["data"])
}

func TestCostIsLimited(t *testing.T) {
	fields := `status: {text: ` + strings.Repeat("x", 500_000) + `, items: [` + strings.Repeat("a,", 2000) + `]}`
	for name, source := range map[string]string{
		"loops":            `status.items.all(a, status.items.all(b, status.items.all(c, true)))`,
		"a doubling text":  `['0123456789']` + strings.Repeat(`.map(s, s + s)`, 40) + ` == []`,
		"a doubling list":  `[[1]]` + strings.Repeat(`.map(l, l + l)`, 40) + `.all(l, 2 in l)`,
		"a doubling tree":  `[1]` + strings.Repeat(`.map(l, [l, l])`, 40) + `.all(l, l == l)`,
		"a replacement":    `status.text.replace('', status.text) == ''`,
		"a long separator": `status.items.join(status.text) == ''`,
	} {
		assert.Regexp(t, `^Degraded RuleError: .*limit`, verdict(t, cel.Expressions{Current: source}, fields), name)
	}
	assert.Equal(t, "Healthy : ", verdict(t, cel.Expressions{Current: `status.items.filter(i, i == 'a').size() == 2000 && status.text.endsWith('x')`}, fields))
}

func TestBadRulesAreRefused(t *testing.T) {
	fine := cel.Expressions{Current: "true"}
	for want, rules := range map[string][]cel.Rule{
		"health rule 1, for a.io/v1 A: failed: line 2, column 6: Syntax error": {{APIVersion: "a.io/v1", Kind: "A", Expressions: cel.Expressions{Current: "true", Failed: "a &&\nb == )"}}},
		"current must not be empty":                         {{APIVersion: "a.io/v1"}},
		"size exceeds limit":                                {{APIVersion: "a.io/v1", Expressions: cel.Expressions{Current: strings.Repeat("a||", 40_000) + "a"}}},
		`apiVersion "a.io" is not of the form`:              {{APIVersion: "a.io", Expressions: fine}},
		"health rule 2: an earlier rule is for a.io/v2 too": {{APIVersion: "a.io/v1", Expressions: fine}, {APIVersion: "a.io/v2", Expressions: fine}},
	} {
		_, err := cel.Checks(rules...)
		assert.ErrorContains(t, err, want)
	}
}

func TestARuleForAKindComesBeforeThatOfItsGroup(t *testing.T) {
	checks, err := cel.Checks(
		cel.Rule{APIVersion: "example.com/v2", Expressions: cel.Expressions{Current: "true"}},
		cel.Rule{APIVersion: "example.com/v2", Kind: "Widget", Expressions: cel.Expressions{Current: "false"}})
	require.NoError(t, err)
	obj := widget(t, "")
	assert.Equal(t, health.Progressing, checks.Check(obj).State)
	obj.SetKind("Gadget")
	assert.Equal(t, health.Healthy, checks.Check(obj).State)
}
