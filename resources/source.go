package resources

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync/atomic"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/sources"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// sourceLoader loads the objects of a component that has a Source, and pins the version that it has loaded.
type sourceLoader struct {
	values    Values
	component *kube.Component
	loaded    atomic.Pointer[sources.Fetched]
}

func declareWithSource(s *kube.Scope, v Values, carry contents.Carry, d kube.Definition) *kube.Component {
	l := &sourceLoader{values: v}
	d.LoadContext, d.Prepare, d.DestroyFromRecord = l.load, l.pin, true
	if !v.ClusterWide && s.Namespace() != "" {
		d.Within, d.WidenWith = []string{s.Namespace()}, "resources.Values.ClusterWide"
	}
	l.component = carry.Declare(s, d)
	scope.LoadAfterNotes((*scope.Component)(l.component))
	scope.AddPermissions((*scope.Component)(l.component), sources.Permissions(v.Source))
	return l.component
}

func (l *sourceLoader) load(ctx context.Context) (desired []kube.Desired, err error) {
	if l.values.FS != nil {
		if desired, err = l.values.readFS(ctx); err != nil {
			return nil, err
		}
	}
	var fetched sources.Fetched
	// The verb that loads puts the component's name before the error.
	err = (*scope.Component)(l.component).Call().TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) (err error) {
		fetched, err = sources.Fetch(ctx, (*kube.Handle)(a.Handle()), l.values.Source, digestOf(l.values.Patches))
		return err
	})
	if err != nil {
		return nil, err
	}
	more, err := l.values.readManifests(fetched.Files)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.values.Source, err)
	}
	l.loaded.Store(&fetched)
	return append(desired, more...), nil
}

// pin runs after a successful load, and before the first object is written.
func (l *sourceLoader) pin(ctx context.Context, h *kube.Handle) error {
	return l.loaded.Load().Pin(ctx, h)
}

// readManifests refuses the files that another tool must render first, which are often pushed to the same registries.
func (v Values) readManifests(files fs.FS) ([]kube.Desired, error) {
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == "Chart.yaml":
			return component.Invalid("Source", "is a chart: deploy it with package helm")
		case entry.Name() == "kustomization.yaml", entry.Name() == "kustomization.yml", entry.Name() == "Kustomization":
			return component.Invalid("Source", "has %q, but kustomize is not run: push the output of \"kustomize build\"", path)
		default:
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	return v.readFolder("Source", files)
}

func digestOf(patches []patch.Patch) string {
	if len(patches) == 0 {
		return ""
	}
	encoded, _ := json.Marshal(patches) // They hold only strings.
	return names.Digest(string(encoded))
}
