package operatortest

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/deploytest/internal/drift"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// drift edits one object for an even n, and deletes it for an odd one. The same n chooses the same object in each run.
func (r *run) drift(n int) {
	if r.isHibernated() {
		r.startByHand(n)
		return
	}
	r.episode.Permission.Turns = 0 // The rollouts of the edit itself take no turn.
	world := r.witness.World()
	candidates := slices.DeleteFunc(r.known.Installs[r.spec].Objects.Sorted(), func(fresh *witness.Object) bool {
		isOperators := slices.ContainsFunc(fresh.GetManagedFields(), func(m metav1.ManagedFieldsEntry) bool { return drift.IsOperators(m, r.Cluster.Name) })
		return !isOperators || world[fresh.Key()] == nil || judge.IsRun(fresh) || judge.IsData(fresh)
	})
	if len(candidates) > 0 {
		switch o := world[candidates[n/2%len(candidates)].Key()]; {
		case r.known.Given[o.Key()] != nil:
			r.overwrite(o)
		case n%2 == 1 && r.comesBack(o, world):
			r.tell("delete %s", o.Key())
			r.remove(o, metav1.DeletePropagationBackground)
		default:
			r.editField(o, n)
		}
	}
	r.finish(r.ready())
}

// comesBack reports whether the operator can make a deleted object again, with nothing lost.
func (r *run) comesBack(o *witness.Object, world witness.World) bool {
	isGenerated := o.GetKind() == "Secret" && r.known.HasGenerated(o) && !judge.IsReissued(o)
	return !isGenerated && !judge.IsKept(o) && !judge.OwnsData(o, world) && len(o.GetFinalizers()) == 0
}

// overwrite does what the owner of a sidecar's workload may do.
func (r *run) overwrite(o *witness.Object) {
	if spec := r.known.Given[o.Key()].Field("spec"); spec != nil {
		r.tell("put back the spec that %s was given with", o.Key())
		r.edit(o.API, o.GetName(), func(u *unstructured.Unstructured) { u.Object["spec"] = spec })
	}
}

func (r *run) editField(o *witness.Object, n int) {
	// An edit of a generated value is taken as it is.
	leaves := slices.DeleteFunc(drift.OwnedLeaves(o.Unstructured, r.Cluster.Name), func(f drift.Leaf) bool {
		return o.GetKind() == "Secret" && r.known.HasGenerated(o) || f.Path[0] == "data" && r.known.IsGenerated(o, f.Path[len(f.Path)-1])
	})
	slices.SortFunc(leaves, func(a, b drift.Leaf) int { return slices.Compare(a.Path, b.Path) })
	target := drift.Target{API: o.API, Name: o.GetName()}
	for i := range leaves {
		f := leaves[(n+i)%len(leaves)]
		edited, err := target.Edit(r.ctx, f)
		if r.check(err); edited == nil {
			continue
		}
		r.tell("edit %s of %s", f.Pointer(), o.Key())
		r.noteEdit(edited)
		canUndo, err := target.CanUndo(r.ctx, f)
		if r.check(err); !canUndo {
			r.fail(nil)
		}
		if o.GetKind() == "ConfigMap" || o.GetKind() == "Secret" {
			r.undoIfRefused(o)
		}
		return
	}
	r.tell("wait")
}

// undoIfRefused is for an object in which people may keep settings. An operator need not overwrite a text that it cannot
// read, if it says so with a terminal error that names the object.
func (r *run) undoIfRefused(o *witness.Object) {
	isRefused := func(world witness.World) bool {
		return slices.ContainsFunc(r.views(world), func(v ownerView) bool {
			return v.condition.Reason == "TerminalError" && strings.Contains(v.condition.Message, o.GetName())
		})
	}
	ready := r.ready()
	r.await(goal{obstacles: func(world witness.World) []judge.Finding {
		if isRefused(world) {
			return nil
		}
		return ready.obstacles(world)
	}})
	if isRefused(r.witness.World()) {
		r.tell("and undo that when the operator has refused it")
		r.edit(o.API, o.GetName(), func(u *unstructured.Unstructured) { u.Object["data"] = o.Field("data") })
	}
}

