package oci

import (
	"bytes"
	"errors"
	"io/fs"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"sigs.k8s.io/yaml"
)

// The media types.
const (
	chartConfig   = "application/vnd.cncf.helm.config.v1+json"
	chartLayer    = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	oldChartLayer = "application/tar+gzip"
	fluxLayer     = "application/vnd.cncf.flux.content.v1.tar+gzip"
)

const chartFile = "Chart.yaml"

// artifact is an unpacked chart or folder. It never changes.
type artifact struct {
	digest string
	files  fs.FS
	// chartVersion is nil if the files have no Chart.yaml at their root.
	chartVersion *string
	// size estimates the memory that the files take.
	size int
}

// chooseLayer goes by media type, since an artifact can have further layers, such as a chart's provenance.
func chooseLayer(descriptor *remote.Descriptor) (layer v1.Descriptor, isChart bool, _ error) {
	manifest, err := v1.ParseManifest(bytes.NewReader(descriptor.Manifest))
	// For a signed manifest of schema 1, the client takes the registry's word for the digest.
	if err != nil || !descriptor.MediaType.IsImage() {
		return layer, false, refuse("it is neither a chart nor a folder of manifests: its manifest is invalid, or is an index")
	}
	var found []v1.Descriptor
	for _, l := range manifest.Layers {
		if l.MediaType == chartLayer || l.MediaType == fluxLayer || l.MediaType == oldChartLayer && manifest.Config.MediaType == chartConfig {
			found = append(found, l)
		}
	}
	switch {
	case len(found) != 1:
		return layer, false, refuse("it must have one layer of the type %s or %s, and has %d: push it with \"helm push\" or \"flux push artifact\"", chartLayer, fluxLayer, len(found))
	case !validDigest.MatchString(found[0].Digest.String()):
		return layer, false, refuse("its layer has no SHA-256 digest")
	case found[0].Size > maxArchiveBytes:
		return layer, false, errArchiveTooLarge
	default:
		return found[0], found[0].MediaType != fluxLayer, nil
	}
}

func newArtifact(digest string, archive []byte, isChart bool) (*artifact, error) {
	files, size, err := unpack(archive)
	if err == nil && isChart {
		files, err = chartFolder(files)
	}
	if err != nil {
		return nil, err
	}
	version, err := chartVersion(files)
	if err == nil && isChart && version == nil {
		err = refuse("the chart has no %s", chartFile)
	}
	return &artifact{digest: digest, files: files, chartVersion: version, size: size}, err
}

// chartFolder returns the one folder into which Helm packages a chart.
func chartFolder(files fs.FS) (fs.FS, error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil || len(entries) != 1 || !entries[0].IsDir() {
		return nil, refuse("the chart's archive must have all its files in one folder: make it with \"helm package\"")
	}
	return fs.Sub(files, entries[0].Name())
}

func chartVersion(files fs.FS) (*string, error) {
	content, err := fs.ReadFile(files, chartFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var chart struct {
		Version string `json:"version"`
	}
	if err != nil || len(content) > maxChartYAMLBytes || yaml.Unmarshal(content, &chart) != nil {
		return nil, refuse("%s is not valid YAML of at most %d MiB", chartFile, maxChartYAMLBytes>>20)
	}
	return &chart.Version, nil
}
