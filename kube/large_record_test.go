package kube_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// mostInOneKey is the number of entries up to which a record of any size has one key.
const mostInOneKey = 64

// ballast declares components with long names. The first Deploy in the scope lists them all, with one write.
func ballast(s *kube.Scope, count int) (all []*kube.Component) {
	for i := range count {
		name := fmt.Sprint(strings.Repeat("x", 240), i)
		all = append(all, named(s, name, kube.Policy{}, fixture.ConfigMap(name)))
	}
	return all
}

// withLargeRecord returns a scope with ballast, of which the first and the last component are deployed.
func withLargeRecord(t *testing.T) *fixture.Env {
	t.Helper()
	e := fixture.New(t, cp)
	all := ballast(e.Scope(), 100)
	e.Deploy(all[0])
	e.Deploy(all[99])
	require.Greater(t, len(e.Records()[0].Data), 2)
	return e
}

func recordText(e *fixture.Env) string {
	return strings.Join(slices.Collect(maps.Values(e.Records()[0].Data)), "")
}

func TestARecordHasSeveralKeysOnlyWhileItIsLarge(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(ballast(e.Scope(), mostInOneKey)[0])
	small := e.Records()[0].Data
	require.Len(t, small, 1)

	e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
	assert.Greater(t, len(e.Records()[0].Data), 2)
	assert.Contains(t, e.Records()[0].Data["record.json"], `{"version":2,`)
	e.Restart()
	e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
	assert.Empty(t, e.Tap.Writes())

	s := e.Scope()
	ballast(s, mostInOneKey)
	plan, err := s.PlanPrune(t.Context())
	require.NoError(t, err)
	require.Len(t, plan, 1)
	assert.Equal(t, component.Deleted, plan[0].Action)
	assert.Empty(t, e.Tap.Writes())

	seen, err := s.Prune(t.Context())
	require.NoError(t, err)
	assert.True(t, seen.Done)
	assert.False(t, e.Exists("c", &corev1.ConfigMap{}))
	assert.Equal(t, small, e.Records()[0].Data)
}

func TestALargeRecordInOneKeyIsLeftUntilItChanges(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
	more := ""
	for i := range 100 {
		more += fmt.Sprintf(`{"name":"n%d","notes":{"k":%q}},`, i, strings.Repeat("v", 500))
	}
	fixture.Edit(e, e.Records()[0].Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) {
		c.Data["record.json"] = strings.Replace(c.Data["record.json"], `"components":[`, `"components":[`+more, 1)
	})
	e.Restart()
	e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
	assert.Empty(t, e.Tap.Writes())

	e.Deploy(set(e.Scope(), fixture.ConfigMap("c"), fixture.ConfigMap("d")))
	assert.Greater(t, len(e.Records()[0].Data), 2)
	assert.Equal(t, 101, strings.Count(recordText(e), `{"name":`))
}

func TestWritersOfDifferentKeysOfARecordConflict(t *testing.T) {
	e := withLargeRecord(t)
	other := fixture.NewSerial(t, cp)
	other.Namespace = e.Namespace
	grow := func(e *fixture.Env, i int, more string) {
		s := e.Scope()
		name := ballast(s, 100)[i].Name()
		e.Deploy(named(s, name, kube.Policy{}, fixture.ConfigMap(name), fixture.ConfigMap(more)))
	}
	e.Tap.Reset()
	e.Tap.Before(1, func() { grow(other, 99, "theirs") })
	grow(e, 0, "ours")
	writes := e.Tap.Writes()
	require.Len(t, writes, 3)
	assert.Equal(t, writes[0], writes[1], "the first patch of the record is refused")

	e.Restart()
	seen, err := e.Scope().Destroy(t.Context())
	require.NoError(t, err)
	assert.True(t, seen.Done)
	assert.False(t, e.Exists("ours", &corev1.ConfigMap{}) || e.Exists("theirs", &corev1.ConfigMap{}))
	assert.Empty(t, e.Records())
}

