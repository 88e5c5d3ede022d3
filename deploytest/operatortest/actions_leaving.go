package operatortest

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// namespacePatience allows for the namespace controller, which waits for half of the pods' grace period.
const namespacePatience = 40 * time.Second

func (r *run) deleteInBackground(int) {
	r.tell("delete the owner")
	r.tearDown(metav1.DeletePropagationBackground)
}

func (r *run) deleteInForeground(int) {
	r.tell("delete the owner with --cascade=foreground")
	r.tearDown(metav1.DeletePropagationForeground)
}

// tearDown deletes one owner after the other, so that the rest must keep what they share.
func (r *run) tearDown(policy metav1.DeletionPropagation) {
	if r.isNew && r.isInterrupted && r.hasInherited {
		r.await(r.calm()) // An owner that goes before its first step has not taken over what its namesake has left.
	}
	r.hasInherited = false
	keys, release := r.ownerKeys(), r.outlastDeletion(policy)
	for i, key := range keys {
		r.allowRestarts()
		r.episode.Deletes, r.episode.Collects = true, policy == metav1.DeletePropagationForeground
		r.episode.IsRace = r.episode.Collects && !r.wasSettled || len(keys) > 1 && r.isInterrupted
		r.episode.Migrates = r.isSource
		r.remove(r.witness.World()[key], policy)
		release(key)
		if i < len(keys)-1 {
			r.await(r.gone(key))
		}
	}
	r.spec, r.isTornDown, r.isMending = noSpec, true, false
	r.await(r.noLeaks())
}

func (r *run) deleteOrphaning(int) {
	r.tell("delete the owner with --cascade=orphan")
	if r.hasDeletedRecord() {
		// A record that someone has deleted goes with its finalizer, and with it goes the list of what is stale.
		r.await(r.ready())
		r.heir, r.isCounted, r.hasLostExternal = r.spec, false, true
	}
	// A first step that is under way has no record yet to show this, and what it goes on to make is torn down.
	r.isCounted = r.isCounted && (!r.isNew || !r.isInterrupted)
	release := r.outlastDeletion(metav1.DeletePropagationOrphan)
	// A step that is under way may still prune.
	r.episode.Orphans = len(r.episode.Specs) == 1 && len(r.episode.Edits) == 0 && len(r.episode.Removed) == 0
	for _, key := range r.ownerKeys() {
		r.remove(r.witness.World()[key], metav1.DeletePropagationOrphan)
		release(key)
	}
	r.spec, r.hasInherited = noSpec, true
	r.await(r.gone(r.ownerKeys()...))
}

func (r *run) hasDeletedRecord() bool {
	return slices.ContainsFunc(records(r.witness.World()), (*witness.Object).IsDeleted)
}

func (r *run) deleteByForce(int) {
	r.tell("delete the owner, and remove its finalizer")
	if r.step.fault != unseen {
		r.operator.stop() // Or it would begin a teardown.
	}
	r.allowRestarts()
	r.episode.Deletes, r.episode.Collects, r.hasLostExternal = true, true, true
	for _, key := range r.ownerKeys() {
		r.removeByForce(r.witness.World()[key])
	}
	r.spec, r.heir, r.hasInherited = noSpec, r.spec, true
	r.finish(r.collected())
}

// collected is reached when the garbage collector has done its work for owners that have gone.
func (r *run) collected() goal {
	gone := r.gone(r.ownerKeys()...)
	return goal{obstacles: func(world witness.World) []judge.Finding {
		findings := gone.obstacles(world)
		for _, o := range world.Sorted() {
			if slices.ContainsFunc(o.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind == r.known.Owner.Kind }) {
				findings = append(findings, judge.Finding{Promise: judge.NothingLeaks, Object: o.Key(), Text: o.Key().String() + " is still there, although its owner has gone"})
			}
		}
		return unexcepted(findings, r.Except)
	}}
}

func (r *run) deleteNamespace(int) {
	r.tell("delete the namespace")
	r.endProtection()
	r.allowRestarts()
	r.episode.Deletes, r.episode.Collects, r.hasLostExternal = true, true, true
	r.episode.Empties = r.home
	r.check(r.cp.Client().Delete(r.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.home}}))
	r.spec, r.isMending = noSpec, false
	gone := r.gone(r.ownerKeys()...)
	r.await(goal{patience: namespacePatience, obstacles: func(world witness.World) []judge.Finding {
		findings := gone.obstacles(world)
		for _, o := range world.Sorted() {
			if o.GetNamespace() == r.home {
				findings = append(findings, judge.Finding{Promise: judge.DeletionEnds, Object: o.Key(), Text: o.Key().String() + " keeps the namespace from going"})
			}
		}
		findings = slices.DeleteFunc(findings, func(f judge.Finding) bool { return f.Promise != judge.DeletionEnds })
		leaks := slices.DeleteFunc(r.known.Leaks(world), func(f judge.Finding) bool {
			return r.hasAbandoned || !slices.Contains(r.provided.namespaces, f.Object.Namespace)
		})
		return append(findings, unexcepted(leaks, r.Except)...)
	}})
	r.had, r.needsFurniture, r.hasAbandoned = nil, true, false
	r.history.ForgetValues()
}
