package app

import (
	"context"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

// In a state, these tell the ConfigMap's data from the set-up entries.
const (
	configPrefix = "config:"
	setupPrefix  = "setup:"
)

// configuration is the part with the application's settings, and with what a set-up tool has handed over.
type configuration struct {
	layout    *layout
	values    *Values
	keys      *keys
	documents *documents
}

func (c *configuration) declare(s *kube.Scope) *kube.Component {
	return s.Declare(kube.Definition{
		Name:    c.layout.partName("config"),
		Objects: []kube.Desired{c.layout.section(SectionConfig).desired(nil), c.layout.section(SectionSetup).desired(nil)},
		Deploy:  func(ctx context.Context, h *kube.Handle) error { return c.configure(ctx, h, nil) },
		Restore: c.configure,
		Ready: func(ctx context.Context, h *kube.Handle) error {
			return h.Healthy(ctx, c.layout.section(SectionConfig).object(nil))
		},
		Export: c.export,
		CheckRestore: func(ctx context.Context, h *kube.Handle, restored kube.Data) error {
			return c.layout.section(SectionSetup).checkRestore(ctx, h, withoutPrefix(restored, setupPrefix))
		},
	})
}

func (c *configuration) configure(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	public, err := c.keys.public(ctx)
	if err != nil && h.Planning() {
		return component.Pending("NoKey", "the configuration needs the key")
	} else if err != nil {
		return err
	}
	config := c.values.config()
	config[publicKeyEntry] = public
	if err := c.writeConfig(ctx, h, config, withoutPrefix(restored, configPrefix)); err != nil {
		return err
	}
	return c.takeHandover(ctx, h, withoutPrefix(restored, setupPrefix))
}

func (c *configuration) writeConfig(ctx context.Context, h *kube.Handle, config settings.Entries, restored kube.Data) error {
	write := func() error { return c.layout.section(SectionConfig).write(ctx, h, config) }
	if c.layout.hasCloudoguNames {
		write = func() error { return c.writeConfigAndDocument(ctx, h, config, restored) }
	}
	if err := write(); err != nil {
		return err
	}
	if err := c.restoreOthersConfig(ctx, h, c.layout.section(SectionConfig).ownKeys(restored)); err != nil || h.Planning() {
		return err
	}
	// Only now does it show which keys are others' and which the application has dropped. The document must follow.
	return write()
}

func (c *configuration) writeConfigAndDocument(ctx context.Context, h *kube.Handle, config settings.Entries, restored kube.Data) error {
	s := c.layout.section(SectionConfig)
	stored, _, err := s.read(ctx, h)
	if err != nil {
		return err
	}
	_, data, err := c.documents.normalFor(ctx, h, settings.Overlay(stored, config), restored)
	if err != nil {
		return err
	}
	flat, err := c.layout.store.Encode(SectionConfig, config)
	if err != nil {
		return err
	}
	maps.Copy(data, flat)
	return h.Apply(ctx, s.desired(data))
}

// restoreOthersConfig patches in the keys that others had added. Applied, they would go with the next Deploy.
func (c *configuration) restoreOthersConfig(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	if len(restored) == 0 {
		return nil
	}
	live := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: c.layout.section(SectionConfig).name()}}
	if _, err := h.Get(ctx, live); err != nil {
		return err
	}
	maps.Copy(restored, dataOf(live))
	return h.Patch(ctx, live, func() { setData(live, restored) })
}

// takeHandover moves a set-up tool's Secret into the configuration. It deletes it only once that is stored,
// and only if it is still as it was read.
func (c *configuration) takeHandover(ctx context.Context, h *kube.Handle, restored settings.Entries) error {
	setup := c.layout.section(SectionSetup)
	stored, _, err := setup.read(ctx, h)
	if err != nil {
		return err
	}
	maps.Copy(stored, restored)

	handover := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: c.layout.handoverName}}
	presence, err := h.Get(ctx, handover)
	if err != nil {
		return err
	}
	for key, value := range handover.Data {
		stored[settings.PathOf(key)] = value
	}
	if err := settings.CheckPaths(stored); err != nil {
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

func (c *configuration) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	config, presence, err := c.layout.section(SectionConfig).data(ctx, h)
	if err != nil || presence != kube.Ours && !runstate.ModeOf(ctx).SwitchedOff {
		return nil, err // The kept Secret alone must not replace an earlier, fuller export.
	}
	setup, _, err := c.layout.section(SectionSetup).read(ctx, h)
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
