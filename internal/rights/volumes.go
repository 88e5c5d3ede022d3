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

// readOnlySources are those to which no container can write.
var readOnlySources = []string{"configMap", "downwardAPI", "image", "projected", "secret"}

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
	return hasSource(volume, privilegedSources...) ||
		slices.ContainsFunc(asList(valueAt(volume, "projected", "sources")), func(source any) bool {
			return valueAt(source, "serviceAccountToken") != nil || valueAt(source, "podCertificate") != nil
		})
}

func hasSource(volume any, sources ...string) bool {
	return slices.ContainsFunc(sources, func(source string) bool { return valueAt(volume, source) != nil })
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
