package operatortest

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/internal/rewriter"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/reconciler"
)

// need is the state from which an action starts. The run gets the owners there first.
type need int

const (
	needsNothing need = iota
	needsGoodSpec
	needsReady
)

// procedure says how an action is done.
type procedure struct {
	applies func(r *run, n int) bool
	needs   need
	do      func(r *run, n int)
}

func actionOf(a action) (procedure, bool) {
	isFirst := func(r *run, _ int) bool { return len(r.played) == 0 }
	exists := func(r *run, _ int) bool { return r.spec != noSpec }
	isServed := func(r *run, _ int) bool { return r.spec != noSpec && !r.isFinished }
	// A hibernated owner does not write a lost record anew.
	mayLoseRecord := func(r *run, n int) bool { return exists(r, n) && !r.isHibernated() }
	migrates := func(r *run, n int) bool {
		return isServed(r, n) && r.hasItsObjects() && !slices.ContainsFunc(r.options, func(c controller) bool { return !c.migrates })
	}
	p, isKnown := map[action]procedure{
		webhook:      {isFirst, needsNothing, (*run).installWebhook},
		apply:        {(*run).mayApply, needsNothing, (*run).apply},
		breakPods:    {func(r *run, n int) bool { return r.mayApply(n) && !r.isFinished }, needsGoodSpec, (*run).breakPods},
		applyInvalid: {func(r *run, _ int) bool { return !r.isFinished }, needsNothing, (*run).applyInvalid},
		pause:        {func(r *run, n int) bool { return isServed(r, n) && r.mayApply(n) }, needsGoodSpec, (*run).pause},
		restart:      {exists, needsReady, (*run).restart},
		idle:         {isServed, needsReady, (*run).idle},
		moveShard:    {func(r *run, n int) bool { return isServed(r, n) && r.Sharded }, needsGoodSpec, (*run).moveShard},
		passTime:     {exists, needsGoodSpec, (*run).passHours},
		clockBack:    {exists, needsReady, (*run).setClockBack},

		driftObject:    {isServed, needsReady, (*run).drift},
		rebuildMember:  {func(r *run, n int) bool { return isServed(r, n) && !r.isHibernated() }, needsReady, (*run).rebuild},
		forgeRecord:    {isServed, needsReady, (*run).forgeRecord},
		redirectRecord: {isServed, needsReady, (*run).redirectRecord},
		damageRecord:   {isServed, needsReady, (*run).damageRecord},
		deleteRecord:   {func(r *run, n int) bool { return isServed(r, n) && mayLoseRecord(r, n) }, needsReady, (*run).deleteRecord},

		migrate:       {migrates, needsGoodSpec, func(r *run, _ int) { r.migrate(false) }},
		migrateEdited: {migrates, needsGoodSpec, func(r *run, _ int) { r.migrate(true) }},
		callOff:       {migrates, needsGoodSpec, (*run).callOff},

		deleteOwner:      {exists, needsNothing, (*run).deleteInBackground},
		deleteForeground: {exists, needsNothing, (*run).deleteInForeground},
		deleteOrphan:     {func(r *run, n int) bool { return mayLoseRecord(r, n) || exists(r, n) && !r.hasDeletedRecord() }, needsGoodSpec, (*run).deleteOrphaning},
		deleteForced:     {mayLoseRecord, needsReady, (*run).deleteByForce},
		deleteNamespace:  {func(r *run, n int) bool { return exists(r, n) && r.known.Owner.Namespace != "" }, needsNothing, (*run).deleteNamespace},
	}[a]
	return p, isKnown
}

func (r *run) installWebhook(int) {
	r.tell("install a webhook that annotates each object and points its images to a mirror")
	for _, namespace := range r.lastingNamespaces() {
		r.cleanups = append(r.cleanups, (&rewriter.Webhook{}).Install(r.t, r.cp.Client(), namespace))
	}
	r.isSettled = true
}

// applySpec gives the owners a valid or an invalid spec, and creates them if need be.
func (r *run) applySpec(spec int) {
	if heir := r.heir; heir != noSpec {
		// Without the record, only the same spec finds all that the last owners have left.
		if r.heir = noSpec; heir != spec {
			r.applySpec(heir)
			r.await(r.ready())
		}
	}
	known := judge.UnknownSpec
	if spec < r.valid {
		known, r.had = spec, append(r.had, spec)
		if r.history != nil {
			r.mendImages(r.known.Installs[spec].Images)
		}
		if r.hibernates(spec) { // It waits for the Jobs of an earlier spec.
			r.mendImages(r.brokenImages)
		}
	}
	r.setSpec(spec, known)
}

func (r *run) setSpec(spec, known int) {
	if !slices.Contains(r.episode.Specs, known) {
		r.episode.Specs = append(r.episode.Specs, known)
	}
	if !r.hibernates(spec) {
		r.episode.Resumes, r.ranWith = r.isHibernated() && spec == r.ranWith, noSpec
	}
	before := r.spec
	if r.spec, r.isSettled = spec, false; before == noSpec {
		r.createOwners(nil)
		return
	}
	r.relaxFor(spec)
	for _, key := range r.ownerKeys() {
		r.edit(r.ownerAPI(), key.Name, func(owner *unstructured.Unstructured) { respecify(owner, r.specs[before], r.specs[spec]) })
	}
}