func TestARecordWithADamagedOrMissingKeyIsRefusedWhole(t *testing.T) {
	for says, damage := range map[string]func(data map[string]string, key string){
		"is damaged": func(data map[string]string, key string) { data[key] = data[key][:100] },
		"is missing": func(data map[string]string, key string) { delete(data, key) },
	} {
		t.Run(says, func(t *testing.T) {
			e := withLargeRecord(t)
			whole := e.Records()[0]
			key := slices.Min(slices.Collect(maps.Keys(whole.Data)))
			fixture.Edit(e, whole.Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { damage(c.Data, key) })
			e.Restart()
			_, pruneErr := e.Scope().Prune(t.Context())
			_, destroyErr := e.Scope().Destroy(t.Context())
			for _, err := range []error{pruneErr, destroyErr, set(e.Scope(), fixture.ConfigMap("c")).Deploy(t.Context())} {
				assert.True(t, component.IsTerminal(err))
				assert.ErrorContains(t, err, key+" "+says)
			}
			assert.Empty(t, e.Tap.Writes())

			fixture.Edit(e, whole.Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data = whole.Data })
			e.Restart()
			e.Deploy(set(e.Scope(), fixture.ConfigMap("c")))
		})
	}
}

func TestACrashAtAnyWriteOfALargeRecordLeaksNothingAndRepeatsNoJob(t *testing.T) {
	// The record gets its parts with the first node, changes them with the others, and loses them when all is pruned.
	life := func(ctx context.Context, e *fixture.Env, from int) (reached int) {
		s, g := e.Scope(), component.NewGraph()
		ballast(s, mostInOneKey)
		lazy := g.AddLazy("lazy", func(context.Context) (component.Deployer, error) { return set(s, fixture.ConfigMap("c")), nil })
		g.AddLazy("job", func(context.Context) (component.Deployer, error) {
			once := &batchv1.Job{ObjectMeta: fixture.Meta("", "once"), Spec: batchv1.JobSpec{Template: fixture.Pod("task:1")}}
			once.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
			return named(s, "once", kube.Policy{}, once), nil
		}, lazy)
		if from == 0 && (g.Deploy(ctx) != nil || g.Wait(ctx) != nil) {
			return 0
		}
		s = e.Scope()
		ballast(s, mostInOneKey)
		if seen, err := s.Prune(ctx); err != nil || !seen.Done {
			return 1
		}
		return 2
	}
	crashes := map[string]func(*deploytest.Tap, int){"after": (*deploytest.Tap).CrashAfter}
	if !testing.Short() {
		crashes["before"] = (*deploytest.Tap).CrashBefore
	}
	t.Parallel()
	for when, crash := range crashes {
		for n := 1; ; n++ {
			e := fixture.NewSerial(t, cp)
			e.Deploy(ballast(e.Scope(), mostInOneKey)[0])
			before, tap := e.Records()[0].Data, e.Tap
			crash(tap, n)
			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				select {
				case <-tap.Dead():
					cancel()
				case <-ctx.Done():
				}
			}()
			reached := life(ctx, e, 0)
			if cancel(); !tap.Crashed() {
				require.Equal(t, 2, reached)
				require.Greater(t, n, 7)
				break
			}
			at := fmt.Sprint("a crash ", when, " write ", n)
			for name, exists := range map[string]bool{"c": e.Exists("c", &corev1.ConfigMap{}), "once": e.Exists("once", &batchv1.Job{})} {
				assert.True(t, !exists || strings.Contains(recordText(e), `"name":"`+name+`","removal"`), "%s leaves %s unlisted", at, name)
			}
			e.Restart()
			require.Equal(t, 2, life(t.Context(), e, min(reached, 1)), at)
			assert.Equal(t, 1, cp.Runs(e.Namespace, "once"), at)
			assert.False(t, e.Exists("c", &corev1.ConfigMap{}) || e.Exists("once", &batchv1.Job{}), at)
			assert.Equal(t, before, e.Records()[0].Data, at)
			e.Stop()
		}
	}
}
