package app

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// configProjection returns the sources of the folder in which the application finds its configuration.
// Of two sections with the same file, the more secret one wins.
func (a *App) configProjection(ctx context.Context, h *kube.Handle) ([]corev1.VolumeProjection, error) {
	var sources []corev1.VolumeProjection
	taken := map[string]bool{}
	for _, kind := range []Section{SectionAccounts, SectionSetup, SectionConfig} {
		s := a.section(kind)
		data, presence, err := s.data(ctx, h)
		if err != nil {
			return nil, err
		}
		var items []corev1.KeyToPath
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if file := a.values.Store.File(kind, key); presence == kube.Ours && !taken[file] {
				items, taken[file] = append(items, corev1.KeyToPath{Key: key, Path: file}), true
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
	return sources, nil
}

// checkFiles refuses sorted paths that the kubelet could not write into one folder.
func checkFiles(files []string) error {
	for _, file := range files {
		if !fs.ValidPath(file) || file == "." {
			return fmt.Errorf("%q is not a relative path", file)
		}
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if _, isFile := slices.BinarySearch(files, folder); isFile {
				return fmt.Errorf("%q cannot have a value and also hold %q", folder, file)
			}
		}
	}
	return nil
}