func (r *run) createOwners(annotations map[string]string) {
	if r.needsFurniture {
		r.needsFurniture = false
		r.wipe(r.isInTargetNamespace) // The new owners start afresh there too.
		r.furnish()
		r.beginAfresh()
	}
	r.isNew, r.isTornDown, r.ranWith = true, false, noSpec
	if r.history == nil {
		annotations = labels.Merge(annotations, labels.Set{runningAnnotation: "true"})
	}
	r.allowRestarts()
	for _, key := range r.ownerKeys() {
		owner := r.ownerWith(key, r.spec)
		owner.SetAnnotations(labels.Merge(owner.GetAnnotations(), annotations))
		r.createObject(r.ownerAPI(), owner)
	}
}

func (r *run) tellSpec(list string, n int) {
	switch {
	case r.spec != noSpec:
		r.tell("change the spec to %s[%d]", list, n)
	case len(r.ownerRevisions) > 0:
		r.tell("create the owner again with %s[%d]", list, n)
	default:
		r.tell("create the owner with %s[%d]", list, n)
	}
}

func (r *run) apply(spec int) {
	r.tellSpec("Specs", spec)
	r.applySpec(spec)
	r.finish(r.ready())
}

func (r *run) applyInvalid(n int) {
	r.tellSpec("Invalid", n)
	r.applySpec(r.valid + n)
	r.isMending = true
	r.finish(r.calm())
}

// breakPods applies a spec whose new images cannot be pulled. They stay so until a spec has them again.
func (r *run) breakPods(spec int) {
	if r.heir != noSpec {
		r.applySpec(r.heir)
		r.await(r.ready())
	}
	r.tellSpec("Specs", spec)
	images := r.known.Installs[spec].Images.Clone()
	for _, other := range append(slices.Clone(r.episode.Specs), (spec+1)%r.valid) {
		if other != judge.UnknownSpec && (r.spec != noSpec) == slices.Contains(r.episode.Specs, other) && (other != spec || r.spec != noSpec) {
			images = images.Difference(r.known.Installs[other].Images)
		}
	}
	if images.Len() > 0 {
		r.tell("whose images %v cannot be pulled", sets.List(images))
	}
	r.scriptImages(images, deploytest.Behavior{Waiting: "ImagePullBackOff"})
	r.brokenImages = r.brokenImages.Union(images)
	r.had, r.isMending = append(r.had, spec), true
	r.setSpec(spec, spec)
	r.finish(r.calm())
}

func (r *run) mendImages(images sets.Set[string]) {
	r.scriptImages(images.Intersection(r.brokenImages), deploytest.Behavior{})
	r.brokenImages = r.brokenImages.Difference(images)
}

func (r *run) scriptImages(images sets.Set[string], b deploytest.Behavior) {
	for image := range images {
		for _, namespace := range r.namespaces() {
			r.cp.ScriptImage(namespace, image, b)
			r.cp.ScriptImage(namespace, rewriter.Mirror+image, b)
		}
	}
}

func (r *run) pause(spec int) {
	r.tell("pause the owner, change the spec to Specs[%d], and resume", spec)
	for _, c := range r.options {
		r.annotateAll(c.pausedAnnotation, "true")
	}
	r.await(r.saying(reconciler.ReasonPaused, "is not paused"))
	r.episode.Frozen = "while the owner was paused"
	r.applySpec(spec)
	r.await(r.saying(reconciler.ReasonPaused, "is not paused"))
	for _, c := range r.options {
		r.annotateAll(c.pausedAnnotation, "")
	}
	r.finish(r.ready())
}

func (r *run) restart(int) {
	r.tell("restart the operator")
	r.episode.Frozen = "after a restart of the operator, although nothing had changed"
	r.operator.stop()
	r.await(r.ready())
}

// idle has the owners reconciled in later seconds, since a timestamp shows no less.
func (r *run) idle(int) {
	r.tell("reconcile the owner again each second")
	var writes []string
	// A single write may be the last of an earlier step.
	for range 2 {
		second, before := time.Now().Unix(), len(r.operator.network.written())
		r.poll("the next second", func() bool { return time.Now().Unix() > second })
		r.await(r.ready())
		if writes = r.operator.network.written()[before:]; len(writes) == 0 {
			return
		}
	}
	if findings := unexcepted([]judge.Finding{restless("although nothing changes, a reconcile in a later second writes", writes)}, r.Except); len(findings) > 0 {
		r.fail(findings)
	}
}

func (r *run) moveShard(int) {
	r.tell("move the owner to the other shard")
	for _, key := range r.ownerKeys() {
		r.edit(r.ownerAPI(), key.Name, func(owner *unstructured.Unstructured) {
			other := map[string]string{"": secondShard}[owner.GetLabels()[reconciler.ShardLabel]]
			owner.SetLabels(with(owner.GetLabels(), reconciler.ShardLabel, other))
		})
	}
	r.finish(r.ready())
}

func (r *run) passHours(hours int) {
	r.tell("let %d days and %d hours pass", hours/24, hours%24)
	r.pass(time.Duration(hours) * time.Hour)
	r.finish(r.ready())
}

func (r *run) setClockBack(int) {
	r.tell("set the operator's clock back to the real time")
	r.episode.ClockWentBack = true
	r.noteWindowAt(time.Now())
	r.operator.line.Correct()
	r.resync() // No event tells an operator about its clock.
	r.await(r.ready())
}
