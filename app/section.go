package app

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// section reads and writes one section of one application.
type section struct {
	Section
	app    string
	store  Store
	policy kube.Policy
	// hasDocument says that the object has doguctl's document beside the section's own keys.
	hasDocument bool
}

func (s section) name() string { return s.store.Name(s.app, s.Section) }

func (s section) isSecret() bool { return s.Section == SectionSetup || s.Section == SectionAccounts }

func (s section) String() string { return describe(s.object(nil)) }

func (s section) object(data kube.Data) client.Object {
	meta := metav1.ObjectMeta{Name: s.name(), Labels: pod.Labels(s.app)}
	if s.isSecret() {
		return &corev1.Secret{ObjectMeta: meta, Data: data}
	}
	if s.Section != SectionConfig {
		meta.Labels[stored.AppDescriptorLabel] = s.app
	}
	object := &corev1.ConfigMap{ObjectMeta: meta}
	setData(object, data)
	return object
}

func (s section) desired(data kube.Data) kube.Desired {
	// What a set-up tool or a provider has handed over exists nowhere else.
	return kube.Desired{Object: s.object(data), Policy: s.policy, HoldsData: s.isSecret()}
}

// data returns the object's content as it is, which is empty if there is no object.
func (s section) data(ctx context.Context, h *kube.Handle) (kube.Data, kube.Presence, error) {
	live := s.object(nil)
	presence, err := h.Get(ctx, live)
	return dataOf(live), presence, err
}

// ownKeys returns data without the document.
func (s section) ownKeys(data kube.Data) kube.Data {
	if s.hasDocument {
		data = maps.Clone(data)
		delete(data, settings.DocumentKey)
		delete(data, settings.DerivedKey)
	}
	return data
}

// read returns the entries, whoever's the object is.
func (s section) read(ctx context.Context, h *kube.Handle) (settings.Entries, kube.Presence, error) {
	data, presence, err := s.data(ctx, h)
	if err != nil || presence == kube.Absent {
		return settings.Entries{}, presence, err
	}
	decoded, err := s.store.Decode(s.Section, s.ownKeys(data))
	if err != nil {
		return nil, presence, fmt.Errorf("%s: %w", s, err)
	}
	all := settings.Entries{}
	maps.Copy(all, decoded)
	return all, presence, nil
}

func (s section) write(ctx context.Context, h *kube.Handle, all settings.Entries) error {
	data, err := s.store.Encode(s.Section, all)
	if err != nil {
		return fmt.Errorf("%s: %w", s, err)
	}
	return h.Apply(ctx, s.desired(data))
}

// writeDescriptor fills a request or registration.
func (s section) writeDescriptor(ctx context.Context, h *kube.Handle, d *descriptor.Descriptor) error {
	data, err := s.store.Encode(s.Section, settings.Entries{descriptor.File: d.Text})
	if err != nil {
		return fmt.Errorf("%s: %w", s, err)
	}
	desired := s.desired(data)
	for _, name := range d.Required() {
		desired.Object.GetLabels()[requiresLabel(name)] = s.app
	}
	return h.Apply(ctx, desired)
}

// descriptor returns the one that a request or registration holds, or nil.
func (s section) descriptor(ctx context.Context, h *kube.Handle) (*descriptor.Descriptor, error) {
	all, _, err := s.read(ctx, h)
	if err != nil || all[descriptor.File] == nil {
		return nil, err
	}
	return descriptor.Parse(s.String()+": "+descriptor.File, all[descriptor.File])
}

// version returns that of the descriptor, if there is one and the scope owns it.
func (s section) version(ctx context.Context, h *kube.Handle) (Version, error) {
	if _, presence, err := s.data(ctx, h); presence != kube.Ours {
		return Version{}, err
	}
	d, err := s.descriptor(ctx, h)
	if d == nil {
		return Version{}, err
	}
	return d.Version, nil
}

// checkRestore refuses to overwrite a secret value with another.
func (s section) checkRestore(ctx context.Context, h *kube.Handle, restored settings.Entries) error {
	current, _, err := s.read(ctx, h)
	for _, path := range slices.Sorted(maps.Keys(restored)) {
		if value, found := current[path]; found && !bytes.Equal(value, restored[path]) {
			return component.Terminal(fmt.Errorf("%s has a different value for %q than the state: delete it if nothing depends on it", s, path))
		}
	}
	return err
}

func describe(object client.Object) string {
	if _, isSecret := object.(*corev1.Secret); isSecret {
		return "Secret " + object.GetName()
	}
	return "ConfigMap " + object.GetName()
}

func dataOf(object client.Object) kube.Data {
	data := kube.Data{}
	switch object := object.(type) {
	case *corev1.Secret:
		maps.Copy(data, object.Data)
	case *corev1.ConfigMap:
		maps.Copy(data, object.BinaryData)
		for key, value := range object.Data {
			data[key] = []byte(value)
		}
	}
	return data
}

func setData(object *corev1.ConfigMap, data kube.Data) {
	object.Data, object.BinaryData = map[string]string{}, map[string][]byte{}
	for key, value := range data {
		if utf8.Valid(value) {
			object.Data[key] = string(value)
		} else {
			object.BinaryData[key] = value
		}
	}
}
