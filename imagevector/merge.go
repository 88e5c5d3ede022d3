package imagevector

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
)

const overwriteVariable = "IMAGEVECTOR_OVERWRITE"

// Merge returns v with overwrite laid over it. An entry with the same name, ranges and architectures as an
// earlier one changes that one, and keeps its tag unless it has its own. The others are appended.
func (v Vector) Merge(overwrite Vector) Vector {
	var merged []entry
	positions := map[[4]string]int{}
	for _, e := range slices.Concat(v.entries, overwrite.entries) {
		key := [4]string{e.Name, e.runtime.text, e.target.text, fmt.Sprintf("%#v", e.architectures)}
		i, known := positions[key]
		if !known {
			positions[key], merged = len(merged), append(merged, e)
			continue
		}
		// A mirror often pins a digest, so the replaced tag lives on as the version.
		e.Version = cmp.Or(e.Version, merged[i].Version, merged[i].Tag)
		if e.Ref == "" {
			e.Tag = cmp.Or(e.Tag, merged[i].Tag)
		}
		merged[i] = e
	}
	return Vector{merged}
}

// MergeEnv merges in the file that the environment variable IMAGEVECTOR_OVERWRITE names, if it is set.
func (v Vector) MergeEnv() (Vector, error) {
	path := os.Getenv(overwriteVariable)
	if path == "" {
		return v, nil
	}
	overwrite, err := parseFile(path)
	if err != nil {
		return Vector{}, fmt.Errorf("%s=%s: %w", overwriteVariable, path, err)
	}
	return v.Merge(overwrite), nil
}

func parseFile(path string) (Vector, error) {
	file, err := os.Open(path)
	if err != nil {
		return Vector{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return Vector{}, err
	}
	return Parse(data)
}
