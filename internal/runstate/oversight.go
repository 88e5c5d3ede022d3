package runstate

import (
	"context"
	"time"
)

// ReasonRestartHeld is the reason of a node that has applied all but what would replace pods. Its dependants that
// have been deployed before go on.
const ReasonRestartHeld = "RestartHeld"

// Restart is a write that would replace pods.
type Restart struct {
	// Object is "Kind namespace/name". ID is the same for as long as the same is wanted of the object.
	Object, ID string
	// Healthy says that the workload is healthy as it is. Adopts says that it has been another operator's.
	Healthy, Adopts bool
	// CertificateExpiry is the end of a certificate that the pods have and that has been renewed, or zero.
	CertificateExpiry time.Time
}

// Change is a write that people should hear of.
type Change struct {
	// Action is Repaired, Pruned or Replaced. Manager is who had changed a repaired object, if that is known.
	Action, Object, Manager string
}

// The actions of a [Change].
const (
	Repaired = "Repaired"
	Pruned   = "Pruned"
	Replaced = "Replaced"
)

// Oversight is how package reconciler steers and follows a step. Its functions are called concurrently, and may be nil.
type Oversight struct {
	// AdmitRestart returns nil to let a restart go, or a pending status with [ReasonRestartHeld].
	AdmitRestart func(context.Context, Restart) error
	Changed      func(Change)
	// RetriesJobs makes the step forget the Jobs that have failed, so that the next step runs them again.
	RetriesJobs bool
}

type oversightKey struct{}

// WithOversight returns the context for a step.
func WithOversight(ctx context.Context, o Oversight) context.Context {
	return context.WithValue(ctx, oversightKey{}, o)
}

// OversightOf returns the zero value outside package reconciler, and in a dry run.
func OversightOf(ctx context.Context) Oversight {
	if o, found := ctx.Value(oversightKey{}).(Oversight); found && !IsDryRun(ctx) {
		return o
	}
	return Oversight{}
}

// NoteChange tells the overseer, if there is one.
func NoteChange(ctx context.Context, c Change) {
	if changed := OversightOf(ctx).Changed; changed != nil {
		changed(c)
	}
}
