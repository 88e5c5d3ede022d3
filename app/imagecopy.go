package app

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/app/internal/pod"
)

const (
	imageCopyKey = "image.json.gz"
	// maxImageCopyBytes leaves room in the 1 MiB of a Secret.
	maxImageCopyBytes = 900 << 10
)

// imageCopy is what the install uses of the registered version's image, so that repairing it needs no
// registry. It is in a Secret, since the image's manifests may hold some.
type imageCopy struct {
	// Of identifies the image's reference and the descriptor.
	Of           string            `json:"of"`
	ExposedPorts []string          `json:"exposedPorts,omitempty"`
	Env          []string          `json:"env,omitempty"`
	Labels       map[string]string `json:"labels,omitempty"`
	Files        map[string][]byte `json:"files,omitempty"`
}

// packImage returns nil for a copy that would not fit.
func packImage(image *Image, identity string) ([]byte, error) {
	isUnused := func(name string) bool {
		return !strings.HasPrefix(name, settingPrefix) && !strings.HasPrefix(name, pod.TimeZoneVariable+"=")
	}
	copied := imageCopy{
		Of: identity, ExposedPorts: image.ExposedPorts, Env: slices.DeleteFunc(slices.Clone(image.Env), isUnused),
		Labels: maps.Clone(image.Labels), Files: image.Files,
	}
	maps.DeleteFunc(copied.Labels, func(name, _ string) bool { return isUnused(name) })
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(w).Encode(copied), w.Close()); err != nil || packed.Len() > maxImageCopyBytes {
		return nil, err
	}
	return packed.Bytes(), nil
}

// unpackImage returns nil for a copy that is damaged, or has another identity.
func unpackImage(packed []byte, identity string) *Image {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil
	}
	var copied imageCopy
	text, err := io.ReadAll(io.LimitReader(r, 4*maxManifestBytes))
	if err != nil || json.Unmarshal(text, &copied) != nil || copied.Of != identity {
		return nil
	}
	return &Image{ExposedPorts: copied.ExposedPorts, Env: copied.Env, Labels: copied.Labels, Files: copied.Files}
}
