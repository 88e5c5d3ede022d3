// Package access grants RBAC rules to a user.
package access

import (
	"context"
	"fmt"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	probeInterval = 5 * time.Millisecond
	timeout       = 2 * time.Minute
)

// Grant gives a user some rules in a namespace, or everywhere if that is empty.
type Grant struct {
	// Name is that of the role and of its binding.
	Name, Namespace string
	User            string
	Rules           []rbacv1.PolicyRule
}

// Objects returns the role and its binding.
func (g Grant) Objects() []client.Object {
	meta := metav1.ObjectMeta{Namespace: g.Namespace, Name: g.Name}
	subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: g.User}}
	if g.Namespace == "" {
		return []client.Object{
			&rbacv1.ClusterRole{ObjectMeta: meta, Rules: g.Rules},
			&rbacv1.ClusterRoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: g.Name}},
		}
	}
	return []client.Object{
		&rbacv1.Role{ObjectMeta: meta, Rules: g.Rules},
		&rbacv1.RoleBinding{ObjectMeta: meta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: g.Name}},
	}
}

// Await returns once the rules are in effect. The authorizer reads roles from a cache of its own.
func (g Grant) Await(ctx context.Context, c client.Client) error {
	for _, rule := range g.Rules {
		err := wait.PollUntilContextTimeout(ctx, probeInterval, timeout, true, func(ctx context.Context) (bool, error) {
			review := g.sample(rule)
			err := c.Create(ctx, review)
			return review.Status.Allowed, err
		})
		if err != nil {
			return fmt.Errorf("wait for %s: %w", rule.String(), err)
		}
	}
	return nil
}

// sample asks about one request that rule allows. The server has validated the rule.
func (g Grant) sample(rule rbacv1.PolicyRule) *authorizationv1.SubjectAccessReview {
	spec := authorizationv1.SubjectAccessReviewSpec{User: g.User}
	if len(rule.NonResourceURLs) > 0 {
		spec.NonResourceAttributes = &authorizationv1.NonResourceAttributes{Verb: rule.Verbs[0], Path: rule.NonResourceURLs[0]}
		return &authorizationv1.SubjectAccessReview{Spec: spec}
	}
	access := &authorizationv1.ResourceAttributes{Namespace: g.Namespace, Verb: rule.Verbs[0], Group: rule.APIGroups[0]}
	access.Resource, access.Subresource, _ = strings.Cut(rule.Resources[0], "/")
	if len(rule.ResourceNames) > 0 {
		access.Name = rule.ResourceNames[0]
	}
	spec.ResourceAttributes = access
	return &authorizationv1.SubjectAccessReview{Spec: spec}
}
