package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/kube"
)

// deployment is the start of most trials.
type deployment struct {
	*process
	// given is the world before, all is the world after, and made is what is new in it, without the record.
	given, all, made world
}

func (l *lab) deployed(step string) deployment {
	l.begin("%s", step)
	d := deployment{process: l.start(), given: l.look()}
	l.must(d.do(deploy))
	d.noteMade()
	return d
}

func (d *deployment) noteMade() {
	d.all = d.lab.look()
	d.made = d.all.without(d.given).where(func(o object) bool { return o.api != nil && !o.isRecord() })
}

func checkIdle(l *lab) {
	d := l.deployed("a second Deploy")
	before := len(d.tap.Requests())
	l.must(d.do(deploy))
	l.require(len(d.tap.Requests()) == before, "it sent %v", d.tap.Requests()[before:])

	l.step = "a Deploy after a restart"
	restarted := l.start()
	l.must(restarted.do(deploy))
	l.require(len(restarted.tap.Writes()) == 0, "it sent %v", restarted.tap.Writes())
}

func checkDrift(l *lab) {
	d := l.deployed("Deploy after someone has changed the labels, and added an annotation")
	// A Job has run, and is not desired state any more.
	kept := d.made.where(func(o object) bool { return o.GetKind() != "Job" })
	for _, o := range kept {
		l.patch(o, fields.Map{"metadata": fields.Map{"labels": driftedLabels(o), "annotations": fields.Map{"example.com/theirs": "stays"}}})
		l.check(unstructured.SetNestedField(o.comparable, "stays", "metadata", "annotations", "example.com/theirs"))
	}
	l.must(l.start().do(deploy))
	l.requireSame(d.all, l.look(), "what we set must come back, and what others set must stay")

	d = l.deployed("Deploy after someone has deleted the objects, and overwritten those that were given")
	for _, o := range d.made.where(func(o object) bool { return !o.holdsData() && o.GetKind() != "Job" && len(o.GetFinalizers()) == 0 }) {
		l.check(o.remove(l.ctx))
	}
	for _, o := range d.given.where(func(o object) bool { return o.Object["spec"] != nil }) {
		replace, err := json.Marshal([]fields.Map{{"op": "replace", "path": "/spec", "value": o.Object["spec"]}})
		l.check(err)
		_, err = o.api.Patch(l.ctx, o.GetName(), types.JSONPatchType, replace, metav1.PatchOptions{})
		l.check(err)
	}
	l.must(l.start().do(deploy))
	l.requireSame(d.all, l.look(), "what we set must come back")
}

func (l *lab) patch(o object, patch fields.Map) {
	data, err := json.Marshal(patch)
	l.check(err)
	_, err = o.api.Patch(l.ctx, o.GetName(), types.MergePatchType, data, metav1.PatchOptions{FieldManager: "someone"})
	l.check(err)
}

func checkOnlyOurs(l *lab) {
	for name, o := range l.deployed("Deploy").made {
		l.begin("Deploy and Destroy where someone else has made %s", name)
		_, err := o.api.Create(l.ctx, strangersCopy(o), metav1.CreateOptions{FieldManager: "someone"})
		if apierrors.IsNotFound(err) {
			continue // It needs another of the subject's objects to exist.
		}
		l.check(err)
		theirs := l.look().only(world{name: o})
		p := l.start()
		err = p.do(deploy)
		l.requireSame(theirs, l.look().only(theirs), "Deploy has changed it")
		l.require(errors.Is(err, component.ErrNotOurs), "Deploy must return ErrNotOurs, but returned %v", err)
		l.must(p.do(destroy))
		l.requireSame(theirs, l.look().only(theirs), "Destroy has changed it")
	}
}

func strangersCopy(o object) *unstructured.Unstructured {
	u := o.DeepCopy()
	u.Object["metadata"] = fields.Map{"name": o.GetName(), "namespace": o.GetNamespace()}
	fields.DropServerFields(u.Object)
	if u.GetKind() == "Job" || u.GetKind() == "Service" {
		for _, allocated := range [][]string{{"selector"}, {"template", "metadata"}, {"clusterIP"}, {"clusterIPs"}} {
			unstructured.RemoveNestedField(u.Object, append([]string{"spec"}, allocated...)...)
		}
	}
	// Destroy would rightly wait for a stranger's pods that use the subject's objects.
	spec, _ := u.Object["spec"].(fields.Map)
	for _, pod := range podconfig.PodSpecs(spec) {
		for _, holder := range slices.Concat([]fields.Map{pod}, podconfig.Items(pod, "initContainers"), podconfig.Items(pod, "containers")) {
			for _, reference := range []string{"volumes", "volumeMounts", "volumeDevices", "env", "envFrom", "serviceAccount", "serviceAccountName", "imagePullSecrets"} {
				delete(holder, reference)
			}
		}
	}
	return u
}

