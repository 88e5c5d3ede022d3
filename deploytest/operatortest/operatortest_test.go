package operatortest_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

func TestTheTutorialsOperatorKeepsThePromises(t *testing.T) {
	t.Parallel()
	s := subject{Options: optionsFor(website), Specs: versions("image", "nginx:1.28", "nginx:1.29")}
	if testing.Short() {
		s.Sequence = "webhook apply:0/crash-after:2-3 break:1/halfway:2 apply:0/lost-reply:1- drift:1 forge-record pause:1 call-off migrate-edited delete/error:1-"
	}
	result := operatortest.Check(t, cp, s)
	require.Nil(t, result.Violation, "%s", result.Violation)
	assert.Greater(t, result.Faults, 10)
}

func TestAnExceptionCoversOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	s := withConfig(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
		seeded := fixture.ConfigMap("seeded", "first", o.Spec["value"], "firstborn", o.Spec["value"])
		return nodes(objects(s, "seeded", kube.Policy{CreateOnly: true}, seeded))
	})
	s.Sequence, s.Patience = "apply:0 apply:1", shortPatience
	s.Except = []operatortest.Exception{{Promise: operatortest.SameAsFresh, Kind: "ConfigMap", Name: "seed*", Field: "data.first"}}
	v := operatortest.Check(t, cp, s).Violation
	require.NotNil(t, v)
	assert.Regexp(t, `^ConfigMap \S+/seeded has "1" at data.firstborn, where a fresh install has "2"$`, v.Detail)

	s.Except[0].Field = "data"
	operatortest.Run(t, cp, s)
}

func TestAFailureSaysWhatToDoAgain(t *testing.T) {
	t.Parallel()
	s := bugs["a password is made for each generation"].subject()
	s.Seed, s.Given = 7, func(string) []client.Object { return []client.Object{fixture.ConfigMap("given")} }
	s.SkipStandard, s.Random = true, 20
	v := operatortest.Check(t, cp, s).Violation
	require.NotNil(t, v)
	assert.LessOrEqual(t, len(v.Steps), 3, "a random sequence has seven steps")
	assert.Contains(t, v.String(), `promise "no generated value changes" is broken`)
	assert.Contains(t, v.String(), "1. create the owner with Specs[")
	assert.Contains(t, v.String(), "The seed is 7.")

	s.Sequence = v.Sequence
	again := operatortest.Check(t, cp, s).Violation
	require.NotNil(t, again)
	assert.Equal(t, v.Steps, again.Steps)
}

func TestAWriteThatEachStartRepeatsDoesNotTakeAllFaults(t *testing.T) {
	t.Parallel()
	s := subject{Specs: versions("value", "1"), Sequence: "apply:0/crash-after:1-"}
	s.Options = func() reconciler.Options[*owner] {
		var isChecked atomic.Bool
		check := func(ctx context.Context, h *kube.Handle) error {
			if isChecked.Swap(true) {
				return nil
			}
			first := fixture.ConfigMap("first")
			return h.Patch(ctx, first, func() { first.Generation++ }) // The server ignores that.
		}
		return optionsFor(graphOf(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
			return nodes(config(s, "first", o.Spec["value"]), s.Declare(kube.Definition{Name: "check", Deploy: check}), config(s, "last", o.Spec["value"]))
		}))()
	}
	result := operatortest.Check(t, cp, s)
	require.Nil(t, result.Violation, "%s", result.Violation)
	assert.Greater(t, result.Faults, 6)
	assert.Less(t, result.Faults, 40)
}
