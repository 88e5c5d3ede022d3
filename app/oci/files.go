package oci

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/deploykit/deploykit/component"
)

const (
	maxFiles     = 1000
	maxFileBytes = 8 << 20
	// maxLinkDepth is low, since each level downloads the image again.
	maxLinkDepth = 3
)

var errTooMuch = component.Terminal(fmt.Errorf("the files asked for are over the limit of %d files or %d MiB", maxFiles, maxFileBytes>>20))

// selection is what one pass over the image has found.
type selection struct {
	files map[string][]byte
	// links has the paths to look for in another pass, by the paths that they stand for.
	links map[string]string
	size  int64
}

// readFiles returns the files at or below paths, as a container would see them.
func readFiles(image v1.Image, paths []string, depth int) (map[string][]byte, error) {
	found := &selection{files: map[string][]byte{}, links: map[string]string{}}
	if err := found.scan(image, paths); err != nil || len(found.links) == 0 {
		return found.files, err
	}
	if depth == 0 {
		return nil, component.Terminal(fmt.Errorf("%s: too many levels of links", slices.Min(slices.Collect(maps.Keys(found.links)))))
	}
	targets, err := readFiles(image, slices.Collect(maps.Values(found.links)), depth-1)
	if err != nil {
		return nil, err
	}
	for link, target := range found.links {
		for file, content := range targets {
			if rest, inside := within(file, target); inside {
				if err := found.admit(int64(len(content))); err != nil {
					return nil, err
				}
				found.files[link+rest] = content
			}
		}
	}
	return found.files, nil
}

func (s *selection) scan(image v1.Image, paths []string) error {
	// Extract applies the whiteouts, and verifies each layer's digest.
	flattened := mutate.Extract(image)
	defer flattened.Close()
	archive := tar.NewReader(flattened)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// An error in a layer shows only after the archive's end.
			_, err = io.Copy(io.Discard, flattened)
			return err
		}
		if err == nil {
			err = s.take(header, archive, paths)
		}
		if err != nil {
			return err
		}
	}
}

func (s *selection) take(header *tar.Header, content io.Reader, paths []string) (err error) {
	file := path.Join("/", header.Name)
	wanted := slices.ContainsFunc(paths, func(p string) bool { _, inside := within(file, p); return inside })
	target := path.Join("/", header.Linkname)
	if header.Typeflag == tar.TypeSymlink && !path.IsAbs(header.Linkname) {
		target = path.Join(path.Dir(file), header.Linkname)
	}
	switch isLink := header.Typeflag == tar.TypeSymlink || header.Typeflag == tar.TypeLink; {
	case wanted && header.Typeflag == tar.TypeReg:
		if err = s.admit(header.Size); err == nil {
			s.files[file], err = io.ReadAll(content)
		}
	case wanted && isLink:
		s.links[file], err = target, s.admit(0)
	case isLink:
		for _, p := range paths {
			if rest, through := within(p, file); through {
				s.links[p] = path.Join(target, rest)
			}
		}
	}
	return err
}

func (s *selection) admit(size int64) error {
	if size > maxFileBytes-s.size || len(s.files) >= maxFiles || len(s.links) >= maxFiles {
		return errTooMuch
	}
	s.size += size
	return nil
}

// within reports whether file is folder or below it, and returns what follows folder.
func within(file, folder string) (rest string, inside bool) {
	rest, inside = strings.CutPrefix(file, strings.TrimSuffix(folder, "/"))
	return rest, inside && (rest == "" || rest[0] == '/')
}
