// Package settings works on an application's configuration: values by path, the YAML document that doguctl reads,
// and the resources that the configuration sets. It does no I/O.
package settings

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Entries are values by paths such as "container_config/memory_limit".
type Entries = map[string][]byte

var (
	toKey  = strings.NewReplacer(".", "..", "/", ".")
	toPath = strings.NewReplacer("..", ".", ".", "/")
)

// KeyOf returns a path as a key of a ConfigMap or Secret: a slash becomes a dot, and a dot two.
func KeyOf(path string) string { return toKey.Replace(path) }

// PathOf reverses [KeyOf], unless a name in the path starts with a dot.
func PathOf(key string) string { return toPath.Replace(key) }

// FlatKey returns a path as a key in which dots and slashes look alike.
func FlatKey(path string) string { return strings.ReplaceAll(path, "/", ".") }

// Overlay returns upper, and those of lower that leave room for it: a path is a value or a folder.
func Overlay(lower, upper Entries) Entries {
	all, folders := Entries{}, map[string]bool{}
	for file := range upper {
		for _, folder := range foldersOf(file) {
			folders[folder] = true
		}
	}
	for file, value := range lower {
		if !folders[file] && !slices.ContainsFunc(foldersOf(file), func(folder string) bool { _, isValue := upper[folder]; return isValue }) {
			all[file] = value
		}
	}
	maps.Copy(all, upper)
	return all
}

func foldersOf(file string) []string {
	var folders []string
	for folder := path.Dir(file); folder != "." && folder != "/"; folder = path.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// CheckPaths refuses paths that the kubelet could not write into one folder.
func CheckPaths(all Entries) error {
	files := slices.Sorted(maps.Keys(all))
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
