package consumers

import (
	"cmp"
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

// sidecarDigests returns what each sidecar restarts a workload for. The pod template alone does not tell: it has no
// annotation before the first restart, and keeps one after the policy is turned off.
func (f *Finder) sidecarDigests(ctx context.Context, ref object.Ref, workload *object.Live, onTemplate map[string]string) (all []podconfig.Digests, err error) {
	for id, marker := range workload.Marks(stored.InjectionAnnotationPrefix) {
		scopeKey, name := inject.MarkedBy(marker)
		r, err := f.recordOf(ctx, scopeKey)
		if err != nil {
			return nil, err
		}
		switch restarted := onTemplate[restart.InjectionAnnotation(id)]; {
		case r != nil && r.Entry(name) != nil:
			all = append(all, restart.InjectedDigests(r.Entry(name).Notes[restart.InjectionNote(ref)], restarted))
		case scopeKey != f.Attempt.Identity.Key || f.restartsOnChange(name):
			all = append(all, podconfig.Parse(restarted))
		}
	}
	return all, nil
}

// restartsOnChange reports whether one of the scope's own components has that policy for a workload.
func (f *Finder) restartsOnChange(name string) bool {
	c := f.Attempt.Scope.Component(name)
	return c != nil && slices.ContainsFunc(c.Objects().Workloads, func(d declared.Desired) bool { return d.RestartOnConfigChange })
}

// recordOf returns nil if the scope has no record that can be read.
func (f *Finder) recordOf(ctx context.Context, scopeKey string) (*record.Record, error) {
	a := f.Attempt
	key, isValid := ownership.ParseScopeKey(scopeKey)
	switch {
	case !isValid, scopeKey == a.Identity.Key && !a.HasRecord():
		return nil, nil
	case scopeKey == a.Identity.Key:
		return a.Record.Get(ctx)
	}
	// Where a scope keeps its record by default, and where it does if it was made as this one was.
	for _, namespace := range slices.Compact([]string{cmp.Or(key.Target.Namespace, key.Namespace, a.Scope.Cluster().RecordNamespace, f.Secret.Namespace), a.Scope.Settings().RecordNamespace}) {
		if namespace == "" {
			continue
		}
		ref := record.Config{Scope: ownership.NewScope(key, nil), Namespace: namespace}.Ref()
		live, err := a.Scope.Reader().Get(ctx, ref, apiclient.Named)
		if err != nil && !isOutOfSight(err) {
			return nil, ref.Wrap(err)
		}
		if live != nil && live.Annotation(stored.OwnerAnnotation) == scopeKey {
			r, _ := record.Decode(live) // A damaged record is its own scope's to report.
			return r, nil
		}
	}
	return nil, nil
}
