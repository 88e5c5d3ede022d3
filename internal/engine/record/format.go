package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

const (
	// wholeFormat has all entries under firstKey. In partedFormat, firstKey has the first of a chain of parts.
	wholeFormat, partedFormat = 1, 2
	firstKey                  = "record.json"
	// maxBytes is the limit of a record in wholeFormat. It leaves room in the 1 MiB of a ConfigMap, also for the links of parts.
	maxBytes = 900 << 10
	// A record with more than manyEntries and more than manyBytes is stored in parts. Any other stays in wholeFormat,
	// which every release opens.
	manyEntries, manyBytes = 64, 32 << 10
)

var (
	errDamaged  = errors.New("repair it, or delete the ConfigMap to start a new record")
	errTooLarge = errors.New("split the scope with kube.WithName")
)

func damaged(key, how string) error {
	return component.Terminal(fmt.Errorf("the key %s is %s: %w", key, how, errDamaged))
}

// document is the JSON under one key.
type document struct {
	// Version is stated only under firstKey.
	Version    int      `json:"version,omitempty"`
	Components []*Entry `json:"components"`
	// Next is the key of the next part.
	Next string `json:"next,omitempty"`
}

// encoded is a record as it is to be stored.
type encoded struct {
	// data has the keys to write. It lacks the parts that are stored already.
	data fields.Map
	// parts is nil in wholeFormat.
	parts parts
}

// keeps reports whether a key of the ConfigMap stays as it is.
func (e encoded) keeps(key string) bool { return e.parts[key] != nil && e.data[key] == nil }

// encode reuses what it can of the stored parts, which may be nil.
func (r *Record) encode(stored parts) (encoded, error) {
	if len(r.Components) > manyEntries {
		e, size, err := encodeParts(r.Components, stored)
		if err != nil || size > manyBytes {
			return e, cmp.Or(err, checkSize(size))
		}
	}
	text, err := json.Marshal(document{Version: wholeFormat, Components: r.Components})
	return encoded{data: fields.Map{firstKey: string(text)}}, cmp.Or(err, checkSize(len(text)))
}

func checkSize(size int) error {
	if size <= maxBytes {
		return nil
	}
	return component.Terminal(fmt.Errorf("the record would have %d bytes, and the limit is %d: %w", size, maxBytes, errTooLarge))
}

type decoded struct {
	record *Record
	// parts is nil in wholeFormat.
	parts parts
	err   error
}

// Decode returns the record in a ConfigMap. It refuses a damaged record, and one of a newer format.
func Decode(live *object.Live) (*Record, error) {
	result := decodeLive(live)
	return result.record, result.err
}

func decodeLive(live *object.Live) decoded {
	return object.Derive(live, func() decoded { return decode(object.MapAt(live.Content(), "data")) })
}

func decode(data fields.Map) decoded {
	first, err := decodeKey(data, firstKey)
	switch {
	case first.Version > partedFormat:
		err = fmt.Errorf("the record has format version %d; this release reads up to %d: upgrade deploykit", first.Version, partedFormat)
		return decoded{err: component.Terminal(err)}
	case err != nil:
		return decoded{err: err}
	case first.Version < wholeFormat, first.Version == wholeFormat && first.Next != "":
		return decoded{err: damaged(firstKey, "damaged")}
	}
	result := decoded{record: &Record{Components: first.Components}}
	if first.Version == partedFormat {
		if result.record.Components, result.parts, err = decodeParts(data, first); err != nil {
			return decoded{err: err}
		}
	}
	result.record.index()
	return result
}

// decodeKey returns the version also with an error, since a newer format may have any other fields.
func decodeKey(data fields.Map, key string) (d document, _ error) {
	text, found := data[key].(string)
	if !found {
		return d, damaged(key, "missing, so the record is damaged")
	}
	if json.Unmarshal([]byte(text), &d) != nil || slices.ContainsFunc(d.Components, isDamaged) {
		return d, damaged(key, "damaged")
	}
	return d, nil
}

func isDamaged(e *Entry) bool {
	return e == nil || e.Name == "" || slices.ContainsFunc(e.Objects, func(it Item) bool {
		return it.Kind == "" || it.Version == "" || it.Name == "" || it.Removal != Delete && it.Removal != Keep && it.Removal != Withdraw
	})
}
