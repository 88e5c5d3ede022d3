package judge

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// judgeReach takes a kind in another namespace as declared if a fresh install writes it there. A CRD outlasts a test,
// so an install may find it written.
func (h *History) judgeReach(c witness.Change) []Finding {
	o := c.Latest()
	key := o.Key()
	if h.op.Bystanders[key] != nil {
		return []Finding{find(StaysInReach, key, "is someone else's, and was changed or deleted")}
	}
	isDeclared := slices.ContainsFunc(h.op.Installs, func(in *Install) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(in.written)), func(k witness.Key) bool { return k.Kind == key.Kind && k.Namespace == key.Namespace })
	})
	isOwnNamespace := key.Namespace == h.op.Owner.Namespace || slices.Contains(h.op.TargetNamespaces, key.Namespace)
	if h.op.Owner.Namespace == "" || isOwnNamespace || isDeclared || key.Kind == "CustomResourceDefinition" || !h.op.isDeclared(o) {
		return nil
	}
	return []Finding{find(StaysInReach, key, "was written outside the owner's namespace, where no fresh install writes that kind")}
}

func (h *History) judgeData(e *Episode, c witness.Change, world witness.World) []Finding {
	if !c.Deletes() {
		return nil
	}
	o := c.Before
	switch {
	case e.Orphans && h.op.isDeclared(o) && !IsRun(o):
		return []Finding{find(DataStays, o.Key(), "was deleted, although the owner's deletion had --cascade=orphan")}
	case o.Key().Group == "extensions.gardener.cloud" && o.Field("status", "lastOperation", "type") == "Migrate" && o.Field("status", "lastOperation", "state") == "Succeeded":
		return nil // Gardener then leaves the backups alone.
	case e.Migrates && objects.IsBackup(o.Unstructured):
		return []Finding{find(DataStays, o.Key(), "was deleted with the source of a migration")}
	case !IsData(o), h.mayGo(e, o), goesWithMember(o, world):
		return nil
	case slices.ContainsFunc(slices.Concat(ownersOf(o, e.Before), ownersOf(o, world)), func(owner *witness.Object) bool { return h.mayGo(e, owner) }):
		return nil
	case isGivenUp(o), goesWithPods(o):
		return []Finding{find(DataStays, o.Key(), "was deleted, although the spec has it before and after")}
	default:
		return []Finding{find(DataStays, o.Key(), "was deleted, and no policy of KeepNever asks for that")}
	}
}

// goesWithPods holds for an ephemeral volume, and for a claim under a retention policy of Delete.
func goesWithPods(o *witness.Object) bool {
	return slices.ContainsFunc(o.GetOwnerReferences(), func(r metav1.OwnerReference) bool { return r.Kind == "Pod" || r.Kind == "StatefulSet" })
}

// judgeSwap is about a workload that leaves its claim or its generated Secret for a new one. The old one may stay, but
// to the application its content is lost.
func (h *History) judgeSwap(e *Episode, c witness.Change, world witness.World) (findings []Finding) {
	if c.Before == nil || c.After == nil || !isWorkload(c.After) || c.Before.GetGeneration() == c.After.GetGeneration() {
		return nil
	}
	before, after := sets.New(needs(templateOf(c.Before))...), sets.New(needs(templateOf(c.After))...)
	for left := range before.Difference(after) {
		for taken := range after.Difference(before) {
			switch old, next := e.Before[left], cmp.Or(world[taken], e.After[taken]); {
			case old == nil || next == nil || e.Before[taken] != nil || left.Kind != taken.Kind || isGivenUp(old):
			case left.Kind == claimKind && next.Field("spec", "dataSource") == nil:
				findings = append(findings, find(DataStays, c.After.Key(), "has left the claim %s for the new, empty claim %s", left.Name, taken.Name))
			case left.Kind == "Secret" && h.isGeneratedAnew(old, next):
				findings = append(findings, find(ValuesStay, c.After.Key(), "has left the Secret %s for %s, whose values are generated anew", left.Name, taken.Name))
			}
		}
	}
	return findings
}

