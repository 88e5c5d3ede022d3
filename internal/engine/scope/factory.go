package scope

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// Plugins are the features that all scopes of a cluster have.
type Plugins struct {
	Mutators []apply.Mutator
	// Resume comes before each verb that writes, to finish what a crash has interrupted.
	Resume  Hook
	Runner  Runner
	Stopper Stopper
	Targets Targets
	// Review returns a remark or a warning on a component that is ready.
	Review func(context.Context, *Attempt) (component.Observation, error)
}

// Stopper sees to the objects that must not run at the source of a migration, or in a hibernation.
type Stopper interface {
	// Stop comes before the Migrate hook, and Stopped is pending until it has had its effect.
	Stop(context.Context, *Attempt) error
	Stopped(context.Context, *Attempt) error
	// Hibernate comes after the hook of that name, and is pending until nothing of the component runs.
	Hibernate(context.Context, *Attempt) error
	// Start comes before each Deploy, and undoes Stop and Hibernate.
	Start(context.Context, *Attempt) error
	// Admit is a guard, which keeps such objects from starting too soon.
	Admit(context.Context, *Attempt, gate.Write) error
}

// Runner sees to the declared objects that run once, in a component without a Deploy hook.
type Runner interface {
	declared.Claimer
	// Deploy applies all objects of a declaration that has claimed ones.
	Deploy(context.Context, *Attempt, *declared.Declaration) error
	// Ready returns the objects that it answers for, and their status.
	Ready(context.Context, *Attempt, *declared.Declaration) ([]record.Item, error)
	// Passive is pending while one of the component's objects runs. The declaration is nil if it cannot be loaded.
	Passive(context.Context, *Attempt, *declared.Declaration) error
}

// Settings do not change once a scope is made. Package kube describes them.
type Settings struct {
	Name, RecordNamespace                 string
	WithoutRecord, WithoutOwnerReferences bool
	ForTeardown, AbandonExternal          bool
	// AbandonTargets lets go of a target that cannot be emptied. WithoutTargets connects to none.
	AbandonTargets, WithoutTargets bool
	// Holder is the [stored.HeldByAnnotation] of a target's record that a tool looks at.
	Holder string
	// RecordFinalizer keeps the record until the scope's teardown has finished, which the caller promises to do.
	RecordFinalizer bool
	// WasReady says that the owner has been ready with this spec, and so lacks an object only if that has been deleted.
	WasReady bool
	// Protectable says that the owner may be served after its deletion, so the garbage collector must take no object.
	Protectable bool

	Gates     []gate.Gate
	Listeners []gate.Listener
	// Mutators run before the digest is taken.
	Mutators []apply.Mutator
}

// Factory makes the scopes of one cluster.
type Factory struct {
	cluster *cluster.Cluster
	plugins Plugins
	// address tells the cluster from the others of the process.
	address string
}

// NewFactory returns a factory.
func NewFactory(c *cluster.Cluster, plugins Plugins) *Factory {
	return &Factory{c, plugins, fmt.Sprintf("%p", c)}
}

// Targets returns the plugin of that name.
func (f *Factory) Targets() Targets { return f.plugins.Targets }

// Cluster returns the connection to the server.
func (f *Factory) Cluster() *cluster.Cluster { return f.cluster }

// For returns owner's scope.
func (f *Factory) For(owner client.Object, settings Settings) *Scope {
	kind, err := f.cluster.Resolver.KindOf(owner)
	var reference *metav1.OwnerReference
	if owner.GetUID() != "" && !settings.WithoutOwnerReferences {
		reference = &metav1.OwnerReference{
			APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
		}
	}
	s := f.newScope(ownership.ScopeKey{OwnerKind: kind.GroupKind(), NamespacedName: client.ObjectKeyFromObject(owner)}, reference, settings, err)
	s.ownerUID, s.ownerIsDeleted = owner.GetUID(), owner.GetDeletionTimestamp() != nil
	return s
}

// Named returns the scope with that key, whose objects get no owner reference.
func (f *Factory) Named(key ownership.ScopeKey, settings Settings) *Scope {
	return f.newScope(key, nil, settings, nil)
}

func (f *Factory) newScope(key ownership.ScopeKey, owner *metav1.OwnerReference, settings Settings, invalid error) *Scope {
	key.Operator, key.ScopeName = f.cluster.Name, settings.Name
	settings.RecordNamespace = cmp.Or(settings.RecordNamespace, key.Namespace, f.cluster.RecordNamespace)
	switch {
	case key.Name == "" || strings.Contains(key.Namespace+key.Name, "/"):
		invalid = component.Invalid("scope", "the name must not be empty, and neither name nor namespace may have a slash")
	case settings.RecordNamespace == "" && !settings.WithoutRecord:
		invalid = component.Invalid("scope", "there is no namespace for the record: set Options.RecordNamespace")
	}
	return f.assemble(ownership.NewScope(key, owner), settings, invalid)
}

func (f *Factory) assemble(key *ownership.Scope, settings Settings, invalid error) *Scope {
	s := &Scope{factory: f, settings: settings, key: key, invalid: invalid}
	key.Shard = f.cluster.Shard
	s.reader.Init(f.cluster, key, invalid)
	s.reader.Secrets.Public = func() []string { return publicNames(s) }
	s.record.scope = s
	return s
}
