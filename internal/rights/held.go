package rights

import (
	"cmp"
	"slices"
)

// This file says what a container holds already. Whoever chooses the container's code gets that too.

// rightsOf names what a container of the changed pod can use that the change's author cannot, or is "".
func rightsOf(pod node, container any) string {
	held := cmp.Or(sharedRights(pod), ownRights(pod, container))
	if held == "" && reachesRights(pod, container) {
		return "a volume of a container that has more rights"
	}
	return held
}

// sharedRights names what each container of the pod can use. The service account's token counts only elsewhere:
// whoever may write the Secrets of a namespace can ask for the token of any account in it.
func sharedRights(pod node) string {
	spec := pod.after
	switch {
	case valueAt(spec, "hostNetwork") == true, valueAt(spec, "hostPID") == true, valueAt(spec, "hostIPC") == true:
		return "access to the node"
	case pod.elsewhere && accountOf(spec) != defaultAccount && valueAt(spec, "automountServiceAccountToken") != false:
		return "a service account's token"
	case valueAt(spec, "shareProcessNamespace") == true && slices.ContainsFunc(containersOf(spec), func(c any) bool { return ownRights(pod, c) != "" }):
		return "access to a container that has more rights"
	default:
		return ""
	}
}

func ownRights(pod node, container any) string {
	switch {
	case exceedsBaseline(effectiveSecurity(pod.after, container)):
		return "privileges"
	case slices.ContainsFunc(mountsIn(container), func(mount any) bool { return isPrivileged(volumeOf(pod.after, mount)) }):
		return "a volume of the node or a token"
	case readsForeignSecret(pod, container):
		return "a Secret of another namespace"
	default:
		return ""
	}
}

func readsForeignSecret(pod node, container any) bool {
	has := func(list any, path ...string) bool {
		return slices.ContainsFunc(asList(list), func(item any) bool { return valueAt(item, path...) != nil })
	}
	return pod.elsewhere && (has(valueAt(container, "envFrom"), "secretRef") || has(valueAt(container, "env"), "valueFrom", "secretKeyRef") ||
		slices.ContainsFunc(mountsIn(container), func(mount any) bool {
			volume := volumeOf(pod.after, mount)
			return valueAt(volume, "secret") != nil || has(valueAt(volume, "projected", "sources"), "secret")
		}))
}

// reachesRights reports whether a container can put files before one with rights, also by way of further containers,
// or can read what one with a Secret has written.
func reachesRights(pod node, container any) bool {
	others := containersOf(pod.after)
	if slices.ContainsFunc(others, func(other any) bool { return readsForeignSecret(pod, other) && writesFor(pod.after, other, container) }) {
		return true
	}
	for writers := []any{container}; len(writers) > 0; writers = writers[1:] {
		var unreached []any
		for _, other := range others {
			switch {
			case !writesFor(pod.after, writers[0], other):
				unreached = append(unreached, other)
			case ownRights(pod, other) != "":
				return true
			default:
				writers = append(writers, other)
			}
		}
		others = unreached
	}
	return false
}

// writesFor reports whether one container can write to a volume that the other mounts.
func writesFor(pod, writer, reader any) bool {
	return slices.ContainsFunc(mountsIn(writer), func(mount any) bool {
		return isWritable(mount) && !hasSource(volumeOf(pod, mount), readOnlySources...) &&
			slices.ContainsFunc(mountsIn(reader), func(other any) bool { return textAt(other, "name") == textAt(mount, "name") })
	})
}
