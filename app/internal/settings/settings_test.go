package settings_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/app/internal/settings"
)

// entries reads "path=value path=value".
func entries(text string) settings.Entries {
	all := settings.Entries{}
	for pair := range strings.FieldsSeq(text) {
		path, value, _ := strings.Cut(pair, "=")
		all[path] = []byte(value)
	}
	return all
}

func TestOverlayDropsWhatIsInTheWay(t *testing.T) {
	for name, test := range map[string]struct{ lower, upper, want string }{
		"the upper value wins":     {"a=1 b=1", "a=2", "a=2 b=1"},
		"folders merge":            {"a/b=1", "a/c=2", "a/b=1 a/c=2"},
		"a value hides a folder":   {"a/b/c=1", "a=2", "a=2"},
		"a folder hides a value":   {"a=1", "a/b/c=2", "a/b/c=2"},
		"a prefix is not a folder": {"ab=1", "a/b=2", "ab=1 a/b=2"},
	} {
		all := settings.Overlay(entries(test.lower), entries(test.upper))
		assert.Equal(t, entries(test.want), all, name)
		assert.NoError(t, settings.CheckPaths(all), name)
	}
}

func TestPathsThatFitNoFolderAreRefused(t *testing.T) {
	for _, text := range []string{"a=1 a/b=2", "/a=1", "../a=1", "a//b=1", ".=1"} {
		assert.Error(t, settings.CheckPaths(entries(text)), text)
	}
}

func TestAnEditStaysButDoesNotWinOverOurs(t *testing.T) {
	_, data, err := settings.MergeDocument(nil, entries("edited=old dropped=old ours=1"))
	require.NoError(t, err)
	data[settings.DocumentKey] = []byte("{edited: theirs, dropped: old, ours: theirs, added: theirs}")

	all, next, err := settings.MergeDocument(data, entries("ours=1"))
	require.NoError(t, err)
	assert.Equal(t, entries("edited=theirs ours=1 added=theirs"), all)
	others, err := settings.OthersEntries(next)
	require.NoError(t, err)
	assert.Equal(t, entries("edited=theirs added=theirs"), others)
}

func TestKeysTellDotsFromSlashes(t *testing.T) {
	for path, key := range map[string]string{"a/b": "a.b", "a.b": "a..b", "a/b.c/d": "a.b..c.d", "a..b": "a....b"} {
		assert.Equal(t, key, settings.KeyOf(path))
		assert.Equal(t, path, settings.PathOf(key))
	}
}
