package peers

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Request is an annotation that asks for something, and is removed when that is done.
type Request struct {
	Annotation, Value string
	// Generation is zero for a request that stays done when the owner's spec changes.
	Generation int64
}

// progress is how far one member has come with one owner. It is only in memory: after a restart each member
// finds it out again.
type progress struct {
	uid      types.UID
	done     []Request
	tornDown bool
	// plan is the outcome of the member's latest plan.
	plan *metav1.Condition
}

func (m *Member) progressOf(owner client.Object) progress {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p := m.progress[client.ObjectKeyFromObject(owner)]; p.uid == owner.GetUID() {
		return p
	}
	return progress{}
}

func (m *Member) update(owner client.Object, change func(*progress)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := client.ObjectKeyFromObject(owner)
	p := m.progress[key]
	if p.uid != owner.GetUID() {
		p = progress{uid: owner.GetUID()}
	}
	p.done = slices.Clone(p.done)
	if change(&p); len(p.done) == 0 && !p.tornDown && p.plan == nil {
		delete(m.progress, key)
	} else {
		m.progress[key] = p
	}
}

// Forget frees what the member remembers of an owner.
func (m *Member) Forget(owner client.ObjectKey) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.progress, owner)
}

// IsDone reports whether this member has done what a request asks for.
func (v *View) IsDone(r Request) bool { return slices.Contains(v.self.progressOf(v.owner).done, r) }

// SetDone replaces the requests that this member has done. It returns those that no other member needs any more.
func (v *View) SetDone(done []Request) (removable []Request) {
	v.self.update(v.owner, func(p *progress) { p.done = done })
	for _, r := range done {
		if !v.anyOther(func(p *peer) bool {
			return !p.ObserveOnly && v.serves(p) && !slices.Contains(p.Ignores, r.Annotation) && !slices.Contains(p.progressOf(v.owner).done, r)
		}) {
			removable = append(removable, r)
		}
	}
	return removable
}

// Removed tells all members that the annotations are gone, so that the same request counts as a new one next time.
func (v *View) Removed(requests []Request) {
	for _, p := range v.all {
		p.update(v.owner, func(p *progress) {
			p.done = slices.DeleteFunc(p.done, func(r Request) bool { return slices.Contains(requests, r) })
		})
	}
}

// SharePlan stores the outcome of this member's plan. It returns the outcomes of all members that observe the owner,
// in a fixed order, or nil while one of them has not planned the owner's generation.
func (v *View) SharePlan(outcome metav1.Condition) (all []metav1.Condition) {
	if outcome.ObservedGeneration = v.owner.GetGeneration(); len(v.all) == 1 {
		return []metav1.Condition{outcome}
	}
	v.self.update(v.owner, func(p *progress) { p.plan = &outcome })
	for _, p := range v.all {
		if p != v.self && (!p.Observes || !v.serves(p) || p.Paused && !p.ObserveOnly) {
			continue
		}
		plan := p.progressOf(v.owner).plan
		if plan == nil || plan.ObservedGeneration != outcome.ObservedGeneration {
			return nil
		}
		all = append(all, *plan)
	}
	return all
}
