package secret_test

import (
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
)

func password(e *fixture.Env, policy kube.Policy) *secret.Secret {
	return secret.New(e.Scope(), secret.Values{Name: "repo", Generate: []secret.Generator{secret.Password{}}, Policy: policy})
}

func stored(e *fixture.Env) map[string][]byte { return fixture.Get(e, "repo", &corev1.Secret{}).Data }

func TestExportingAgainAfterTheSourceIsGoneRestoresTheFirstState(t *testing.T) {
	e := fixture.New(t, cp)
	never := kube.Policy{Keep: kube.KeepNever}
	e.Deploy(password(e, never))
	want := stored(e)
	state := e.Move(password(e, never))
	id := state.ID()
	e.Destroy(password(e, never))
	require.False(t, e.Exists("repo", &corev1.Secret{}))

	e.Restart()
	require.NoError(t, state.Merge(e.Move(password(e, never))))
	assert.Equal(t, id, state.ID())
	there := fixture.NewSerial(t, cp)
	require.NoError(t, password(there, never).Restore(t.Context(), state))
	assert.Equal(t, want, stored(there))
}

func TestADifferentValueAtTheDestinationStopsTheWholeGraph(t *testing.T) {
	e := fixture.New(t, cp)
	there := fixture.NewSerial(t, cp)
	e.Deploy(password(e, kube.Policy{}))
	there.Deploy(password(there, kube.Policy{}))
	there.Tap.Reset()

	g := component.NewGraph()
	first := g.Add("first", resources.New(there.Scope(), resources.Values{Name: "first", Objects: []client.Object{fixture.ConfigMap("c")}}))
	g.Add("password", password(there, kube.Policy{}), first)
	err := g.Restore(t.Context(), e.Move(password(e, kube.Policy{})))
	assert.ErrorContains(t, err, "different value")
	assert.True(t, component.IsTerminal(err))
	assert.Empty(t, there.Tap.Writes())
}

func TestALostValueIsNotGeneratedAgainUntilDestroySaysSo(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(password(e, kube.Policy{}))
	e.Delete("repo", &corev1.Secret{})
	e.Restart()
	assert.ErrorContains(t, password(e, kube.Policy{}).Deploy(t.Context()), `lost the key "password"`)
	assert.Empty(t, e.Tap.Writes())
	e.Destroy(password(e, kube.Policy{}))
	e.Deploy(password(e, kube.Policy{}))
	assert.Len(t, stored(e)["password"], 32)
}

func TestAValueThatAppearsJustBeforeOurWriteWins(t *testing.T) {
	e := fixture.New(t, cp)
	e.Tap.Before(2, func() {
		e.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "repo"), StringData: map[string]string{"password": "theirs"}})
	})
	c := password(e, kube.Policy{Adopt: kube.AdoptUnowned})
	e.Deploy(c)
	value, err := c.Value(t.Context(), "password")
	require.NoError(t, err)
	assert.Equal(t, "theirs", string(value))
	_, err = c.Value(t.Context(), "other")
	assert.Error(t, err)
}

func TestAGeneratedValueOutlivesItsGeneratorButPlainDataDoesNot(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(secret.New(e.Scope(), secret.Values{
		Name: "repo", Data: map[string][]byte{"user": []byte("u")},
		Generate: []secret.Generator{secret.Func("token", func() ([]byte, error) { return []byte("first"), nil })},
	}))
	e.Deploy(password(e, kube.Policy{}))
	assert.ElementsMatch(t, []string{"password", "token"}, slices.Collect(maps.Keys(stored(e))))
	assert.Equal(t, "first", string(stored(e)["token"]))
}

func TestTheHalvesOfAKeyPairMatch(t *testing.T) {
	for _, algorithm := range []secret.Algorithm{"", secret.ECDSAP256, secret.RSA2048} {
		pair, err := secret.KeyPair{Algorithm: algorithm}.Generate()
		require.NoError(t, err)
		private, _ := pem.Decode(pair["private.pem"])
		public, _ := pem.Decode(pair["public.pem"])
		key, err := x509.ParsePKCS8PrivateKey(private.Bytes)
		require.NoError(t, err)
		derived, err := x509.MarshalPKIXPublicKey(key.(crypto.Signer).Public())
		require.NoError(t, err)
		assert.Equal(t, derived, public.Bytes, algorithm)
	}
	_, err := secret.KeyPair{Algorithm: "DSA"}.Generate()
	assert.ErrorContains(t, err, "Algorithm")
}

func TestALossAfterTheExportErasesNothing(t *testing.T) {
	e, there := fixture.New(t, cp), fixture.NewSerial(t, cp)
	e.Deploy(password(e, kube.Policy{}))
	want, state := stored(e), e.Move(password(e, kube.Policy{}))
	e.Delete("repo", &corev1.Secret{})
	e.Restart()
	later := e.Move(password(e, kube.Policy{}))
	assert.ErrorContains(t, password(fixture.NewSerial(t, cp), kube.Policy{}).Restore(t.Context(), later), "has lost the key")

	require.NoError(t, state.Merge(later))
	require.NoError(t, password(there, kube.Policy{}).Restore(t.Context(), state))
	assert.Equal(t, want, stored(there))
}
