package manifest

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// ParseFS parses every .yaml, .yml and .json file in fsys, recursively, in name order.
// The limit on objects holds for all files together.
func ParseFS(fsys fs.FS) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return readError(name, err)
		case entry.IsDir() && strings.HasPrefix(entry.Name(), ".."):
			// A mounted ConfigMap has each file twice: in such a directory, and as a link to it.
			return fs.SkipDir
		case entry.IsDir() || !isManifest(name):
			return nil
		}
		data, err := read(fsys, name)
		if err != nil {
			return readError(name, err)
		}
		parsed, err := Parse(name, data)
		if objects = append(objects, parsed...); len(objects) > maxObjects {
			return &parseError{file: name, cause: errTooManyObjects}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return objects, nil
}

func isManifest(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".yaml" || ext == ".yml" || ext == ".json"
}

// read stops one byte past the limit, which is enough for Parse to refuse the file.
func read(fsys fs.FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxBytes+1))
}

// readError leaves an I/O error open to retries, unless the file is absent or forbidden.
func readError(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return &parseError{file: name, cause: err}
	}
	return &fs.PathError{Op: "read manifest", Path: name, Err: err}
}
