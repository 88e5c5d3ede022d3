package operatortest

import (
	"encoding/base64"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/reconciler"
)

// awaitingState is the reason of an owner that is to be restored, and has no state.
const awaitingState = "AwaitingState"

func (r *run) ask(operation reconciler.Operation) {
	r.allowRestarts()
	r.annotateAll(reconciler.OperationAnnotation, string(operation))
}

func (r *run) migrated() goal {
	return r.saying(reconciler.ReasonMigrated, "does not migrate, and the operator does not set WithoutMigration")
}

func (r *run) hasReached(g goal) bool {
	return len(g.obstacles(r.withExternal(r.witness.World()))) == 0
}

// becomePassive asks for a migration. In the middle of a change a component may refuse. Then calling the migration
// off must let the change finish, and the next attempt must succeed.
func (r *run) becomePassive() {
	if r.ask(reconciler.Migrate); !r.wasSettled {
		r.await(r.answered())
		if r.hasReached(r.migrated()) {
			return
		}
		r.tell("(which takes a second attempt)")
		r.isCounted = false
		r.becomeActive("")
		r.ask(reconciler.Migrate)
	}
	r.await(r.migrated())
}

// answered is reached when no owner is ready any more, and all is calm.
func (r *run) answered() goal {
	calm := r.calm()
	return goal{obstacles: func(world witness.World) []judge.Finding {
		findings := r.eachOwner(world, judge.BecomesReady, "does not migrate", func(v ownerView) bool { return !v.isAsAsked() })
		return append(findings, calm.obstacles(world)...)
	}}
}

// becomeActive calls off a migration that may not have begun, or may have ended for some owners or controllers.
// If the status then says so, it takes the migration to its end and restores from that.
func (r *run) becomeActive(operation reconciler.Operation) {
	r.ask(operation)
	calm := r.calm()
	isReady := func(v ownerView) bool {
		return v.isAsAsked() && v.owner.GetAnnotations()[reconciler.OperationAnnotation] == ""
	}
	r.await(goal{obstacles: func(world witness.World) []judge.Finding {
		return append(r.eachOwner(world, judge.BecomesReady, "is not ready", func(v ownerView) bool {
			c := v.condition
			return isReady(v) || c.Reason == awaitingState || c.Reason == reconciler.ReasonMigrated || strings.Contains(c.Message, component.ErrMigrated.Error())
		}), calm.obstacles(world)...)
	}})
	if slices.ContainsFunc(r.views(r.witness.World()), func(v ownerView) bool { return !isReady(v) }) {
		r.tell("(by way of its end)")
		r.isCounted = false
		r.ask(reconciler.Migrate)
		r.await(r.migrated())
		r.ask(reconciler.Restore)
	}
	r.allowRestarts()
	r.await(r.ready())
}

// migrate has the destination in the source's own place, once that is empty. So their objects compare, and their
// cluster-scoped names do not meet. What is on a target that the destination continues stays where it is.
func (r *run) migrate(editsState bool) {
	r.tell("migrate the owner to an empty cluster")
	r.becomePassive()
	source := r.witness.World()
	states := slices.DeleteFunc(source.Sorted(), func(o *witness.Object) bool { return o.Field("type") != judge.StateType })
	spec, hadLostExternal, external := r.spec, r.hasLostExternal, r.withExternal(witness.World{})
	r.hasLostExternal, r.isSource = true, true
	r.tearDown(metav1.DeletePropagationBackground)
	r.hasLostExternal, r.isSource = hadLostExternal, false
	left := r.witness.World()
	lost := r.known.LostInHandOver(spec, source, left)
	for _, o := range external.Sorted() {
		if r.withExternal(witness.World{})[o.Key()] == nil {
			lost = append(lost, judge.Finding{Promise: judge.DataStays, Object: o.Key(), Text: o.Key().String() + " has gone with the source, although the destination takes it over"})
		}
	}
	if lost = unexcepted(lost, r.Except); len(lost) > 0 {
		r.fail(lost)
	}

	r.operator.stop()
	r.wipe(func(o *witness.Object) bool {
		return r.isOfARun(o) && !objects.IsBackup(o.Unstructured) && !r.known.IsHandedOver(o, left)
	})
	r.history.ForgetLeftovers(spec, source)
	r.furnish()
	r.beginAfresh()
	r.spec, r.ownerRevisions = spec, nil
	r.createOwners(map[string]string{reconciler.OperationAnnotation: string(reconciler.Restore)})
	r.await(r.saying(awaitingState, "does not wait for its state"))
	if editsState {
		r.tell("with a state that is first cut short, and then names another namespace")
		r.copyStates(states, func(text string) string { return text[:len(text)/2] })
		r.await(r.calm())
		r.copyStates(states, func(text string) string { return strings.ReplaceAll(text, r.home, r.system) })
	} else {
		r.copyStates(states, func(text string) string { return text })
	}
	// A restore must end before the next migration or deletion, or the state would be needed again.
	r.await(r.ready())
	if lost = unexcepted(r.known.LostInHandOver(spec, source, r.witness.World()), r.Except); len(lost) > 0 {
		r.fail(lost)
	}
}

func (r *run) copyStates(states []*witness.Object, change func(string) string) {
	for _, state := range states {
		data := objects.Map{}
		for key, text := range objects.SecretValues(state.Unstructured) {
			data[key] = base64.StdEncoding.EncodeToString([]byte(change(text)))
		}
		if r.witness.World()[state.Key()] != nil {
			r.edit(state.API, state.GetName(), func(u *unstructured.Unstructured) { u.Object["data"] = data })
			continue
		}
		r.createObject(state.API, &unstructured.Unstructured{Object: objects.Map{
			"apiVersion": "v1", "kind": "Secret", "type": judge.StateType, "data": data, "metadata": objects.Map{"name": state.GetName()},
		}})
	}
}

// callOff makes the source active again. Some faults have that come before the migration has ended: an even n then
// removes the annotation, and an odd one asks for a restore.
func (r *run) callOff(n int) {
	r.tell("begin a migration, and call it off")
	if !r.wasSettled || !slices.Contains([]fault{halfway, unseen, down}, r.step.fault) {
		r.becomePassive()
		r.ask(reconciler.Restore)
		r.await(r.ready())
		return
	}
	r.ask(reconciler.Migrate)
	if r.finish(r.migrated()); r.step.fault == halfway {
		r.endFault()
	}
	r.becomeActive([]reconciler.Operation{"", reconciler.Restore}[n%2])
}
