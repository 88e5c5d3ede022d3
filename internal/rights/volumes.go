package rights

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// ordinarySources reach nothing of the node, and no storage but a claim of the namespace.
var ordinarySources = []string{"configMap", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected", "secret"}

// privilegedSources are all other kinds of volume.
var privilegedSources = func() (names []string) {
	for field := range reflect.TypeFor[corev1.VolumeSource]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !slices.Contains(ordinarySources, name) {
			names = append(names, name)
		}
	}
	return names
}()

// isPrivileged reports whether the volume is of the node, is someone's storage, or has the pod's credentials.
func isPrivileged(volume any) bool {
	return slices.ContainsFunc(privilegedSources, func(source string) bool { return valueAt(volume, source) != nil }) ||
		slices.ContainsFunc(asList(valueAt(volume, "projected", "sources")), func(source any) bool {
			return valueAt(source, "serviceAccountToken") != nil || valueAt(source, "podCertificate") != nil
		})
}

func inVolumes(pod node) *WideningError {
	return first(pod.at("volumes").items("name"), func(volume node) *WideningError {
		claim := volume.at("persistentVolumeClaim")
		return cmp.Or(
			volume.changedIf(isPrivileged(volume.after), "mounts a part of the node, outside storage or a token"),
			claim.at("claimName").set(reachesData),
			claim.at("readOnly").changedIf(claim.after != nil && claim.at("readOnly").before == true, "makes a claim writable"),
			first([]string{"secret", "configMap", "projected"}, func(source string) *WideningError {
				return volume.at(source).changedIf(pod.elsewhere && volume.at(source).after != nil, reachesData)
			}),
		)
	})
}

func inMounts(pod, c node) *WideningError {
	return cmp.Or(c.at("volumeDevices").added("attaches a device"), first(c.at("volumeMounts").items("mountPath"), func(mount node) *WideningError {
		volume := volumeOf(pod.after, mount.after)
		writesClaim := valueAt(volume, "persistentVolumeClaim") != nil && isWritable(mount.after)
		former := mountsOf(pod.before, mount.after)
		wasReadOnly := len(former) > 0 && !slices.ContainsFunc(former, isWritable) || mount.before != nil && !isWritable(mount.before)
		return cmp.Or(
			mount.changedIf(isPrivileged(volume), "mounts a part of the node, outside storage or a token"),
			mount.changedIf(writesClaim && wasReadOnly, "makes a claim writable"),
			mount.at("mountPropagation").changedIf(mount.at("mountPropagation").after == "Bidirectional", reachesNode),
		)
	}))
}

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
		mounts = append(mounts, asList(valueAt(c, "volumeMounts"))...)
	}
	return slices.DeleteFunc(mounts, func(other any) bool { return textAt(other, "name") != textAt(mount, "name") })
}

// isMountedByAnother reports whether another container than c could put files into the mount's volume.
func isMountedByAnother(pod, c node, mount any) bool {
	alone := map[string]any{"containers": []any{c.after}}
	return len(mountsOf(pod.after, mount)) > len(mountsOf(alone, mount))
}

// inClaim judges a map that may be the spec of a claim, or of a StatefulSet.
func inClaim(spec node) *WideningError {
	isClaim := spec.at("accessModes").after != nil
	retention := spec.at("persistentVolumeClaimRetentionPolicy")
	return cmp.Or(
		spec.at("volumeName").set(reachesData),
		spec.at("dataSource").set(reachesData),
		spec.at("dataSourceRef").set(reachesData),
		spec.at("selector").changedIf(isClaim, reachesData),
		first(retention.keys(), func(when string) *WideningError {
			return retention.at(when).changedIf(retention.at(when).after == "Delete", "deletes claims")
		}),
	)
}
