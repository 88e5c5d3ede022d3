package operatortest

import (
	"fmt"
	"slices"
	"time"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/reconciler"
)

// ownerView is one owner, as one controller that handles it sees it.
type ownerView struct {
	view
	owner *witness.Object
}

func (l *lab) views(world witness.World) (views []ownerView) {
	for _, key := range l.ownerKeys() {
		for _, c := range l.options {
			if owner := world[key]; owner != nil {
				if v := c.view(owner.Unstructured); v.isHandled {
					views = append(views, ownerView{v, owner})
				}
			}
		}
	}
	return views
}

// isCurrent is also true for a type of condition that has no generation.
func (v ownerView) isCurrent() bool {
	return v.condition.Status != "" && (v.condition.ObservedGeneration == 0 || v.condition.ObservedGeneration == v.owner.GetGeneration())
}

func (v ownerView) finding(promise, problem string) judge.Finding {
	c := v.condition
	says := fmt.Sprintf("its condition %s is %s, with the reason %s: %s", c.Type, c.Status, c.Reason, c.Message)
	if c.Status == "" {
		says = "it has no condition"
	} else if !v.isCurrent() {
		says += " (that is about an earlier generation)"
	}
	return judge.Finding{Promise: promise, Object: v.owner.Key(), Text: fmt.Sprintf("%s %s; %s", v.owner.Key(), problem, says)}
}

// eachOwner returns a finding for each owner and controller for which holds is false.
func (r *run) eachOwner(world witness.World, promise, problem string, holds func(ownerView) bool) (findings []judge.Finding) {
	for _, key := range r.ownerKeys() {
		if world[key] == nil {
			findings = append(findings, judge.Finding{Promise: promise, Object: key, Text: key.String() + " has gone"})
		}
	}
	for _, v := range r.views(world) {
		if !v.isCurrent() || !holds(v) {
			findings = append(findings, v.finding(promise, problem))
		}
	}
	return findings
}

// ready is reached when the owners say so, Kubernetes agrees, and the objects are those of a fresh install.
func (r *run) ready() goal {
	promise := judge.BecomesReady
	if r.isMending {
		promise = judge.GoodSpecMends
	}
	return goal{isReady: true, obstacles: func(world witness.World) []judge.Finding {
		findings := r.eachOwner(world, promise, "is not ready", ownerView.isAsAsked)
		if len(findings) == 0 {
			findings = r.eachOwner(world, promise, "has not finished its restore", func(v ownerView) bool { return v.owner.GetAnnotations()[reconciler.OperationAnnotation] == "" })
		}
		if len(findings) > 0 {
			return findings
		}
		for _, f := range r.unfinished(world, false) {
			f.Promise, f.Text = promise, "the owner says that it is ready, but "+f.Text
			findings = append(findings, f)
		}
		if r.isHibernated() {
			findings = append(findings, r.stillRunning(world)...)
		} else if r.history != nil {
			findings = append(findings, r.withoutLostExternal(r.known.Compare(r.spec, world))...)
		}
		return unexcepted(findings, r.Except)
	}}
}

// calm is for an owner that need not be ready. Kubernetes gets a moment to finish its work, which it may never do.
func (r *run) calm() goal {
	const moment = 2 * time.Second
	changes, since := 0, time.Now()
	return goal{obstacles: func(world witness.World) []judge.Finding {
		if now := r.witness.Count(); now != changes {
			changes, since = now, time.Now()
		}
		var findings []judge.Finding
		if time.Since(since) < min(moment, r.Patience/2) {
			findings = r.unfinished(world, true)
		}
		for _, v := range r.views(world) {
			if !v.isCurrent() && !v.isFinished && !v.owner.IsDeleted() {
				findings = append(findings, v.finding(judge.BecomesReady, "has had no step"))
			}
		}
		return findings
	}}
}

// saying is reached when each owner's condition has a reason.
func (r *run) saying(reason, problem string) goal {
	calm := r.calm()
	return goal{obstacles: func(world witness.World) []judge.Finding {
		return append(r.eachOwner(world, judge.BecomesReady, problem, func(v ownerView) bool { return v.condition.Reason == reason }), calm.obstacles(world)...)
	}}
}

// gone is reached when some owners have gone.
func (r *run) gone(keys ...witness.Key) goal {
	calm := r.calm()
	return goal{obstacles: func(world witness.World) (findings []judge.Finding) {
		for _, v := range r.views(world) {
			if slices.Contains(keys, v.owner.Key()) {
				findings = append(findings, v.finding(judge.DeletionEnds, fmt.Sprintf("is still there, with the finalizers %v", v.owner.GetFinalizers())))
			}
		}
		return append(findings, calm.obstacles(world)...)
	}}
}

// noLeaks is reached when the last owner has gone, and all that should go with it.
func (r *run) noLeaks() goal {
	gone := r.gone(r.ownerKeys()...)
	return goal{obstacles: func(world witness.World) []judge.Finding {
		leaks := slices.DeleteFunc(r.known.Leaks(world), func(f judge.Finding) bool { return r.isSource && r.known.IsHandedOver(world[f.Object], world) })
		findings := slices.Concat(gone.obstacles(world), unexcepted(r.withoutLostExternal(leaks), r.Except))
		// What has leaked may be why Kubernetes is still at work.
		slices.SortStableFunc(findings, func(a, b judge.Finding) int {
			order := []string{judge.DeletionEnds, judge.NothingLeaks, judge.BecomesReady}
			return slices.Index(order, a.Promise) - slices.Index(order, b.Promise)
		})
		return findings
	}}
}

func (r *run) withoutLostExternal(findings []judge.Finding) []judge.Finding {
	return slices.DeleteFunc(findings, func(f judge.Finding) bool { return r.hasLostExternal && f.Object.Kind == ExternalKind })
}
