package operatortest

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/reconciler"
)

// runningAnnotation keeps an owner from hibernating, so that a fresh install shows what its spec gives.
const runningAnnotation = "operatortest.example.com/running"

// hibernates reports whether a controller hibernates the owners that have a spec.
func (l *lab) hibernates(spec int) bool {
	return spec != noSpec && slices.ContainsFunc(l.options, func(c controller) bool {
		v := c.view(l.ownerWith(l.ownerKeys()[0], spec))
		return v.isHandled && v.isHibernated
	})
}

// specsThat returns the valid specs that hibernate, or those that do not.
func (l *lab) specsThat(hibernate bool) (specs []int) {
	for spec := range l.valid {
		if l.hibernates(spec) == hibernate {
			specs = append(specs, spec)
		}
	}
	return specs
}

// hibernations returns the standard sequences for a subject that can hibernate.
func (l *lab) hibernations() (all []sequence) {
	running, hibernated := l.specsThat(false), l.specsThat(true)
	if len(running) == 0 || len(hibernated) == 0 {
		return nil
	}
	like := running[max(slices.IndexFunc(running, func(spec int) bool { return !l.known.Differ(spec, hibernated[0]) }), 0)]
	run, stop := do(apply, like), do(apply, hibernated[0])
	return []sequence{
		{stop, run, stop, do(idle, 0), do(restart, 0), run, stop, do(driftObject, 0), do(passTime, renewal), run},
		append(sequence{run}, sequence{stop, run}.under(crashAfter, everyWrite)...),
		{run, stop.with(halfway, only(1)), run, stop, do(callOff, 0), run, stop, do(migrate, 0), run, stop, do(deleteOwner, 0)},
	}
}

// isHibernated says that the owners have a hibernated spec, or get one when they are mended.
func (r *run) isHibernated() bool {
	return r.history != nil && r.spec != noSpec && (r.hibernates(r.spec) || r.isMending && r.hibernates(r.lastGood()))
}

// hasItsObjects is false for hibernated owners that are not known to have run with the objects of their spec.
func (r *run) hasItsObjects() bool {
	return !r.isHibernated() || r.ranWith != noSpec && !r.known.Differ(r.ranWith, r.lastGood())
}

// saysHibernated also holds for a deleted owner that is protected, whose reason then leads the message's second part.
func (v ownerView) saysHibernated() bool {
	c := v.condition
	return c.Reason == reconciler.ReasonHibernated || c.Reason == reconciler.ReasonDeletionProtected && strings.Contains(c.Message, "; "+reconciler.ReasonHibernated+": ")
}

// isAsAsked reports whether the owner says that it is ready, or hibernated if its spec asks for that.
func (v ownerView) isAsAsked() bool {
	if v.isHibernated {
		return v.saysHibernated()
	}
	return v.condition.Status == metav1.ConditionTrue
}

// stillRunning returns what hibernated owners have not stopped. If one controller goes on, its workloads cannot be told apart.
func (r *run) stillRunning(world witness.World) []judge.Finding {
	if slices.ContainsFunc(r.views(world), func(v ownerView) bool { return !v.isHibernated }) {
		return nil
	}
	return judge.StillRunning(world)
}

// startByHand is the drift of hibernated owners, which repair nothing else.
func (r *run) startByHand(n int) {
	scaled := slices.DeleteFunc(r.witness.World().Sorted(), func(o *witness.Object) bool {
		return judge.MarkOf(o).Owner == "" || judge.IsKept(o) || o.Key().Group != "apps" || o.Field("spec", "replicas") != int64(0) || o.GetKind() == "ReplicaSet"
	})
	if len(scaled) > 0 {
		o := scaled[n%len(scaled)]
		r.tell("scale %s up", o.Key())
		r.edit(o.API, o.GetName(), func(u *unstructured.Unstructured) {
			r.check(unstructured.SetNestedField(u.Object, int64(1), "spec", "replicas"))
		})
	}
	r.finish(r.ready())
}
