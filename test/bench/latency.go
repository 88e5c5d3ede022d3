package main

import (
	"context"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// farAway is the latency of a cluster in another region.
const farAway = 20 * time.Millisecond

// withLatency returns an administrator's way to the server, on which each request takes that much longer.
func (s *server) withLatency(ctx context.Context, latency time.Duration) *rest.Config {
	if latency == 0 {
		return s.config
	}
	// A proxy passes on a token, but no client certificate.
	account, request := &corev1.ServiceAccount{ObjectMeta: fixture.Meta(s.namespace(ctx), "administrator")}, &authenticationv1.TokenRequest{}
	must(s.admin.Create(ctx, account))
	must(s.admin.Create(ctx, &rbacv1.ClusterRoleBinding{
		ObjectMeta: fixture.Meta("", account.Namespace), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: account.Namespace, Name: account.Name}},
	}))
	must(s.admin.SubResource("token").Create(ctx, account, request))
	proxy := s.proxies.start(latency)
	return &rest.Config{Host: proxy.URL, TLSClientConfig: rest.TLSClientConfig{CAData: proxy.CA}, BearerToken: request.Status.Token, QPS: -1}
}
