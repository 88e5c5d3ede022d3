package gardener_test

import (
	"context"
	"errors"
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/gardener"
)

func stateOf(t *testing.T, name, value string) *component.State {
	state := new(component.State)
	require.NoError(t, state.Set(name, value))
	return state
}

func load(t *testing.T, shootState *v1beta1.ShootState, name string) *component.State {
	state, err := gardener.LoadState(shootState, name)
	require.NoError(t, err)
	return state
}

func TestEveryVerbPassesThroughBothAdapters(t *testing.T) {
	says := func(verb string) func(context.Context) error {
		return func(context.Context) error { return errors.New(verb) }
	}
	shootState := new(v1beta1.ShootState)
	require.NoError(t, gardener.SaveState(shootState, "op", stateOf(t, "part", "x")))
	c := gardener.AsComponent(gardener.Wrap("op", component.Funcs{
		DeployFunc: says("deploy"), DestroyFunc: says("destroy"), MigrateFunc: says("migrate"),
		WaitFunc: says("wait"), WaitCleanupFunc: says("cleanup"), WaitMigrateFunc: says("migrated"),
		RestoreFunc: func(_ context.Context, state *component.State) error { return errors.New(state.Names()[0]) },
	}), shootState)

	for want, verb := range map[string]func(context.Context) error{
		"deploy": c.Deploy, "destroy": c.Destroy, "migrate": c.Migrate, "wait": c.Wait, "cleanup": c.WaitCleanup, "migrated": c.WaitMigrate,
	} {
		assert.EqualError(t, verb(t.Context()), want)
	}
	assert.EqualError(t, c.Restore(t.Context(), nil), "part")
}

func TestNilAndEmptyAreFine(t *testing.T) {
	for _, shootState := range []*v1beta1.ShootState{nil, {}} {
		deployed := false
		c := gardener.Wrap("op", component.Funcs{DeployFunc: func(context.Context) error { deployed = true; return nil }})
		require.NoError(t, c.Restore(t.Context(), shootState))
		assert.True(t, deployed)
		assert.NoError(t, gardener.SaveState(shootState, "op", nil))
	}
	assert.NoError(t, gardener.Wrap("op", nil).Deploy(t.Context()))
	assert.NoError(t, gardener.AsComponent(nil, nil).Deploy(t.Context()))
	assert.ErrorContains(t, gardener.SaveState(nil, "op", stateOf(t, "a", "x")), "shootState")
	assert.ErrorContains(t, gardener.SaveState(new(v1beta1.ShootState), "", stateOf(t, "a", "x")), "name")
}

func TestSavingKeepsEarlierPartsAndOtherItems(t *testing.T) {
	theirs := v1beta1.GardenerResourceData{Name: "op", Type: "secret"}
	shootState := &v1beta1.ShootState{Spec: v1beta1.ShootStateSpec{Gardener: []v1beta1.GardenerResourceData{theirs}}}
	require.NoError(t, gardener.SaveState(shootState, "other", stateOf(t, "c", "x")))
	for _, state := range []*component.State{stateOf(t, "a", "x"), stateOf(t, "b", "x"), {}} {
		require.NoError(t, gardener.SaveState(shootState, "op", state))
	}
	assert.Equal(t, []string{"a", "b"}, load(t, shootState, "op").Names())
	assert.Equal(t, []string{"c"}, load(t, shootState, "other").Names())
	assert.Equal(t, theirs, shootState.Spec.Gardener[0])

	before := shootState.DeepCopy()
	require.NoError(t, gardener.SaveState(shootState, "op", stateOf(t, "a", "x")))
	assert.Equal(t, before, shootState, "saving the same again")
}

func TestStateIDFollowsShootStateContent(t *testing.T) {
	id := func(entryState string) string {
		return load(t, &v1beta1.ShootState{Spec: v1beta1.ShootStateSpec{Extensions: []v1beta1.ExtensionResourceState{
			{Kind: "BackupEntry", Name: new("shop"), State: &runtime.RawExtension{Raw: []byte(entryState)}},
		}}}, "op").ID()
	}
	first := id(`{"a":1}`)
	assert.Equal(t, first, id(`{ "a": 1 }`))
	assert.NotEqual(t, first, id(`{"a":2}`))
}

func TestDamagedStateIsNeitherRestoredNorOverwritten(t *testing.T) {
	shootState := new(v1beta1.ShootState)
	require.NoError(t, gardener.SaveState(shootState, "op", stateOf(t, "a", "x")))
	shootState.Spec.Gardener[0].Data.Raw = []byte(`{"password": hunter2`)
	for _, err := range []error{
		gardener.Wrap("op", component.NoOp()).Restore(t.Context(), shootState),
		gardener.SaveState(shootState, "op", stateOf(t, "a", "y")),
	} {
		require.ErrorContains(t, err, "deploykit-op")
		assert.NotContains(t, err.Error(), "hunter2")
		assert.True(t, component.IsTerminal(err))
	}
}