func (h *History) isGeneratedAnew(old, next *witness.Object) bool {
	values := objects.SecretValues(next.Unstructured)
	for key, value := range objects.SecretValues(old.Unstructured) {
		if certificateOf(old) == nil && h.op.IsGenerated(old, key) && h.op.IsGenerated(next, key) && values[key] != value && !h.isComposed(valueKey{old.Key(), key}, values[key]) {
			return true
		}
	}
	return false
}

// mayGo reports whether the author has given an object's data up, and a deletion or a spec does without the object.
func (h *History) mayGo(e *Episode, o *witness.Object) bool {
	isAsked, isUnwanted := isGivenUp(o) || goesWithPods(o), e.Deletes
	for _, spec := range e.Specs {
		if spec == UnknownSpec {
			isUnwanted = true
		} else if fresh := h.op.Installs[spec].Objects[h.op.steadyKey(o)]; fresh == nil {
			isUnwanted = true
		} else {
			isAsked = isAsked || isGivenUp(fresh)
		}
	}
	return isAsked && isUnwanted
}

func (h *History) judgeUse(e *Episode, c witness.Change, world witness.World) []Finding {
	if !c.Deletes() || e.Collects || !h.op.isDeclared(c.Before) {
		return nil
	}
	for _, o := range world.Sorted() {
		if pod := asPod(o); serves(pod) && slices.Contains(needs(pod), c.Before.Key()) && e.After[c.Before.Key()] == nil {
			return []Finding{find(UsedStays, c.Before.Key(), "was deleted while the running Pod %s needed it", pod.Name)}
		}
	}
	return nil
}

type valueKey struct {
	secret witness.Key
	key    string
}

// judgeValues remembers a value through its Secret's deletion, since a reinstall and a migration must bring it back.
func (h *History) judgeValues(e *Episode, c witness.Change, world witness.World) (findings []Finding) {
	o := c.Latest()
	switch {
	case o.GetKind() != "Secret" || !h.op.isDeclared(o) || IsRun(o):
		return nil
	case c.After == nil:
		if h.mayGo(e, o) && !e.Migrates {
			h.forget(o.Key())
		}
		return nil
	case certificateOf(o) != nil:
		return h.judgeAuthority(e, o)
	}
	values := objects.SecretValues(o.Unstructured)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		at, value := valueKey{o.Key(), key}, values[key]
		if before, isKnown := h.values[at]; isKnown && before != value && !h.isComposed(at, value) && !isRotation(at, before, value, world) {
			finding := find(ValuesStay, o.Key(), "has got another value for the key %s", key)
			finding.Field = pathTo("data", key)
			findings = append(findings, finding)
		}
		if h.op.IsGenerated(o, key) && !isPublic(value) {
			h.values[at] = value
		}
	}
	return findings
}

// isComposed holds for a text, such as a URL, that has the same generated value in it as before.
func (h *History) isComposed(at valueKey, value string) bool {
	for other, part := range h.values {
		if other != at && objects.Reveals(h.values[at], part) && objects.Reveals(value, part) {
			return true
		}
	}
	return false
}

// judgeAuthority lets a CA rotate when it is due, or when the spec may have asked for that.
func (h *History) judgeAuthority(e *Episode, o *witness.Object) []Finding {
	before, now := h.authorities[o.Key()], certificateOf(o)
	if !now.IsCA {
		return nil
	}
	h.authorities[o.Key()] = now
	if before == nil || bytes.Equal(before.RawSubjectPublicKeyInfo, now.RawSubjectPublicKeyInfo) || len(e.Specs) > 1 || e.ClockWentBack || isDue(before, e.Now) {
		return nil
	}
	return []Finding{find(ValuesStay, o.Key(), "has got another CA, although the spec is the same and no rotation was due")}
}

// isPublic holds for certificates and public keys.
func isPublic(value string) bool {
	return !strings.Contains(value, "PRIVATE KEY") && (strings.HasPrefix(value, "-----BEGIN ") || strings.HasPrefix(value, "ssh-"))
}
