package kube

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/redact"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/runstate"
)

// maxNameLength is a CronJob's, the shortest of any built-in kind.
const maxNameLength = 52

// Scope is one owner's view of one cluster, for one reconcile: make a new one each time, and build the
// components on it. It is safe for concurrent use, but run only one reconcile per owner at a time.
type Scope struct {
	cluster *Cluster
	options scopeOptions
	id      *ownership.Scope
	// invalid is returned by every use of a scope that was made wrongly.
	invalid error

	registry registry
	reader   scopeReader
	redactor redact.Redactor
	// secretsLearnt says that the redactor has been shown the Secrets of earlier reconciles.
	secretsLearnt atomic.Bool
	// run is the latest run of a graph that the scope has taken part in, except for dry runs.
	run atomic.Pointer[runstate.Run]

	// hasDiagnosed says that a step has asked why a workload is not ready.
	hasDiagnosed atomic.Bool
	arrival      arrival

	storeMu sync.Mutex
	store   *record.Deferring
}

// scopeOptions do not change once the scope is made.
type scopeOptions struct {
	name, recordNamespace                 string
	withoutRecord, withoutOwnerReferences bool
	recordFinalizer                       bool
	forTeardown, abandonExternal          bool
}

// ScopeOption configures a [Scope].
type ScopeOption func(*Scope)

// WithName tells apart several scopes of one owner. Each has its own record, and prunes only its own.
func WithName(name string) ScopeOption { return func(s *Scope) { s.options.name = name } }

// WithRecordNamespace keeps the record in another namespace than the scope's.
func WithRecordNamespace(namespace string) ScopeOption {
	return func(s *Scope) { s.options.recordNamespace = namespace }
}

// WithoutRecord does without the record, and so without rights on ConfigMaps. Nothing is pruned, and
// components that need notes, such as a Job, refuse to deploy.
func WithoutRecord() ScopeOption { return func(s *Scope) { s.options.withoutRecord = true } }

// WithRecordFinalizer keeps the record until [Scope.Destroy] has finished, which the caller promises to call.
func WithRecordFinalizer() ScopeOption { return func(s *Scope) { s.options.recordFinalizer = true } }

// WithoutOwnerReferences is for an owner that lives in another cluster. The garbage collector here would
// not find it, and would delete its objects at once.
func WithoutOwnerReferences() ScopeOption {
	return func(s *Scope) { s.options.withoutOwnerReferences = true }
}

// ForTeardown says that components are destroyed because their owner goes, not because someone asked
// for each. Those whose Destroy deletes backups then follow their keep policy instead.
func ForTeardown() ScopeOption { return func(s *Scope) { s.options.forTeardown = true } }

// AbandonExternal lets pruning and teardown drop a component whose effects outside Kubernetes can no
// longer be undone, or that others depend on. See [ErrExternal].
func AbandonExternal() ScopeOption { return func(s *Scope) { s.options.abandonExternal = true } }

// Scope returns a scope without an owner object. Objects without a namespace go into the one given.
func (c *Cluster) Scope(namespace, name string, opts ...ScopeOption) *Scope {
	return c.newScope(ownership.ScopeKey{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}, nil, opts)
}

// ScopeFor returns owner's scope. Objects without a namespace go into owner's, and get an owner reference
// where that is valid and they are neither kept nor shared.
func (c *Cluster) ScopeFor(owner client.Object, opts ...ScopeOption) *Scope {
	kind, err := c.resolver.KindOf(owner)
	var reference *metav1.OwnerReference
	if owner.GetUID() != "" {
		reference = &metav1.OwnerReference{
			APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
		}
	}
	s := c.newScope(ownership.ScopeKey{OwnerKind: kind.GroupKind(), NamespacedName: client.ObjectKeyFromObject(owner)}, reference, opts)
	s.invalid = cmp.Or(s.invalid, err)
	return s
}

