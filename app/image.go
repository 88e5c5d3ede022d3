package app

import (
	"context"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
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
func (v *Values) reference(d *Descriptor) string {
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

func (a *App) readImage(ctx context.Context, d *Descriptor) (*Image, error) {
	request := ImageRequest{Reference: a.values.reference(d), Paths: []string{manifestFolder}}
	// Also when there is nothing to upgrade, so that every reconcile asks for what is cached.
	if script := preUpgradeScript(d); script != "" {
		request.Paths = append(request.Paths, script)
	}
	for _, name := range a.values.PullSecrets {
		var secret corev1.Secret
		if err := a.scope.Get(ctx, client.ObjectKey{Name: name}, &secret); apierrors.IsNotFound(err) {
			return nil, component.Pending("PullSecretNotFound", "the pull secret "+name+" does not exist")
		} else if err != nil {
			return nil, err
		}
		content := secret.Data[corev1.DockerConfigJsonKey]
		if content == nil {
			content = secret.Data[corev1.DockerConfigKey]
		}
		if content == nil {
			return nil, component.Invalid("PullSecrets", "Secret %s has no key %s", name, corev1.DockerConfigJsonKey)
		}
		request.PullSecrets = append(request.PullSecrets, content)
	}
	return a.values.Images.ReadImage(ctx, request)
}
