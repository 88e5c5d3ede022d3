package judge

import (
	"crypto/x509"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// Permission is what a restart has needed during an episode, and what the tester has granted. The zero value allows all.
type Permission struct {
	NeedsApproval bool
	Approvals     []Approval
	// ClosedUntil is the last revision before the maintenance window has opened.
	ClosedUntil uint64
	// Turns, if above zero, is how many owners may restart at once.
	Turns int
	// CertificateMargin is how long before its expiry a certificate overrides all of these.
	CertificateMargin time.Duration
}

// Approval is for one change of an object, which is named as the record names it.
type Approval struct {
	Revision uint64
	Object   string
}

// restarts follows the replacements of pods through one episode.
type restarts struct {
	*Episode
	op *Operator
	// spent counts the approvals that each workload has used.
	spent map[witness.Key]int
	// ranWith has the objects at each workload's last restart.
	ranWith map[witness.Key]witness.World
	// rolling has the workloads whose rollouts have not ended, and byHand those whose pods were deleted one by one.
	rolling, byHand sets.Set[witness.Key]
}

func newRestarts(op *Operator, e *Episode) *restarts {
	return &restarts{Episode: e, op: op, ranWith: map[witness.Key]witness.World{}, spent: map[witness.Key]int{}, rolling: sets.New[witness.Key](), byHand: sets.New[witness.Key]()}
}

// judge returns the workload that a change restarts, if any.
func (r *restarts) judge(c witness.Change, world witness.World) (*witness.Object, []Finding) {
	o := c.Latest()
	if isWorkload(o) && (c.After == nil || isRolledOut(o)) {
		r.rolling.Delete(o.Key())
	}
	if isWorkload(o) && c.Before != nil && c.After != nil && changesTemplate(c) {
		if !hasPod(o.Key(), world, serves) {
			return o, nil
		}
		defer r.rolling.Insert(o.Key())
		r.spent[o.Key()]++
		return o, r.checkPermission(o, c.Revision, r.spent[o.Key()], "has got another pod template", world)
	}
	if workload, how := r.replacedBy(c); workload != nil && !r.byHand.Has(workload.Key()) {
		r.byHand.Insert(workload.Key())
		findings := r.checkPermission(workload, c.Revision, 1, how, world)
		if workload.GetUID() != r.Before[workload.Key()].GetUID() {
			return nil, findings // Its creation is counted.
		}
		return workload, findings
	}
	return nil, nil
}

// causes returns how many components have changed something that a restart hands to the pods.
func (r *restarts) causes(c witness.Change, world witness.World) int {
	o := c.Latest()
	if !isWorkload(o) {
		return 1
	}
	earlier, components := r.ranWith[o.Key()], sets.New[string]()
	if r.ranWith[o.Key()] = maps.Clone(world); earlier == nil {
		earlier = r.Before
	}
	if c.Before.Text("spec", "template", "spec") != o.Text("spec", "template", "spec") {
		components.Insert(o.GetAnnotations()[componentAnnotation])
	}
	for _, key := range needs(templateOf(o)) {
		if before, now := earlier[key], world[key]; before != nil && now != nil && before.Text("data") != now.Text("data") {
			components.Insert(now.GetAnnotations()[componentAnnotation])
		}
	}
	return max(components.Len(), 1)
}

// replacedBy is about a pod that ran before the episode, and goes although no change of its workload explains that.
func (r *restarts) replacedBy(c witness.Change) (workload *witness.Object, how string) {
	if !c.Deletes() || r.Deletes {
		return nil, ""
	}
	var pod *corev1.Pod
	if earlier := r.Before[c.Before.Key()]; earlier != nil && earlier.GetUID() == c.Before.GetUID() {
		pod = asPod(earlier)
	}
	if !serves(pod) {
		return nil, ""
	}
	before, after := r.Before[workloadOf(pod)], r.After[workloadOf(pod)]
	switch {
	case before == nil || after == nil || r.Removed.Has(before.GetUID()) || isWorkload(before) && !isRolledOut(before):
		return nil, ""
	case before.GetUID() == after.GetUID() && !r.mayTakePods(before):
		return after, "has lost its running Pod " + pod.Name
	case before.GetUID() != after.GetUID() && r.isWantedThroughout(before):
		return after, "was deleted with its running Pod " + pod.Name + ", and created again"
	default:
		return nil, ""
	}
}

// mayTakePods reports whether a workload has changed in more than a growing number of replicas.
func (r *restarts) mayTakePods(workload *witness.Object) bool {
	rest := func(o *witness.Object) objects.Map {
		spec, _ := o.Field("spec").(objects.Map)
		spec = maps.Clone(spec)
		delete(spec, "replicas")
		return spec
	}
	return slices.ContainsFunc(r.Changes, func(c witness.Change) bool {
		return c.Before != nil && c.After != nil && c.After.GetUID() == workload.GetUID() &&
			(c.After.Int("spec", "replicas") < c.Before.Int("spec", "replicas") || !reflect.DeepEqual(rest(c.Before), rest(c.After)))
	})
}

// isWantedThroughout reports whether no spec of the episode prunes a workload, or scales it down.
func (r *restarts) isWantedThroughout(workload *witness.Object) bool {
	return !slices.ContainsFunc(r.Specs, func(spec int) bool {
		if spec == UnknownSpec {
			return true
		}
		fresh := r.op.Installs[spec].Objects[r.op.steadyKey(workload)]
		return fresh == nil || fresh.Int("spec", "replicas") < workload.Int("spec", "replicas")
	})
}

func (r *restarts) checkPermission(workload *witness.Object, revision uint64, approvals int, what string, world witness.World) []Finding {
	p, key := r.Permission, workload.Key()
	if r.hasCertificate(func(c *x509.Certificate) bool { return c.NotAfter.Sub(r.Now) <= p.CertificateMargin }) {
		return nil
	}
	granted := slices.DeleteFunc(slices.Clone(p.Approvals), func(a Approval) bool { return a.Revision > revision || !strings.Contains(a.Object, key.Name) })
	others := sets.New[string]()
	for other := range r.rolling {
		others.Insert(ownerOf(world[other]))
	}
	switch others.Delete("", ownerOf(workload)); {
	case p.NeedsApproval && len(granted) < approvals:
		return []Finding{find(RestartsArePermitted, key, "%s without an approval", what)}
	case revision <= p.ClosedUntil:
		return []Finding{find(RestartsArePermitted, key, "%s outside the maintenance window", what)}
	case p.Turns > 0 && ownerOf(workload) != "" && others.Len() >= p.Turns:
		return []Finding{find(RestartsArePermitted, key, "%s during the turns of %v", what, sets.List(others))}
	default:
		return nil
	}
}

func ownerOf(workload *witness.Object) string {
	if workload == nil {
		return ""
	} else if controller := metav1.GetControllerOfNoCopy(workload); controller != nil {
		return controller.Name
	} else if mark := MarkOf(workload); mark.Target != (Target{}) { // The objects of a target have no owner references.
		return mark.Owner
	}
	return ""
}
