package app

import (
	"context"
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

// find prefers the override, then any stored copy, so that an idle reconcile asks no registry.
func (f *descriptorFinder) find(ctx context.Context, h *kube.Handle, restored kube.Data) (*descriptor.Descriptor, error) {
	var override corev1.ConfigMap
	if err := f.scope.Get(ctx, client.ObjectKey{Name: f.layout.overrideName}, &override); err == nil {
		origin := "ConfigMap " + f.layout.overrideName
		data, found := dataOf(&override)[descriptor.File]
		if !found {
			return nil, component.Invalid(origin, "the key %s is missing", descriptor.File)
		}
		return f.parseAskedFor(origin+": "+descriptor.File, data)
	} else if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if data := restored[descriptor.File]; data != nil {
		return f.parseAskedFor("the state's "+descriptor.File, data)
	}
	for _, kind := range []Section{SectionRequest, SectionRegistration} {
		// A damaged copy is drift, which a new one repairs.
		if d, err := f.layout.section(kind).descriptor(ctx, h); err != nil && !component.IsTerminal(err) || f.values.asksFor(d) {
			return d, err
		}
	}
	if f.values.Source == nil {
		return nil, component.Pending("DescriptorNotFound", "there is no registry to ask, and the ConfigMap "+f.layout.overrideName+" does not exist")
	}
	data, err := f.values.Source.Descriptor(ctx, f.values.Name, f.values.version())
	if err != nil {
		return nil, err
	}
	return f.parseAskedFor("the registry's "+descriptor.File+" of "+f.values.Name, data)
}

func (f *descriptorFinder) parseAskedFor(origin string, data []byte) (*descriptor.Descriptor, error) {
	d, err := descriptor.Parse(origin, data)
	if err == nil && !f.values.asksFor(d) {
		asked := strings.TrimSpace(f.values.Name + " " + f.values.Version)
		return nil, component.Invalid(origin, "Name and Version are %s %s, but %s is asked for", d.Name, d.Version, asked)
	}
	return d, err
}
