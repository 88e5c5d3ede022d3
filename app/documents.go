package app

import (
	"context"
	"fmt"
	"maps"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// In a state, these tell the two documents apart.
const (
	normalPrefix    = "normal:"
	sensitivePrefix = "sensitive:"
)

// documents works out the two config.yaml that doguctl reads, from the sections and from what others have added.
type documents struct {
	layout *layout
	values *Values
}

// separate returns the objects that hold nothing but a document, by their prefix in a state.
func (d *documents) separate() map[string]client.Object {
	objects := map[string]client.Object{sensitivePrefix: d.layout.secret(d.layout.documentName, nil)}
	if !d.layout.hasCloudoguNames {
		objects[normalPrefix] = d.layout.configMap(d.layout.documentName, nil)
	}
	return objects
}

func (d *documents) normal(ctx context.Context, h *kube.Handle, restored kube.Data) (settings.Entries, kube.Data, error) {
	config, _, err := d.layout.section(SectionConfig).read(ctx, h)
	if err != nil {
		return nil, nil, err
	}
	// In a plan, the section does not have the values yet.
	return d.normalFor(ctx, h, settings.Overlay(config, d.values.config()), restored)
}

// normalFor leaves out the public key, which doguctl has no use for.
func (d *documents) normalFor(ctx context.Context, h *kube.Handle, config settings.Entries, restored kube.Data) (settings.Entries, kube.Data, error) {
	delete(config, publicKeyEntry)
	return nextDocument(ctx, h, d.layout.configMap(d.layout.documentName, nil), restored, config)
}

func (d *documents) sensitive(ctx context.Context, h *kube.Handle, restored kube.Data) (settings.Entries, kube.Data, error) {
	setup, _, err := d.layout.section(SectionSetup).read(ctx, h)
	if err != nil {
		return nil, nil, err
	}
	accounts, _, err := d.layout.section(SectionAccounts).read(ctx, h)
	if err != nil {
		return nil, nil, err
	}
	return nextDocument(ctx, h, d.layout.secret(d.layout.documentName, nil), restored, settings.Overlay(setup, accounts))
}

// digest identifies all that a start script can read: these two documents, and the global one.
func (d *documents) digest(ctx context.Context, h *kube.Handle) (string, error) {
	normal, _, err := d.normal(ctx, h, nil)
	if err != nil {
		return "", err
	}
	sensitive, _, err := d.sensitive(ctx, h, nil)
	if err != nil {
		return "", err
	}
	global, err := readConfigMap(ctx, h, pod.GlobalConfigName)
	return settings.Digest(normal, sensitive, settings.EntriesOf(global)), err
}

// nextDocument is [settings.MergeDocument] for the object that live names, or for the restored data if that has none.
func nextDocument(ctx context.Context, h *kube.Handle, live client.Object, restored kube.Data, ours settings.Entries) (settings.Entries, kube.Data, error) {
	if _, err := h.Get(ctx, live); err != nil {
		return nil, nil, err
	}
	data := dataOf(live)
	if data[settings.DocumentKey] == nil {
		data = restored
	}
	all, next, err := settings.MergeDocument(data, ours)
	if err != nil {
		return nil, nil, component.Terminal(fmt.Errorf("%s: %w", describe(live), err))
	}
	return all, next, nil
}

// export returns those in which others have entries. The rest follows from the sections.
func (d *documents) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	exported := kube.Data{}
	for prefix, live := range d.separate() {
		presence, err := h.Get(ctx, live)
		if err != nil {
			return nil, err
		}
		if others, err := settings.OthersEntries(dataOf(live)); presence == kube.Ours && (err != nil || len(others) > 0) {
			maps.Copy(exported, withPrefix(dataOf(live), prefix))
		}
	}
	return exported, nil
}
