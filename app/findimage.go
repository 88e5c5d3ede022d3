package app

import (
	"context"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pullsecrets"
	"github.com/deploykit/deploykit/internal/runstate"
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
	var err error
	if request.PullSecrets, err = pullsecrets.Read(ctx, f.scope, "", f.values.PullSecrets); err != nil {
		return nil, err
	}
	defer runstate.PauseLimit(ctx)()
	return f.values.Images.ReadImage(ctx, request)
}