// disposable leaves out what may be kept, and a record, which lists that or remembers the past.
func disposable(w world) world {
	return w.where(func(o object) bool { return !o.holdsData() && !o.isRecord() && !o.isBackup() })
}

func (o object) isBackup() bool { return objects.IsBackup(o.Unstructured) }

func checkRemoval(l *lab) {
	d := l.deployed("Prune after the component has left the graph")
	if err := d.prune(); !errors.Is(err, kube.ErrExternal) {
		l.must(err)
		l.requireSame(disposable(d.given), disposable(l.look()), "all but data must be as before")
	}
	if l.subject.Changed == nil {
		return
	}
	l.begin("Deploy of the changed values")
	l.must(l.start().doAt(l.source, l.subject.Changed, deploy))
	want := l.look()
	l.must(l.deployed("Deploy, and then Deploy of the changed values").doAt(l.source, l.subject.Changed, deploy))
	l.requireSame(disposable(want), disposable(l.look()), "the result must be that of the changed values alone")
	l.released("Deploy, and then a restart into the changed values")
	l.requireSame(disposable(want), disposable(l.look()), "the result must be that of the changed values alone")
}

func checkData(l *lab) {
	first := l.deployed("Deploy").made.secrets()
	d := l.deployed("Destroy, and Deploy again")
	data := d.made.where(func(o object) bool {
		for key, value := range (world{"": o}).secrets() {
			if first[key] != value && !o.isReissued() {
				return true // It was generated.
			}
		}
		return objects.IsStorage(o.Unstructured)
	})
	l.must(d.do(destroy))
	l.requireSame(data, l.look().only(data), "data must stay")
	for name, o := range data {
		l.require(len(o.GetOwnerReferences()) == 0, "%s has an owner reference, so it goes with its owner", name)
	}
	l.must(l.start().do(deploy))
	l.requireSecretsKept(data, l.look().in(l.source.Namespace))

	d = l.deployed("Prune")
	backups := d.made.where(object.isBackup)
	if err := d.prune(); !errors.Is(err, kube.ErrExternal) {
		l.must(err)
	}
	for name := range data {
		backups[name] = d.made[name]
	}
	l.requireSame(backups, l.look().only(backups), "data must stay")
}

func checkWaits(l *lab) {
	d := l.deployed("waits while the watches lag")
	gone := disposable(d.made)
	if len(gone) == 0 {
		return
	}
	l.require(d.do(glance("WaitCleanup", component.DeployMigrateWaiter.WaitCleanup)) != nil, "WaitCleanup succeeded before Destroy")

	release := d.tap.HoldWatches()
	defer release()
	// Without its waits, which would hang on the watches.
	_ = d.do(glance("Destroy", component.DeployMigrateWaiter.Destroy))
	if len(gone.without(l.look())) > 0 {
		l.require(d.do(glance("Wait", component.DeployMigrateWaiter.Wait)) != nil, "Wait succeeded after Destroy")
	}
	release()
	l.must(d.do(destroy, deploy))
	l.requireSame(gone, l.look().only(gone), "Wait succeeded, yet")
}

func checkOnce(l *lab) {
	d := l.deployed("Deploy after the finished Jobs were deleted, and a restart")
	runs := l.countRuns(d.made)
	for _, job := range d.made.of("Job") {
		l.check(job.remove(l.ctx))
	}
	l.must(l.start().do(deploy))
	runs.requireAtMost(0)
}

