package app

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// configProjection returns the sources of the folder in which the application finds its configuration.
// Of two sections with the same file, the more secret one wins. The descriptor's defaults come last.
func (a *App) configProjection(ctx context.Context, h *kube.Handle, r *release) ([]corev1.VolumeProjection, error) {
	var sources []corev1.VolumeProjection
	taken := entries{}
	for _, kind := range []Section{SectionAccounts, SectionSetup, SectionConfig} {
		s := a.section(kind)
		data, presence, err := s.data(ctx, h)
		if err != nil {
			return nil, err
		}
		var items []corev1.KeyToPath
		for _, key := range slices.Sorted(maps.Keys(s.ownKeys(data))) {
			file := a.values.Store.File(kind, key)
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
	if err := checkFiles(slices.Sorted(maps.Keys(taken))); err != nil {
		return nil, component.Invalid("configuration", "%w", err)
	}
	return append(sources, a.defaultsProjection(r, taken)...), nil
}

func (a *App) defaultsName() string { return a.name + "-dogu-defaults" }

// flatDefaults returns the defaults by the keys of a ConfigMap, less any that no key can name.
func (r *release) flatDefaults() kube.Data {
	data := kube.Data{}
	for _, path := range slices.Sorted(maps.Keys(r.defaults)) {
		if key := flatKey(path); validation.IsConfigMapKey(key) == nil {
			data[key] = r.defaults[path]
		}
	}
	return data
}

func (a *App) defaultsProjection(r *release, taken entries) []corev1.VolumeProjection {
	var items []corev1.KeyToPath
	stored := r.flatDefaults()
	for _, file := range slices.Sorted(maps.Keys(overlay(compatibleDefaults(r.defaults, taken), taken))) {
		if _, isTaken := taken[file]; !isTaken && stored[flatKey(file)] != nil {
			items = append(items, corev1.KeyToPath{Key: flatKey(file), Path: file})
		}
	}
	if items == nil {
		return nil
	}
	from := corev1.LocalObjectReference{Name: a.defaultsName()}
	return []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: from, Items: items}}}
}

// checkFiles refuses sorted paths that the kubelet could not write into one folder.
func checkFiles(files []string) error {
	for _, file := range files {
		if !fs.ValidPath(file) || file == "." {
			return fmt.Errorf("%q is not a relative path", file)
		}
		for _, folder := range foldersOf(file) {
			if _, isFile := slices.BinarySearch(files, folder); isFile {
				return fmt.Errorf("%q cannot have a value and also hold %q", folder, file)
			}
		}
	}
	return nil
}
