package manifest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	// maxLinks is how many links to folders one path may pass, as in Linux. It ends a loop in a file system
	// that cannot say whether two folders are the same.
	maxLinks = 40
	// maxNamed is how many files an error names.
	maxNamed = 5
	// dataLink points to the present content of a volume that the kubelet has mounted.
	dataLink = "..data"
)

// kubeletFolder matches where the kubelet keeps a volume's content. Each item has a link beside these folders.
var kubeletFolder = regexp.MustCompile(`^\.\.(data|data_tmp|\d{4}_[\d_.]+)$`)

// Folder is what [ParseFS] has found.
type Folder struct {
	// Objects are shared as those of [ParseCached] are, and must not be modified.
	Objects []*unstructured.Unstructured
	// EmptyFile names the first file that holds no object, if there is one.
	EmptyFile string
}

// ParseFS parses every .yaml, .yml and .json file in fsys, recursively, in name order. It follows symbolic links,
// and takes files with the same content once. It refuses what it cannot read, and an fsys that has files but none
// of those. The limit on objects holds for all files together.
func ParseFS(fsys fs.FS) (Folder, error) {
	w := walker{fsys: fsys, parsed: map[digest]bool{}}
	if err := w.visit(".", 0); err != nil {
		return Folder{}, err
	}
	if len(w.parsed) == 0 && len(w.passedOver) > 0 {
		return Folder{}, passedOverError(w.passedOver)
	}
	return w.found, nil
}

type walker struct {
	fsys       fs.FS
	folders    []fs.FileInfo
	parsed     map[digest]bool
	passedOver []string
	found      Folder
}

// visit reads a file or a folder, whose path passes that many links.
func (w *walker) visit(name string, links int) error {
	info, err := fs.Stat(w.fsys, name)
	switch {
	case err != nil:
		if _, linkErr := fs.ReadLink(w.fsys, name); linkErr == nil {
			err = fmt.Errorf("the symbolic link cannot be followed, so fix or remove it: %w", err)
		}
		return readError(name, err)
	case info.IsDir():
		return w.visitFolder(name, info, links)
	case !isManifest(name):
		w.passedOver = append(w.passedOver, name)
		return nil
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice) != 0:
		return &parseError{file: name, cause: errors.New("not a regular file")}
	default:
		return w.parseFile(name)
	}
}

func (w *walker) visitFolder(name string, info fs.FileInfo, links int) error {
	if slices.ContainsFunc(w.folders, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
		return nil
	}
	if links > maxLinks {
		return &parseError{file: name, cause: errors.New("symbolic links form a loop: remove the link that leads back")}
	}
	w.folders = append(w.folders, info)

	version := w.volumeVersion(name)
	entries, err := fs.ReadDir(w.fsys, name)
	if err != nil {
		return readError(name, err)
	}
	for _, entry := range entries {
		child := path.Join(name, entry.Name())
		switch {
		case kubeletFolder.MatchString(entry.Name()):
		case entry.Type()&fs.ModeSymlink != 0:
			err = w.visit(child, links+1)
		default:
			err = w.visit(child, links)
		}
		if err != nil {
			break
		}
	}
	if w.volumeVersion(name) != version {
		// An object that has moved from one file to another could be in neither of those that were read.
		return readError(name, errors.New("the volume was updated while it was read"))
	}
	return err
}

// volumeVersion returns a text that changes whenever the kubelet updates the folder, or "" for any other folder.
func (w *walker) volumeVersion(folder string) string {
	target, _ := fs.ReadLink(w.fsys, path.Join(folder, dataLink))
	return target
}

func (w *walker) parseFile(name string) error {
	data, err := read(w.fsys, name)
	if err != nil {
		return readError(name, err)
	}
	key := digest(sha256.Sum256(data))
	if w.parsed[key] {
		return nil
	}
	w.parsed[key] = true
	objects, err := files.parse(key, name, data)
	if len(objects) == 0 && w.found.EmptyFile == "" {
		w.found.EmptyFile = name
	}
	if w.found.Objects = append(w.found.Objects, objects...); len(w.found.Objects) > maxObjects {
		return &parseError{file: name, cause: errTooManyObjects}
	}
	return err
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

func passedOverError(names []string) error {
	list := strings.Join(names[:min(len(names), maxNamed)], ", ")
	if len(names) > maxNamed {
		list += fmt.Sprintf(" and %d more", len(names)-maxNamed)
	}
	return &parseError{file: "FS", cause: fmt.Errorf(
		"no file ends in .yaml, .yml or .json, so all were passed over (%s): rename the manifests, or add an empty .yaml file and set AllowEmpty to deploy nothing", list)}
}
