package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

const (
	targetLatency = 20 * time.Millisecond
	targetAccount = "deployer"
)

// target is a namespace with an account that has no rights elsewhere, behind a proxy of its own.
type target struct {
	srv       *server
	namespace string
	endpoint  Endpoint
}

func newTarget(ctx context.Context, srv *server) target {
	t := target{srv: srv, namespace: srv.namespace(ctx), endpoint: srv.proxies.start(targetLatency)}
	must(srv.admin.Create(ctx, t.account()))
	must(srv.admin.Create(ctx, &rbacv1.RoleBinding{
		ObjectMeta: t.account().ObjectMeta, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: t.namespace, Name: targetAccount}},
	}))
	return t
}

func (t target) account() *corev1.ServiceAccount {
	return &corev1.ServiceAccount{ObjectMeta: fixture.Meta(t.namespace, targetAccount)}
}

// newKubeconfig has a new token each time.
func (t target) newKubeconfig(ctx context.Context) map[string][]byte {
	request := &authenticationv1.TokenRequest{}
	must(t.srv.admin.SubResource("token").Create(ctx, t.account(), request))
	return map[string][]byte{"kubeconfig": need(clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"target": {Server: t.endpoint.URL, CertificateAuthorityData: t.endpoint.CA}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"target": {Token: request.Status.Token}},
		Contexts:       map[string]*clientcmdapi.Context{"target": {Cluster: "target", AuthInfo: "target"}},
		CurrentContext: "target",
	}))}
}

func (t target) set(fault Fault) { t.srv.proxies.set(t.endpoint, fault) }

// targetFleet is a fleet in which each owner deploys the six objects into a target of its own.
type targetFleet struct {
	*fleet
	servers []*server
	targets []target
	changes int
}

// startTargetFleet spreads the targets over the servers. There is no owner yet.
func startTargetFleet(ctx context.Context, hub *server, servers []*server, targets int) *targetFleet {
	f, namespaces := &targetFleet{servers: servers}, map[string]string{}
	for i := range targets {
		f.targets = append(f.targets, newTarget(ctx, servers[i%len(servers)]))
		namespaces[nameOf(i)] = f.targets[i].namespace
	}
	f.fleet = startFleet(ctx, hub, shape{hasDefaultWorkers: true, build: func(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
		remote := s.In("remote", kube.Target{KubeconfigSecret: o.Name, Namespace: namespaces[o.Name]})
		return graphOf(resources.New(remote, resources.Values{Name: "stack", Objects: stack(remote.Namespace(), o.Name, o.Spec["setting"])})), nil
	}})
	inParallel(ctx, targets, func(i int) error { return hub.admin.Create(ctx, f.newSecret(ctx, i)) })
	return f
}

func (f *targetFleet) newSecret(ctx context.Context, i int) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: f.owner(i).ObjectMeta, Data: f.targets[i].newKubeconfig(ctx)}
}

// traffic sums up the proxies of all servers.
func (f *targetFleet) traffic() (sum Traffic) {
	for _, srv := range f.servers {
		sum = sum.plus(srv.proxies.traffic())
	}
	return sum
}

// rotateTokens returns when each target has seen its new token.
func (f *targetFleet) rotateTokens(ctx context.Context) {
	before := f.traffic()
	inParallel(ctx, len(f.targets), func(i int) error { return f.srv.admin.Update(ctx, f.newSecret(ctx, i)) })
	until(ctx, func() bool { return f.traffic().since(before).Tokens >= len(f.targets) })
}

// change gives an owner a spec that takes one write in its target, and returns the owner.
func (f *targetFleet) change(ctx context.Context, i int) *fixture.Owner {
	f.changes++
	owner, patch := f.owner(i), fmt.Appendf(nil, `{"spec":{"setting":%q}}`, strconv.Itoa(f.changes))
	must(f.srv.admin.Patch(ctx, owner, client.RawPatch(types.MergePatchType, patch)))
	return owner
}

// timeChange returns the milliseconds from sending a change to the status that says it is done.
func (f *targetFleet) timeChange(ctx context.Context, i int) float64 {
	start := time.Now()
	f.awaitReason(ctx, f.change(ctx, i), reconciler.ReasonReady)
	return milliseconds(time.Since(start))
}

// awaitReason watches for a Ready condition of the owner's generation, in a version after the one given.
func (f *targetFleet) awaitReason(ctx context.Context, owner *fixture.Owner, reason string) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	events := need(f.srv.admin.Watch(ctx, &fixture.OwnerList{}, client.InNamespace(owner.Namespace), client.MatchingFields{"metadata.name": owner.Name},
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: owner.ResourceVersion}}))
	need(watchtools.UntilWithoutRetry(ctx, events, func(e watch.Event) (bool, error) {
		seen, isOwner := e.Object.(*fixture.Owner)
		if !isOwner {
			return false, fmt.Errorf("watch on %s: %v", owner.Name, e.Object)
		}
		ready := meta.FindStatusCondition(seen.Status.Conditions, reconciler.ConditionReady)
		return ready != nil && ready.ObservedGeneration == owner.Generation && ready.Reason == reason, nil
	}))
}
