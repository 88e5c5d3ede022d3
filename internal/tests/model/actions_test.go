package model_test

import (
	"context"
	"errors"
	"slices"

	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// maxDrifts keeps the repairs of one object in one process, with their retries, below what the engine takes for a fight.
const maxDrifts = 3

// draw returns an owner for which holds is true, or skips the action. It skips before it draws, since rapid leaves
// a skipped action's draws out when it replays a failure.
func (w *world) draw(t *rapid.T, holds func(*owner) bool) *owner {
	var fit []int
	for i, o := range w.owners {
		if holds(o) {
			fit = append(fit, i)
		}
	}
	if len(fit) == 0 {
		t.Skip("no owner is in a state for the action")
	}
	return w.owners[rapid.SampledFrom(fit).Draw(t, "owner")]
}

func anyOwner(*owner) bool { return true }

// deploy adds, drops and moves parts, and may change content and make nodes lazy.
func (w *world) deploy(t *rapid.T) {
	o := w.draw(t, anyOwner)
	o.groupOf = map[string]string{}
	for _, part := range parts {
		if group := rapid.SampledFrom(slices.Concat(groups, []string{""})).Draw(t, "group of "+part); group != "" {
			o.groupOf[part] = group
		} else {
			delete(w.sites[o.site].uids, o.objectName(part))
		}
	}
	if w.has[withLazyNodes] {
		o.lazy = rapid.SliceOfDistinct(rapid.SampledFrom(slices.Concat(groups, []string{"shared", "sidecar"})), rapid.ID).Draw(t, "lazy")
	}
	if rapid.Bool().Draw(t, "new content") {
		o.revision++
	}
	newTask := w.has[withTask] && rapid.Bool().Draw(t, "new task")
	if newTask {
		o.taskRevision++
	}
	if !o.present() {
		o.init.start()
	}
	if newTask || w.has[withTask] && !o.present() {
		o.task.start()
	}
	w.deployOrGiveUp(t, o)
}

func (w *world) rename(t *rapid.T) {
	o := w.draw(t, func(o *owner) bool { return w.has[withRenames] && o.present() })
	switch rapid.SampledFrom([]string{"groups", "sidecar", "shared"}).Draw(t, "renamed") {
	case "groups":
		o.groupRenames++
	case "sidecar":
		o.sidecarRenames++
	case "shared":
		o.sharedRenames++ // Only a release can give it new content.
	}
	o.revision++
	w.deployOrGiveUp(t, o)
}

func (w *world) deployOrGiveUp(t *rapid.T, o *owner) {
	giveUp := rapid.Bool().Draw(t, "give up")
	w.deployOwner(t, o, func(err error) bool { return giveUp && mayPass(err) })
}

func (w *world) deployOwner(t *rapid.T, o *owner, acceptable func(error) bool) {
	done := w.run(t, o, w.sites[o.site], deploy, acceptable)
	o.deployed, o.interrupted = o.deployed || done, !done
	if done {
		o.init.finish()
		o.task.finish()
	}
}

// restart has the check that follows it find out whether the new process leaves a settled owner alone.
func (w *world) restart(t *rapid.T) {
	o := w.draw(t, (*owner).present)
	w.startProcess(t)
	w.sites[o.site].touched = true
}

// release restarts into a version with other shared content, which changes once both of its holders want that.
func (w *world) release(t *rapid.T) {
	first := w.draw(t, (*owner).present)
	second := w.other(first)
	w.version++
	if w.has[withRenames] && rapid.Bool().Draw(t, "rename the shared component") {
		first.sharedRenames++
		second.sharedRenames++
	}
	w.startProcess(t)
	w.deployOwner(t, first, func(err error) bool {
		return second.present() && second.site == first.site && errors.Is(err, kube.ErrDisagreement)
	})
	if second.present() {
		w.deployOwner(t, second, never)
	}
	if first.interrupted {
		w.deployOwner(t, first, never)
	}
}

func (w *world) destroy(t *rapid.T) {
	o := w.draw(t, anyOwner)
	w.leave(t, o)
	o.deployed, o.interrupted, o.init.due, o.task.due = false, false, false, false
}

// leave tears the owner down at its site.
func (w *world) leave(t *rapid.T, o *owner) {
	at := w.sites[o.site]
	w.run(t, o, at, tearDown, never)
	for _, suffix := range slices.Concat(parts, []string{"backup"}) {
		delete(at.uids, o.objectName(suffix))
	}
	if other := w.other(o); !other.deployed || other.site != o.site {
		delete(at.uids, "settings")
	}
}

func (w *world) migrate(t *rapid.T) {
	o := w.draw(t, (*owner).settled)
	source, destination := w.sites[o.site], w.sites[1-o.site]
	var state component.State
	w.run(t, o, source, func(ctx context.Context, _ *kube.Scope, g *component.Graph) error {
		if err := g.Migrate(ctx); err != nil {
			return err
		}
		if err := g.WaitMigrate(ctx); err != nil {
			return err
		}
		return g.Export(ctx, &state)
	}, never)
	schedule := &batchv1.CronJob{}
	require.NoError(t, source.get(o.objectName("backup"), schedule))
	require.True(t, *schedule.Spec.Suspend, "the source is active after its export")
	require.NotContains(t, images(source.app(t)), o.name, "the source is active after its export")

	w.run(t, o, destination, func(ctx context.Context, _ *kube.Scope, g *component.Graph) error {
		if err := g.Restore(ctx, &state); err != nil {
			return err
		}
		return g.Wait(ctx)
	}, never)
	w.leave(t, o)
	o.site = 1 - o.site
}

// drift has someone else change or delete an object, and deploys until the object is repaired.
func (w *world) drift(t *rapid.T) {
	o := w.draw(t, (*owner).settled)
	at := w.sites[o.site]
	var target client.Object = &corev1.ConfigMap{}
	edits := []string{`{"data":{"k":"edited"}}`, `{"data":null}`}
	name := rapid.SampledFrom(append(o.configMapNames(), o.objectName("backup"))).Draw(t, "object")
	if name == o.objectName("backup") {
		target, edits = &batchv1.CronJob{}, []string{
			`{"metadata":{"labels":null},"spec":{"schedule":"@yearly"}}`,
			`{"spec":{"jobTemplate":{"spec":{"template":{"spec":{"containers":[{"name":"app","image":"edited"}]}}}}}}`,
		}
	}
	target.SetNamespace(at.namespace)
	target.SetName(name)
	if w.process.drifts[name] == maxDrifts {
		w.startProcess(t)
	}
	w.process.drifts[name]++

	// An annotation is no drift, and the check that follows expects no write for it. A shared object is not
	// deleted, since its other holder would have to come back too.
	const annotate, remove = `{"metadata":{"annotations":{"example.com/theirs":"stays"}}}`, "delete"
	if edits = append(edits, annotate); name != "settings" {
		edits = append(edits, remove)
	}
	edit := rapid.SampledFrom(edits).Draw(t, "edit")
	if edit == remove {
		require.NoError(t, cp.Client().Delete(w.ctx, target))
		delete(at.uids, name)
	} else {
		require.NoError(t, cp.Client().Patch(w.ctx, target, client.RawPatch(types.StrategicMergePatchType, []byte(edit)), client.FieldOwner("someone")))
	}
	if at.touched = true; edit == annotate {
		return
	}

	w.run(t, o, at, func(ctx context.Context, s *kube.Scope, g *component.Graph) error {
		// The watch tells the process in its own time. If that is between a Deploy and a blocking Wait, the Wait hangs.
		err := untilDone(ctx, func(ctx context.Context) (component.Observation, error) {
			_, g := w.graph(o, at)
			if _, err := g.Step(ctx); err != nil {
				return component.Observation{}, err
			}
			err := at.get(name, target)
			return component.Observation{Done: err == nil && content(target) == w.wanted(o)[name], Message: name + " is not repaired"}, client.IgnoreNotFound(err)
		})
		if err != nil {
			return err
		}
		return deploy(ctx, s, g)
	}, never)
}

// configMapNames lists the ConfigMaps that the owner wants.
func (o *owner) configMapNames() []string {
	names := []string{"settings"}
	for _, part := range parts {
		if o.groupOf[part] != "" {
			names = append(names, o.objectName(part))
		}
	}
	return names
}
