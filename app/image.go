package app

import (
	"context"
	"path"
	"strings"

	"github.com/deploykit/deploykit/app/internal/descriptor"
)

// ImageReader reads images without running them. Package oci has one for registries, and package apptest a fake.
type ImageReader interface {
	// ReadImage is called in every reconcile of an install or upgrade, so it should cache. Its result is not modified.
	ReadImage(context.Context, ImageRequest) (*Image, error)
}

// ImageRequest says what to read of an image.
type ImageRequest struct {
	// Reference has a tag or a digest.
	Reference string
	// Paths are absolute, and name files or whole folders. One that the image lacks is no error.
	Paths []string
	// PullSecrets are the contents of pull secrets, in Docker's config.json or .dockercfg format.
	PullSecrets [][]byte
}

// Image is an image's configuration, and some of its files.
type Image struct {
	// ExposedPorts are "8080" or "53/udp".
	ExposedPorts []string
	// Env has entries "name=value".
	Env    []string
	Labels map[string]string
	// Files holds contents by absolute path.
	Files map[string][]byte
}

func (i *Image) variables() map[string]string {
	variables := map[string]string{}
	for _, entry := range i.Env {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return variables
}

// reference returns the image of d, at its mirror if it has one.
func (v *Values) reference(d *descriptor.Descriptor) string {
	registry, repository, found := strings.Cut(d.Image, "/")
	switch {
	case !found:
		registry, repository = "docker.io", "library/"+d.Image
	case !strings.ContainsAny(registry, ".:") && registry != "localhost":
		registry, repository = "docker.io", d.Image
	}
	image := d.Image
	if mirror := v.Mirrors[registry]; mirror != "" {
		image = path.Join(mirror, repository)
	}
	return image + ":" + d.Version.String()
}
