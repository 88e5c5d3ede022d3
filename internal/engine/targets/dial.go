package targets

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/connection"
	"github.com/deploykit/deploykit/internal/engine/dryrun"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/pool"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// dial returns the target's cluster, and for another one than the owner's the access to it.
func (l *link) dial(ctx context.Context) (*cluster.Cluster, *pool.Access, error) {
	s := l.scope
	if s.Settings().WithoutTargets {
		return nil, nil, component.Terminal(errors.New("only the operator connects to a target"))
	}
	l.pool.Register(s.Key().ScopeKey)
	if c := l.replacement(); c != nil {
		return c, &pool.Access{}, nil
	}
	access, err := l.access(ctx)
	if err != nil {
		l.pool.Disconnect(s.Key().ScopeKey)
		return nil, nil, err
	}
	if access != nil {
		s.Reader().Secrets.AddLater(access.Secrets)
	}
	var user string
	if account := l.entry.ServiceAccount; account != "" {
		user = "system:serviceaccount:" + s.Key().Namespace + ":" + account
	}
	c, err := l.pool.Connect(ctx, s.Key().ScopeKey, access, user)
	return c, access, err
}

// replacement returns the cluster that a test has put in the target's place, or nil.
func (l *link) replacement() *cluster.Cluster {
	if l.client == nil {
		return nil
	}
	given := l.client(l.entry.Name, l.target)
	if given == nil {
		return nil
	}
	if o := l.opened.Load(); o != nil && o.void == nil {
		return l.scope.Cluster()
	}
	return cluster.Direct(connection.FromClient(given), l.root.Cluster().Options)
}

// access returns nil for a target in the owner's cluster.
func (l *link) access(ctx context.Context) (*pool.Access, error) {
	s := l.scope
	switch {
	case l.entry.KubeconfigSecret != "":
		return l.accessBySecret(ctx)
	case l.target.Config != nil:
		access, err := pool.FromConfig(l.target.Config)
		return access, component.Terminal(err)
	case !l.entry.HasConfig:
		return nil, nil
	}
	if held := l.pool.Held(s.Key().ScopeKey); held != nil {
		return held, nil
	}
	return nil, component.Terminal(errors.New("the record has no Config: call Scope.In for the target once more, without components"))
}

func (l *link) secretRef(name string) object.Ref {
	namespace := cmp.Or(l.root.Key().Namespace, l.root.Settings().RecordNamespace)
	return object.Ref{GroupVersionKind: object.Secret.WithVersion("v1"), NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}
}

// loaded is kept with a version of a Secret.
type loaded struct {
	access *pool.Access
	err    error
}

// accessBySecret goes around the scope's reader, whose redactor would hide the names and the address in a kubeconfig too.
func (l *link) accessBySecret(ctx context.Context) (_ *pool.Access, err error) {
	key, ref := l.scope.Key().ScopeKey, l.secretRef(l.entry.KubeconfigSecret)
	live, isPlanned := dryrun.ResultsOf(ctx, l.root.Cluster().Resolver).Get(ref)
	if !isPlanned {
		if live, err = l.root.Cluster().Cache.Get(ctx, key, ref, apiclient.Named); err != nil {
			return nil, ref.Wrap(err)
		}
		l.root.Cluster().Cache.Retain(key, func(read object.Ref) bool { return read == ref })
	}
	if live == nil {
		// A namespace loses its Secrets before the owners in it have been torn down.
		if held := l.pool.Held(key); held != nil && scope.IsDeleted(ctx, l.root, ref.Namespace) {
			return held, nil
		}
		return nil, component.Pending(reasonAwaitingKubeconfig, fmt.Sprintf("the target %s waits for its kubeconfig in %s", l.entry.Name, ref))
	}
	result := object.Derive(live, func() (result loaded) {
		var secret corev1.Secret
		var config *rest.Config
		if result.err = object.Decode(live.Content(), &secret); result.err == nil {
			config, result.err = l.pool.Kubeconfigs().Load(secret.Data)
		}
		if result.err == nil {
			result.access, result.err = pool.FromKubeconfig(config)
		}
		return result
	})
	return result.access, ref.Wrap(component.Terminal(result.err))
}
