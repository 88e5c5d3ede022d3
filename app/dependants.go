package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/dependants"
	"github.com/deploykit/deploykit/kube"
)

// ErrRequired says that Destroy, pruning or teardown has left an application alone, since others depend on it.
var ErrRequired = dependants.ErrRequired

// requiresLabel is on the request and the registration of each application that requires the named one.
func requiresLabel(name string) string { return "requires.deploykit.io/" + name }

// guardAgainstPruning has the record say how to find the dependants.
func (a *App) guardAgainstPruning(ctx context.Context, h *kube.Handle) error {
	if a.values.ForceUninstall || a.values.Policy.Keep == kube.KeepAlways {
		return h.SetNote(ctx, dependants.Note, "")
	}
	return h.SetNote(ctx, dependants.Note, requiresLabel(a.name))
}

// neighbours returns the descriptors of the namespace's other applications, installed or on their way.
func (a *App) neighbours(ctx context.Context, h *kube.Handle) ([]*Descriptor, error) {
	var all corev1.ConfigMapList
	if err := h.List(ctx, &all, client.InNamespace(a.scope.Namespace()), client.HasLabels{descriptorLabel}); err != nil {
		return nil, err
	}
	var found []*Descriptor
	seen := map[string]bool{a.name: true}
	for i := range all.Items {
		name := all.Items[i].Labels[descriptorLabel]
		if seen[name] {
			continue
		}
		seen[name] = true
		for _, kind := range []Section{SectionRequest, SectionRegistration} {
			// Read again, since that enqueues the owner when the object changes.
			d, err := a.sectionOf(name, kind).descriptor(ctx, h)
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
func (a *App) checkNotRequired(ctx context.Context, h *kube.Handle) error {
	if _, presence, err := a.section(SectionRegistration).data(ctx, h); presence != kube.Ours {
		return err
	}
	others, err := a.neighbours(ctx, h)
	if err != nil {
		return err
	}
	var names []string
	for _, d := range others {
		if slices.Contains(d.required(), a.name) {
			names = append(names, d.SimpleName())
		}
	}
	return dependants.Refusal(names)
}

// checkDependantsAllow refuses to start an upgrade that would break a constraint which holds now.
func (a *App) checkDependantsAllow(ctx context.Context, h *kube.Handle, wanted *Descriptor) error {
	installed, err := a.installed(ctx, h)
	if err != nil || a.values.ForceUpgrade || !isUpgrade(installed, wanted) {
		return err
	}
	if started, _ := a.section(SectionRequest).version(ctx, h); started.Compare(wanted.Version) == 0 {
		return nil
	}
	others, err := a.neighbours(ctx, h)
	var broken []string
	for _, d := range others {
		for _, need := range slices.Concat(d.Dependencies, d.OptionalDependencies) {
			if need.isInstalledApp() && need.Name == a.name && need.Version.Allows(installed.Version) && !need.Version.Allows(wanted.Version) {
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
