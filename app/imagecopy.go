package app

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/kube"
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

func (a *App) imageCopyName() string { return a.name + "-dogu-image" }

func (a *App) imageIdentity(d *Descriptor) string {
	return names.Digest(a.values.reference(d), string(d.text))
}

// packImage returns nil for a copy that would not fit.
func (a *App) packImage(d *Descriptor, image *Image) ([]byte, error) {
	isUnused := func(name string) bool {
		return !strings.HasPrefix(name, settingPrefix) && !strings.HasPrefix(name, timeZoneVariable+"=")
	}
	copied := imageCopy{
		Of: a.imageIdentity(d), ExposedPorts: image.ExposedPorts, Env: slices.DeleteFunc(slices.Clone(image.Env), isUnused),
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

// storedImage returns the copy of d's image, unpacked and as it is stored. A damaged one counts as none.
func (a *App) storedImage(ctx context.Context, h *kube.Handle, d *Descriptor) (*Image, []byte, error) {
	live := a.secret(a.imageCopyName(), nil)
	if presence, err := h.Get(ctx, live); presence != kube.Ours {
		return nil, nil, err
	}
	packed := live.Data[imageCopyKey]
	copied, ok := unpackImage(packed)
	if !ok || copied.Of != a.imageIdentity(d) {
		return nil, nil, nil
	}
	return &Image{ExposedPorts: copied.ExposedPorts, Env: copied.Env, Labels: copied.Labels, Files: copied.Files}, packed, nil
}

func unpackImage(packed []byte) (copied imageCopy, ok bool) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return copied, false
	}
	text, err := io.ReadAll(io.LimitReader(r, 4*maxManifestBytes))
	ok = err == nil && json.Unmarshal(text, &copied) == nil
	return copied, ok
}
