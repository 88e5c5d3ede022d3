package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/internal/engine/recordops"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// ErrRequired says that Destroy, pruning or teardown has left an application alone, since others depend on it.
var ErrRequired = recordops.ErrRequired

// requiresLabel is on the request and the registration of each application that requires the named one.
func requiresLabel(name string) string { return stored.AppRequiresLabelPrefix + name }

// dependantGuard keeps an uninstall or an upgrade from breaking the applications that depend on this one.
type dependantGuard struct {
	layout *layout
	values *Values
}

// guardAgainstPruning has the record say how to find the dependants.
func (g *dependantGuard) guardAgainstPruning(ctx context.Context, h *kube.Handle) error {
	if g.values.ForceUninstall || g.layout.policy.Keep == kube.KeepAlways {
		return h.SetNote(ctx, stored.DependantsNote, "")
	}
	return h.SetNote(ctx, stored.DependantsNote, requiresLabel(g.layout.name))
}

// neighbours returns the descriptors of the namespace's other applications, installed or on their way.
func (g *dependantGuard) neighbours(ctx context.Context, h *kube.Handle) ([]*descriptor.Descriptor, error) {
	var all corev1.ConfigMapList
	if err := h.List(ctx, &all, client.InNamespace(g.layout.namespace), client.HasLabels{stored.AppDescriptorLabel}); err != nil {
		return nil, err
	}
	var found []*descriptor.Descriptor
	seen := map[string]bool{g.layout.name: true}
	for i := range all.Items {
		name := all.Items[i].Labels[stored.AppDescriptorLabel]
		if seen[name] {
			continue
		}
		seen[name] = true
		for _, kind := range []Section{SectionRequest, SectionRegistration} {
			// Read again, since that enqueues the owner when the object changes.
			d, err := g.layout.sectionOf(name, kind).descriptor(ctx, h)
			if err != nil {
				return nil, err
			}
			if d != nil {
				found = append(found, d)
			}
		}
	}
	return found, nil
}

// checkNotRequired returns [ErrRequired] if this application is installed, and another needs it.
func (g *dependantGuard) checkNotRequired(ctx context.Context, h *kube.Handle) error {
	if _, presence, err := g.layout.section(SectionRegistration).data(ctx, h); presence != kube.Ours {
		return err
	}
	others, err := g.neighbours(ctx, h)
	if err != nil {
		return err
	}
	var names []string
	for _, d := range others {
		if slices.Contains(d.Required(), g.layout.name) {
			names = append(names, d.SimpleName())
		}
	}
	return recordops.RequiredBy(names, "set ForceUninstall")
}

// checkAllow refuses to start an upgrade that would break a constraint which holds now.
func (g *dependantGuard) checkAllow(ctx context.Context, h *kube.Handle, wanted *descriptor.Descriptor) error {
	installed, err := g.layout.installed(ctx, h, g.layout.name)
	if err != nil || g.values.ForceUpgrade || !wanted.Replaces(installed) {
		return err
	}
	if started, _ := g.layout.section(SectionRequest).version(ctx, h); started.Compare(wanted.Version) == 0 {
		return nil
	}
	others, err := g.neighbours(ctx, h)
	var broken []string
	for _, d := range others {
		for _, need := range slices.Concat(d.Dependencies, d.OptionalDependencies) {
			if need.IsInstalledApp() && need.Name == g.layout.name && need.Version.Allows(installed.Version) && !need.Version.Allows(wanted.Version) {
				broken = append(broken, fmt.Sprintf("%s needs %s", d.SimpleName(), need.Version))
			}
		}
	}
	if broken == nil {
		return err
	}
	slices.Sort(broken)
	return fmt.Errorf("version %s does not suit the dependants (%s): upgrade them first, or set ForceUpgrade", wanted.Version, strings.Join(slices.Compact(broken), "; "))
}
