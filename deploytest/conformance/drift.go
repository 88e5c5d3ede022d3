package conformance

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/internal/drift"
	"github.com/deploykit/deploykit/internal/fields"
)

const contentDriftStep = "Deploy after someone has edited data or spec"

// checkContentDrift edits one field of each object at a time, since a component that notices one field
// repairs the others with it.
func checkContentDrift(l *lab) {
	earlier := l.deployed(contentDriftStep).made
	d := l.deployed(contentDriftStep)
	left := map[string][]drift.Leaf{}
	for name, o := range d.made.only(earlier) {
		// A Job is a run, and much of a claim or a volume can change in one direction only.
		if !slices.Contains([]string{"Job", "PersistentVolumeClaim", "PersistentVolume"}, o.GetKind()) {
			left[name] = slices.DeleteFunc(drift.OwnedLeaves(o.Unstructured, operatorName), func(f drift.Leaf) bool { return isGenerated(f, o, earlier[name]) })
		}
	}

	l.requireRepairs(d.made, left)
}

// requireRepairs edits all the fields in left, round by round, in a world that is as Deploy has made it.
func (l *lab) requireRepairs(made world, left map[string][]drift.Leaf) {
	for intact := true; len(left) > 0; {
		if !intact {
			made = l.deployed(contentDriftStep).made
		}
		edited, reversible := l.editOneFieldEach(made, left)
		if reversible {
			intact = len(edited) == 0 || l.requireRepaired(edited)
			continue
		}
		// No component could repair that field. The other edits of this round get another turn.
		intact = false
		for name, f := range edited {
			left[name] = append(left[name], f)
		}
	}
}

// requireRepaired deploys, and reports whether the world is as before the edits. It need not be, since a component
// may keep its state in an object: it then takes an edited value as it is, or refuses to go on with it.
func (l *lab) requireRepaired(edited map[string]drift.Leaf) (intact bool) {
	defer l.stopAll()
	if err := l.start().do(deploy); err != nil {
		l.require(!apierrors.IsConflict(err) && !errors.Is(err, component.ErrNotOurs) && !errors.Is(err, context.DeadlineExceeded), "%v", err)
		if len(edited) > 1 {
			// The refusal of one edit must not excuse the others.
			for name, f := range edited {
				l.requireRepairs(l.deployed(contentDriftStep).made, map[string][]drift.Leaf{name: {f}})
			}
		}
		return false
	}
	intact = true
	now := l.look()
	for _, name := range slices.Sorted(maps.Keys(edited)) {
		f, o := edited[name], now[name]
		l.require(o.Unstructured != nil, "%s is missing", name)
		if !f.IsIn(o.Unstructured) {
			l.require(l.keepsOnPurpose(o, f), "%s has not got its %s back", name, f.Pointer())
			intact = false
		}
	}
	return intact
}

// keepsOnPurpose makes the component apply the object, by editing its labels. A component that has only
// overlooked the edited field then sends the former value.
func (l *lab) keepsOnPurpose(o object, former drift.Leaf) bool {
	l.patch(o, fields.Map{"metadata": fields.Map{"labels": driftedLabels(o)}})
	p := l.start()
	l.must(p.do(deploy))
	body := p.lastApplied(o)
	return body != nil && !former.IsIn(body)
}

func driftedLabels(o object) map[string]string {
	labels := o.GetLabels()
	for name := range labels {
		labels[name] = "drifted"
	}
	return labels
}

// isGenerated reports whether the field's value is made up at the first Deploy, and so is taken as it is found.
func isGenerated(f drift.Leaf, o, earlier object) bool {
	listed := strings.Fields(o.GetAnnotations()["deploykit.io/generated"])
	return !f.IsIn(earlier.Unstructured) || f.Path[0] == "data" && slices.Contains(listed, f.Path[len(f.Path)-1])
}

// editOneFieldEach takes fields from left until it has edited one of each object. It stops at an edit that the
// server would not let anyone undo.
func (l *lab) editOneFieldEach(made world, left map[string][]drift.Leaf) (edited map[string]drift.Leaf, reversible bool) {
	edited = map[string]drift.Leaf{}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		for len(left[name]) > 0 {
			f, o := left[name][0], made[name]
			left[name] = left[name][1:]
			target := drift.Target{API: o.api, Name: o.GetName()}
			result, err := target.Edit(l.ctx, f)
			if l.check(err); result == nil {
				continue
			}
			canUndo, err := target.CanUndo(l.ctx, f)
			if l.check(err); !canUndo {
				return edited, false
			}
			edited[name] = f
			break
		}
		if len(left[name]) == 0 {
			delete(left, name)
		}
	}
	return edited, true
}
