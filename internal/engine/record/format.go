package record

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
)

const (
	formatVersion = 1
	dataKey       = "record.json"
	// maxBytes leaves room in the 1 MiB of a ConfigMap.
	maxBytes = 900 << 10
)

var errDamaged = component.Terminal(fmt.Errorf("the key %s is damaged: repair it, or delete the ConfigMap to start a new record", dataKey))

func (r *Record) encode() (string, error) {
	data, err := json.Marshal(r)
	if err == nil && len(data) > maxBytes {
		err = fmt.Errorf("the record would have %d bytes, and the limit is %d: split the scope with kube.WithName", len(data), maxBytes)
	}
	return string(data), component.Terminal(err)
}

type decoded struct {
	record *Record
	err    error
}

// Decode returns the record in a ConfigMap. It refuses a damaged record, and one of a newer format.
func Decode(live *object.Live) (*Record, error) {
	result := object.Derive(live, func() decoded {
		text, _ := object.MapAt(live.Content(), "data")[dataKey].(string)
		r, err := decode([]byte(text))
		return decoded{r, err}
	})
	return result.record, result.err
}

func decode(data []byte) (*Record, error) {
	var header struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(data, &header) == nil && header.Version > formatVersion {
		return nil, component.Terminal(fmt.Errorf("the record has format version %d; this release reads up to %d: upgrade deploykit", header.Version, formatVersion))
	}
	r := &Record{}
	if json.Unmarshal(data, r) != nil || r.Version < 1 || slices.ContainsFunc(r.Components, isDamaged) {
		return nil, errDamaged
	}
	r.index()
	return r, nil
}

func isDamaged(e *Entry) bool {
	return e == nil || e.Name == "" || slices.ContainsFunc(e.Objects, func(it Item) bool {
		return it.Kind == "" || it.Version == "" || it.Name == "" || it.Removal != Delete && it.Removal != Keep && it.Removal != Withdraw
	})
}
