package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// release is the version to install: its descriptor and what its image holds, all checked.
type release struct {
	*descriptor.Descriptor
	details descriptor.Details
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

// resolver reads and checks the release that the values ask for.
type resolver struct {
	layout      *layout
	values      *Values
	descriptors *descriptorFinder
	images      *imageFinder

	mu      sync.Mutex
	release *release
}

// resolve reads the release once for all parts, so that they agree even if the override changes meanwhile.
func (s *resolver) resolve(ctx context.Context, h *kube.Handle, restored kube.Data) (*release, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.release != nil {
		return s.release, nil
	}
	if err := s.values.check(s.layout.namespace); err != nil {
		return nil, err
	}
	d, err := s.descriptors.find(ctx, h, restored)
	if err != nil {
		return nil, err
	}
	r := &release{Descriptor: d}
	if r.details, err = d.Details(); err != nil {
		return nil, component.Invalid(descriptor.File, "%w", err)
	}
	installed, err := s.layout.installed(ctx, h, s.layout.name)
	if err != nil {
		return nil, err
	}
	if err := s.values.checkSuccession(installed, d); err != nil {
		return nil, err
	}
	image, packed, err := s.images.find(ctx, h, d)
	if err != nil {
		return nil, err
	}
	r.imageCopy = packed
	err = s.unpack(r, image)
	if script := d.PreUpgradeScript(); err == nil && d.Replaces(installed) && script != "" && r.preUpgrade == nil {
		err = fmt.Errorf("the image lacks the pre-upgrade script %s", script)
	}
	if err != nil {
		return nil, component.Invalid("image "+s.values.reference(d), "%w", err)
	}
	s.release = r
	return r, nil
}

func (s *resolver) unpack(r *release, image *Image) (err error) {
	r.preUpgrade, r.timeZone = image.Files[r.PreUpgradeScript()], image.variables()[pod.TimeZoneVariable]
	if r.services, err = servicesOf(s.layout.name, r.Descriptor, image); err != nil {
		return err
	}
	manifests := &manifestReader{layout: s.layout, allow: s.values.Filter}
	if err := manifests.read(r, image); err != nil {
		return err
	}
	// A trial, so that a Deployment that does not merge is refused before the first write.
	_, err = r.deployment(s.layout, s.values, pod.State{})
	return err
}

// storedIn returns the release once the section has its descriptor, and is pending until then.
func (s *resolver) storedIn(ctx context.Context, h *kube.Handle, kind Section) (*release, error) {
	if err := h.Ready(ctx); err != nil {
		return nil, err
	}
	r, err := s.resolve(ctx, h, nil)
	if err != nil {
		return nil, err
	}
	stored, _, err := s.layout.section(kind).read(ctx, h)
	if err == nil && !bytes.Equal(stored[descriptor.File], r.Text) {
		err = component.Pending("NotDeployed", fmt.Sprintf("%s does not have the descriptor of version %s yet", s.layout.section(kind), r.Version))
	}
	return r, err
}

// deployment returns the application's Deployment.
func (r *release) deployment(l *layout, v *Values, state pod.State) (*appsv1.Deployment, error) {
	return pod.Deployment(pod.Values{
		Name: l.name, Descriptor: r.Descriptor, Details: r.details,
		Image: v.reference(r.Descriptor), ChownImage: v.ChownImage, PullSecrets: v.PullSecrets, TimeZone: cmp.Or(v.TimeZone, r.timeZone),
		Overlay: r.overlay,
		HasServiceAccount: slices.ContainsFunc(r.manifests, func(o client.Object) bool {
			return o.GetObjectKind().GroupVersionKind().Kind == "ServiceAccount" && o.GetName() == l.name
		}),
		KeysSecret: l.keysName, HealthConfigMap: healthName(l.name), Documents: l.documentName,
		State: state,
	})
}
