package record

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func items(names ...string) (list []Item) {
	for _, name := range names {
		list = append(list, Item{Version: "v1", Kind: "ConfigMap", Name: name, Removal: Delete})
	}
	return list
}

func TestItemsAreFoundInAnyOrder(t *testing.T) {
	e := &Entry{Objects: items("a", "b", "c")}
	assert.True(t, e.Lists(items("c", "a")))
	assert.False(t, e.Lists(items("a", "d")))
	assert.Equal(t, items("b"), Without(e.Objects, items("c", "x", "a")))
	assert.Equal(t, items("a", "b", "c", "d"), Union(e.Objects, items("d", "a")))

	kept := items("b", "d", "d")
	kept[0].Removal = Keep
	assert.False(t, e.Lists(kept[:1]), "the way of removal has changed")
	e.Add(kept)
	assert.Equal(t, []Item{items("a")[0], kept[0], items("c")[0], kept[1]}, e.Objects)
}

func TestAReadOnlyStoreDiscardsChangesAndOldRecordsStayAsTheyWere(t *testing.T) {
	store := Memory()
	note := func(value string) func(*Record) {
		return func(r *Record) {
			r.Insert(func(_, _ string) bool { return false }, "a")
			r.Entry("a").SetNote("k", value)
		}
	}
	get := func() *Record {
		r, err := ReadOnly(store).Get(t.Context())
		require.NoError(t, err)
		return r
	}
	require.NoError(t, store.Update(t.Context(), note("first")))
	first := get()
	require.NoError(t, ReadOnly(store).Update(t.Context(), note("planned")))
	assert.Same(t, first, get())

	require.NoError(t, store.Update(t.Context(), note("")))
	assert.Empty(t, get().Components, "an entry that says nothing is dropped")
	assert.Equal(t, "first", first.Entry("a").Notes["k"])
}
