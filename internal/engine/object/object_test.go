package object_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
)

func TestHashContentTellsApartWhatDiffersInAnyWay(t *testing.T) {
	seen := map[uint64]string{}
	for _, text := range []string{
		"{}", "a: null", "a: ''", "a: {}", "a: []", "a: 0", "a: false", "a: '0'", "a: 0.5", "a: 'null'", "b: 0", "a: [[]]",
		"a: [1, 2]", "a: [2, 1]", "a: [[1], 2]", "{a: 1, b: 2}", "{a: 2, b: 1}", "a: b", "b: a",
	} {
		hash, err := object.HashContent(objecttest.Parse(t, text))
		require.NoError(t, err)
		again, err := object.HashContent(objecttest.Parse(t, text))
		require.NoError(t, err)
		assert.Equal(t, hash, again, text)
		assert.Empty(t, seen[hash], text)
		seen[hash] = text
	}
}

func TestAVersionKeepsOneFingerprintForEachWriter(t *testing.T) {
	live := objecttest.Live(t, "metadata: {name: x}")
	first, second, other := object.Fingerprint{Writer: 1, Content: 1}, object.Fingerprint{Writer: 1, Content: 2}, object.Fingerprint{Writer: 2, Content: 1}
	for _, fingerprint := range []object.Fingerprint{first, other, second} {
		live.Verify(fingerprint)
	}
	assert.Equal(t, []bool{false, true, true}, []bool{live.Verified(first), live.Verified(second), live.Verified(other)})
}
