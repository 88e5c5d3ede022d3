package descriptor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/manifest"
)

const (
	// File is the descriptor's name, as a file and as a key.
	File = "dogu.json"
	// MaxBytes limits a descriptor's size.
	MaxBytes = 256 << 10
)

// descriptorJSON overrides the fields that are written differently from how they are held.
type descriptorJSON struct {
	Descriptor
	Version                            string
	Dependencies, OptionalDependencies []json.RawMessage
	// HealthCheck is how old files give their one check.
	HealthCheck *HealthCheck
}

// Parse reads and checks a dogu.json. Keys may be in any case, and unknown ones are ignored. Its errors are
// terminal, and name origin and the field or the line.
func Parse(origin string, data []byte) (*Descriptor, error) {
	if len(data) > MaxBytes {
		return nil, component.Invalid(origin, "larger than the limit of %d KiB", MaxBytes>>10)
	}
	text, err := manifest.Text(origin, data)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, component.Invalid(origin, "line 1: not JSON: the file is empty")
	}
	// A ConfigMap holds only UTF-8, and a stray byte in a description is no reason to refuse.
	if text, err = manifest.JSON(origin, bytes.ToValidUTF8(text, []byte("?"))); err != nil {
		return nil, err
	}
	d, err := decodeDescriptor(text)
	if err != nil {
		return nil, component.Invalid(origin, "%w", err)
	}
	return d, nil
}

func decodeDescriptor(text []byte) (*Descriptor, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("larger than the limit of %d KiB once it is in UTF-8", MaxBytes>>10)
	}
	var file descriptorJSON
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, ExplainJSON(err)
	}
	d := &file.Descriptor
	d.Text = text
	if err := CheckName("Name", d.Name); err != nil {
		return nil, err
	}
	var err error
	if d.Version, err = ParseVersion(file.Version); err != nil {
		return nil, component.Invalid("Version", "%w", err)
	}
	if d.Dependencies, err = decodeDependencies("Dependencies", file.Dependencies); err != nil {
		return nil, err
	}
	if d.OptionalDependencies, err = decodeDependencies("OptionalDependencies", file.OptionalDependencies); err != nil {
		return nil, err
	}
	if file.HealthCheck != nil && file.HealthCheck.Type != "" {
		d.HealthChecks = append(d.HealthChecks, *file.HealthCheck)
	}
	d.fillDefaults()
	return d, d.check()
}

func decodeDependencies(field string, list []json.RawMessage) ([]Dependency, error) {
	var dependencies []Dependency
	for i, raw := range list {
		at := fmt.Sprintf("%s[%d]", field, i)
		var given struct{ Type, Name, Version string }
		// Old files have bare names.
		if json.Unmarshal(raw, &given.Name) != nil {
			if err := json.Unmarshal(raw, &given); err != nil {
				return nil, component.Invalid(at, "%w", ExplainJSON(err))
			}
		}
		d := Dependency{Type: cmp.Or(DependencyType(strings.ToLower(given.Type)), DependencyApp), Name: given.Name}
		if !slices.Contains([]DependencyType{DependencyApp, DependencyClient, DependencyPackage}, d.Type) {
			return nil, component.Invalid(at+".Type", "%q is not dogu, client or package", given.Type)
		}
		var err error
		if d.Version, err = ParseConstraint(given.Version); d.Type == DependencyPackage {
			d.Version = Constraint{}
		} else if err != nil {
			return nil, component.Invalid(at+".Version", "%w", err)
		}
		if d.Type == DependencyApp {
			_, d.Name = path.Split(d.Name)
			if err := checkSimpleName(at+".Name", d.Name); err != nil {
				return nil, err
			}
		}
		dependencies = append(dependencies, d)
	}
	return dependencies, nil
}

func (d *Descriptor) fillDefaults() {
	for i, port := range d.ExposedPorts {
		d.ExposedPorts[i].Type = cmp.Or(strings.ToLower(port.Type), "tcp")
	}
	for i, account := range d.ServiceAccounts {
		d.ServiceAccounts[i].Kind = cmp.Or(strings.ToLower(account.Kind), AppAccount)
	}
	for i := range d.HealthChecks {
		c := &d.HealthChecks[i]
		if c.Type = strings.ToLower(c.Type); c.Type == "http" {
			c.Port = cmp.Or(c.Port, 80)
		}
	}
}

// ExplainJSON puts an error in the file's terms instead of Go's.
func ExplainJSON(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := map[reflect.Kind]string{
		reflect.String: "a string", reflect.Bool: "true or false", reflect.Int32: "a port number", reflect.Slice: "a list", reflect.Struct: "an object",
	}[mismatch.Type.Kind()]
	if mismatch.Field == "" {
		return fmt.Errorf("expected %s, found %s", wanted, mismatch.Value)
	}
	return component.Invalid(strings.TrimPrefix(mismatch.Field, "Descriptor."), "expected %s, found %s", wanted, mismatch.Value)
}
