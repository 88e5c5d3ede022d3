// Package conformance checks that a component keeps deploykit's twelve promises, that its plans write
// nothing, and that its optional interfaces tell the truth, on a real API server.
//
// It deploys the component again and again in a namespace of its own, each time from a new process, and
// crashes that process before and after every write of Deploy, Migrate, Restore and Destroy.
package conformance

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
)

// Builder builds a component, or a graph, anew on a scope, as a reconcile does.
type Builder func(*kube.Scope) component.DeployMigrateWaiter

// Subject is the component under test. Only Build is required.
//
// Its scope has an owner in a namespace of the suite's choosing. A migration goes to a second namespace of
// the same cluster, so cluster-scoped objects need names from [kube.Scope.ClusterName].
type Subject struct {
	Build Builder
	// Changed builds the same component with other values, ideally fewer objects or fields.
	Changed Builder
	// Invalid builds it with a bad value in InvalidField.
	Invalid      Builder
	InvalidField string
	// Given returns what exists before the component and is not its own, such as a sidecar's target.
	Given func(namespace string) []client.Object
	// External lists what the component has made outside Kubernetes, so that leaks show.
	// ClearExternal removes it all, and is called before each trial.
	External      func() []string
	ClearExternal func()
	// Volatile matches text that differs from one first Deploy to the next, such as a generated name.
	// UIDs, times, digests and the values of Secrets need no mention.
	Volatile *regexp.Regexp
	// Patience limits each wait. The default is a minute.
	Patience time.Duration
	// Waive lists the promises not to check, such as OnlyOurs for a component that adopts by design.
	Waive []Promise
}

// Promise is one of the guarantees that a component gives.
type Promise string

// The promises.
const (
	IdleIsFree            Promise = "idle is free"
	DriftIsRepaired       Promise = "drift is repaired"
	CrashConverges        Promise = "any crash converges"
	OnlyOurs              Promise = "only what is ours"
	RemovedIsRemoved      Promise = "removed input is removed output"
	DataOutlivesMistakes  Promise = "data outlives mistakes"
	WaitsTellTheTruth     Promise = "waits tell the truth"
	OnceMeansOnce         Promise = "once means once"
	MigrationLosesNothing Promise = "migration loses nothing"
	SecretsStaySecret     Promise = "secrets stay secret"
	DestroyFinishes       Promise = "destroy finishes"
	BadValuesAreRefused   Promise = "bad values are refused"
)

// PlanWritesNothing is the contract of [component.Planner] and [component.DestroyPlanner], and of
// [component.Observer], which a plan calls. It is checked and waived like a promise.
const PlanWritesNothing Promise = "a plan writes nothing"

// InterfacesTellTheTruth says that a subject which is built on package kube has every optional interface of package
// component, and that each agrees with what the verbs do. It is checked and waived like a promise.
const InterfacesTellTheTruth Promise = "the optional interfaces tell the truth"

// promiseCheck is one check of a promise.
type promiseCheck struct {
	promise Promise
	check   func(*lab)
	// presumes are the other promises without which the check would blame a sound component.
	presumes []Promise
}

var checks = []promiseCheck{
	{promise: IdleIsFree, check: checkIdle},
	{promise: IdleIsFree, check: checkRestAfterRelease},
	{promise: IdleIsFree, check: checkRestUnderWebhook},
	{promise: DriftIsRepaired, check: checkDrift},
	{promise: DriftIsRepaired, check: checkContentDrift},
	{promise: OnlyOurs, check: checkOnlyOurs},
	{promise: RemovedIsRemoved, check: checkRemoval},
	{promise: DataOutlivesMistakes, check: checkData},
	{promise: DataOutlivesMistakes, check: checkMoves, presumes: []Promise{IdleIsFree, RemovedIsRemoved}},
	{promise: WaitsTellTheTruth, check: checkWaits},
	{promise: OnceMeansOnce, check: checkOnce},
	{promise: MigrationLosesNothing, check: checkMigration},
	{promise: SecretsStaySecret, check: checkSecrecy},
	{promise: BadValuesAreRefused, check: checkBadValues},
	{promise: PlanWritesNothing, check: checkPlans},
	{promise: InterfacesTellTheTruth, check: checkInterfaces, presumes: []Promise{IdleIsFree, MigrationLosesNothing}},
	{promise: CrashConverges, check: checkCrashes},
	{promise: DestroyFinishes, check: checkDestroy}, // Last, since it deletes the namespace.
}

func (c promiseCheck) isWaived(waived []Promise) bool {
	return slices.ContainsFunc(waived, func(p Promise) bool { return p == c.promise || slices.Contains(c.presumes, p) })
}

// Violation is a broken promise.
type Violation struct {
	Promise Promise
	// Detail says what was done, at which write if that matters, and what came of it.
	Detail string
}

func (v Violation) String() string {
	return fmt.Sprintf("promise %q is broken: %s", v.Promise, v.Detail)
}

// Result is what a check has found.
type Result struct {
	// Violations has the first of each broken promise.
	Violations []Violation
	// Faults is the number of crashes and failed writes that were injected.
	Faults int
}

// Run fails the test for each promise that the subject breaks.
func Run(t *testing.T, cp *deploytest.ControlPlane, subject Subject) {
	t.Helper()
	result := Check(t, cp, subject)
	for _, violation := range result.Violations {
		t.Error(violation)
	}
	t.Logf("injected %d crashes and failed writes", result.Faults)
}

// Check is Run that returns its findings. With promises given, it checks only those.
func Check(t *testing.T, cp *deploytest.ControlPlane, subject Subject, only ...Promise) Result {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	l := newLab(ctx, t, cp, subject)
	var result Result
	for _, c := range checks {
		isBroken := slices.ContainsFunc(result.Violations, func(v Violation) bool { return v.Promise == c.promise })
		if isBroken || c.isWaived(subject.Waive) || len(only) > 0 && !slices.Contains(only, c.promise) {
			continue
		}
		if detail := l.try(c.check); detail != "" {
			result.Violations = append(result.Violations, Violation{Promise: c.promise, Detail: detail})
		}
	}
	result.Faults = l.faults
	return result
}
