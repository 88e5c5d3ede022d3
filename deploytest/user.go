package deploytest

import (
	"context"
	"fmt"
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// User returns the configuration of a new user who holds only the given rules,
// besides what every user may do, such as discovery. They hold in namespace, or
// everywhere if that is empty, and are in effect when User returns.
func (cp *ControlPlane) User(t testing.TB, namespace string, rules ...rbacv1.PolicyRule) *rest.Config {
	t.Helper()
	name := "deploytest-" + rand.String(10)

	cp.mu.Lock()
	user, err := cp.env.AddUser(envtest.User{Name: name}, &rest.Config{QPS: -1})
	cp.mu.Unlock()
	if err != nil {
		t.Fatalf("add user: %v", err)
	}
	if err := cp.grant(t.Context(), name, namespace, rules); err != nil {
		t.Fatalf("grant rules: %v", err)
	}
	return user.Config()
}

func (cp *ControlPlane) grant(ctx context.Context, user, namespace string, rules []rbacv1.PolicyRule) error {
	meta := metav1.ObjectMeta{Namespace: namespace, Name: user}
	subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: user}}
	objects := []client.Object{
		&rbacv1.Role{ObjectMeta: meta, Rules: rules},
		&rbacv1.RoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: user}},
	}
	if namespace == "" {
		objects = []client.Object{
			&rbacv1.ClusterRole{ObjectMeta: meta, Rules: rules},
			&rbacv1.ClusterRoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: user}},
		}
	}
	for _, obj := range objects {
		if err := cp.client.Create(ctx, obj); err != nil {
			return err
		}
	}
	// The authorizer reads roles from a cache of its own.
	for _, rule := range rules {
		err := wait.PollUntilContextTimeout(ctx, probeInterval, serverTimeout, true, func(ctx context.Context) (bool, error) {
			review := sampleAccess(user, namespace, rule)
			err := cp.client.Create(ctx, review)
			return review.Status.Allowed, err
		})
		if err != nil {
			return fmt.Errorf("wait for %s: %w", rule.String(), err)
		}
	}
	return nil
}

// sampleAccess asks about one request that rule allows. The server has validated the rule.
func sampleAccess(user, namespace string, rule rbacv1.PolicyRule) *authorizationv1.SubjectAccessReview {
	spec := authorizationv1.SubjectAccessReviewSpec{User: user}
	if len(rule.NonResourceURLs) > 0 {
		spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: rule.Verbs[0], Path: rule.NonResourceURLs[0]}
		return &authorizationv1.SubjectAccessReview{Spec: spec}
	}
	access := &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: rule.Verbs[0], Group: rule.APIGroups[0]}
	access.Resource, access.Subresource, _ = strings.Cut(rule.Resources[0], "/")
	if len(rule.ResourceNames) > 0 {
		access.Name = rule.ResourceNames[0]
	}
	spec.ResourceAttributes = access
	return &authorizationv1.SubjectAccessReview{Spec: spec}
}
