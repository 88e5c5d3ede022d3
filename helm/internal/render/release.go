package render

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"io"
	"slices"

	chart "helm.sh/helm/v4/pkg/chart/v2"
	release "helm.sh/helm/v4/pkg/release/v1"
)

// Release is a revision that Helm itself has installed.
type Release struct {
	Manifest *Manifest
	Revision int
	stored   release.Release
}

// ParseRelease reads the key "release" of one of Helm's Secrets.
func ParseRelease(encoded []byte) (*Release, error) {
	r := &Release{Manifest: &Manifest{}}
	err := Unzip(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(encoded)), &r.stored)
	if err != nil {
		return nil, err
	}
	r.Revision = r.stored.Version
	if r.Manifest.Objects, err = parseStream("manifest", []byte(r.stored.Manifest)); err != nil {
		return nil, err
	}
	r.Manifest.Hooks, err = parseHooks(r.stored.Hooks)
	sortHooks(r.Manifest.Hooks)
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

// IsOf reports whether Helm was given this chart and these values. It cannot speak for the subcharts, which a release
// does not hold.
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
