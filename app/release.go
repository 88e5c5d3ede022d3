package app

import (
	"bytes"
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// release is the version to install: its descriptor and what its image holds, all checked.
type release struct {
	*Descriptor
	details
	// timeZone is the image's, if it has one.
	timeZone string
	// imageCopy is for the registration to store. It is nil if that is too large.
	imageCopy []byte
	// manifests are the image's objects, less its Deployment. That is overlay, which is never nil.
	manifests []client.Object
	overlay   *appsv1.Deployment
	services  []*corev1.Service
	// preUpgrade is the script's content, or nil if the image has none.
	preUpgrade []byte
}

// resolve reads the release once for all parts, so that they agree even if the override changes meanwhile.
func (a *App) resolve(ctx context.Context, h *kube.Handle, restored kube.Data) (*release, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.release != nil {
		return a.release, nil
	}
	if err := a.values.check(a.scope.Namespace()); err != nil {
		return nil, err
	}
	d, err := a.findDescriptor(ctx, h, restored)
	if err != nil {
		return nil, err
	}
	r := &release{Descriptor: d}
	if r.details, err = readDetails(d); err != nil {
		return nil, component.Invalid(descriptorFile, "%w", err)
	}
	installed, err := a.installed(ctx, h)
	if err != nil {
		return nil, err
	}
	if err := a.checkSuccession(installed, d); err != nil {
		return nil, err
	}
	image, err := a.findImage(ctx, h, r)
	if err != nil {
		return nil, err
	}
	err = a.unpack(r, image)
	if script := preUpgradeScript(d); err == nil && isUpgrade(installed, d) && script != "" && r.preUpgrade == nil {
		err = fmt.Errorf("the image lacks the pre-upgrade script %s", script)
	}
	if err != nil {
		return nil, component.Invalid("image "+a.values.reference(d), "%w", err)
	}
	a.release = r
	return r, nil
}

// findImage prefers the stored copy, and sets r.imageCopy.
func (a *App) findImage(ctx context.Context, h *kube.Handle, r *release) (image *Image, err error) {
	if image, r.imageCopy, err = a.storedImage(ctx, h, r.Descriptor); image != nil || err != nil {
		return image, err
	}
	if image, err = a.readImage(ctx, r.Descriptor); err == nil {
		r.imageCopy, err = a.packImage(r.Descriptor, image)
	}
	return image, err
}

func (a *App) unpack(r *release, image *Image) (err error) {
	r.preUpgrade, r.timeZone = image.Files[preUpgradeScript(r.Descriptor)], image.variables()[timeZoneVariable]
	if r.services, err = a.services(r.Descriptor, image); err != nil {
		return err
	}
	if err := a.readManifests(r, image); err != nil {
		return err
	}
	// A trial, so that a Deployment that does not merge is refused before the first write.
	_, err = a.deployment(r, podSettings{})
	return err
}

// installed returns the registered descriptor, or nil. A damaged one is an error, since taking it for
// none would skip an upgrade's hooks.
func (a *App) installed(ctx context.Context, h *kube.Handle) (*Descriptor, error) {
	return a.section(SectionRegistration).descriptor(ctx, h)
}

// holds returns the release once the section has its descriptor, and is pending until then.
func (a *App) holds(ctx context.Context, h *kube.Handle, kind Section) (*release, error) {
	if err := h.Ready(ctx); err != nil {
		return nil, err
	}
	r, err := a.resolve(ctx, h, nil)
	if err != nil {
		return nil, err
	}
	stored, _, err := a.section(kind).read(ctx, h)
	if err == nil && !bytes.Equal(stored[descriptorFile], r.text) {
		err = component.Pending("NotDeployed", fmt.Sprintf("%s does not have the descriptor of version %s yet", a.section(kind), r.Version))
	}
	return r, err
}

// declareRegistration returns the last part of an install, which tells the other applications of it.
func (a *App) declareRegistration() *kube.Component {
	registration := a.section(SectionRegistration)
	return a.scope.Declare(kube.Definition{
		Name:    a.partName("registration"),
		Objects: append(a.values.Policy.For(a.secret(a.imageCopyName(), nil)), registration.desired(nil)),
		Deploy: func(ctx context.Context, h *kube.Handle) error {
			r, err := a.resolve(ctx, h, nil)
			if err != nil {
				return err
			}
			stored := kube.Data{}
			if r.imageCopy != nil {
				stored[imageCopyKey] = r.imageCopy
			}
			if err := h.Apply(ctx, a.values.Policy.For(a.secret(a.imageCopyName(), stored))...); err != nil {
				return err
			}
			return registration.writeDescriptor(ctx, h, r.Descriptor)
		},
		Ready: func(ctx context.Context, h *kube.Handle) error {
			_, err := a.holds(ctx, h, SectionRegistration)
			return err
		},
	})
}
