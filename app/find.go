package app

import (
	"context"
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// descriptorFinder finds the descriptor that the values ask for.
type descriptorFinder struct {
	scope  *kube.Scope
	layout *layout
	values *Values
}

// find prefers the override, then a stored copy, so that an idle reconcile asks no registry. A tenant can edit
// the copies, so one that the Deployment does not confirm only says which version to ask the registry for.
func (f *descriptorFinder) find(ctx context.Context, h *kube.Handle, restored kube.Data) (*descriptor.Descriptor, error) {
	if d, err := f.override(ctx); d != nil || err != nil {
		return d, err
	}
	known, err := f.layout.evidence(ctx, h)
	if err != nil {
		return nil, err
	}
	copies, err := f.copies(ctx, h, restored)
	if err != nil {
		return nil, err
	}
	if len(copies) > 0 && f.values.AllowDescriptorOverride {
		return copies[0], nil
	}
	version := f.values.version()
	switch {
	case !version.IsZero():
	case known.Name == f.values.Name && restored[descriptor.File] == nil:
		version = known.version()
	case len(copies) > 0:
		version = copies[0].Version
	}
	for _, d := range copies {
		if known.confirms(d) && !known.Overridable && d.Version.Compare(version) == 0 {
			return d, nil
		}
	}
	if f.values.Source == nil {
		return nil, component.Pending("DescriptorNotFound", "there is no registry to ask, and the ConfigMap "+f.layout.overrideName+" does not exist")
	}
	data, err := f.values.Source.Descriptor(ctx, f.values.Name, version)
	if err != nil {
		return nil, err
	}
	return f.parseAskedFor(originInRegistry(f.values.Name), data)
}

func originInRegistry(name string) string { return "the registry's " + descriptor.File + " of " + name }

// override returns nil if the ConfigMap does not exist.
func (f *descriptorFinder) override(ctx context.Context) (*descriptor.Descriptor, error) {
	var override corev1.ConfigMap
	if err := f.scope.Get(ctx, client.ObjectKey{Name: f.layout.overrideName}, &override); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	origin := "ConfigMap " + f.layout.overrideName
	switch data, found := dataOf(&override)[descriptor.File]; {
	case !f.values.AllowDescriptorOverride:
		return nil, component.Invalid(origin, "it would override the descriptor: delete it, or have the operator set AllowDescriptorOverride")
	case !found:
		return nil, component.Invalid(origin, "the key %s is missing", descriptor.File)
	default:
		return f.parseAskedFor(origin+": "+descriptor.File, data)
	}
}

// copies returns the stored descriptors that the values ask for, the newest first.
func (f *descriptorFinder) copies(ctx context.Context, h *kube.Handle, restored kube.Data) (found []*descriptor.Descriptor, _ error) {
	if data := restored[descriptor.File]; data != nil {
		d, err := f.parseAskedFor("the state's "+descriptor.File, data)
		return []*descriptor.Descriptor{d}, err
	}
	for _, kind := range []Section{SectionRequest, SectionRegistration} {
		// A damaged copy is drift, which a new one repairs.
		switch d, err := f.layout.section(kind).descriptor(ctx, h); {
		case err != nil && !component.IsTerminal(err):
			return nil, err
		case f.values.asksFor(d):
			found = append(found, d)
		}
	}
	return found, nil
}

// provider returns the descriptor of another application, whose commands are about to run, or nil if that is not
// installed. Its registration counts only if its Deployment confirms it.
func (f *descriptorFinder) provider(ctx context.Context, h *kube.Handle, name string) (*descriptor.Descriptor, error) {
	registered, err := f.layout.installed(ctx, h, name)
	if registered == nil {
		return nil, err
	}
	live := deploymentNamed(name)
	if _, err := h.Get(ctx, live); err != nil {
		return nil, err
	}
	known, fullName, version := evidenceOn(live), registered.Name, registered.Version
	if known.confirms(registered) {
		return registered, nil
	} else if known.exists() {
		fullName, version = known.Name, known.version()
	}
	unconfirmed := component.Pending("ProviderNotConfirmed", "Deployment "+name+" does not confirm the registration of "+name+", until that application is deployed again")
	if f.values.Source == nil || known.Overridable || path.Base(fullName) != name {
		return nil, unconfirmed
	}
	data, err := f.values.Source.Descriptor(ctx, fullName, version)
	if err != nil {
		return nil, fmt.Errorf("confirming the registration of %s: %w", name, err)
	}
	d, err := descriptor.Parse(originInRegistry(fullName), data)
	if err == nil && d.Name != fullName {
		return nil, unconfirmed
	}
	return d, err
}

func (f *descriptorFinder) parseAskedFor(origin string, data []byte) (*descriptor.Descriptor, error) {
	d, err := descriptor.Parse(origin, data)
	if err == nil && !f.values.asksFor(d) {
		asked := strings.TrimSpace(f.values.Name + " " + f.values.Version)
		return nil, component.Invalid(origin, "Name and Version are %s %s, but %s is asked for", d.Name, d.Version, asked)
	}
	return d, err
}
