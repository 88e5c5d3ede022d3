package pod

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/internal/pods"
)

const (
	claimVolume     = "app-data"
	ephemeralVolume = "app-ephemeral"
)

// addVolumes mounts the descriptor's volumes in the pod's one container.
func (v *Values) addVolumes(pod *corev1.PodSpec) {
	for i, declared := range v.Descriptor.Volumes {
		volume, mount := corev1.Volume{}, corev1.VolumeMount{MountPath: path.Clean(declared.Path), SubPath: declared.Name}
		switch {
		case v.Details.ConfigMaps[i] != "":
			// A sub-path would not follow the ConfigMap's changes.
			volume.Name, volume.VolumeSource, mount.SubPath = fmt.Sprintf("app-volume-%d", i), configMapSource(v.Details.ConfigMaps[i], nil), ""
		case isOnClaim(v.Details, i, v.ClaimHoldsAll):
			volume.Name, volume.PersistentVolumeClaim = claimVolume, &corev1.PersistentVolumeClaimVolumeSource{ClaimName: v.Name}
		default:
			volume.Name, volume.EmptyDir = ephemeralVolume, &corev1.EmptyDirVolumeSource{}
		}
		addMount(pod, volume, mount)
		if group, err := strconv.ParseInt(declared.Group, 10, 64); err == nil && pod.SecurityContext == nil {
			pod.SecurityContext = &corev1.PodSecurityContext{FSGroup: &group, FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch)}
		}
	}
}

func isOnClaim(details descriptor.Details, volume int, claimHoldsAll bool) bool {
	return details.ConfigMaps[volume] == "" && (!details.Ephemeral[volume] || claimHoldsAll)
}

// NeedsClaim reports whether the pod mounts the claim.
func NeedsClaim(d *descriptor.Descriptor, details descriptor.Details, claimHoldsAll bool) bool {
	for i := range d.Volumes {
		if isOnClaim(details, i, claimHoldsAll) {
			return true
		}
	}
	return false
}

// addMount mounts volume in the pod's one container, unless the path is taken.
func addMount(pod *corev1.PodSpec, volume corev1.Volume, mount corev1.VolumeMount) {
	c := &pod.Containers[0]
	if mountAt(c, mount.MountPath) != nil {
		return
	}
	mount.Name = volume.Name
	c.VolumeMounts = append(c.VolumeMounts, mount)
	if !slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name }) {
		pod.Volumes = append(pod.Volumes, volume)
	}
}

func mountAt(c *corev1.Container, at string) *corev1.VolumeMount {
	if i := slices.IndexFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == at }); i >= 0 {
		return &c.VolumeMounts[i]
	}
	return nil
}

func configMapSource(name string, optional *bool, keys ...corev1.KeyToPath) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
		LocalObjectReference: corev1.LocalObjectReference{Name: name}, Optional: optional, Items: keys,
	}}
}

// chownContainers returns an init container for each owner, which gives it its folders of c.
func (v *Values) chownContainers(c *corev1.Container) []corev1.Container {
	var containers []corev1.Container
	byOwner := map[string]int{}
	for i, declared := range v.Descriptor.Volumes {
		owner := strings.TrimSuffix(declared.Owner+":"+declared.Group, ":")
		if owner == "" || v.Details.ConfigMaps[i] != "" {
			continue
		}
		if _, known := byOwner[owner]; !known {
			byOwner[owner] = len(containers)
			containers = append(containers, corev1.Container{
				Name: fmt.Sprintf("app-chown-%d", len(containers)), Image: cmp.Or(v.ChownImage, c.Image),
				Command: []string{"chown", "-R", owner},
				// The same, since a quota may demand them. They add nothing to the pod's.
				Resources: c.Resources,
				SecurityContext: &corev1.SecurityContext{
					RunAsUser: new(int64(0)), RunAsNonRoot: new(false), ReadOnlyRootFilesystem: new(true), AllowPrivilegeEscalation: new(false),
					Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{descriptor.EveryCapability}, Add: []corev1.Capability{"CHOWN", "DAC_OVERRIDE"}},
				},
			})
		}
		chown, mount := &containers[byOwner[owner]], mountAt(c, path.Clean(declared.Path))
		chown.Command, chown.VolumeMounts = append(chown.Command, pods.Literal(mount.MountPath)), append(chown.VolumeMounts, *mount)
	}
	return containers
}
