package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// declareRequest returns the first part of an install. It checks all input before anything is written,
// stores the descriptor so that a later pass goes on with the same one, and waits for the dependencies.
func (a *App) declareRequest() *kube.Component {
	return a.scope.Declare(kube.Definition{
		Name:    a.partName("request"),
		Objects: []kube.Desired{a.section(SectionRequest).desired(nil)},
		Err:     a.values.check(a.scope.Namespace()),
		// For the override, the pull secrets, and commands.
		Permissions: component.Permissions{
			component.Allow(a.scope.Namespace(), "", "secrets", "get", "list", "watch"),
			component.Allow(a.scope.Namespace(), "", "pods", "list"),
			// A WebSocket counts as get, and SPDY as create.
			component.Allow(a.scope.Namespace(), "", "pods/exec", "get", "create"),
		},
		Deploy:       func(ctx context.Context, h *kube.Handle) error { return a.ask(ctx, h, nil) },
		Restore:      a.ask,
		Ready:        a.mayStart,
		Export:       a.exportRequest,
		CheckRestore: a.checkRestoredRequest,
	})
}

func (a *App) ask(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	if !h.Recording() {
		return component.Invalid("scope", "an application needs the record: do not use kube.WithoutRecord")
	}
	r, err := a.resolve(ctx, h, restored)
	if err != nil {
		return err
	}
	if err := a.checkDependantsAllow(ctx, h, r.Descriptor); err != nil {
		return err
	}
	// One that only waits is stored, so that whoever it waits for can see a cycle.
	unmet := a.checkDependencies(ctx, h, r.Descriptor)
	if unmet != nil && !isPending(unmet) {
		return unmet
	}
	return cmp.Or(a.section(SectionRequest).writeDescriptor(ctx, h, r.Descriptor), unmet)
}

func (a *App) mayStart(ctx context.Context, h *kube.Handle) error {
	r, err := a.holds(ctx, h, SectionRequest)
	if err != nil {
		return err
	}
	return a.checkDependencies(ctx, h, r.Descriptor)
}

func (a *App) overrideName() string { return a.name + "-descriptor" }

// findDescriptor prefers the override, then any stored copy, so that an idle reconcile asks no registry.
func (a *App) findDescriptor(ctx context.Context, h *kube.Handle, restored kube.Data) (*Descriptor, error) {
	var override corev1.ConfigMap
	if err := a.scope.Get(ctx, client.ObjectKey{Name: a.overrideName()}, &override); err == nil {
		origin := "ConfigMap " + a.overrideName()
		data, found := dataOf(&override)[descriptorFile]
		if !found {
			return nil, component.Invalid(origin, "the key %s is missing", descriptorFile)
		}
		return a.parseAskedFor(origin+": "+descriptorFile, data)
	} else if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	if data := restored[descriptorFile]; data != nil {
		return a.parseAskedFor("the state's "+descriptorFile, data)
	}
	for _, kind := range []Section{SectionRequest, SectionRegistration} {
		// A damaged copy is drift, which a new one repairs.
		if d, err := a.section(kind).descriptor(ctx, h); err != nil && !component.IsTerminal(err) || a.values.asksFor(d) {
			return d, err
		}
	}
	if a.values.Source == nil {
		return nil, component.Pending("DescriptorNotFound", "there is no registry to ask, and the ConfigMap "+a.overrideName()+" does not exist")
	}
	data, err := a.values.Source.Descriptor(ctx, a.values.Name, a.values.version())
	if err != nil {
		return nil, err
	}
	return a.parseAskedFor("the registry's "+descriptorFile+" of "+a.values.Name, data)
}

func (a *App) parseAskedFor(origin string, data []byte) (*Descriptor, error) {
	d, err := parseDescriptor(origin, data)
	if err == nil && !a.values.asksFor(d) {
		asked := strings.TrimSpace(a.values.Name + " " + a.values.Version)
		return nil, component.Invalid(origin, "Name and Version are %s %s, but %s is asked for", d.Name, d.Version, asked)
	}
	return d, err
}

func (a *App) exportRequest(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	request, presence, err := a.section(SectionRequest).read(ctx, h)
	if presence != kube.Ours {
		return nil, err
	}
	return request, err
}

// checkRestoredRequest refuses to change the version on the way, since the upgrade's hooks would not run.
func (a *App) checkRestoredRequest(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	if restored[descriptorFile] == nil {
		return nil
	}
	carried, err := a.parseAskedFor("the state's "+descriptorFile, restored[descriptorFile])
	if err != nil {
		return err
	}
	installed, err := a.installed(ctx, h)
	if err != nil {
		return err
	}
	if installed != nil && installed.Version.Compare(carried.Version) != 0 {
		return component.Terminal(fmt.Errorf("the state is of version %s, but %s is installed here: uninstall that first", carried.Version, installed.Version))
	}
	found, err := a.findDescriptor(ctx, h, restored)
	if err == nil && found.Version.Compare(carried.Version) != 0 {
		return component.Terminal(fmt.Errorf("the state is of version %s, but ConfigMap %s has %s", carried.Version, a.overrideName(), found.Version))
	}
	return err
}

func isPending(err error) bool {
	_, pending := errors.AsType[*component.PendingError](err)
	return pending
}
