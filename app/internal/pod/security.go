package pod

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app/internal/descriptor"
)

// secure fills in what the image's Deployment leaves open.
func (v *Values) secure(pod *corev1.PodSpec, c *corev1.Container) {
	accounts := v.Descriptor.Accounts(descriptor.KubernetesAccount)
	if len(accounts) > 0 && v.HasServiceAccount {
		pod.ServiceAccountName = cmp.Or(pod.ServiceAccountName, v.Name)
	}
	if pod.ServiceAccountName == "" {
		needsToken := slices.ContainsFunc(accounts, func(account descriptor.ServiceAccount) bool { return account.Type == descriptor.OperatorName })
		pod.AutomountServiceAccountToken = cmp.Or(pod.AutomountServiceAccountToken, &needsToken)
	}
	pod.EnableServiceLinks = cmp.Or(pod.EnableServiceLinks, new(false))

	c.SecurityContext = cmp.Or(c.SecurityContext, &corev1.SecurityContext{})
	security := c.SecurityContext
	security.Capabilities = cmp.Or(security.Capabilities, &corev1.Capabilities{Drop: []corev1.Capability{descriptor.EveryCapability}, Add: v.Details.Capabilities})
	if v.Details.RunAsNonRoot {
		security.RunAsNonRoot = cmp.Or(security.RunAsNonRoot, new(true))
	}
	if v.Details.ReadOnlyRootFS {
		security.ReadOnlyRootFilesystem = cmp.Or(security.ReadOnlyRootFilesystem, new(true))
	}
}

// forbidsRoot reports whether the image's Deployment rules root out, as the restricted Pod Security Standard demands.
func forbidsRoot(pod *corev1.PodSpec, c *corev1.Container) bool {
	nonRoot := cmp.Or(
		cmp.Or(c.SecurityContext, &corev1.SecurityContext{}).RunAsNonRoot,
		cmp.Or(pod.SecurityContext, &corev1.PodSecurityContext{}).RunAsNonRoot,
	)
	return nonRoot != nil && *nonRoot
}
