package scope

import (
	"context"
	"sync"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/reads"
	"github.com/deploykit/deploykit/internal/engine/redact"
	"github.com/deploykit/deploykit/internal/engine/wanted"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Scope is one owner's view of one cluster, for one reconcile.
type Scope struct {
	factory  *Factory
	settings Settings
	key      *ownership.Scope
	ownerUID types.UID
	// ownerIsDeleted says that the caller has seen the deletion of the owner.
	ownerIsDeleted bool
	// root and link are nil for an owner's own scope. Only that has targets, and the state that is being restored.
	root     *Scope
	link     Link
	targets  atomic.Value
	restored atomic.Pointer[component.State]
	// invalid is returned by every use of a scope that was made wrongly.
	invalid error

	registry wanted.Registry
	reader   reads.Reader
	record   Record
	crds     dryrun.CRDs
	surveys  surveys
	fillers  fillers
	// owner is known once a teardown has asked.
	owner ownerAnswer
	// anchoring lets one component create the anchor for all.
	anchoring sync.Mutex

	// run is the latest run of a graph that the scope has taken part in, except for dry runs.
	run atomic.Pointer[runstate.Run]
	// hasDiagnosed says that a step has asked why a workload is not ready.
	hasDiagnosed atomic.Bool
}

// Cluster returns the connection to the server. A target has one only within a call.
func (s *Scope) Cluster() *cluster.Cluster { return s.reader.Cluster() }

// Key returns the scope as this process knows it. It differs from [Scope.ID] only for a target in another cluster.
func (s *Scope) Key() *ownership.Scope { return s.key }

// Factory returns the one that has made the scope.
func (s *Scope) Factory() *Factory { return s.factory }

// OwnerUID is known also to a scope whose objects get no owner reference.
func (s *Scope) OwnerUID() types.UID { return s.ownerUID }

// Settings returns what the scope was made with. It must not be modified.
func (s *Scope) Settings() *Settings { return &s.settings }

// ID returns the scope as objects know it.
func (s *Scope) ID() *ownership.Scope { return s.reader.ID() }

// Err returns what is wrong with the scope.
func (s *Scope) Err() error { return s.invalid }

// Reader returns the scope's reader, whose reads are not repeatable.
func (s *Scope) Reader() *reads.Reader { return &s.reader }

// Record returns the scope's record.
func (s *Scope) Record() *Record { return &s.record }

// Component returns the declared component of that name, or nil.
func (s *Scope) Component(name string) *Component {
	m, _ := s.registry.Get(name).(member)
	return m.Component
}

// Components returns the declared components, in their order.
func (s *Scope) Components() []*Component {
	members := s.registry.All()
	all := make([]*Component, len(members))
	for i, m := range members {
		all[i] = m.(member).Component // Nothing else is registered.
	}
	return all
}

// Redact hides the values of the scope's Secrets.
func (s *Scope) Redact(text string) string { return s.reader.Secrets.Text(text) }

// RedactError is Redact for an error. The result still answers [errors.Is] and [errors.As].
func (s *Scope) RedactError(err error) error { return s.reader.Secrets.Error(err) }

// LearnSecrets prepares Redact for text that may quote a Secret which this reconcile has not read.
func (s *Scope) LearnSecrets(ctx context.Context) { s.reader.Secrets.Learn(ctx, s.record.Store()) }

// Release ends the watches that the scope's owner holds, from this reconcile or earlier ones.
func (s *Scope) Release() {
	s.Cluster().Cache.Retain(s.key.ScopeKey, func(object.Ref) bool { return false })
	s.Cluster().Reverts.ForgetScope(s.key.Key)
	if s.link == nil {
		s.factory.plugins.Targets.Release(s)
	}
}

// publicNames returns the names that stay readable although a Secret holds them, as a user name often does.
func publicNames(s *Scope) []string {
	names := append(s.reader.Secrets.NamesRead(), s.key.Name, s.key.Namespace, s.key.Target.Name)
	for _, c := range s.Components() {
		names = append(names, c.Name())
		for _, d := range c.objects.Known().Objects {
			if !object.IsNil(d.Content) {
				content, _ := fields.Encode(d.Content)
				names = append(append(names, d.Content.GetName()), redact.PublicNames(content)...)
			}
		}
	}
	return names
}
