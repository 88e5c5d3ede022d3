package oci

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/deploykit/deploykit/component"
)

// bytesPerEntry is about what a file or folder takes in memory beside its path and content.
const bytesPerEntry = 400

// leavingPath matches what is absolute or goes up, also on Windows.
var leavingPath = regexp.MustCompile(`^/|^[A-Za-z]:|\\|(^|/)\.\.(/|$)`)

// unpacker copies a tar archive into an uncompressed zip in memory, which is the standard library's read-only fs.FS.
type unpacker struct {
	out *zip.Writer
	// isFolder has every path so far, with the folders that paths imply.
	isFolder            map[string]bool
	headers, indexBytes int
	contentBytes        int64
}

// unpack returns the files of a gzipped tar archive, and the memory that they take. All its errors are terminal.
func unpack(archive []byte) (_ fs.FS, size int, _ error) {
	var packed bytes.Buffer
	u := &unpacker{out: zip.NewWriter(&packed), isFolder: map[string]bool{}}
	if err := u.copyAll(archive); component.IsTerminal(err) {
		return nil, 0, err
	} else if err != nil {
		return nil, 0, refuse("the archive is not a valid gzipped tar: %w", err)
	}
	content := bytes.Clone(packed.Bytes()) // Without the buffer's spare room.
	files, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, 0, refuse("the archive cannot be unpacked: %w", err)
	}
	return files, len(content) + u.indexBytes, nil
}

func (u *unpacker) copyAll(archive []byte) error {
	plain, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return err
	}
	// Headers count too, since the tar reader passes over any number of extended ones.
	limited := &io.LimitedReader{R: plain, N: maxUnpackedBytes + 1}
	for in := tar.NewReader(limited); ; {
		header, err := in.Next()
		if err == nil {
			err = u.copyEntry(header, in)
		}
		switch {
		case limited.N == 0:
			return errUnpackedTooLarge
		case errors.Is(err, io.EOF):
			return u.out.Close()
		case err != nil:
			return err
		}
	}
}

func (u *unpacker) copyEntry(header *tar.Header, content io.Reader) error {
	name := path.Clean(header.Name)
	switch u.headers++; {
	case u.headers > maxEntries:
		return errTooManyEntries
	case header.Typeflag == tar.TypeXGlobalHeader: // "git archive" writes one.
		return nil
	case len(name) > maxPathBytes:
		return refuse("the archive's path %.100q is longer than the limit of %d bytes", header.Name, maxPathBytes)
	case leavingPath.MatchString(header.Name) || !fs.ValidPath(name) || strings.ContainsRune(name, 0):
		return refuse("the archive's path %.100q is not a plain relative path", header.Name)
	case header.Typeflag == tar.TypeDir:
		return u.addFolder(name)
	case header.Typeflag != tar.TypeReg:
		return refuse("the archive's %.100q is a link or a special file: push only files and folders", header.Name)
	case header.Size > maxUnpackedBytes-u.contentBytes: // A sparse file is larger than what is read for it.
		return errUnpackedTooLarge
	}
	if err := u.addFolder(path.Dir(name)); err != nil {
		return err
	}
	if err := u.addPath(name, false); err != nil {
		return err
	}
	u.contentBytes += header.Size
	file, err := u.out.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
	if err == nil {
		_, err = io.Copy(file, content)
	}
	return err
}

func (u *unpacker) addFolder(name string) error {
	for ; !u.isFolder[name]; name = path.Dir(name) {
		if err := u.addPath(name, true); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) addPath(name string, isFolder bool) error {
	if _, exists := u.isFolder[name]; exists {
		return refuse("the archive has %.100q twice", name)
	}
	if u.isFolder[name] = isFolder; len(u.isFolder) > maxEntries {
		return errTooManyEntries
	}
	u.indexBytes += bytesPerEntry + len(name)
	return nil
}
