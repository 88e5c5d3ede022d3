package judge

import (
	"crypto/x509"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// UnknownSpec stands for a spec that has no install.
const UnknownSpec = -1

// Episode is what has happened between two states of rest, and what the tester has done meanwhile.
type Episode struct {
	Before, After witness.World
	Changes       []witness.Change
	// Texts has the operator's log lines and events.
	Texts []Text
	// Now is the operator's time at the end.
	Now time.Time

	// Specs has all that the owners have had since they were last ready.
	Specs []int
	// Edits has the revisions of the tester's own writes, and Removed the objects that the tester has deleted.
	Edits   sets.Set[uint64]
	Removed sets.Set[types.UID]
	// Deletes says that the owners were deleted, and Collects that Kubernetes has not waited for a teardown.
	Deletes, Collects bool
	// Empties names a namespace that was deleted.
	Empties string
	// Migrates says that the owners are the source of a migration, whose backups the destination takes over.
	Migrates bool
	// IsRace says that a deletion has met an owner that was not ready. Its step may rightly make again what the garbage
	// collector has taken, or the shared objects that have gone with another owner.
	IsRace bool
	// Orphans says that nothing may be deleted.
	Orphans bool
	// Frozen, if set, is the reason why nothing may change.
	Frozen string
	// Resumes says that the owners get the spec back with which they ran before their hibernation.
	Resumes bool
	// ClockWentBack allows a CA to be signed again.
	ClockWentBack bool
	Permission    Permission
}

// Text is something that an operator has said.
type Text struct{ Where, Content string }

// History judges the episodes of one run, in their order.
type History struct {
	op *Operator
	// Tally counts what has happened to each object.
	Tally Tally
	// values has the generated values that must stay, authorities the CAs, and secrets all values that Secrets have had.
	values      map[valueKey]string
	authorities map[witness.Key]*x509.Certificate
	secrets     map[string]secret
}

// NewHistory returns the judge of a run that begins now.
func (op *Operator) NewHistory() *History {
	h := &History{op: op, Tally: Tally{}, secrets: map[string]secret{}}
	h.ForgetValues()
	return h
}

// ForgetValues is for a deleted namespace, which takes the generated values along.
func (h *History) ForgetValues() {
	h.values, h.authorities = map[valueKey]string{}, map[witness.Key]*x509.Certificate{}
}

// ForgetLeftovers is for a migration. What a component has kept before it left the graph stays at the source, unlike
// the values of one that is switched off.
func (h *History) ForgetLeftovers(spec int, source witness.World) {
	for _, o := range source {
		if o.GetKind() == "Secret" && h.op.Installs[spec].Objects[h.op.steadyKey(o)] == nil && !isSwitchedOff(o, source) && !h.op.IsHandedOver(o, source) {
			h.forget(o.Key())
		}
	}
}

func (h *History) forget(secret witness.Key) {
	maps.DeleteFunc(h.values, func(k valueKey, _ string) bool { return k.secret == secret })
	delete(h.authorities, secret)
}

// isSwitchedOff reports whether the record of an object's scope lists its component as switched off.
func isSwitchedOff(o *witness.Object, world witness.World) bool {
	return slices.ContainsFunc(world.Sorted(), func(record *witness.Object) bool {
		listed := strings.Join(NotesOf(record, switchedOffNote), "")
		return MarkOf(record) == MarkOf(o) && strings.Contains(listed, strconv.Quote(o.GetAnnotations()[componentAnnotation]))
	})
}

// Judge returns the promises that an episode has broken.
func (h *History) Judge(e *Episode) (findings []Finding) {
	world, restarts := maps.Clone(e.Before), newRestarts(h.op, e)
	// How often a certificate is renewed depends on how much time the faults have cost.
	counts := !e.IsRace && !e.hasCertificate(func(c *x509.Certificate) bool { return isDue(c, e.Now) })
	for _, c := range e.Changes {
		isEmptied := e.Empties != "" && c.Latest().GetNamespace() == e.Empties
		if !isEmptied && !e.Edits.Has(c.Revision) && (!c.Deletes() || !e.Removed.Has(c.Before.GetUID())) {
			restarted, unpermitted := restarts.judge(c, world)
			findings = slices.Concat(findings, h.judgeReach(c), h.judgeData(e, c, world),
				h.judgeSwap(e, c, world), h.judgeUse(e, c, world), h.judgeValues(e, c, world), unpermitted, h.judgeFrozen(e, c), h.judgeResumption(e, c))
			if counts {
				h.count(c)
			}
			if counts && restarted != nil {
				h.countRestart(restarted, restarts.causes(c, world))
			}
		}
		world.Apply(c)
	}
	return append(findings, h.judgeTexts(e)...)
}

func (h *History) judgeFrozen(e *Episode, c witness.Change) []Finding {
	o := c.Latest()
	switch {
	case e.Frozen == "" || !h.op.isDeclared(o):
		return nil
	case c.Before != nil && (o.GetKind() == "Job" || o.GetKind() == claimKind): // Kubernetes clears the one away, and binds the other.
		return nil
	case c.Before != nil && c.After != nil && c.Before.GetGeneration() == o.GetGeneration() && maps.Equal(h.op.fieldsOf(c.Before), h.op.fieldsOf(o)):
		return nil
	default:
		return []Finding{find(WritesStop, o.Key(), "was written %s", e.Frozen)}
	}
}

// hasCertificate reports whether a certificate from before the episode matches.
func (e *Episode) hasCertificate(matches func(*x509.Certificate) bool) bool {
	for _, o := range e.Before {
		if certificate := certificateOf(o); certificate != nil && matches(certificate) {
			return true
		}
	}
	return false
}

// isDue reports whether half of a certificate's life is over.
func isDue(c *x509.Certificate, now time.Time) bool {
	return now.Sub(c.NotBefore) > c.NotAfter.Sub(now)
}
