// Package mutators has the changes that users make to a component's objects.
package mutators

import (
	"cmp"
	"context"
	"sync"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/patch"
)

// PatchesFrom returns the mutator for the patches of a user in that namespace.
func PatchesFrom(namespace string, all []patch.Patch) apply.Mutator {
	return patches(sync.OnceValues(func() (patching.Set, error) {
		set, err := patching.Parse(all)
		return set.From(namespace), err
	}))
}

type patches func() (patching.Set, error)

func (patches) BeforeDigest() bool { return true }

func (p patches) CheckTargets(objects []object.Ref) error {
	set, err := p()
	names := make([]patching.Name, len(objects))
	for i, ref := range objects {
		names[i] = patchName(ref)
	}
	return cmp.Or(err, set.CheckTargets(names...))
}

func (p patches) Mutate(_ context.Context, _ apiclient.Reader, o *apply.Object) error {
	set, err := p()
	if err == nil && set.Selects(patchName(o.Ref)) {
		o.Content, err = set.Shared(patchName(o.Ref), o.Content)
	}
	return err
}

func patchName(ref object.Ref) patching.Name {
	return patching.Name{Kind: ref.GroupVersionKind, Name: ref.Name}
}
