package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// request is the first part of an install. It checks all input before anything is written, stores the
// descriptor so that a later pass goes on with the same one, and waits for the dependencies.
type request struct {
	layout       *layout
	values       *Values
	releases     *resolver
	dependencies *dependencies
	dependants   *dependantGuard
}

func (q *request) declare(s *kube.Scope) *kube.Component {
	return s.Declare(kube.Definition{
		Name:    q.layout.partName("request"),
		Objects: []kube.Desired{q.layout.section(SectionRequest).desired(nil)},
		Err:     q.values.check(q.layout.namespace),
		// For the override, the pull secrets, and commands.
		Permissions: component.Permissions{
			component.Allow(q.layout.namespace, "", "secrets", "get", "list", "watch"),
			component.Allow(q.layout.namespace, "", "pods", "list"),
			// A WebSocket counts as get, and SPDY as create.
			component.Allow(q.layout.namespace, "", "pods/exec", "get", "create"),
		},
		Deploy:       func(ctx context.Context, h *kube.Handle) error { return q.ask(ctx, h, nil) },
		Restore:      q.ask,
		Ready:        q.mayStart,
		Export:       q.export,
		CheckRestore: q.checkRestore,
	})
}

func (q *request) ask(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	if !h.Recording() {
		return component.Invalid("scope", "an application needs the record: do not use kube.WithoutRecord")
	}
	r, err := q.releases.resolve(ctx, h, restored)
	if err != nil {
		return err
	}
	if err := q.dependants.checkAllow(ctx, h, r.Descriptor); err != nil {
		return err
	}
	// One that only waits is stored, so that whoever it waits for can see a cycle.
	unmet := q.dependencies.check(ctx, h, r.Descriptor)
	if unmet != nil && !isPending(unmet) {
		return unmet
	}
	return cmp.Or(q.layout.section(SectionRequest).writeDescriptor(ctx, h, r.Descriptor), unmet)
}

func (q *request) mayStart(ctx context.Context, h *kube.Handle) error {
	r, err := q.releases.storedIn(ctx, h, SectionRequest)
	if err != nil {
		return err
	}
	return q.dependencies.check(ctx, h, r.Descriptor)
}

func (q *request) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	request, presence, err := q.layout.section(SectionRequest).read(ctx, h)
	if presence != kube.Ours {
		return nil, err
	}
	return request, err
}

// checkRestore refuses to change the version on the way, since the upgrade's hooks would not run.
func (q *request) checkRestore(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	if restored[descriptor.File] == nil {
		return nil
	}
	carried, err := q.releases.descriptors.parseAskedFor("the state's "+descriptor.File, restored[descriptor.File])
	if err != nil {
		return err
	}
	installed, err := q.layout.installed(ctx, h, q.layout.name)
	if err != nil {
		return err
	}
	if installed != nil && installed.Version.Compare(carried.Version) != 0 {
		return component.Terminal(fmt.Errorf("the state is of version %s, but %s is installed here: uninstall that first", carried.Version, installed.Version))
	}
	found, err := q.releases.descriptors.find(ctx, h, restored)
	if err == nil && found.Version.Compare(carried.Version) != 0 {
		return component.Terminal(fmt.Errorf("the state is of version %s, but ConfigMap %s has %s", carried.Version, q.layout.overrideName, found.Version))
	}
	return err
}

func isPending(err error) bool {
	_, pending := component.AsPending(err)
	return pending
}
