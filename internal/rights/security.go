package rights

import (
	"cmp"
	"maps"
	"slices"

	"github.com/deploykit/deploykit/internal/fields"
)

const (
	givesPrivileges = "gives privileges"
	allowsRoot      = "allows root"
	unconfined      = "Unconfined"
)

// inherited are the settings of a pod that a container has unless it states its own.
var inherited = []string{"runAsUser", "runAsGroup", "runAsNonRoot", "seccompProfile", "appArmorProfile", "seLinuxOptions", "windowsOptions"}

func effectiveSecurity(pod, container any) fields.Map {
	effective := fields.Map{}
	maps.Copy(effective, asMap(valueAt(container, "securityContext")))
	for _, name := range inherited {
		if effective[name] == nil {
			effective[name] = valueAt(pod, "securityContext", name)
		}
	}
	return effective
}

// inSecurityContext judges that of a pod or of a container.
func inSecurityContext(s node) *WideningError {
	staysNonRoot := s.at("runAsNonRoot").after == true
	return cmp.Or(
		s.at("privileged").switchedOn(givesPrivileges),
		s.at("allowPrivilegeEscalation").loosened(false, "lets a process gain privileges"),
		s.at("readOnlyRootFilesystem").loosened(true, "makes the root file system writable"),
		s.at("procMount").changedIf(s.at("procMount").after == "Unmasked", reachesNode),
		inCapabilities(s.at("capabilities")),
		s.at("runAsNonRoot").loosened(true, allowsRoot),
		inID(s.at("runAsUser"), staysNonRoot),
		inID(s.at("runAsGroup"), false),
		inID(s.at("fsGroup"), true),
		s.at("supplementalGroups").widensIf(slices.ContainsFunc(s.at("supplementalGroups").newItems(), isZero), allowsRoot),
		s.at("supplementalGroupsPolicy").changedIf(s.at("supplementalGroupsPolicy").before == "Strict", "lets the image add groups"),
		inProfile(s.at("seccompProfile")),
		inProfile(s.at("appArmorProfile")),
		s.at("seLinuxOptions").changed("chooses the SELinux label"),
		s.at("windowsOptions").changed(givesPrivileges),
		first(s.at("sysctls").items("name"), func(sysctl node) *WideningError {
			return sysctl.changedIf(!slices.Contains(safeSysctls, textAt(sysctl.after, "name")), reachesNode)
		}),
	)
}

// inID judges a user or a group. Without one the image decides, which may choose root.
func inID(id node, mayGo bool) *WideningError {
	return id.changedIf(isZero(id.after) || id.after == nil && !isZero(id.before) && !mayGo, allowsRoot)
}

func inCapabilities(capabilities node) *WideningError {
	drop := capabilities.at("drop")
	restored := node{before: drop.after, after: drop.before}.newItems()
	return cmp.Or(
		capabilities.at("add").added("adds a capability"),
		drop.widensIf(len(restored) > 0 && !contains(drop.after, "ALL"), "no longer drops a capability"),
	)
}

// inProfile lets a profile be set where there was none. Nothing is known of one on the node, so it cannot be exchanged.
func inProfile(profile node) *WideningError {
	before, after := textAt(profile.before, "type"), textAt(profile.after, "type")
	return profile.changedIf(after == unconfined || before != "" && before != unconfined, "loosens the profile")
}

// The lists of Pod Security's baseline level.
var (
	safeSysctls = []string{
		"kernel.shm_rmid_forced", "net.ipv4.ip_local_port_range", "net.ipv4.ip_local_reserved_ports", "net.ipv4.ip_unprivileged_port_start",
		"net.ipv4.ping_group_range", "net.ipv4.tcp_fin_timeout", "net.ipv4.tcp_keepalive_intvl", "net.ipv4.tcp_keepalive_probes",
		"net.ipv4.tcp_keepalive_time", "net.ipv4.tcp_rmem", "net.ipv4.tcp_syncookies", "net.ipv4.tcp_wmem",
	}
	baselineCapabilities = []any{
		"AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP", "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
	}
)

// exceedsBaseline reports whether a container's effective settings let it out of the container.
func exceedsBaseline(security fields.Map) bool {
	added := node{before: baselineCapabilities, after: valueAt(security, "capabilities", "add")}.newItems()
	return len(added) > 0 || security["privileged"] == true || security["procMount"] == "Unmasked" ||
		valueAt(security, "windowsOptions", "hostProcess") == true || textAt(security, "seLinuxOptions", "type") == "spc_t" ||
		textAt(security, "seccompProfile", "type") == unconfined || textAt(security, "appArmorProfile", "type") == unconfined
}
