package kube

import (
	"cmp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/watch"
)

// maxNameLength is a CronJob's, the shortest of any built-in kind.
const maxNameLength = 52

// scopeKey identifies a scope across passes, processes and re-creations of its owner.
type scopeKey struct {
	operator string
	owner    schema.GroupKind
	types.NamespacedName
	scope string
}

func (k scopeKey) String() string {
	return strings.Join([]string{k.operator, k.owner.Group, k.owner.Kind, k.Namespace, k.Name, k.scope}, "/")
}

// Scope is one owner's view of one cluster, for one pass: make a new one on every reconcile, and build
// the components on it. It is safe for concurrent use, but run only one pass per owner at a time.
type Scope struct {
	cluster *Cluster
	key     scopeKey
	stamp   string
	// invalid is returned by every use of a scope that was made wrongly.
	invalid error

	ownerReference  *metav1.OwnerReference
	recordNamespace string
	recordless      bool
	finalizer       bool
	tearingDown     bool
	abandonExternal bool

	recordMu sync.Mutex
	// volatile stands in for a record that cannot be stored.
	volatile atomic.Pointer[record]
	recordAt func() watch.Ref

	mu         sync.Mutex
	components []*Component
	appliedBy  map[objectID]*Component
	read       map[watch.Ref]bool
	consulted  map[watch.Ref]bool
	secrets    map[runtime.Object]struct{}
}

// ScopeOption configures a [Scope].
type ScopeOption func(*Scope)

// WithName tells apart several scopes of one owner. Each has its own record, and prunes only its own.
func WithName(name string) ScopeOption { return func(s *Scope) { s.key.scope = name } }

// WithRecordNamespace keeps the record in another namespace than the scope's.
func WithRecordNamespace(namespace string) ScopeOption {
	return func(s *Scope) { s.recordNamespace = namespace }
}

// WithoutRecord does without the record, and so without rights on ConfigMaps. Nothing is pruned, and
// components that need notes, such as a Job, refuse to deploy.
func WithoutRecord() ScopeOption { return func(s *Scope) { s.recordless = true } }

// WithRecordFinalizer keeps the record until [Scope.Destroy] has finished, which the caller promises to call.
func WithRecordFinalizer() ScopeOption { return func(s *Scope) { s.finalizer = true } }

// WithoutOwnerReferences is for an owner that lives in another cluster. The garbage collector here would
// not find it, and would delete its objects at once.
func WithoutOwnerReferences() ScopeOption { return func(s *Scope) { s.ownerReference = nil } }

// ForTeardown says that components are destroyed because their owner goes, not because someone asked
// for each. Those whose Destroy deletes backups then follow their keep policy instead.
func ForTeardown() ScopeOption { return func(s *Scope) { s.tearingDown = true } }

// AbandonExternal lets pruning and teardown drop a component whose effects outside Kubernetes can no
// longer be undone. See [ErrExternal].
func AbandonExternal() ScopeOption { return func(s *Scope) { s.abandonExternal = true } }

// Scope returns a scope without an owner object. Objects without a namespace go into the one given.
func (c *Cluster) Scope(namespace, name string, opts ...ScopeOption) *Scope {
	s := &Scope{key: scopeKey{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}}
	return s.init(c, opts)
}

// ScopeFor returns owner's scope. Objects without a namespace go into owner's, and get an owner reference
// where that is valid and they are neither kept nor shared.
func (c *Cluster) ScopeFor(owner client.Object, opts ...ScopeOption) *Scope {
	kind, err := c.kinds.of(owner)
	s := &Scope{key: scopeKey{owner: kind.GroupKind(), NamespacedName: client.ObjectKeyFromObject(owner)}, invalid: err}
	if owner.GetUID() != "" {
		s.ownerReference = &metav1.OwnerReference{
			APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
		}
	}
	return s.init(c, opts)
}

func (s *Scope) init(c *Cluster, opts []ScopeOption) *Scope {
	for _, opt := range opts {
		opt(s)
	}
	s.cluster, s.key.operator = c, c.options.Name
	s.stamp = s.key.String()
	s.recordNamespace = cmp.Or(s.recordNamespace, s.key.Namespace, c.options.RecordNamespace)
	s.recordAt = sync.OnceValue(s.recordRef)
	s.appliedBy, s.read, s.consulted = map[objectID]*Component{}, map[watch.Ref]bool{}, map[watch.Ref]bool{}
	switch {
	case s.key.Name == "" || strings.Contains(s.key.Namespace+s.key.Name, "/"):
		s.invalid = component.Invalid("scope", "its name must not be empty, and neither name nor namespace may have a slash")
	case s.recordNamespace == "" && !s.recordless:
		s.invalid = component.Invalid("scope", "it has no namespace for its record: set Options.RecordNamespace")
	}
	return s
}

// Namespace returns where objects without a namespace go. It is empty for a cluster-scoped owner.
func (s *Scope) Namespace() string { return s.key.Namespace }

// RecordNamespace returns where the scope's record is kept.
func (s *Scope) RecordNamespace() string { return s.recordNamespace }

// Name derives "<owner>-<suffix>" as a name that is valid for any kind, label value or container.
// One that would be too long or invalid ends in a digest. It is the same in every namespace, so it
// survives a migration.
func (s *Scope) Name(suffix string) string { return names.Label(s.stem(suffix), maxNameLength) }

// ClusterName is Name for a cluster-scoped object: it differs between owners of one name.
func (s *Scope) ClusterName(suffix string) string {
	return names.Unique(s.stem(suffix), names.Digest(s.stamp, suffix)[:10], validation.DNS1123LabelMaxLength)
}

func (s *Scope) stem(suffix string) string {
	stem := s.key.Name
	for _, part := range []string{s.key.scope, suffix} {
		if part != "" {
			stem += "-" + part
		}
	}
	return stem
}

// Now returns the time on the cluster's clock.
func (s *Scope) Now() time.Time { return s.cluster.options.Clock.Now() }
