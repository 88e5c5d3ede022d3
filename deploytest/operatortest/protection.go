package operatortest

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/reconciler"
)

// unprotectedAnnotation ends an owner's protection, since the tester cannot know what else would.
const unprotectedAnnotation = "operatortest.example.com/unprotected"

// outlastDeletion deletes protected owners, which must then keep all, and still be repaired. Unless they are known to be
// ready, it only ends the protection. It returns the function that ends it for one owner.
func (r *run) outlastDeletion(policy metav1.DeletionPropagation) (release func(witness.Key)) {
	if !r.isProtected() || !r.wasSettled || r.isSource {
		r.endProtection()
		return func(witness.Key) {}
	}
	r.tell("(which is protected, and meanwhile:")
	r.episode.Frozen = "although the owner's deletion was protected"
	for _, key := range r.ownerKeys() {
		r.remove(r.witness.World()[key], policy)
	}
	r.await(r.protected())
	if !r.isFinished {
		r.drift(1)
		r.await(r.protected())
	}
	r.tell("and then end the protection)")
	return func(key witness.Key) { r.annotate(key, unprotectedAnnotation, "true") }
}

func (r *run) isProtected() bool {
	return slices.ContainsFunc(r.views(r.witness.World()), func(v ownerView) bool { return v.isProtected })
}

func (r *run) endProtection() {
	if r.isProtected() {
		r.annotateAll(unprotectedAnnotation, "true")
	}
}

// protected is reached when deleted owners are ready, and say why they stay.
func (r *run) protected() goal {
	ready := r.ready()
	return goal{isReady: true, obstacles: func(world witness.World) []judge.Finding {
		says := func(v ownerView) bool { return v.condition.Reason == reconciler.ReasonDeletionProtected }
		return append(r.eachOwner(world, judge.DataStays, "does not say that it is protected", says), ready.obstacles(world)...)
	}}
}

// unfinished is [judge.Unfinished] without the owners whose deletion is put off.
func (r *run) unfinished(world witness.World, exceptBroken bool) []judge.Finding {
	findings := judge.Unfinished(world, exceptBroken)
	for _, v := range r.views(world) {
		if v.condition.Reason == reconciler.ReasonDeletionProtected {
			findings = slices.DeleteFunc(findings, func(f judge.Finding) bool { return f.Object == v.owner.Key() })
		}
	}
	return findings
}
