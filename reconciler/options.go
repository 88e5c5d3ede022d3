// Package reconciler runs a graph for each object of your own custom resource.
//
// You give [Setup] a function that builds the graph for one object, the owner. The controller adds the finalizer, runs
// one non-blocking step in each reconcile, prunes, tears down, and keeps status, events and metrics. Users pause,
// retry and migrate an owner with the annotations of this package.
//
// [Restarts] holds back changes that replace pods, and [Sharded] divides the owners among several replicas.
// For a controller of your own, a [Stepper] holds restarts and records events, and [Requeue] turns the results of a
// step into those of a reconcile. For a tool, [Plan] says what a step would change, and [Describe] how an owner stands.
package reconciler

import (
	"cmp"
	"context"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// The annotations that users set on an owner.
const (
	// PausedAnnotation, while "true", stops all work on the owner, its teardown too.
	PausedAnnotation = stored.PausedAnnotation
	// OperationAnnotation is "migrate" or "restore". The reconciler removes it when a restore is done.
	OperationAnnotation = stored.OperationAnnotation
	// StateAnnotation names the Secret that a migration saves its state in, and restores it from.
	// The default is the scope's Name for "<kind in lower case>-state".
	StateAnnotation = stored.StateAnnotation
	// ApproveAnnotation names, separated by commas, the held changes that are approved.
	ApproveAnnotation = stored.ApproveAnnotation
	// RestartNowAnnotation, if "true", lets all held restarts go. Like ApproveAnnotation, it is removed when the owner is ready.
	RestartNowAnnotation = stored.RestartNowAnnotation
	// RetryAnnotation, with any value, runs the Jobs again that have failed. It is removed before they start.
	RetryAnnotation = stored.RetryAnnotation
	// ObserveOnlyAnnotation, while "true", is Options.ObserveOnly for one owner.
	ObserveOnlyAnnotation = stored.ObserveOnlyAnnotation
	// AbandonAnnotation, if "true", lets pruning and teardown do without a Destroy that cannot run, and without a
	// target that cannot be reached.
	AbandonAnnotation = stored.AbandonAnnotation
)

// Options describes a controller for the owners of type T. For and Build are required, and either Conditions
// or GetCondition and SetCondition.
type Options[T client.Object] struct {
	// For is an empty object of the owners' kind, which must have a status subresource.
	For T
	// Build returns the owner's graph. It is called on every reconcile, also during teardown, and must write
	// nothing but the scope's notes. A change to an object that Build has read through the scope enqueues the owner. It may return [component.Pending].
	Build func(ctx context.Context, scope *kube.Scope, owner T) (*component.Graph, error)
	// Conditions points to the owner's conditions, in which Ready is kept.
	Conditions func(T) *[]metav1.Condition
	// GetCondition and SetCondition take the place of Conditions for a status with a condition type of its own.
	// GetCondition returns nil for an absent condition. SetCondition is called only for a change.
	GetCondition func(owner T, conditionType string) *metav1.Condition
	SetCondition func(owner T, condition metav1.Condition)
	// ConditionType names the condition that is kept. The default is [ConditionReady].
	ConditionType string
	// PausedAnnotation names the annotation that pauses an owner. The default is [PausedAnnotation].
	PausedAnnotation string
	// Nodes, if set, points to where the status of each node is kept.
	Nodes func(T) *[]NodeStatus
	// UpdateStatus, if set, fills in your own status fields after each step. What it reads from a component
	// can be newer than result, so take a final phase from result.
	UpdateStatus func(ctx context.Context, owner T, result Result) error

	// Handles, if set, chooses the owners that this controller serves. The rest get no finalizer and no status.
	// Several controllers of one kind must divide the owners by Handles, or else each have its own scope name,
	// Finalizer, ConditionType and Nodes.
	Handles func(T) bool
	// Finished, if set, says that an owner needs no more steps. What it has deployed stays until it is deleted.
	Finished func(T) bool

	// Hibernated, if set, says that the owner's workloads and schedules are to be stopped. They stop in reverse order,
	// and all data stays. Nothing else is applied, repaired or pruned until they start again, in order.
	Hibernated func(T) bool
	// DeletionProtection, if set, is asked about an owner that has been deleted. While it returns a reason, nothing is
	// torn down, by any controller of this kind in the manager. The owner is served as before, and its condition has
	// [ReasonDeletionProtected]. A panic counts as a reason.
	DeletionProtection func(T) string
	// Restarts holds the changes that replace pods.
	Restarts Restarts[T]
	// StepTimeout ends the context of a step, which is then repeated. The default is a minute. The time does not count in
	// which a built-in component downloads or runs a command, for which that has a limit of its own.
	StepTimeout time.Duration
	// ObserveOnly writes nothing but [ConditionUpToDate] and events, which say what a step would change.
	ObserveOnly bool

	// WithoutMigration refuses OperationAnnotation, and so needs no rights on Secrets.
	WithoutMigration bool
	// ClusterWideState lets the state of a namespaced owner hold the data of objects outside its namespace, such as the
	// key of a CA. Whoever can read and write the Secrets beside the owner can then read and choose that data.
	ClusterWideState bool

	// Finalizer is by default "deploykit.io/<operator>".
	Finalizer string
	// LegacyFinalizers are an earlier operator's. They are replaced with Finalizer.
	LegacyFinalizers []string

	// Name names the controller in logs and metrics. The default is the kind in lower case.
	Name string
	// Scope options are given to every scope.
	Scope []kube.ScopeOption
	// Controller sets the number of workers and more. By default a failure is retried within two minutes. A step
	// that waits for a target in another cluster leaves its worker to other owners, and so can exceed that number.
	Controller controller.Options
	// Customize, if set, may add watches or predicates.
	Customize func(*builder.Builder)
}

// NodeStatus is one node's status, as a field for your custom resource.
type NodeStatus struct {
	// Name is the node's name in the graph.
	Name string `json:"name"`
	// Phase is Blocked, Waiting, Done or Failed.
	Phase string `json:"phase"`
	// Reason is a word on why the node is not done.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message is a sentence on why the node is not done.
	// +optional
	Message string `json:"message,omitempty"`
}

const defaultStepTimeout = time.Minute

// withDefaults returns the options for owners of the given kind, with every default filled in.
func (o Options[T]) withDefaults(operator, kind string) Options[T] {
	o.Name, o.Finalizer = cmp.Or(o.Name, strings.ToLower(kind)), cmp.Or(o.Finalizer, stored.OwnerFinalizerPrefix+operator)
	o.ConditionType, o.PausedAnnotation = cmp.Or(o.ConditionType, ConditionReady), cmp.Or(o.PausedAnnotation, PausedAnnotation)
	o.StepTimeout = cmp.Or(o.StepTimeout, defaultStepTimeout)
	return o
}
