package operatortest

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
)

// Promise is something that an operator must do, whatever happens to it.
type Promise string

// The promises.
const (
	// BecomesReady says that once the faults end, the owner is ready, its workloads have rolled out and its Jobs have ended.
	BecomesReady Promise = judge.BecomesReady
	// WritesStop says that a ready owner's reconciles write nothing, and that neither a restart nor a paused owner changes an object.
	WritesStop Promise = judge.WritesStop
	// SameAsFresh says that a ready owner has the objects of a fresh install of its spec. Jobs, hooks, generated values,
	// allocated addresses and what is kept may differ, and a claim may be larger.
	SameAsFresh Promise = judge.SameAsFresh
	// SpecsMatter says that fresh installs of specs that differ can be told apart.
	SpecsMatter Promise = judge.SpecsMatter
	// NothingRepeats says that faults have no object created, deleted, restarted or run more often.
	NothingRepeats Promise = judge.NothingRepeats
	// DataStays says that no claim, snapshot, backup, namespace or CRD goes, unless KeepNever asks and the spec or the
	// owner has let go of it.
	DataStays Promise = judge.DataStays
	// ValuesStay says that a Secret's generated values outlast every change, a reinstall and a migration, unless
	// they rotate.
	ValuesStay Promise = judge.ValuesStay
	// UsedStays says that no ConfigMap, Secret, ServiceAccount or claim goes while a running pod needs it.
	UsedStays Promise = judge.UsedStays
	// RestartsArePermitted says that approval, window and turn come before each restart.
	RestartsArePermitted Promise = judge.RestartsArePermitted
	// StaysInReach says that nothing of someone else's is written, and nothing outside the namespaces of the owner and
	// its targets but the kinds that a fresh install writes there.
	StaysInReach Promise = judge.StaysInReach
	// SecretsStaySecret says that no log line, event, status or record has the value of a Secret, and no other object
	// a generated one.
	SecretsStaySecret Promise = judge.SecretsStaySecret
	// GoodSpecMends says that the owner becomes ready after a spec whose pods cannot start, or an invalid one.
	GoodSpecMends Promise = judge.GoodSpecMends
	// HibernationStops says that an owner which calls itself hibernated runs no workload or CronJob of its own.
	HibernationStops Promise = judge.HibernationStops
	// DeletionEnds says that a deleted owner goes.
	DeletionEnds Promise = judge.DeletionEnds
	// NothingLeaks says that a deleted owner leaves only data and what is kept, and that what was given is as before.
	NothingLeaks Promise = judge.NothingLeaks
)

// help has the name of each promise's constant, and where to look for the usual causes.
var help = map[Promise]struct{ constant, advice string }{
	BecomesReady:         {"BecomesReady", "If another controller must report on an object, run one in the test. If a change is refused by design, say so in Subject.Allows."},
	WritesStop:           {"WritesStop", "Look for a time, a random value or the order of a map in what Build or UpdateStatus makes."},
	SameAsFresh:          {"SameAsFresh", "Look for a note, a create-only policy, or a hook that creates an object and never updates or removes it."},
	SpecsMatter:          {"SpecsMatter", "Look for a field of the spec that Build ignores."},
	NothingRepeats:       {"NothingRepeats", "Look for a hook that cannot be repeated, state in the operator's memory, or a missing dependency between nodes."},
	DataStays:            {"DataStays", "Look for a hook that deletes, or a name or policy that depends on more than the spec."},
	ValuesStay:           {"ValuesStay", "Generate values with package secret, under a name that does not change."},
	UsedStays:            {"UsedStays", "Let the workload depend on the node that has this object, and leave deletions to the components."},
	RestartsArePermitted: {"RestartsArePermitted", "Write workloads and delete pods only through a component or its Handle."},
	StaysInReach:         {"StaysInReach", "Never take a namespace or a name from a spec, a note or a state. A tenant can edit those."},
	SecretsStaySecret:    {"SecretsStaySecret", "Read Secrets through the scope, and let pods refer to them. Keep what is not secret in a ConfigMap."},
	GoodSpecMends:        {"GoodSpecMends", "Look for a node that waits for the health of what only it can mend. node.Applied() does not wait."},
	HibernationStops:     {"HibernationStops", "Write workloads only through a component or its Handle, so that the record lists them."},
	DeletionEnds:         {"DeletionEnds", "A Destroy must succeed if its target is gone already."},
	NothingLeaks:         {"NothingLeaks", "Give each effect of a Deploy hook a Destroy that finds it without a note, or note it before it happens."},
}

// ExternalKind is the kind of what [Subject.External] lists.
const ExternalKind = judge.ExternalKind

// Exception says where a promise does not hold by design. An empty field matches everything, so an exception with only
// a promise waives that promise.
type Exception struct {
	Promise Promise
	Kind    string
	// Name is a pattern for [path.Match], such as "*-config".
	Name string
	// Field is a path as a failure prints it. It includes all that is in that field.
	Field string
}

func (e Exception) check() error {
	if _, isKnown := help[e.Promise]; e.Promise != "" && !isKnown {
		return fmt.Errorf("has the promise %q, which is none of this package's constants", e.Promise)
	} else if _, err := path.Match(e.Name, ""); err != nil {
		return fmt.Errorf("has a bad Name: %w", err)
	} else if e == (Exception{}) {
		return errors.New("is empty, and would waive everything")
	}
	return nil
}

func (e Exception) covers(f judge.Finding) bool {
	isNamed, _ := path.Match(e.Name, f.Object.Name) // The pattern has been checked.
	rest, isWithin := strings.CutPrefix(f.Field, e.Field)
	return (e.Promise == "" || e.Promise == Promise(f.Promise)) && (e.Kind == "" || e.Kind == f.Object.Kind) && (e.Name == "" || isNamed) &&
		(e.Field == "" || isWithin && (rest == "" || rest[0] == '.' || rest[0] == '['))
}

// unexcepted returns the findings that no exception covers.
func unexcepted(findings []judge.Finding, exceptions []Exception) []judge.Finding {
	return slices.DeleteFunc(findings, func(f judge.Finding) bool {
		return slices.ContainsFunc(exceptions, func(e Exception) bool { return e.covers(f) })
	})
}

// Violation is a broken promise.
type Violation struct {
	Promise Promise
	// Detail says what was seen.
	Detail string
	// Steps has the shortest sequence that was found, in words. Sequence has it for [Subject.Sequence].
	Steps    []string
	Sequence string
	Seed     uint64
}

func (v *Violation) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "promise %q is broken:\n  %s\nThe shortest sequence found:\n", v.Promise, strings.ReplaceAll(v.Detail, "\n", "\n  "))
	for i, step := range v.Steps {
		fmt.Fprintf(&b, "  %d. %s\n", i+1, step)
	}
	fmt.Fprintf(&b, "%s\nIf this is by design, add an exception for operatortest.%s to Subject.Except.\n", help[v.Promise].advice, help[v.Promise].constant)
	fmt.Fprintf(&b, "The seed is %d. To run only this, set Subject.Sequence to %q.", v.Seed, v.Sequence)
	return b.String()
}
