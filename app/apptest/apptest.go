// Package apptest has fakes of what package app needs from outside the API server: descriptors, images
// and commands. Their zero values are ready to use, and they are safe for concurrent use.
package apptest

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/internal/descriptor"
)

// Source is an [app.Source] that serves these dogu.json files.
type Source []string

// Descriptor returns the file with that name and version, or an [app.RegistryError] for 404.
// Any file that does not parse is an error.
func (s Source) Descriptor(_ context.Context, name string, version app.Version) ([]byte, error) {
	var best []byte
	var highest app.Version
	for _, text := range s {
		d, err := descriptor.Parse(descriptor.File, []byte(text))
		if err != nil {
			return nil, err
		}
		if d.Name == name && (version.IsZero() || d.Version.Compare(version) == 0) && d.Version.Compare(highest) >= 0 {
			best, highest = []byte(text), d.Version
		}
	}
	if best == nil {
		return nil, &app.RegistryError{Subject: strings.TrimSpace(name + " " + version.String()), StatusCode: http.StatusNotFound}
	}
	return best, nil
}

// Images is an [app.ImageReader] that has these images, by reference. Any other image is empty.
type Images map[string]app.Image

// ReadImage returns the image with only the files that are asked for.
func (i Images) ReadImage(_ context.Context, request app.ImageRequest) (*app.Image, error) {
	image := i[request.Reference]
	image.Files = maps.Clone(image.Files)
	maps.DeleteFunc(image.Files, func(file string, _ []byte) bool {
		return !slices.ContainsFunc(request.Paths, func(path string) bool { return file == path || strings.HasPrefix(file, path+"/") })
	})
	return &image, nil
}

// Executor is an [app.Executor] that records its commands.
type Executor struct {
	// Run gives a command's result. By default it succeeds and prints a username, which is its last argument,
	// and the password "apptest-password".
	Run func(app.Command) ([]byte, error)

	mu       sync.Mutex
	commands []app.Command
}

// Exec records the command, and calls Run.
func (e *Executor) Exec(ctx context.Context, c app.Command) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e.mu.Lock()
	e.commands = append(e.commands, c)
	e.mu.Unlock()
	if e.Run != nil {
		return e.Run(c)
	}
	return []byte("username: " + c.Args[len(c.Args)-1] + "\npassword: apptest-password\n"), nil
}

// Commands returns the commands so far, oldest first.
func (e *Executor) Commands() []app.Command {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.commands)
}
