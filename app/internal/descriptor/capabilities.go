package descriptor

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
)

// EveryCapability stands for all Linux capabilities.
const EveryCapability = "ALL"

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
		case name == EveryCapability:
			names = append(names, allCapabilities...)
		case slices.Contains(allCapabilities, name):
			names = append(names, name)
		default:
			return nil, component.Invalid(field, "%q is not a Linux capability", text)
		}
	}
	return names, nil
}
