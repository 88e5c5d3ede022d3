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

	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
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

	mu        sync.Mutex
	commands  []app.Command
	upgrading map[types.NamespacedName]bool
}

// Exec records the command, and calls Run.
func (e *Executor) Exec(ctx context.Context, c app.Command) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e.mu.Lock()
	e.commands = append(e.commands, c)
	e.mu.Unlock()

	output, err := e.result(c)
	switch {
	case len(c.Args) > 0 && c.Args[0] == pod.PreUpgradeCopy:
		e.setUpgrading(c, true)
	case isUpgradeHook(c) && err == nil:
		e.setUpgrading(c, false)
	}
	return output, err
}

// isUpgradeHook knows one by its two versions. Unlike the command for an account, it needs no ready pod.
func isUpgradeHook(c app.Command) bool {
	return c.AllowUnready && len(c.Args) == 3 && !slices.ContainsFunc(c.Args[1:], func(arg string) bool {
		_, err := app.ParseVersion(arg)
		return err != nil
	})
}

func (e *Executor) setUpgrading(c app.Command, upgrading bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.upgrading == nil {
		e.upgrading = map[types.NamespacedName]bool{}
	}
	e.upgrading[types.NamespacedName{Namespace: c.Namespace, Name: c.Container}] = upgrading
}

// Upgrading reports whether the start script of the application with that simple name would wait, as those of
// PostgreSQL and Redmine do: a pre-upgrade script has run, even if it failed, and no post-upgrade script has
// succeeded since.
func (e *Executor) Upgrading(namespace, name string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.upgrading[types.NamespacedName{Namespace: namespace, Name: name}]
}

func (e *Executor) result(c app.Command) ([]byte, error) {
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
