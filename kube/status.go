package kube

import (
	"context"
	"errors"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// ComponentStatus is how a recorded component stands.
type ComponentStatus struct {
	Name string
	// Migrated says that the component is passive, and External that it has effects outside Kubernetes.
	Migrated, External bool
	Objects            []ObjectStatus
}

// ObjectStatus is how a recorded object stands. Its Reason may also be NotFound, NotOurs or Unreadable.
type ObjectStatus struct {
	Kind schema.GroupVersionKind
	Key  types.NamespacedName
	// Kept says that the object outlives its component, and Injected that it is someone else's workload.
	Kept, Injected bool
	health.Status
}

// Status returns the health of all that the record lists, without the values of Secrets. It needs no component to be
// declared, and so knows none of the components' own health rules. It lists the pods of a workload that is not healthy.
func (s *Scope) Status(ctx context.Context) (all []ComponentStatus, err error) {
	ctx = dryRun(ctx)
	if err = s.eachRecorded(ctx, func(c call, e *record.Entry) error {
		if e.Name == notesEntry {
			return nil
		}
		status, a := ComponentStatus{Name: e.Name, Migrated: e.Migrated, External: e.External}, c.diagnosing().newAttempt(ctx)
		for _, it := range e.Objects {
			status.Objects = append(status.Objects, ObjectStatus{
				Kind: it.Ref().GroupVersionKind, Key: it.Ref().NamespacedName, Kept: it.Removal == record.Keep, Injected: it.Removal == record.Withdraw,
				Status: a.statusOf(ctx, e, it),
			})
		}
		all = append([]ComponentStatus{status}, all...)
		return ctx.Err()
	}); err != nil {
		return nil, err
	}
	// Only now has the redactor seen all of the scope's Secrets.
	for _, c := range all {
		for i := range c.Objects {
			c.Objects[i].Reason, c.Objects[i].Message = s.Redact(c.Objects[i].Reason), s.Redact(c.Objects[i].Message)
		}
	}
	return all, nil
}

func (a *attempt) statusOf(ctx context.Context, e *record.Entry, it record.Item) health.Status {
	ref, live, err := prune.Read(ctx, &a.session, a.scope.cluster.resolver, it, apiclient.Labelled)
	switch {
	case err != nil:
		return health.Status{State: health.Degraded, Reason: "Unreadable", Message: err.Error()}
	case live == nil && ref.Group == batchv1.GroupName && ref.Kind == object.Job.Kind && len(e.Notes) > 0:
		return health.Status{State: health.Healthy, Reason: "Gone", Message: "the Job is gone, and the record has its outcome"}
	case live == nil:
		return health.Status{State: health.Progressing, Reason: "NotFound", Message: "the object does not exist"}
	case it.Removal != record.Withdraw && !a.id.Owns(live):
		return health.Status{State: health.Degraded, Reason: "NotOurs", Message: "the object is someone else's"}
	}
	status := health.Check(live.Unstructured())
	verdict := a.checker().Healthy(ctx, ref, live)
	switch pending, isPending := errors.AsType[*component.PendingError](verdict); {
	case verdict == nil && status.State != health.Suspended:
		return health.Status{State: health.Healthy}
	case isPending:
		status.Reason, status.Message = pending.Reason, pending.Message
		if pending.Warning {
			status.State = health.Degraded
		}
	case verdict != nil:
		status.Message = verdict.Error()
	}
	status.Message = strings.TrimPrefix(status.Message, ref.String()+": ")
	return status
}

// Undeclared returns the components that [Scope.Prune] would remove, or nil while a node is not built yet.
func (s *Scope) Undeclared(ctx context.Context) (components []string, err error) {
	if !s.allNodesBuilt(ctx) {
		return nil, nil
	}
	err = s.eachRecorded(ctx, func(c call, _ *record.Entry) error {
		if s.isUndeclared(c.name) {
			components = append(components, c.name)
		}
		return nil
	})
	return components, err
}
