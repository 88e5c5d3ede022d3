package sidecar

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/deploykit/deploykit/kube"
)

// Restricted returns a security context with which a container passes Pod Security's restricted level.
// It runs as the pod's user or else as the image's, which must be numeric and not root.
func Restricted() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false),
		RunAsNonRoot:             new(true),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}

var podSecurity = sync.OnceValues(func() (policy.Evaluator, error) { return policy.NewEvaluator(policy.DefaultChecks(), nil) })

// checkPodSecurity refuses a template whose pods the namespace would reject. The server accepts such a
// workload with a mere warning, and its pods are then missing after the next restart.
func checkPodSecurity(ctx context.Context, h *kube.Handle, namespace string, before, after *corev1.PodTemplateSpec) error {
	evaluator, err := podSecurity()
	if err != nil {
		return err
	}
	evaluate := func(level api.LevelVersion, pod *corev1.PodTemplateSpec) policy.AggregateCheckResult {
		return policy.AggregateCheckResults(evaluator.EvaluatePod(level, &pod.ObjectMeta, &pod.Spec))
	}
	passes := func(level api.Level, pod *corev1.PodTemplateSpec) bool {
		return evaluate(api.LevelVersion{Level: level, Version: api.LatestVersion()}, pod).Allowed
	}
	if passes(api.LevelRestricted, after) {
		return nil
	}

	object := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
	lowered := passes(api.LevelRestricted, before) || passes(api.LevelBaseline, before) && !passes(api.LevelBaseline, after)
	switch err := h.Fetch(ctx, object); {
	case apierrors.IsForbidden(err) && !lowered:
		return nil
	case err != nil && !apierrors.IsNotFound(err):
		return fmt.Errorf("cannot tell which Pod Security level the namespace enforces: %w", err)
	}
	open := api.LevelVersion{Level: api.LevelPrivileged, Version: api.LatestVersion()}
	enforced, _ := api.PolicyToEvaluate(object.Labels, api.Policy{Enforce: open, Audit: open, Warn: open}) // A bad label counts as restricted.
	if result := evaluate(enforced.Enforce, after); !result.Allowed {
		return fmt.Errorf("namespace %s enforces Pod Security %s, which the pods would violate: %s", namespace, enforced.Enforce, result.ForbiddenDetail())
	}
	return nil
}
