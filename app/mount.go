package app

import (
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// configProjection returns the sources of the folder in which the application finds its configuration.
// Of two sections with the same file, the more secret one wins. The descriptor's defaults come last.
func configProjection(ctx context.Context, h *kube.Handle, l *layout, r *release) ([]corev1.VolumeProjection, error) {
	var sources []corev1.VolumeProjection
	taken := settings.Entries{}
	for _, kind := range []Section{SectionAccounts, SectionSetup, SectionConfig} {
		s := l.section(kind)
		data, presence, err := s.data(ctx, h)
		if err != nil {
			return nil, err
		}
		var items []corev1.KeyToPath
		for _, key := range slices.Sorted(maps.Keys(s.ownKeys(data))) {
			file := l.store.File(kind, key)
			if _, isTaken := taken[file]; presence == kube.Ours && !isTaken {
				items, taken[file] = append(items, corev1.KeyToPath{Key: key, Path: file}), data[key]
			}
		}
		switch from := (corev1.LocalObjectReference{Name: s.name()}); {
		case len(items) == 0:
		case s.isSecret():
			sources = append(sources, corev1.VolumeProjection{Secret: &corev1.SecretProjection{LocalObjectReference: from, Items: items}})
		default:
			sources = append(sources, corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: from, Items: items}})
		}
	}
	if err := settings.CheckPaths(taken); err != nil {
		return nil, component.Invalid("configuration", "%w", err)
	}
	return append(sources, defaultsProjection(l.defaultsName, r, taken)...), nil
}

// flatDefaults returns the defaults by the keys of a ConfigMap, less any that no key can name.
func (r *release) flatDefaults() kube.Data {
	data := kube.Data{}
	for _, path := range slices.Sorted(maps.Keys(r.details.Defaults)) {
		if key := r.defaultKey(path); validation.IsConfigMapKey(key) == nil {
			data[key] = r.details.Defaults[path]
		}
	}
	return data
}

// defaultKey doubles a path's dots only where two defaults would share a key.
func (r *release) defaultKey(path string) string {
	for other := range r.details.Defaults {
		if strings.Contains(path, ".") && other != path && settings.FlatKey(other) == settings.FlatKey(path) {
			return settings.KeyOf(path)
		}
	}
	return settings.FlatKey(path)
}

func defaultsProjection(configMap string, r *release, taken settings.Entries) []corev1.VolumeProjection {
	var items []corev1.KeyToPath
	stored := r.flatDefaults()
	for _, file := range slices.Sorted(maps.Keys(settings.WithDefaults(r.details.Defaults, taken))) {
		if _, isTaken := taken[file]; !isTaken && stored[r.defaultKey(file)] != nil {
			items = append(items, corev1.KeyToPath{Key: r.defaultKey(file), Path: file})
		}
	}
	if items == nil {
		return nil
	}
	from := corev1.LocalObjectReference{Name: configMap}
	return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: from, Items: items}}}
}
