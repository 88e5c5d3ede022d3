package operators_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

var (
	cp *deploytest.ControlPlane

	first    = flag.Uint64("operators.first", 1, "the seed of the first operator")
	count    = flag.Uint64("operators.count", 0, "how many operators to test (default 6, or 1 under -short)")
	sequence = flag.String("operators.sequence", "", "run only this sequence, as a failure prints it")
	standard = flag.Bool("operators.standard", false, "run the standard sequences too, which takes minutes for each operator")
	target   = flag.String("operators.target", "", "put all features of TestAllFeaturesAtOnce in this place, such as shoot")
	expected = flag.String("operators.expect", "", "pass only if an operator breaks this promise, and stop there")
)

func TestMain(m *testing.M) {
	opts := fixture.WithOwners()
	opts.ControllerManager = true
	opts.CRDs = slices.Concat(opts.CRDs, backupentrytest.CRDs(), standInCRDs())
	if err := backupentrytest.AddToScheme(opts.Scheme); err != nil {
		panic(err)
	}
	os.Exit(deploytest.Main(m, &cp, opts))
}

func TestRandomOperatorsKeepThePromises(t *testing.T) {
	startStandIns(t)
	n := cmp.Or(*count, 6)
	if *count == 0 && testing.Short() {
		n = 1
	}
	var isFound atomic.Bool
	t.Cleanup(func() {
		assert.Equal(t, *expected != "", isFound.Load(), "whether an operator has broken %q", *expected)
	})
	for seed := *first; seed < *first+n; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if t.Parallel(); isFound.Load() {
				t.SkipNow()
			}
			op := draw(seed)
			subject := op.subject()
			subject.Sequence, subject.SkipStandard = *sequence, !*standard
			switch v := operatortest.Check(t, cp, subject).Violation; {
			case v == nil:
			case *expected == "":
				t.Errorf("%s\n%s\nTo repeat it: make soak FIRST=%d OPERATORS=1 SEQUENCE=%q", v, op, seed, v.Sequence)
			case string(v.Promise) == *expected:
				isFound.Store(true)
				t.Logf("operator %d: %s", seed, v)
			}
		})
	}
}
