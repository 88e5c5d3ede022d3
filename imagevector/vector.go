// Package imagevector reads Gardener's image vectors: lists of container images, from which one is chosen
// by name, Kubernetes version and architecture. Its errors are terminal, except those from reading a file.
package imagevector

import (
	"errors"
	"fmt"
	"strings"
)

// ErrNotFound says that no entry fits a name and query.
var ErrNotFound = errors.New("no image")

// Vector is a list of images. It never changes, so it is safe for concurrent use. The zero value is empty.
type Vector struct {
	entries []entry
}

// Image is the result of [Vector.Find]. It has either Ref, or Repository and perhaps Tag.
type Image struct {
	Name            string
	Ref             string
	Repository, Tag string
	// Version is for display. It defaults to the tag.
	Version string
}

// String returns the reference to put in a container.
func (i Image) String() string {
	switch {
	case i.Ref != "":
		return i.Ref
	case i.Tag == "":
		return i.Repository
	case strings.HasPrefix(i.Tag, "sha256:"):
		return i.Repository + "@" + i.Tag
	default:
		return i.Repository + ":" + i.Tag
	}
}

type entry struct {
	Image
	runtime, target versionRange
	// architectures is nil for the default, and empty for none.
	architectures []string
}

type terminalError struct{ error }

func (e terminalError) Unwrap() error { return e.error }
func (terminalError) Terminal() bool  { return true }

func errorf(format string, args ...any) error {
	return terminalError{fmt.Errorf("image vector: "+format, args...)}
}
