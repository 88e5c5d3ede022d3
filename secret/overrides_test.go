package secret_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/secret"
)

func TestACreateOnlySecretGetsNoLaterValue(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		policy kube.Policy
		keys   []string
	}{
		"all":         {kube.Policy{CreateOnly: true}, []string{"first"}},
		"the data":    {kube.Policy{CreateOnlyFields: []string{"data"}}, []string{"first"}},
		"the new key": {kube.Policy{CreateOnlyFields: []string{"stringData.second"}}, []string{"first"}},
		"another key": {kube.Policy{CreateOnlyFields: []string{"data.first"}}, []string{"first", "second"}},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			e.Deploy(passwords(e, test.policy, "first"))
			e.Deploy(passwords(e, test.policy, "first", "second"))
			e.Tap.Reset()
			e.Deploy(passwords(e, test.policy, "first", "second"))
			assert.Empty(t, e.Tap.Writes())
			assert.Equal(t, test.keys, slices.Sorted(maps.Keys(stored(e))))

			first := stored(e)["first"]
			e.Deploy(passwords(e, kube.Policy{}, "first", "second"))
			assert.Equal(t, first, stored(e)["first"])
			assert.NotEmpty(t, stored(e)["second"], "the value comes once the policy allows it")
		})
	}
}

func TestARestoreThatCouldNotWriteAValueIsRefused(t *testing.T) {
	e, there, policy := fixture.New(t, cp), fixture.NewSerial(t, cp), kube.Policy{CreateOnly: true}
	e.Deploy(passwords(e, policy, "first"))
	there.Deploy(passwords(there, policy, "second"))
	there.Tap.Reset()
	assert.ErrorContains(t, passwords(there, policy, "first").Restore(t.Context(), e.Move(passwords(e, policy, "first"))), "create-only")
	assert.Empty(t, there.Tap.Writes())
}

func passwords(e *fixture.Env, policy kube.Policy, keys ...string) *secret.Secret {
	v := secret.Values{Name: "repo", Policy: policy}
	for _, key := range keys {
		v.Generate = append(v.Generate, secret.Password{Key: key})
	}
	return secret.New(e.Scope(), v)
}

func TestAPatchMayOnlyCopyAGeneratedValue(t *testing.T) {
	e := fixture.New(t, cp)
	build := func(text string) *secret.Secret {
		return secret.New(e.Scope(), secret.Values{Name: "repo", Generate: []secret.Generator{secret.Password{}}, Patches: []patch.Patch{{Patch: text}}})
	}
	for _, text := range []string{
		"[{op: move, from: /data/password, path: /data/other}]", "{data: {password: eA==}}", "{stringData: {password: x}}", "{data: {password: null}}",
	} {
		err := build(text).Deploy(t.Context())
		assert.ErrorContains(t, err, `must not change the generated key "password"`, text)
		assert.True(t, component.IsTerminal(err), text)
	}
	assert.Empty(t, e.Tap.Writes())

	const copies = "[{op: copy, from: /data/password, path: /data/other}]"
	e.Deploy(build(copies))
	e.Tap.Reset()
	e.Deploy(build(copies))
	assert.Empty(t, e.Tap.Writes())
	assert.Equal(t, stored(e)["password"], stored(e)["other"])
}
