package kube

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/kubeconfig"
	"github.com/deploykit/deploykit/internal/engine/pool"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/internal/stored"
)

// Target says where the objects of a scope are, and as whom they are written. See [Scope.In].
type Target struct {
	// KubeconfigSecret names a Secret beside the owner, which has a kubeconfig under the key kubeconfig, value or
	// value.yaml. If neither this nor Config is set, the target is in the owner's cluster.
	KubeconfigSecret string
	// Config takes the place of KubeconfigSecret. If it has functions, such as WrapTransport, pass the same pointer in
	// each reconcile, or each gets a new connection.
	Config *rest.Config
	// Namespace holds the target's record, and the objects that name none. The default is the owner's. It is created
	// only if a component declares it.
	Namespace string
	// ServiceAccount is in that namespace, and is impersonated in every request.
	ServiceAccount string
	// Gone says that the cluster no longer exists. Nothing connects to it, its components count as destroyed, and
	// Deploy fails.
	Gone bool
}

// TargetOptions apply to all targets. The zero value is safe for kubeconfigs that tenants write.
type TargetOptions struct {
	// Hub names the operator's cluster in the marks on other clusters' objects, so that two hubs never own each other's.
	// It must be a label value. The default is the UID of the namespace kube-system, or, if the operator may not get
	// that, of the owner.
	Hub string
	// These allow fields of a kubeconfig that give its writer the operator's powers: exec and auth-provider, the paths
	// of files, the fields that begin with "as", proxy-url, and insecure-skip-tls-verify.
	AllowExec, AllowFiles, AllowImpersonation, AllowProxy, AllowInsecure bool
	// CheckServer, if set, may refuse the address in a kubeconfig. By default any is accepted.
	CheckServer func(*url.URL) error
	// WrapTransport wraps the transport to each other cluster, as that of a [rest.Config] does.
	WrapTransport func(http.RoundTripper) http.RoundTripper
	// Client is for tests. What it returns, unless that is nil, takes the place of the connection to a target, as in
	// [FromClient]. No Secret is read, and no account is impersonated.
	Client func(name string, t Target) client.Client
}

// In returns a scope whose objects are in another cluster or namespace, or are written as another identity. It does no
// I/O, and returns the same scope for the same name.
//
// The name identifies the target from one reconcile to the next. The owner's record lists it, so Prune, PlanPrune,
// Destroy, Retry, Finish, Orphan, ExportNotes and RestoreNotes on the owner's scope cover it. Prune empties a target for
// which In has not been called. If the name comes to lead to another cluster, every verb fails.
func (s *Scope) In(name string, t Target) *Scope {
	return (*Scope)(targets.In(s.engine(), name, targets.Target(t)))
}

// RecordedTarget is a target in which a scope may have objects.
type RecordedTarget struct {
	Name, Namespace                  string
	KubeconfigSecret, ServiceAccount string
	// Server is empty for a target in the owner's cluster.
	Server string
}

// Targets returns what the owner's record lists. It sends no request to a target.
func (s *Scope) Targets(ctx context.Context) ([]RecordedTarget, error) {
	root := s.engine().Root()
	listed, err := targets.Listed(ctx, root)
	return recordedTargets(listed, root.Key().Namespace), err
}

// Targets returns the targets that the record lists, or none if it cannot be read.
func (r Record) Targets() []RecordedTarget {
	if r.content == nil {
		return nil
	}
	listed, _ := targets.ListedIn(r.content) // Scope.Targets reports the error.
	return recordedTargets(listed, r.Owner.Namespace)
}

func recordedTargets(listed []stored.Target, namespace string) (all []RecordedTarget) {
	for _, t := range listed {
		all = append(all, RecordedTarget{
			Name: t.Name, Namespace: cmp.Or(t.Namespace, namespace), KubeconfigSecret: t.KubeconfigSecret, ServiceAccount: t.ServiceAccount, Server: t.Server,
		})
	}
	return all
}

func (o TargetOptions) forPool() pool.Options {
	return pool.Options{Hub: o.Hub, WrapTransport: o.WrapTransport, Kubeconfigs: kubeconfig.Policy{
		AllowExec: o.AllowExec, AllowFiles: o.AllowFiles, AllowImpersonation: o.AllowImpersonation, AllowProxy: o.AllowProxy, AllowInsecure: o.AllowInsecure,
		CheckServer: o.CheckServer,
	}}
}

func (o TargetOptions) client() func(string, targets.Target) client.Client {
	if o.Client == nil {
		return nil
	}
	return func(name string, t targets.Target) client.Client { return o.Client(name, Target(t)) }
}
