package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// In a state, these tell the ConfigMap's data from the set-up entries.
const (
	configPrefix = "config:"
	setupPrefix  = "setup:"
)

func (a *App) handoverName() string { return a.name + "-secrets" }

func (a *App) declareConfig() *kube.Component {
	return a.scope.Declare(kube.Definition{
		Name:    a.partName("config"),
		Objects: []kube.Desired{a.section(SectionConfig).desired(nil), a.section(SectionSetup).desired(nil)},
		Deploy:  func(ctx context.Context, h *kube.Handle) error { return a.configure(ctx, h, nil) },
		Restore: a.configure,
		Ready: func(ctx context.Context, h *kube.Handle) error {
			return h.Healthy(ctx, a.section(SectionConfig).object(nil))
		},
		Export: a.exportConfig,
		CheckRestore: func(ctx context.Context, h *kube.Handle, restored kube.Data) error {
			return a.section(SectionSetup).checkRestore(ctx, h, withoutPrefix(restored, setupPrefix))
		},
	})
}

func (a *App) configure(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	public, err := a.publicKey(ctx)
	if err != nil && h.Planning() {
		return component.Pending("NoKey", "the configuration needs the key")
	} else if err != nil {
		return err
	}
	config := a.values.config()
	config[publicKeyEntry] = public
	if err := a.writeConfig(ctx, h, config, withoutPrefix(restored, configPrefix)); err != nil {
		return err
	}
	return a.takeHandover(ctx, h, withoutPrefix(restored, setupPrefix))
}

func (a *App) writeConfig(ctx context.Context, h *kube.Handle, config entries, restored kube.Data) error {
	write := func() error { return a.section(SectionConfig).write(ctx, h, config) }
	if a.hasCloudoguNames() {
		write = func() error { return a.writeConfigAndDocument(ctx, h, config, restored) }
	}
	if err := write(); err != nil {
		return err
	}
	if err := a.restoreOthersConfig(ctx, h, a.section(SectionConfig).ownKeys(restored)); err != nil || h.Planning() {
		return err
	}
	// Only now does it show which keys are others' and which the application has dropped. The document must follow.
	return write()
}

func (a *App) writeConfigAndDocument(ctx context.Context, h *kube.Handle, config entries, restored kube.Data) error {
	r, err := a.resolve(ctx, h, nil)
	if err != nil {
		return err
	}
	s := a.section(SectionConfig)
	stored, _, err := s.read(ctx, h)
	if err != nil {
		return err
	}
	_, data, err := a.documentOf(ctx, h, r, overlay(stored, config), restored)
	if err != nil {
		return err
	}
	flat, err := a.values.Store.Encode(SectionConfig, config)
	if err != nil {
		return err
	}
	maps.Copy(data, flat)
	return h.Apply(ctx, s.desired(data))
}

// restoreOthersConfig patches in the keys that others had added. Applied, they would go with the next Deploy.
func (a *App) restoreOthersConfig(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	if len(restored) == 0 {
		return nil
	}
	live := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: a.section(SectionConfig).name()}}
	if _, err := h.Get(ctx, live); err != nil {
		return err
	}
	maps.Copy(restored, dataOf(live))
	return h.Patch(ctx, live, func() { setData(live, restored) })
}

// takeHandover moves a set-up tool's Secret into the configuration. It deletes it only once that is stored,
// and only if it is still as it was read.
func (a *App) takeHandover(ctx context.Context, h *kube.Handle, restored entries) error {
	setup := a.section(SectionSetup)
	stored, _, err := setup.read(ctx, h)
	if err != nil {
		return err
	}
	maps.Copy(stored, restored)

	handover := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: a.handoverName()}}
	presence, err := h.Get(ctx, handover)
	if err != nil {
		return err
	}
	for key, value := range handover.Data {
		stored[strings.ReplaceAll(key, ".", "/")] = value
	}
	if err := checkFiles(slices.Sorted(maps.Keys(stored))); err != nil {
		return component.Terminal(fmt.Errorf("the keys of Secret %s, with slashes for dots: %w", handover.Name, err))
	}
	if len(stored) > 0 {
		if err := setup.write(ctx, h, stored); err != nil {
			return err
		}
	}
	if presence == kube.Absent {
		return nil
	}
	return h.Delete(ctx, kube.Desired{Object: handover, Policy: kube.Policy{Adopt: kube.AdoptUnowned}})
}

func (a *App) exportConfig(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	config, presence, err := a.section(SectionConfig).data(ctx, h)
	if presence != kube.Ours {
		return nil, err // The kept Secret alone must not replace an earlier, fuller export.
	}
	setup, _, err := a.section(SectionSetup).read(ctx, h)
	exported := withPrefix(config, configPrefix)
	maps.Copy(exported, withPrefix(setup, setupPrefix))
	return exported, err
}

func withPrefix(data kube.Data, prefix string) kube.Data {
	prefixed := kube.Data{}
	for key, value := range data {
		prefixed[prefix+key] = value
	}
	return prefixed
}

// withoutPrefix returns the keys that have the prefix, less that.
func withoutPrefix(data kube.Data, prefix string) kube.Data {
	part := kube.Data{}
	for key, value := range data {
		if rest, found := strings.CutPrefix(key, prefix); found {
			part[rest] = value
		}
	}
	return part
}
