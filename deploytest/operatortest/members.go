package operatortest

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// rebuildable returns the StatefulSets that have several members.
func rebuildable(world witness.World) []*witness.Object {
	return slices.DeleteFunc(world.Sorted(), func(o *witness.Object) bool { return len(judge.MembersOf(o)) < 2 })
}

// rebuilds returns a sequence that rebuilds a member under a crash at each write, if any spec has such a set.
func (l *lab) rebuilds() []sequence {
	for _, spec := range l.specsThat(false) {
		if len(rebuildable(l.known.Installs[spec].Objects)) > 0 {
			return []sequence{{do(apply, spec), do(rebuildMember, 0).with(crashAfter, everyWrite), do(rebuildMember, 1).with(halfway, only(3)), do(deleteOwner, 0)}}
		}
	}
	return nil
}

// rebuild asks as the plugin does.
func (r *run) rebuild(n int) {
	if sets := rebuildable(r.witness.World()); len(sets) > 0 {
		set := sets[n%len(sets)]
		members := judge.MembersOf(set)
		pod := members[n%len(members)]
		r.tell("ask to rebuild the member %s", pod)
		r.allowRestarts()
		r.edit(set.API, set.GetName(), func(u *unstructured.Unstructured) {
			u.SetAnnotations(labels.Merge(u.GetAnnotations(), labels.Set{judge.RebuildAnnotation: pod}))
		})
	}
	r.finish(r.ready())
}