func (c *Cluster) newScope(key ownership.ScopeKey, owner *metav1.OwnerReference, opts []ScopeOption) *Scope {
	s := &Scope{cluster: c}
	for _, opt := range opts {
		opt(s)
	}
	if s.options.withoutOwnerReferences {
		owner = nil
	}
	key.Operator, key.ScopeName = c.options.Name, s.options.name
	s.id = ownership.NewScope(key, owner)
	s.id.Shard = c.options.Shard.Name
	s.options.recordNamespace = cmp.Or(s.options.recordNamespace, key.Namespace, c.options.RecordNamespace)
	s.reader.redactor = &s.redactor
	s.reader.cached = apiclient.CachedReader[ownership.ScopeKey]{Cache: c.cache, Key: key, Client: c.connection.Client}
	s.redactor.Public = s.publicNames
	switch {
	case key.Name == "" || strings.Contains(key.Namespace+key.Name, "/"):
		s.invalid = component.Invalid("scope", "the name must not be empty, and neither name nor namespace may have a slash")
	case s.options.recordNamespace == "" && !s.options.withoutRecord:
		s.invalid = component.Invalid("scope", "there is no namespace for the record: set Options.RecordNamespace")
	}
	return s
}

func (s *Scope) recordConfig() record.Config {
	config := record.Config{Scope: s.id, Namespace: s.options.recordNamespace, Finalizer: s.options.recordFinalizer}
	// An owner in another namespace is not deleted with the record's, so no teardown would release that.
	if config.Namespace != s.id.Namespace {
		config.MustLetGo = func(ctx context.Context) bool {
			return apierrors.HasStatusCause(s.cluster.dryRunner.DryRunCreate(ctx, config.Ref().Empty()), corev1.NamespaceTerminatingCause)
		}
	}
	return config
}

func (s *Scope) recordStore() *record.Deferring {
	s.storeMu.Lock()
	defer s.storeMu.Unlock()
	switch {
	case s.store != nil:
	case s.options.withoutRecord:
		s.store = record.Defer(record.Memory())
	default:
		s.store = record.Defer(record.ConfigMap(&s.reader, s.cluster.writer, s.recordConfig()))
	}
	return s.store
}

// replaceStore makes next the store, unless another call has replaced current already.
func (s *Scope) replaceStore(current, next record.Store) {
	s.storeMu.Lock()
	defer s.storeMu.Unlock()
	if current == s.store {
		s.store = record.Defer(next)
	}
}

// resolve returns where obj lives. On an error the reference is still good for a message.
func (s *Scope) resolve(obj client.Object) (object.Ref, error) {
	if s.invalid != nil {
		return object.Ref{}, s.invalid
	}
	return s.cluster.resolver.Resolve(obj, s.id.Namespace)
}

// Namespace returns where objects without a namespace go. It is empty for a cluster-scoped owner.
func (s *Scope) Namespace() string { return s.id.Namespace }

// RecordNamespace returns where the scope's record is kept.
func (s *Scope) RecordNamespace() string { return s.options.recordNamespace }

// Name derives "<owner>-<suffix>" as a name that is valid for any kind, label value or container.
// One that would be too long or invalid ends in a digest. It is the same in every namespace, so it
// survives a migration.
func (s *Scope) Name(suffix string) string { return names.Label(s.stem(suffix), maxNameLength) }

// ClusterName is Name for a cluster-scoped object: it differs between owners of one name.
func (s *Scope) ClusterName(suffix string) string {
	return names.Unique(s.stem(suffix), names.Digest(s.id.Key, suffix)[:10], validation.DNS1123LabelMaxLength)
}

func (s *Scope) stem(suffix string) string {
	stem := s.id.Name
	for _, part := range []string{s.id.ScopeName, suffix} {
		if part != "" {
			stem += "-" + part
		}
	}
	return stem
}

// Now returns the time on the cluster's clock.
func (s *Scope) Now() time.Time { return s.cluster.options.Clock.Now() }