func checkMigration(l *lab) {
	d := l.deployed("a migration")
	var state component.State
	if _, exports := l.subject.Build(d.cluster.ScopeFor(l.source)).(component.Exporter); exports && len(d.made) > 0 {
		l.require(d.do(export(&state)) != nil, "Export succeeded before Migrate")
	}
	l.must(d.do(migrate, export(&state)))
	passive := l.look()
	for name, o := range passive.of("CronJob").without(d.given) {
		suspended, _, _ := unstructured.NestedBool(o.Object, "spec", "suspend")
		l.require(suspended, "%s is not suspended at the source", name)
	}
	l.requireSame(d.given, passive.only(d.given), "the source must have withdrawn from what was given")
	l.require(len(d.made.where(object.holdsData).without(passive)) == 0, "Migrate has deleted data")
	err := l.start().do(deploy)
	l.require(errors.Is(err, component.ErrMigrated), "Deploy at the source must return ErrMigrated, but returned %v", err)

	l.step = "a migration in which the source is destroyed, and then migrated and exported again"
	external := l.externalNow()
	l.must(d.do(destroy, destroy))
	l.require(slices.Equal(external, l.externalNow()), "Destroy at the source has removed what is outside Kubernetes")
	l.must(l.start().do(migrate, export(&state)))

	p := l.start()
	l.must(p.doAt(l.destination, l.subject.Build, restore(&state)))
	arrived := l.look().in(l.destination.Namespace)
	l.requireSecretsKept(l.generated(d).where(func(o object) bool { return !o.isReissued() }), arrived)
	l.require(len(arrived.of("Job").without(d.given)) == 0, "a finished Job has run again at the destination")
	l.require(len(external) == len(l.externalNow()), "Restore has made anew what is outside Kubernetes")

	before := len(p.tap.Writes())
	l.must(p.doAt(l.destination, l.subject.Build, restore(&state), deploy))
	l.require(len(p.tap.Writes()) == before, "repeating the Restore sent %v", p.tap.Writes()[before:])
}

// generated leaves out the Secrets that mention their namespace, and so must differ after a migration.
func (l *lab) generated(d deployment) world {
	return d.made.of("Secret").where(func(o object) bool {
		for _, value := range (world{"": o}).secrets() {
			if strings.Contains(value, l.source.Namespace) {
				return false
			}
		}
		return true
	})
}

func checkSecrecy(l *lab) {
	printPlan := verb{"Plan", func(ctx context.Context, c component.DeployMigrateWaiter) error {
		planner, ok := c.(component.Planner)
		if !ok {
			return nil
		}
		changes, err := planner.Plan(ctx)
		l.say(changes.String())
		return err
	}}
	l.begin("Plan, Deploy, Migrate and Export")
	p := l.start()
	_ = p.do(printPlan) // Only what it says matters here.
	l.must(p.do(deploy))
	var state component.State
	if l.subject.Changed != nil {
		_ = p.doAt(l.source, l.subject.Changed, printPlan)
	}
	l.must(p.do(printPlan, migrate, export(&state)))
	_ = p.do(deploy)

	w := l.look()
	var events corev1.EventList
	l.check(l.cp.Client().List(l.ctx, &events, client.InNamespace(l.source.Namespace)))
	l.mu.Lock()
	texts := map[string]string{"an error, log line or plan": strings.Join(l.said, "\n"), "an event": events.String(), "the printed state": state.String()}
	l.mu.Unlock()
	for name, o := range w.where(func(o object) bool { return o.api != nil }) {
		public := o.DeepCopy()
		if o.GetKind() == "Secret" {
			delete(public.Object, "data")
		}
		data, err := json.Marshal(public.Object)
		l.check(err)
		texts[name] = string(data)
	}
	for key, value := range w.secrets() {
		for where, text := range texts {
			l.require(!objects.Reveals(text, value), "the value of Secret %s is in %s", key, where)
		}
	}
}

func checkBadValues(l *lab) {
	if l.subject.Invalid == nil {
		return
	}
	l.begin("Deploy with a bad value")
	p := l.start()
	err := p.doAt(l.source, l.subject.Invalid, deploy)
	l.require(len(p.tap.Writes()) == 0, "it sent %v", p.tap.Writes())
	l.require(component.IsTerminal(err) && strings.Contains(err.Error(), l.subject.InvalidField),
		"it must return a terminal error that names %s, but returned %v", l.subject.InvalidField, err)

	d := l.deployed("Destroy with a bad value")
	l.must(d.doAt(l.source, l.subject.Invalid, destroy))
	l.requireSame(disposable(d.given), disposable(l.look()), "all but data must be as before")
}

func checkDestroy(l *lab) {
	l.begin("Destroy without a Deploy")
	l.must(l.start().do(destroy))

	d := l.deployed("Destroy, twice")
	l.must(d.do(destroy, destroy))
	l.requireSame(d.given, l.look().without(d.made.where(object.holdsData)), "all but data must be as before")

	d = l.deployed("Destroy after what was given has been deleted")
	for _, o := range d.given {
		l.check(o.remove(l.ctx))
	}
	l.must(l.start().do(destroy))

	d = l.deployed("Destroy after the namespace has been deleted")
	l.check(l.cp.Client().Delete(l.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: l.source.Namespace}}))
	l.must(d.do(destroy))
	l.must(l.start().do(destroy))
}
