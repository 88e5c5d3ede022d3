package render

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"sort"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
)

// Release is a revision that Helm itself has installed.
type Release struct {
	Manifest *Manifest
	Revision int
	// HasFailed says that Helm may not have applied all of it.
	HasFailed bool
	stored    release.Release
}

// ParseRelease reads the key "release" of one of Helm's Secrets.
func ParseRelease(encoded []byte) (*Release, error) {
	r := &Release{Manifest: &Manifest{fromHelm: true}}
	err := Unzip(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)), &r.stored)
	if err != nil {
		return nil, err
	}
	r.Revision = r.stored.Version
	documents := releaseutil.SplitManifests(r.stored.Manifest)
	order := releaseutil.BySplitManifestsOrder(slices.Collect(maps.Keys(documents)))
	sort.Sort(order)
	for _, name := range order {
		objects, err := parse(name, documents[name])
		if err != nil {
			return nil, err
		}
		r.Manifest.Objects = append(r.Manifest.Objects, objects...)
	}
	r.Manifest.Hooks, err = parseHooks(r.stored.Hooks)
	return r, err
}

// Unzip decodes gzipped JSON, of no more than a chart's size.
func Unzip(packed io.Reader, into any) error {
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	return json.NewDecoder(io.LimitReader(unpacked, maxBytes)).Decode(into)
}

// IsOf reports whether Helm was given this chart and these values. A release does not hold its subcharts, so of
// those only the versions count.
func (r *Release) IsOf(s Source, values map[string]any) bool {
	copied, _ := Normalize(values).(map[string]any)
	c, err := s.load(copied)
	if err != nil || r.stored.Chart == nil || r.stored.Chart.Metadata == nil {
		return false
	}
	describe := func(c *chart.Chart, values map[string]any) string {
		files := map[string][]byte{}
		for _, file := range slices.Concat(c.Templates, c.Files) {
			files[file.Name] = file.Data
		}
		var subcharts []string
		for _, sub := range c.Metadata.Dependencies {
			subcharts = append(subcharts, sub.Name+" "+sub.Version)
		}
		text, _ := json.Marshal([]any{c.Name(), c.Metadata.Version, c.Metadata.AppVersion, files, subcharts, Normalize(c.Values), Normalize(values)}) // They were JSON.
		return string(text)
	}
	return describe(c, values) == describe(r.stored.Chart, r.stored.Config)
}
