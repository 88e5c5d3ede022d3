package record

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/tests/seed"
)

func TestDecode(t *testing.T) {
	const (
		a, b          = `"components":[{"name":"a","notes":{"k":"v"}}]`, `"components":[{"name":"b"}]`
		second, third = "record-00000002.json", "record-00000003.json"
		head          = `{"version":2,` + a + `,"next":"` + second + `"}`
	)
	for name, c := range map[string]struct {
		data    fields.Map
		entries int
		refusal string
	}{
		"whole":                      {data: fields.Map{firstKey: `{"version":1,` + a + `}`}, entries: 1},
		"whole, put back over parts": {data: fields.Map{firstKey: `{"version":1,` + a + `}`, second: `{` + b + `}`}, entries: 1},
		"parts":                      {data: fields.Map{firstKey: head, second: `{` + b + `}`, "remark": "someone's"}, entries: 2},
		"no key":                     {refusal: "record.json is missing"},
		"a null entry":               {data: fields.Map{firstKey: `{"version":1,"components":[null]}`}, refusal: "record.json is damaged"},
		"no version":                 {data: fields.Map{firstKey: `{"components":[]}`}, refusal: "record.json is damaged"},
		"cut short":                  {data: fields.Map{firstKey: `{`}, refusal: "record.json is damaged"},
		"newer":                      {data: fields.Map{firstKey: `{"components":"elsewhere","version":3}`}, refusal: "format version 3"},
		"parts that claim version 1": {data: fields.Map{firstKey: `{"version":1,` + a + `,"next":"` + second + `"}`, second: `{` + b + `}`}, refusal: "record.json is damaged"},
		"a missing part":             {data: fields.Map{firstKey: head}, refusal: second + " is missing"},
		"a part that is cut short":   {data: fields.Map{firstKey: head, second: `{"comp`}, refusal: second + " is damaged"},
		"an emptied part":            {data: fields.Map{firstKey: head, second: `{}`}, refusal: second + " is damaged"},
		"a bad entry in a part":      {data: fields.Map{firstKey: head, second: `{"components":[{}]}`}, refusal: second + " is damaged"},
		"a loop":                     {data: fields.Map{firstKey: head, second: `{` + b + `,"next":"` + second + `"}`}, refusal: second + " is damaged"},
		"a link to any text":         {data: fields.Map{firstKey: head, second: `{` + b + `,"next":"call this number"}`}, refusal: second + " is damaged"},
		"a part off the chain":       {data: fields.Map{firstKey: head, second: `{` + b + `}`, third: `{` + b + `}`}, refusal: third + " is not the next"},
	} {
		if got := decode(c.data); c.refusal != "" {
			assert.ErrorContains(t, got.err, c.refusal, name)
			assert.True(t, component.IsTerminal(got.err), name)
		} else if assert.NoError(t, got.err, name) {
			assert.Equal(t, "v", got.record.Entry("a").Notes["k"], name)
			assert.Len(t, got.record.Components, c.entries, name)
		}
	}
}

func recordOf(entries, noteBytes int) *Record {
	r := &Record{}
	for i := range entries {
		r.Components = append(r.Components, &Entry{Name: fmt.Sprint("node-", i), Notes: map[string]string{"k": strings.Repeat("v", noteBytes)}})
	}
	return r
}

func wholeText(t require.TestingT, r *Record) string {
	entries, err := json.Marshal(r.Components)
	require.NoError(t, err)
	return `{"version":1,"components":` + string(entries) + `}`
}

func TestOnlyARecordWithManyEntriesAndManyBytesHasParts(t *testing.T) {
	for _, r := range []*Record{recordOf(manyEntries, 10_000), recordOf(500, 10)} {
		e, err := r.encode(nil)
		require.NoError(t, err)
		assert.Equal(t, encoded{data: fields.Map{firstKey: wholeText(t, r)}}, e)
	}
	e, err := recordOf(manyEntries+1, 1000).encode(nil)
	require.NoError(t, err)
	assert.Greater(t, len(e.data), 1)
}

func TestPartsHoldAsMuchAsAWholeRecord(t *testing.T) {
	r := recordOf(9000, 60)
	r.Components[0].Notes["k"] += strings.Repeat("v", maxBytes-len(wholeText(t, r)))
	e, err := r.encode(nil)
	require.NoError(t, err)
	var size int
	for _, text := range e.data {
		size += len(fmt.Sprint(text))
	}
	assert.Less(t, size, 1<<20)

	r = r.changed(func(r *Record) { r.Components[0].Notes["k"] += "v" })
	_, err = r.encode(e.parts)
	assert.ErrorIs(t, err, errTooLarge)
}

// Names repeat, as they may in a record that someone has edited.
func TestPatchesLeaveWhatAFirstWriteWould(t *testing.T) {
	seed.Default(t, 30)
	rapid.Check(t, func(t *rapid.T) {
		r, data := recordOf(rapid.IntRange(manyEntries-4, manyEntries+20).Draw(t, "entries"), 600), fields.Map{}
		var stored parts
		for range 12 {
			r = r.changed(func(r *Record) {
				switch at := rapid.IntRange(0, len(r.Components)-1).Draw(t, "at"); rapid.IntRange(0, 2).Draw(t, "change") {
				case 0:
					*r.Components[at] = Entry{}
				case 1:
					r.Components[at].Objects = append(r.Components[at].Objects, items("more")...)
				default:
					r.Components = slices.Insert(r.Components, at, &Entry{Name: fmt.Sprint("node-", rapid.IntRange(0, 200).Draw(t, "name")), External: true})
				}
			})
			patch, err := r.encode(stored)
			require.NoError(t, err)
			maps.DeleteFunc(data, func(key string, _ any) bool { return !patch.keeps(key) })
			maps.Copy(data, patch.data)

			first, err := r.encode(nil)
			require.NoError(t, err)
			require.Equal(t, first.data, data)
			read := decode(data)
			require.NoError(t, read.err)
			require.Equal(t, r.Components, read.record.Components)
			stored = rapid.SampledFrom([]parts{patch.parts, read.parts}).Draw(t, "written or read")
		}
	})
}

func TestAChangeToOneEntryWritesAtMostTwoParts(t *testing.T) {
	r := recordOf(300, 200)
	all, err := r.encode(nil)
	require.NoError(t, err)
	for i := 1; i < len(r.Components); i++ {
		without := r.changed(func(r *Record) { *r.Components[i] = Entry{} })
		removal, err := without.encode(all.parts)
		require.NoError(t, err)
		assert.Len(t, removal.data, 1)
		insertion, err := r.encode(removal.parts)
		require.NoError(t, err)
		assert.LessOrEqual(t, len(insertion.data), 2)
	}
}

// A field that equal forgot would never be written.
func TestEachFieldMakesEntriesDiffer(t *testing.T) {
	entryFields := reflect.TypeFor[Entry]().NumField()
	for i := range entryFields + reflect.TypeFor[Item]().NumField() {
		a, b := &Entry{Objects: make([]Item, 1)}, &Entry{Objects: make([]Item, 1)}
		require.True(t, a.equal(b))
		var value reflect.Value
		if i < entryFields {
			value = reflect.ValueOf(b).Elem().Field(i)
		} else {
			value = reflect.ValueOf(&b.Objects[0]).Elem().Field(i - entryFields)
		}
		switch value.Kind() {
		case reflect.String:
			value.SetString("other")
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Map:
			value.Set(reflect.ValueOf(map[string]string{"k": "v"}))
		default:
			value.SetZero()
		}
		assert.False(t, a.equal(b), "%+v", b)
	}
}
