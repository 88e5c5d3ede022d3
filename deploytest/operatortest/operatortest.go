// Package operatortest tests a whole operator in one call.
//
// [Run] starts the real reconciler against the real API server and controller manager, with no more rights than
// [reconciler.Permissions] lists. It first installs each spec twice, and so learns what the spec gives and which values
// are generated. Then it takes an owner through sequences of changes, drift, clock jumps, edits of record and state,
// pauses, approvals, migrations and deletions, under crashes, lost replies, errors and stale views.
//
// The targets that Build names with [kube.Scope.In] are on the same control plane. Run creates their namespaces and
// kubeconfig Secrets, and gives each identity only the rights that are listed for its targets.
//
// It judges each [Promise] from what the API server has stored, with none of the engine's code. At the first broken
// promise it looks for a shorter sequence that breaks it too, and fails the test with that.
package operatortest

import (
	"context"
	"regexp"
	"testing"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// Subject is the operator under test. Only Options and Specs are required.
type Subject[T client.Object] struct {
	// Options is called at each start of the operator. Run replaces Restarts.Namespace and Controller.NewQueue.
	Options func() reconciler.Options[T]
	// Specs are versions of one owner, each of which should become ready. Run sets name and namespace.
	// Some may be hibernated, or protected from deletion.
	Specs []T

	// Invalid are versions that the API server accepts, and that need not become ready, such as a hostile tenant's.
	Invalid []T
	// Allows says whether an owner that has had one spec may later get another. By default only a change that would
	// shrink a StatefulSet's claims is left out.
	Allows func(earlier, later T) bool
	// Given returns what exists before the owner and is not its own, such as a sidecar's workload. Run creates
	// the namespaces that these objects name.
	Given func(namespace string) []client.Object
	// External lists what the operator has made outside Kubernetes, and ClearExternal removes it all. External is
	// called while the operator runs. What it lists is judged as objects of the kind [ExternalKind].
	External      func() []string
	ClearExternal func()
	// Volatile matches text in a name or a value that differs from one install to the next. Only names need it.
	Volatile *regexp.Regexp
	// Except lists where a promise does not hold by design.
	Except []Exception

	// Cluster is given to [kube.FromManager]. Run sets Clock and Shard, and by default Name and RecordNamespace.
	Cluster kube.Options
	// Others returns the options of further controllers for the same kind.
	Others func() []reconciler.Options[T]
	// Rules are granted beside the generated ones, such as for what only UpdateStatus reads.
	Rules []rbacv1.PolicyRule
	// Owners is how many owners go through each sequence side by side in one namespace. The default is one.
	// It takes more to test turns and shared objects.
	Owners int
	// Sharded runs two shards, and moves the owners between them.
	Sharded bool

	// Random is the number of random sequences that follow the standard ones. The default is two.
	Random int
	// Seed chooses the random sequences.
	Seed uint64
	// SkipStandard runs only the random sequences.
	SkipStandard bool
	// Sequence, if set, is the only one that runs. A failure prints its value.
	Sequence string
	// Patience is how long nothing may happen before the operator counts as stuck. The default is 20 seconds.
	Patience time.Duration
}

// Result is what a check has found.
type Result struct {
	// Violation is nil if the operator has kept every promise.
	Violation *Violation
	// Runs is the number of sequences that were run, and Faults that of the crashes, errors and stale views in them.
	Runs, Faults int
	// CutShort is the number of runs that ended early, since the operator was stuck where an exception allows that.
	CutShort int
}

// Run fails the test if the operator breaks a promise. The control plane needs ControllerManager, and the owner's
// type in its scheme. Several tests can use it at once, unless their operators write the same cluster-scoped objects,
// or have a target in the same namespace.
func Run[T client.Object](t *testing.T, cp *deploytest.ControlPlane, s Subject[T]) {
	t.Helper()
	result := Check(t, cp, s)
	if result.Violation != nil {
		t.Error(result.Violation)
	}
	t.Logf("ran %d sequences with %d faults", result.Runs, result.Faults)
	if result.CutShort > 0 {
		t.Logf("%d of them ended early because of Subject.Except, and so their later steps were not tested", result.CutShort)
	}
}

// Check is Run that returns its finding.
func Check[T client.Object](t *testing.T, cp *deploytest.ControlPlane, s Subject[T]) Result {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	described, err := describe(cp, s)
	if err != nil {
		t.Fatalf("operatortest: %v", err)
	}
	l := newLab(ctx, t, cp, described)
	violation := l.search()
	l.wipe(everything)
	return Result{Violation: violation, Runs: l.runs, Faults: l.faults, CutShort: l.cutShort}
}
