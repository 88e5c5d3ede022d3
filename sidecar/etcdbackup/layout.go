package etcdbackup

import (
	"cmp"
	"fmt"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/sidecar/internal/subpath"
)

const (
	dataDir   = "/var/etcd/data"
	caDir     = "/var/etcd/ssl/ca"
	clientDir = "/var/etcd/ssl/client"
	configDir = "/var/etcd/config"

	// druidCAVolume is the CA's volume under etcd-druid, where Gardener calls the file bundle.crt.
	druidCAVolume = "etcd-ca"
)

// layout is what the backup container shares with the etcd in its pod.
type layout struct {
	// etcd is etcd's container, and others are all but the backup container.
	etcd   *corev1.Container
	others []corev1.Container
	mounts []corev1.VolumeMount
	caFile string
	// host is the name under which the container reaches the member in its own pod.
	host string
}

// layoutOf reads the layout from the pod of the StatefulSet called etcd.
func (e *Ensurer) layoutOf(etcd string, pod *corev1.PodSpec) (layout, error) {
	others := slices.DeleteFunc(slices.Clone(pod.Containers), func(c corev1.Container) bool { return c.Name == e.Names.Container })
	data := dataMount(e.Names.DataVolume, etcd, others, pod.Volumes)
	found := layout{etcd: etcdContainer(others, data.Name), others: others}
	// etcd may have the volume at another path, and only a part of it.
	if _, mounted := mountAt(dataDir, others); !mounted {
		own := slices.DeleteFunc(slices.Clone(found.etcd.VolumeMounts), func(m corev1.VolumeMount) bool { return m.Name != data.Name })
		if len(own) == 1 {
			data.SubPath, data.SubPathExpr = own[0].SubPath, own[0].SubPathExpr
		}
	}
	found.mounts = []corev1.VolumeMount{data}
	for _, wanted := range []struct {
		dir, field, given string
		usual             []string
	}{
		{caDir, "CAVolume", e.Names.CAVolume, []string{"ca-etcd", druidCAVolume}},
		{clientDir, "ClientVolume", e.Names.ClientVolume, []string{"etcd-client-tls"}},
		{configDir, "ConfigVolume", e.Names.ConfigVolume, []string{"etcd-config-file"}},
	} {
		if e.Legacy && wanted.dir == configDir {
			continue
		}
		mount, mounted := mountAt(wanted.dir, others)
		candidates := wanted.usual
		if wanted.given != "" {
			candidates = []string{wanted.given}
		}
		if !mounted || wanted.given != "" && wanted.given != mount.Name {
			i := slices.IndexFunc(candidates, func(name string) bool { return volumeNamed(name, pod.Volumes) != nil })
			if i < 0 {
				return layout{}, component.Terminal(fmt.Errorf(
					"the pod has no volume %s, which the backup container needs at %s: set Names.%s",
					strings.Join(candidates, " or "), wanted.dir, wanted.field))
			}
			mount = corev1.VolumeMount{Name: candidates[i], MountPath: wanted.dir}
		}
		mount.ReadOnly = true
		found.mounts = append(found.mounts, mount)
	}
	found.caFile = caFile(others, volumeNamed(found.mounts[1].Name, pod.Volumes))
	found.host = e.ownMember(etcd, pod.HostAliases)
	return found, nil
}

// etcdContainer returns the container called etcd, else the first that mounts the data volume, else the first.
func etcdContainer(containers []corev1.Container, dataVolume string) *corev1.Container {
	i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == "etcd" })
	if i < 0 {
		i = slices.IndexFunc(containers, func(c corev1.Container) bool {
			return slices.ContainsFunc(c.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == dataVolume })
		})
	}
	if len(containers) == 0 {
		return &corev1.Container{}
	}
	return &containers[max(i, 0)]
}

