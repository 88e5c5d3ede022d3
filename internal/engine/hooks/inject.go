package hooks

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// Inject writes the additions to a workload, and removes earlier ones that are no longer among them.
func Inject(ctx context.Context, a *scope.Attempt, workload client.Object, spec inject.Spec) error {
	ref, err := a.Scope.Reader().Resolve(workload)
	if err == nil {
		err = injectAt(ctx, a, ref, spec)
	}
	return ref.Wrap(err)
}

func injectAt(ctx context.Context, a *scope.Attempt, ref object.Ref, spec inject.Spec) (err error) {
	config := &restart.Injection{Identity: a.Identity, Workload: ref, Reader: &a.Session, IsOn: restartsOnConfigChange(a, ref)}
	if a.HasRecord() {
		config.Notes = a.Entry()
	}
	if spec.Ensure, err = config.Wrap(ctx, spec.Ensure); err != nil {
		return err
	}
	injector := a.Injector()
	change, err := injector.Prepare(ctx, ref, spec)
	if err == nil {
		err = a.Entry().Add(ctx, []record.Item{record.NewItem(ref, record.Withdraw)})
	}
	if err == nil {
		err = config.Save(ctx)
	}
	if err != nil || change == nil {
		return err
	}
	change.CertificateExpiry = config.CertificateExpiry()
	return injector.Run(ctx, change)
}

func restartsOnConfigChange(a *scope.Attempt, workload object.Ref) bool {
	return slices.ContainsFunc(a.Component.Objects().Workloads, func(d declared.Desired) bool {
		if !d.RestartOnConfigChange {
			return false
		}
		ref, err := a.Scope.Reader().Resolve(d.Content)
		return err == nil && ref.ID() == workload.ID()
	})
}

// Withdraw takes the component's additions out of a workload.
func Withdraw(ctx context.Context, a *scope.Attempt, workload client.Object) error {
	ref, err := a.Scope.Reader().Resolve(workload)
	if err != nil {
		return ref.Wrap(err)
	}
	_, err = scope.Remove(ctx, a, scope.Removal{Items: []record.Item{record.NewItem(ref, record.Withdraw)}, EvenIfDeclared: true})
	return err
}
