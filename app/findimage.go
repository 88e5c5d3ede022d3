package app

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/kube"
)

// imageFinder gets what the install uses of an image.
type imageFinder struct {
	scope  *kube.Scope
	layout *layout
	values *Values
}

// find prefers the stored copy, if the Deployment confirms it. It also returns the copy to store, which is nil if it is too large.
func (f *imageFinder) find(ctx context.Context, h *kube.Handle, d *descriptor.Descriptor) (image *Image, packed []byte, err error) {
	live, identity := f.layout.secret(f.layout.imageCopyName, nil), names.Digest(f.values.reference(d), string(d.Text))
	presence, err := h.Get(ctx, live)
	if err != nil {
		return nil, nil, err
	}
	known, err := f.layout.evidence(ctx, h)
	if err != nil {
		return nil, nil, err
	}
	if packed = live.Data[imageCopyKey]; presence == kube.Ours && known.confirmsImage(packed) {
		if image = unpackImage(packed, identity); image != nil {
			return image, packed, nil
		}
	}
	if image, err = f.read(ctx, d); err != nil {
		return nil, nil, err
	}
	packed, err = packImage(image, identity)
	return image, packed, err
}

func (f *imageFinder) read(ctx context.Context, d *descriptor.Descriptor) (*Image, error) {
	request := ImageRequest{Reference: f.values.reference(d), Paths: []string{manifestFolder}}
	// Also when there is nothing to upgrade, so that every reconcile asks for what is cached.
	if script := d.PreUpgradeScript(); script != "" {
		request.Paths = append(request.Paths, script)
	}
	for _, name := range f.values.PullSecrets {
		var secret corev1.Secret
		if err := f.scope.Get(ctx, client.ObjectKey{Name: name}, &secret); apierrors.IsNotFound(err) {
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
	return f.values.Images.ReadImage(ctx, request)
}
