package app

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
)

const everyCapability = "ALL"

var (
	defaultCapabilities = strings.Fields("CHOWN DAC_OVERRIDE FOWNER FSETID KILL NET_BIND_SERVICE SETGID SETPCAP SETUID")
	allCapabilities     = slices.Concat(defaultCapabilities, strings.Fields(`AUDIT_CONTROL AUDIT_READ AUDIT_WRITE BLOCK_SUSPEND BPF
		CHECKPOINT_RESTORE DAC_READ_SEARCH IPC_LOCK IPC_OWNER LEASE LINUX_IMMUTABLE MAC_ADMIN MAC_OVERRIDE MKNOD NET_ADMIN NET_BROADCAST
		NET_RAW PERFMON SETFCAP SYSLOG SYS_ADMIN SYS_BOOT SYS_CHROOT SYS_MODULE SYS_NICE SYS_PACCT SYS_PTRACE SYS_RAWIO SYS_RESOURCE
		SYS_TIME SYS_TTY_CONFIG WAKE_ALARM`))
)

// capabilities returns those to add to a container that drops all. It spells ALL out, since containerd
// applies "add: ALL" before "drop: ALL".
func capabilities(drop, add []string) ([]corev1.Capability, error) {
	dropped, err := expandCapabilities("Security.Capabilities.Drop", drop)
	if err != nil {
		return nil, err
	}
	added, err := expandCapabilities("Security.Capabilities.Add", add)
	var granted []corev1.Capability
	for _, name := range allCapabilities {
		if slices.Contains(added, name) || slices.Contains(defaultCapabilities, name) && !slices.Contains(dropped, name) {
			granted = append(granted, corev1.Capability(name))
		}
	}
	return granted, err
}

func expandCapabilities(field string, given []string) ([]string, error) {
	var names []string
	for _, text := range given {
		switch name := strings.TrimPrefix(strings.ToUpper(text), "CAP_"); {
		case name == everyCapability:
			names = append(names, allCapabilities...)
		case slices.Contains(allCapabilities, name):
			names = append(names, name)
		default:
			return nil, component.Invalid(field, "%q is not a Linux capability", text)
		}
	}
	return names, nil
}

// secure fills in what the image's Deployment leaves open.
func (a *App) secure(r *release, pod *corev1.PodSpec, c *corev1.Container) {
	accounts := r.accounts(kubernetesAccount)
	if len(accounts) > 0 && slices.ContainsFunc(r.manifests, func(o client.Object) bool {
		return o.GetObjectKind().GroupVersionKind().Kind == "ServiceAccount" && o.GetName() == a.name
	}) {
		pod.ServiceAccountName = cmp.Or(pod.ServiceAccountName, a.name)
	}
	if pod.ServiceAccountName == "" {
		needsToken := slices.ContainsFunc(accounts, func(account ServiceAccount) bool { return account.Type == operatorName })
		pod.AutomountServiceAccountToken = cmp.Or(pod.AutomountServiceAccountToken, &needsToken)
	}
	pod.EnableServiceLinks = cmp.Or(pod.EnableServiceLinks, new(false))

	c.SecurityContext = cmp.Or(c.SecurityContext, &corev1.SecurityContext{})
	security := c.SecurityContext
	security.Capabilities = cmp.Or(security.Capabilities, &corev1.Capabilities{Drop: []corev1.Capability{everyCapability}, Add: r.capabilities})
	if r.runAsNonRoot {
		security.RunAsNonRoot = cmp.Or(security.RunAsNonRoot, new(true))
	}
	if r.readOnlyRootFS {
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
