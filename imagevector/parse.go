package imagevector

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/manifest"
)

const maxBytes = 1 << 20

var entryKeys = []string{"name", "ref", "repository", "tag", "version", "runtimeVersion", "targetVersion", "architectures"}

// The names of these types appear in the decoder's errors. Their strings take a scalar as it is written,
// so the tag 1.10 does not become 1.1.
type (
	vectorFile struct {
		Images []*imageEntry
		Rest   map[string]yaml.Node `yaml:",inline"`
	}
	imageEntry struct {
		Name, Version        string
		Ref, Repository, Tag *string
		RuntimeVersion       *string `yaml:"runtimeVersion"`
		TargetVersion        *string `yaml:"targetVersion"`
		Architectures        []string
		Rest                 map[string]yaml.Node `yaml:",inline"`
	}
)

// Parse reads a vector from one YAML or JSON document of at most 1 MiB. An empty file is an empty vector.
// Keys that play no part in the choice, such as labels, are ignored.
func Parse(data []byte) (Vector, error) {
	if len(data) > maxBytes {
		return Vector{}, errorf("larger than the limit of %d MiB", maxBytes>>20)
	}
	document, err := manifest.Document("image vector", data)
	if err != nil {
		return Vector{}, err
	}
	file, err := decode(document)
	if err != nil {
		return Vector{}, errorf("%w", err)
	}
	entries := make([]entry, len(file.Images))
	for i, image := range file.Images {
		if image == nil {
			return Vector{}, errorf("images[%d] is empty", i)
		}
		if entries[i], err = image.entry(); err != nil {
			return Vector{}, errorf("images[%d] (%s): %w", i, cmp.Or(image.Name, "unnamed"), err)
		}
	}
	return Vector{entries}, nil
}

func decode(document *yaml.Node) (file vectorFile, err error) {
	if document == nil {
		return file, nil
	}
	if err := document.Decode(&file); err != nil && file.Images == nil {
		return file, fmt.Errorf("no list called images: %w", err)
	} else if err != nil {
		return file, err
	}
	// An overwrite file may have nothing but the registry's CA.
	delete(file.Rest, "caBundle")
	if file.Images == nil && len(file.Rest) > 0 {
		return file, fmt.Errorf("no list called images, only the keys %q", slices.Sorted(maps.Keys(file.Rest)))
	}
	return file, nil
}

func (i *imageEntry) entry() (entry, error) {
	e := entry{architectures: i.Architectures, Image: Image{
		Name: i.Name, Version: i.Version, Ref: ptr.Deref(i.Ref, ""), Repository: ptr.Deref(i.Repository, ""), Tag: ptr.Deref(i.Tag, ""),
	}}
	var runtimeErr, targetErr error
	e.runtime, runtimeErr = parseRange("runtimeVersion", i.RuntimeVersion)
	e.target, targetErr = parseRange("targetVersion", i.TargetVersion)
	return e, cmp.Or(i.checkKeys(), i.checkReference(), runtimeErr, targetErr)
}

// checkKeys refuses a key such as "targetversion", which would be ignored and so change the choice in silence.
func (i *imageEntry) checkKeys() error {
	for _, key := range slices.Sorted(maps.Keys(i.Rest)) {
		for _, known := range entryKeys {
			if strings.EqualFold(strings.TrimSpace(key), known) {
				return fmt.Errorf("key %q must be spelt %q", key, known)
			}
		}
	}
	return nil
}

func (i *imageEntry) checkReference() error {
	switch {
	case i.Ref == nil && i.Repository == nil:
		return errors.New("needs ref or repository")
	case i.Ref != nil && (i.Repository != nil || i.Tag != nil):
		return errors.New("ref excludes repository and tag")
	}
	return cmp.Or(checkWord("name", &i.Name), checkWord("ref", i.Ref), checkWord("repository", i.Repository), checkWord("tag", i.Tag))
}

func checkWord(key string, value *string) error {
	switch {
	case value == nil:
		return nil
	case *value == "":
		return fmt.Errorf("%s must not be empty", key)
	case strings.ContainsFunc(*value, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }):
		return fmt.Errorf("%s %+q has a space or a character that is not ASCII", key, *value)
	default:
		return nil
	}
}

func parseRange(key string, text *string) (versionRange, error) {
	if text == nil {
		return versionRange{}, nil
	}
	constraints, err := semver.NewConstraint(*text)
	if err != nil {
		return versionRange{}, fmt.Errorf("%s %q is not a version range such as \">= 1.30\" or \"1.32.x\"", key, *text)
	}
	return versionRange{*text, constraints}, nil
}
