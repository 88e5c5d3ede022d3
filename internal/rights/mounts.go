package rights

import (
	"cmp"
	"slices"
	"strings"
)

func inMounts(pod, c node) *WideningError {
	return cmp.Or(c.at("volumeDevices").added("attaches a device"), first(c.at("volumeMounts").items("mountPath"), func(mount node) *WideningError {
		volume := volumeOf(pod.after, mount.after)
		writesClaim := valueAt(volume, "persistentVolumeClaim") != nil && isWritable(mount.after)
		former := mountsOf(pod.before, mount.after)
		wasReadOnly := len(former) > 0 && !slices.ContainsFunc(former, isWritable) || mount.before != nil && !isWritable(mount.before)
		return cmp.Or(
			mount.changedIf(isPrivileged(volume), "mounts a part of the node, outside storage or a token"),
			mount.changedIf(writesClaim && wasReadOnly, "makes a claim writable"),
			mount.widensIf(hasSource(volume, "persistentVolumeClaim") && leavesSubPaths(c, mount, former), "reaches more of a claim than the pod did"),
			mount.changedIf(pod.elsewhere && hasSource(volume, "secret", "configMap", "projected", "persistentVolumeClaim"), reachesData),
			mount.changedIf(isWrittenWithRights(pod, mount.after), "mounts a volume of a container that has more rights"),
			mount.at("mountPropagation").changedIf(mount.at("mountPropagation").after == "Bidirectional", reachesNode),
		)
	}))
}

// leavesSubPaths reports whether a mount reads or writes a part of its volume that none of the former mounts did.
func leavesSubPaths(c, mount node, former []any) bool {
	path, expression := textAt(mount.after, "subPath"), textAt(mount.after, "subPathExpr")
	if len(former) == 0 || mount.isSame() && !isSteered(expression, c) {
		return false
	}
	return !slices.ContainsFunc(former, func(other any) bool {
		folder := strings.TrimSuffix(textAt(other, "subPath"), "/")
		// The server refuses a path with "..".
		isWithin := folder == "" || strings.HasPrefix(path+"/", folder+"/")
		return isWithin && textAt(other, "subPathExpr") == "" && (isWritable(other) || !isWritable(mount.after))
	})
}

// isWrittenWithRights reports whether a container with rights had the mount's volume to write to. Even a read-only
// mount reaches a socket in it.
func isWrittenWithRights(pod node, mount any) bool {
	pod.after = pod.before
	reader := map[string]any{"volumeMounts": []any{mount}}
	return slices.ContainsFunc(containersOf(pod.before), func(c any) bool { return writesFor(pod.before, c, reader) && ownRights(pod, c) != "" })
}

func mountsIn(container any) []any { return asList(valueAt(container, "volumeMounts")) }

func isWritable(mount any) bool { return valueAt(mount, "readOnly") != true }

// volumeOf returns the pod's volume that a mount names, or nil.
func volumeOf(pod, mount any) any {
	for _, volume := range asList(valueAt(pod, "volumes")) {
		if textAt(volume, "name") == textAt(mount, "name") {
			return volume
		}
	}
	return nil
}

// mountsOf returns all the pod's mounts of the same volume as mount.
func mountsOf(pod, mount any) (mounts []any) {
	for _, c := range containersOf(pod) {
		mounts = append(mounts, mountsIn(c)...)
	}
	return slices.DeleteFunc(mounts, func(other any) bool { return textAt(other, "name") != textAt(mount, "name") })
}

// isMountedByAnother reports whether another container than c could put files into the mount's volume.
func isMountedByAnother(pod, c node, mount any) bool {
	alone := map[string]any{"containers": []any{c.after}}
	return len(mountsOf(pod.after, mount)) > len(mountsOf(alone, mount))
}
