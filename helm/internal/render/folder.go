package render

import (
	"embed"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"time"

	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/deploykit/deploykit/internal/sized"
)

// This file saves reading a chart's folder in each reconcile. It knows two kinds of file system. Any other may make its
// files up as they are read, whatever their FileInfo says.

// folders has the folders that were read last, by the FileInfo of an embedded Chart.yaml or the value of [os.DirFS].
var folders = sized.New[any, *folder](2 * maxBytes)

// settleTime is longer than the tick of any file system's clock. A second change within one tick would not show.
const settleTime = 3 * time.Second

type folder struct {
	source Source
	// versions has what was read from a disk.
	versions []pathVersion
}

type pathVersion struct {
	path    string
	version fileVersion
}

// FromFS reads a chart's folder, unless that has not changed since the last call.
func FromFS(fsys fs.FS) (Source, error) {
	var key any
	switch {
	case isEmbedded(fsys):
		key, _ = fs.Stat(fsys, chartutil.ChartfileName) // It is the address of the file in the program.
	case reflect.TypeOf(fsys) == reflect.TypeOf(os.DirFS("")):
		key = fsys
	}
	if key == nil {
		return readFolder(fsys, func(string) {})
	}
	if known, found := folders.Get(key); found && !slices.ContainsFunc(known.versions, func(p pathVersion) bool { return p.hasChanged(fsys) }) {
		return known.source, nil
	}
	f, isSettled, size := &folder{}, true, 0
	source, err := readFolder(fsys, func(path string) {
		if key == fsys {
			version, isKnown := versionOf(fsys, path)
			f.versions, isSettled = append(f.versions, pathVersion{path, version}), isSettled && isKnown && time.Since(version.changed) > settleTime
		}
	})
	for _, file := range source.files {
		size += len(file.Data)
	}
	if f.source = source; err == nil && isSettled {
		folders.Add(key, f, size)
	}
	return source, err
}

func (p pathVersion) hasChanged(fsys fs.FS) bool {
	now, isKnown := versionOf(fsys, p.path)
	return !isKnown || now != p.version
}

// isEmbedded holds for an [embed.FS], and for what [fs.Sub] makes of one.
func isEmbedded(fsys fs.FS) bool {
	value := reflect.ValueOf(fsys)
	if sub, _ := fs.Sub(embed.FS{}, "any"); value.Type() == reflect.TypeOf(sub) { // The name is valid.
		for _, field := range value.Elem().Fields() {
			if field.Kind() == reflect.Interface {
				value = field.Elem()
			}
		}
	}
	return value.Type() == reflect.TypeFor[embed.FS]()
}

// fileVersion changes with a file's content, and with a folder's list of files.
type fileVersion struct {
	device, inode uint64
	changed       time.Time
}