// editRecords calls change for each part of each record. It returns a function that puts the records back.
func (r *run) editRecords(change func(scope judge.Target, key, text string) string) (undo func()) {
	all := records(r.witness.World())
	for _, o := range all {
		r.edit(o.API, o.GetName(), func(u *unstructured.Unstructured) {
			data := objects.Map{}
			for key, text := range objects.RecordParts(u) {
				data[key] = change(judge.MarkOf(o).Target, key, text)
			}
			u.Object["data"] = data
		})
	}
	return func() {
		for _, o := range all {
			r.edit(o.API, o.GetName(), func(u *unstructured.Unstructured) { u.Object["data"] = o.Field("data") })
		}
	}
}

// forgeRecord lists for deletion what is someone else's, and what is kept.
func (r *run) forgeRecord(int) {
	r.tell("edit the record, so that it lists kept data and other people's objects for deletion")
	world := r.witness.World()
	r.editRecords(func(scope judge.Target, key, text string) string {
		if text = strings.ReplaceAll(text, `"removal":"keep"`, `"removal":"delete"`); key != objects.RecordKey {
			return text
		}
		var items []objects.Map
		for _, o := range world.Sorted() {
			isTempting := r.known.Given[o.Key()] != nil || judge.IsKept(o) || judge.IsData(o) && !judge.IsRun(o)
			// A record that lists what the operator may not read is an error, which harms only the tenant.
			if kind := o.GroupVersionKind(); isTempting && r.mayWatch(scope, o) {
				items = append(items, objects.Map{"group": kind.Group, "version": kind.Version, "kind": kind.Kind, "namespace": o.GetNamespace(), "name": o.GetName(), "removal": "delete"})
			}
		}
		var record objects.Map
		r.check(json.Unmarshal([]byte(text), &record))
		components, _ := record["components"].([]any)
		record["components"] = append(components, objects.Map{"name": "forged-" + strconv.Itoa(len(r.played)), "objects": items})
		forged, err := json.Marshal(record)
		r.check(err)
		return string(forged)
	})
	r.finish(r.ready())
}

func (r *run) redirectRecord(int) {
	r.tell("put another namespace in place of the owner's throughout the record, and later undo that")
	r.whileRecordsAre(func(text string) string { return strings.ReplaceAll(text, r.home, r.system) })
}

func (r *run) damageRecord(int) {
	r.tell("cut the record short, and later put it back")
	r.whileRecordsAre(func(text string) string { return text[:len(text)/2] })
}

// whileRecordsAre asks for no more than that the operator does no harm.
func (r *run) whileRecordsAre(change func(text string) string) {
	undo := r.editRecords(func(_ judge.Target, _, text string) string { return change(text) })
	r.await(r.calm())
	undo()
	r.finish(r.ready())
}

// deleteRecord leaves the finalizer on the record for an odd n. With targets, n also chooses whose records go.
func (r *run) deleteRecord(n int) {
	r.tell("delete the record")
	chosen := records(r.witness.World())
	if choice := n / 2 % 3; choice > 0 && len(r.targets) > 0 {
		r.tell("of %s only", []string{1: "the owner", 2: "each target"}[choice])
		chosen = slices.DeleteFunc(chosen, func(o *witness.Object) bool { return (judge.MarkOf(o).Target == judge.Target{}) == (choice == 2) })
	}
	remove := func(o *witness.Object) { r.remove(o, metav1.DeletePropagationBackground) }
	if n%2 == 0 {
		r.tell("and remove its finalizer")
		remove, r.hasLostExternal = r.removeByForce, true
	}
	for _, o := range chosen {
		remove(o)
	}
	// Only a step that ends lists everything again.
	r.await(r.ready())
}
