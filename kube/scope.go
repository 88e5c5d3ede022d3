package kube

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
)

// maxNameLength is a CronJob's, the shortest of any built-in kind.
const maxNameLength = 52

// Scope is one owner's view of one cluster, for one reconcile: make a new one each time, and build the
// components on it. It is safe for concurrent use, but run only one reconcile per owner at a time.
type Scope scope.Scope

func (s *Scope) engine() *scope.Scope { return (*scope.Scope)(s) }

// ScopeOption configures a [Scope].
type ScopeOption func(*scope.Settings)

// WithName tells apart several scopes of one owner. Each has its own record, and prunes only its own.
func WithName(name string) ScopeOption { return func(s *scope.Settings) { s.Name = name } }

// WithRecordNamespace keeps the record in another namespace than the scope's.
func WithRecordNamespace(namespace string) ScopeOption {
	return func(s *scope.Settings) { s.RecordNamespace = namespace }
}

// WithoutRecord does without the record, and so without rights on ConfigMaps. Nothing is pruned, and
// components that need notes, such as a Job, refuse to deploy.
func WithoutRecord() ScopeOption { return func(s *scope.Settings) { s.WithoutRecord = true } }

// WithoutOwnerReferences is for an owner that lives in another cluster, where [Scope.In] does not fit.
// The garbage collector here would
// not find it, and would delete its objects at once.
func WithoutOwnerReferences() ScopeOption {
	return func(s *scope.Settings) { s.WithoutOwnerReferences = true }
}

// ForTeardown says that components are destroyed because their owner goes, not because someone asked
// for each. Those whose Destroy deletes backups then follow their keep policy instead. Nothing is destroyed if the
// server shows that the owner has been created again, or is deleted with --cascade=orphan.
func ForTeardown() ScopeOption { return func(s *scope.Settings) { s.ForTeardown = true } }

// AbandonExternal lets pruning and teardown drop a component whose effects outside Kubernetes can no
// longer be undone, whose delete hooks have not run, or that others depend on. See [ErrExternal].
// In a scope [ForTeardown] it also deletes what pods still use. It leaves behind the objects of a target that must
// be emptied and cannot be reached, and those in the former cluster of a target that now leads to another.
func AbandonExternal() ScopeOption {
	return func(s *scope.Settings) { s.AbandonExternal, s.AbandonTargets = true, true }
}

func settingsOf(opts []ScopeOption) (settings scope.Settings) {
	for _, opt := range opts {
		opt(&settings)
	}
	return settings
}

// Scope returns a scope without an owner object. Objects without a namespace go into the one given.
func (c *Cluster) Scope(namespace, name string, opts ...ScopeOption) *Scope {
	return (*Scope)(c.engine().Named(ownership.ScopeKey{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}, settingsOf(opts)))
}

// ScopeFor returns owner's scope. Objects without a namespace go into owner's, and get an owner reference
// where that is valid and they are neither kept nor shared.
func (c *Cluster) ScopeFor(owner client.Object, opts ...ScopeOption) *Scope {
	return (*Scope)(c.engine().For(owner, settingsOf(opts)))
}

// Namespace returns where objects without a namespace go. It is empty for a cluster-scoped owner.
func (s *Scope) Namespace() string { return s.engine().Key().Namespace }

// RecordNamespace returns where the scope's record is kept.
func (s *Scope) RecordNamespace() string { return s.engine().Settings().RecordNamespace }

// Name derives "<owner>-<suffix>" as a name that is valid for any kind, label value or container.
// One that would be too long or invalid ends in a digest. It is the same in every namespace, so it
// survives a migration.
func (s *Scope) Name(suffix string) string {
	return names.Label(stem(s.engine().Key(), suffix), maxNameLength)
}

// ClusterName is Name for a cluster-scoped object: it differs between owners of one name, and between targets.
func (s *Scope) ClusterName(suffix string) string {
	return names.Unique(stem(s.engine().Key(), suffix), names.Digest(s.engine().Key().Key, suffix)[:10], validation.DNS1123LabelMaxLength)
}

func stem(id *ownership.Scope, suffix string) string {
	stem := id.Name
	for _, part := range []string{id.ScopeName, suffix} {
		if part != "" {
			stem += "-" + part
		}
	}
	return stem
}

// Now returns the time on the cluster's clock.
func (s *Scope) Now() time.Time { return s.engine().Cluster().Clock.Now() }

// Get reads any object into obj, and enqueues the owner when the object changes, appears or goes. Only the
// first read of an object costs requests. An empty namespace in key is the scope's; an unstructured obj may
// leave its version out, for the one that the server prefers.
//
// If the server does not serve the kind, meta.IsNoMatchError holds for the error, and the owner is enqueued
// when the kind comes.
func (s *Scope) Get(ctx context.Context, key client.ObjectKey, obj client.Object) error {
	_, err := scope.Read(ctx, s.engine(), key, obj, obj)
	return err
}

// Redact hides in text the values of the Secrets that this scope declares, has read or has written.
// The names of the scope's objects, containers and images stay readable. What a [Component] returns has
// been through Redact already.
func (s *Scope) Redact(text string) string { return s.engine().Redact(text) }

// WaitFor returns a component that is ready while someone else's object exists and is healthy. It never writes
// that object, and only the kind, name and namespace of obj count. If rules are given, the object must be
// healthy by each of them, in place of the rule for its kind.
func (s *Scope) WaitFor(obj client.Object, rules ...health.Func) *Component {
	return (*Component)(s.engine().Declare(hooks.WaitFor(s.engine(), obj, rules)))
}
