package seed_test

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/tests/seed"
)

func TestTheCommandLineWinsOverTheDefaults(t *testing.T) {
	original := flag.CommandLine
	t.Cleanup(func() { flag.CommandLine = original })
	t.Setenv("RAPID_SEED", "")
	t.Setenv("RAPID_CHECKS", "")
	flag.CommandLine = flag.NewFlagSet("test", flag.ContinueOnError)
	start, checks := flag.Uint64("rapid.seed", 0, ""), flag.Int("rapid.checks", 100, "")
	flag.Bool("rapid.nofailfile", false, "")

	t.Run("without flags", func(t *testing.T) {
		seed.Default(t, 5)
		assert.EqualValues(t, 1, *start)
		assert.Equal(t, 5, *checks)
	})
	assert.Equal(t, 100, *checks)

	// Zero asks rapid for a random seed.
	require.NoError(t, flag.CommandLine.Parse([]string{"-rapid.seed=0"}))
	seed.Default(t, 6)
	assert.Zero(t, *start)
	assert.Equal(t, 6, *checks)
}
