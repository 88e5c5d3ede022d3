package descriptor_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
)

func version(t *testing.T, text string) descriptor.Version {
	t.Helper()
	v, err := descriptor.ParseVersion(text)
	require.NoError(t, err)
	return v
}

func TestVersionsCompareLeftToRight(t *testing.T) {
	ascending := []string{"0", "1-1", "1.2.3", "1.2.3-4", "1.2.3-10", "1.2.3.1-1", "1.10", "20260101120000"}
	for i, a := range ascending {
		for j, b := range ascending {
			assert.Equal(t, cmp.Compare(i, j), version(t, a).Compare(version(t, b)), "%s and %s", a, b)
		}
	}
	assert.Zero(t, version(t, "1.2").Compare(version(t, "1.02.0.0-0")))
}

func TestMalformedVersionsAreRefused(t *testing.T) {
	for _, text := range []string{"", "v1", "1.", "1..2", "1-", "-1", "+1", "1-2-3", "1.2.3.4.5", "1.0-rc1", " 1", "1_0", strings.Repeat("9", 30)} {
		_, err := descriptor.ParseVersion(text)
		assert.True(t, component.IsTerminal(err), "%q", text)
	}
}

func TestConstraintsAllowWhatTheirOperatorSays(t *testing.T) {
	for text, want := range map[string]string{"": "123", "2": "2", "=2": "2", "==2.0": "2", "<2": "1", "<=2": "12", ">2": "3", ">= 2": "23"} {
		c, err := descriptor.ParseConstraint(text)
		require.NoError(t, err)
		allowed := ""
		for _, v := range []string{"1", "2", "3"} {
			if c.Allows(version(t, v)) {
				allowed += v
			}
		}
		assert.Equal(t, want, allowed, "%q", text)
	}
	for _, text := range []string{"=>1", "<>1", "~1", ">=", ">1, <2"} {
		_, err := descriptor.ParseConstraint(text)
		assert.Error(t, err, text)
	}
}

func FuzzVersion(f *testing.F) {
	f.Add("1.2.3.4-5", ">=1.2")
	f.Fuzz(func(t *testing.T, text, condition string) {
		v, err := descriptor.ParseVersion(text)
		if err != nil {
			require.True(t, component.IsTerminal(err))
			return
		}
		require.Equal(t, text, v.String())
		require.Regexp(t, `^\d+(\.\d+){0,3}(-\d+)?$`, text)
		if c, err := descriptor.ParseConstraint(condition); err == nil {
			again, err := descriptor.ParseConstraint(c.String())
			require.NoError(t, err)
			require.Equal(t, c.Allows(v), again.Allows(v))
		}
	})
}