// mirrorSubPaths gives each subPathExpr of c the meaning that it has in the container that it was taken from.
func (l layout) mirrorSubPaths(c *corev1.Container) (err error) {
	for i := range c.VolumeMounts {
		mount := &c.VolumeMounts[i]
		from := slices.IndexFunc(l.others, func(other corev1.Container) bool {
			return slices.ContainsFunc(other.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == mount.Name && m.SubPathExpr == mount.SubPathExpr })
		})
		if from < 0 {
			continue
		}
		if mount.SubPathExpr, err = subpath.Mirror(mount.SubPathExpr, &l.others[from], c); err != nil {
			return err
		}
	}
	return nil
}

// dataMount cannot check its result against the pod's volumes, since a claim template is not among them.
func dataMount(given, etcd string, containers []corev1.Container, volumes []corev1.Volume) corev1.VolumeMount {
	if mount, mounted := mountAt(dataDir, containers); mounted && (given == "" || given == mount.Name) {
		return mount
	}
	var claimTemplates []string
	for _, container := range containers {
		for _, mount := range container.VolumeMounts {
			if volumeNamed(mount.Name, volumes) == nil && !slices.Contains(claimTemplates, mount.Name) {
				claimTemplates = append(claimTemplates, mount.Name)
			}
		}
	}
	if len(claimTemplates) == 1 && volumeNamed(etcd, volumes) == nil {
		etcd = claimTemplates[0]
	}
	return corev1.VolumeMount{Name: cmp.Or(given, etcd), MountPath: dataDir}
}

// mountAt returns a mount that shows at dir what one of the containers sees there.
func mountAt(dir string, containers []corev1.Container) (corev1.VolumeMount, bool) {
	for _, container := range containers {
		for _, mount := range container.VolumeMounts {
			if path.Clean(mount.MountPath) == dir {
				return corev1.VolumeMount{Name: mount.Name, MountPath: dir, SubPath: mount.SubPath, SubPathExpr: mount.SubPathExpr}, true
			}
		}
	}
	return corev1.VolumeMount{}, false
}

func volumeNamed(name string, volumes []corev1.Volume) *corev1.Volume {
	if i := slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == name }); i >= 0 {
		return &volumes[i]
	}
	return nil
}

var pathOfCA = regexp.MustCompile(caDir + `/([\w.-]+\.(?:crt|pem))\b`)

// caFile returns the file that etcd itself is given, else the only one in the volume, else the usual one.
func caFile(containers []corev1.Container, volume *corev1.Volume) string {
	for i := range containers {
		if match := pathOfCA.FindStringSubmatch(strings.Join(settingsOf(&containers[i]), " ")); match != nil {
			return match[1]
		}
	}
	switch {
	case volume == nil:
		return "ca.crt"
	case volume.Secret != nil && len(volume.Secret.Items) == 1:
		return volume.Secret.Items[0].Path
	case volume.ConfigMap != nil && len(volume.ConfigMap.Items) == 1:
		return volume.ConfigMap.Items[0].Path
	case volume.Name == druidCAVolume:
		return "bundle.crt"
	default:
		return "ca.crt"
	}
}

// settingsOf returns the texts of a container that can name a file.
func settingsOf(container *corev1.Container) []string {
	texts := slices.Concat(container.Command, container.Args)
	for _, variable := range container.Env {
		texts = append(texts, variable.Value)
	}
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe, container.StartupProbe} {
		if probe != nil && probe.Exec != nil {
			texts = append(texts, probe.Exec.Command...)
		}
	}
	return texts
}

// ownMember must not name another pod: the container takes snapshots only if the member that it asks leads.
func (e *Ensurer) ownMember(etcd string, aliases []corev1.HostAlias) string {
	for _, alias := range aliases {
		if ip, err := netip.ParseAddr(alias.IP); err == nil && ip.IsLoopback() && slices.Contains(alias.Hostnames, etcd+"-local") {
			return etcd + "-local"
		}
	}
	if e.Legacy {
		return etcd + "-0" // Release 0.6 serves a single member only.
	}
	return "$(POD_NAME)"
}
