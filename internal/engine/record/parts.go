package record

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"iter"
	"maps"
	"regexp"
	"slices"

	"github.com/deploykit/deploykit/internal/fields"
)

// This file stores a large record under many keys of its ConfigMap, so that a change sends only the keys that differ.
// One patch changes them all, so the change is still atomic.

// entriesPerPart is the mean.
const entriesPerPart = 8

// parts has the parts of a record by their keys.
type parts map[string]*part

// part is a run of entries.
type part struct {
	entries []*Entry
	next    string
	// size is the length of the JSON.
	size int
}

// cut begins a part at each entry whose name has a certain checksum. So the bounds of a part do not depend on the
// entries of any other, and a change to one entry touches at most two parts.
func cut(entries []*Entry) iter.Seq2[string, *part] {
	return func(yield func(string, *part) bool) {
		key, start, used := firstKey, 0, map[uint32]bool{}
		for i, e := range entries {
			sum := crc32.ChecksumIEEE([]byte(e.Name))
			if i == 0 || sum%entriesPerPart != 0 || used[sum] {
				continue
			}
			next := fmt.Sprintf("record-%08x.json", sum)
			if !yield(key, &part{entries: entries[start:i], next: next}) {
				return
			}
			key, start, used[sum] = next, i, true
		}
		yield(key, &part{entries: entries[start:]})
	}
}

// encodeParts also returns the size that the record would have in wholeFormat, so that both formats have one limit.
func encodeParts(entries []*Entry, stored parts) (_ encoded, size int, _ error) {
	e := encoded{data: fields.Map{}, parts: make(parts, len(stored))}
	for key, p := range cut(entries) {
		if old := stored[key]; old != nil && old.next == p.next && equalEntries(old.entries, p.entries) {
			p.size = old.size
		} else {
			text, err := p.encode(key)
			if err != nil {
				return encoded{}, 0, err
			}
			e.data[key], p.size = text, len(text)
		}
		e.parts[key], size = p, size+p.size
	}
	const link = len(`{"components":[],"next":"record-01234567.json"}`) - len(",")
	return e, size - (len(e.parts)-1)*link, nil
}

func (p *part) encode(key string) (string, error) {
	d := document{Components: p.entries, Next: p.next}
	if key == firstKey {
		d.Version = partedFormat
	}
	text, err := json.Marshal(d)
	return string(text), err
}

// decodeParts follows the chain. It refuses a part that is not on it, since the next write would remove its entries.
func decodeParts(data fields.Map, first document) (entries []*Entry, found parts, err error) {
	found = make(parts, len(data))
	for key, d := firstKey, first; ; key = d.Next {
		if key != firstKey {
			if d, err = decodeKey(data, key); err != nil {
				return nil, nil, err
			}
		}
		text, _ := data[key].(string)
		entries, found[key] = append(entries, d.Components...), &part{entries: d.Components, next: d.Next, size: len(text)}
		if d.Components == nil || d.Next != "" && (found[d.Next] != nil || !isPartKey(d.Next)) {
			return nil, nil, damaged(key, "damaged")
		}
		if d.Next == "" {
			break
		}
	}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		if found[key] == nil && isPartKey(key) {
			return nil, nil, damaged(key, "not the next of any other, so the record is damaged")
		}
	}
	return entries, found, nil
}

var isPartKey = regexp.MustCompile(`^record-[0-9a-f]{8}\.json$`).MatchString
