// Package render turns a chart into objects with Helm's engine. It talks to no server.
package render

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/sized"
)

// The limits of a chart's folder or archive. Helm limits what an archive unpacks to.
const (
	maxBytes = 64 << 20
	maxFiles = 10_000
)

var errTooLarge = fmt.Errorf("the chart is over the limit of %d MiB or %d files", maxBytes>>20, maxFiles)

// Source is a chart as it was read.
type Source struct {
	// Digest changes with the content.
	Digest string
	// One of these is set.
	files   []*archive.BufferedFile
	packed  []byte
	fetched fs.FS
}

// FromArchive returns the chart in a .tgz.
func FromArchive(packed []byte) (Source, error) {
	if len(packed) > maxBytes {
		return Source{}, errTooLarge
	}
	key := maphash.Bytes(archiveSeed, packed)
	digest, found := archiveDigests.Get(key)
	if !found {
		sum := sha256.Sum256(packed)
		digest = hex.EncodeToString(sum[:])
		archiveDigests.Add(key, digest, len(digest))
	}
	return Source{Digest: digest, packed: packed}, nil
}

// archiveDigests goes by a hash that is ten times faster than the digest, and holds only within this process.
var archiveDigests, archiveSeed = sized.New[uint64, string](64 << 10), maphash.MakeSeed()

// FromFetched returns a chart that was packaged, so that .helmignore has done its work. It reads nothing yet.
func FromFetched(files fs.FS, digest string) Source { return Source{Digest: digest, fetched: files} }

// readFolder calls willRead before it reads a file or lists a folder.
func readFolder(fsys fs.FS, willRead func(path string)) (s Source, err error) {
	rules := ignore.Empty()
	willRead(".")
	if _, err := fs.Stat(fsys, ignore.HelmIgnore); err == nil {
		willRead(ignore.HelmIgnore)
	}
	if text, err := fs.ReadFile(fsys, ignore.HelmIgnore); err == nil {
		if rules, err = ignore.Parse(bytes.NewReader(text)); err != nil {
			return s, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
		}
	}
	rules.AddDefaults()
	return readFiles(fsys, rules, willRead)
}

// readFiles refuses a symbolic link, which could lead out of the chart.
func readFiles(fsys fs.FS, rules *ignore.Rules, willRead func(path string)) (s Source, err error) {
	hash, total := sha256.New(), int64(0)
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		switch {
		case err != nil:
			return err
		case rules.Ignore(name, info) && entry.IsDir():
			return fs.SkipDir
		case rules.Ignore(name, info):
			return nil
		}
		switch willRead(name); {
		case entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			return fmt.Errorf("%s is a symbolic link or a special file: put a copy in its place, or use the archive from helm package", name)
		}
		if total += info.Size(); total > maxBytes || len(s.files) == maxFiles {
			return errTooLarge
		}
		data, err := fs.ReadFile(fsys, name)
		data = bytes.TrimPrefix(data, []byte("\ufeff"))
		_, _ = fmt.Fprintf(hash, "%q %d\n%s", name, len(data), data) // A hash takes all.
		if path.Base(name) == chartutil.ValuesfileName {
			data = manifest.RespellEscapes(data)
		}
		s.files = append(s.files, &archive.BufferedFile{Name: name, Data: data})
		return err
	})
	s.Digest = hex.EncodeToString(hash.Sum(nil))
	return s, err
}

// load returns the chart without the subcharts that values switch off.
func (s Source) load(values map[string]any) (c *chart.Chart, err error) {
	if s.fetched != nil {
		if s, err = readFiles(s.fetched, ignore.Empty(), func(string) {}); err != nil {
			return nil, err
		}
	}
	if s.packed != nil {
		c, err = loader.LoadArchive(bytes.NewReader(s.packed))
	} else {
		c, err = loader.LoadFiles(s.files)
	}
	if err != nil {
		return nil, err
	}
	if c.Metadata.Type == "library" {
		return nil, errors.New("the type in Chart.yaml is library, which cannot be installed")
	}
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == wanted.Name }) {
			return nil, fmt.Errorf("the dependency %s of Chart.yaml is not in charts/: run helm dependency build", wanted.Name)
		}
	}
	return c, chartutil.ProcessDependencies(c, values)
}

func eachChart(c *chart.Chart, do func(*chart.Chart) error) error {
	errs := []error{do(c)}
	for _, sub := range c.Dependencies() {
		errs = append(errs, eachChart(sub, do))
	}
	return errors.Join(errs...)
}

// emptyTemplate returns the name of a file of no bytes that could have had objects, or "".
func emptyTemplate(c *chart.Chart) (name string) {
	_ = eachChart(c, func(c *chart.Chart) error { // Nothing fails.
		for _, file := range c.Templates {
			if base := path.Base(file.Name); len(file.Data) == 0 && base != "NOTES.txt" && !strings.HasPrefix(base, ".") {
				name = path.Join(c.ChartFullPath(), file.Name)
			}
		}
		return nil
	})
	return name
}

// confineSchema drops the references of a values schema to other documents, which Helm would read or fetch.
func confineSchema(c *chart.Chart) error {
	if len(bytes.TrimSpace(c.Schema)) == 0 {
		return nil
	}
	var schema any
	text, err := manifest.JSON("values.schema.json", c.Schema)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&schema)
	}
	if err == nil {
		dropReferences(schema)
		c.Schema, err = json.Marshal(schema)
	}
	if err != nil {
		return fmt.Errorf("%s/values.schema.json: %w", c.ChartFullPath(), err)
	}
	return nil
}

// drafts are built into the validator.
var drafts = []string{"schema", "draft-04/schema", "draft-06/schema", "draft-07/schema", "draft/2019-09/schema", "draft/2020-12/schema"}

func dropReferences(schema any) {
	items, _ := schema.([]any)
	for _, item := range items {
		dropReferences(item)
	}
	keywords, _ := schema.(map[string]any)
	for keyword, value := range keywords {
		target, isText := value.(string)
		_, address, _ := strings.Cut(strings.TrimSuffix(target, "#"), "://")
		draft, isStandard := strings.CutPrefix(address, "json-schema.org/")
		isReference := keyword == "$ref" || keyword == "$dynamicRef" || keyword == "$recursiveRef"
		if isText && (isReference && !strings.HasPrefix(target, "#") || keyword == "$schema" && (!isStandard || !slices.Contains(drafts, draft))) {
			delete(keywords, keyword)
		}
		dropReferences(value)
	}
}
