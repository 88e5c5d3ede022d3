package etcdbackup

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
)

const configFile = "etcd.conf.yaml"

// checkRestore refuses a pod whose template shows that it cannot restore. Such a pod takes snapshots and looks healthy
// until its volume is lost. What a script or a file says cannot be seen here.
func (e *Ensurer) checkRestore(backup, etcd *corev1.Container, pod *corev1.PodSpec) error {
	if e.SnapshotsOnly {
		return nil
	}
	err := cmp.Or(checkStart(etcd), checkDataDirectory(backup, etcd))
	if err == nil && !e.Legacy {
		err = checkConfig(backup, etcd, pod.Volumes)
	}
	if err != nil {
		return component.Terminal(fmt.Errorf("the pod cannot restore a backup: %w. To accept that, set SnapshotsOnly", err))
	}
	return nil
}

func checkStart(etcd *corev1.Container) error {
	if len(etcd.Command) > 0 && path.Base(etcd.Command[0]) == "etcd" {
		return fmt.Errorf("container %s starts etcd without calling /initialization/start: start it through etcd-wrapper", etcd.Name)
	}
	return nil
}

func checkDataDirectory(backup, etcd *corev1.Container) error {
	if len(etcd.VolumeMounts) == 0 {
		return nil // A later webhook may add them.
	}
	restored := locate(flagValue(backup, "--data-dir"), backup)
	if !slices.ContainsFunc(etcd.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == restored.volume }) {
		return fmt.Errorf("container %s does not mount volume %q, which gets the restored data: set Names.DataVolume", etcd.Name, restored.volume)
	}
	used := setting(etcd, "--data-dir", "ETCD_DATA_DIR")
	if path.IsAbs(used) && !strings.Contains(used+flagValue(backup, "--data-dir"), "$(") && locate(used, etcd) != restored {
		return fmt.Errorf("etcd has its data in %s, which is not where it is restored: give that directory as --data-dir in Flags, with the volume at %s", used, dataDir)
	}
	return nil
}

func checkConfig(backup, etcd *corev1.Container, volumes []corev1.Volume) error {
	config := locate(path.Join(configDir, configFile), backup)
	if locate(setting(etcd, "--config-file", "ETCD_CONFIG_FILE"), etcd) == config {
		return errors.New("etcd reads " + configFile + " itself, but a restore needs another format: let etcd use what GET /config returns")
	}
	var items []corev1.KeyToPath
	switch volume := volumeNamed(config.volume, volumes); {
	case volume == nil:
	case volume.ConfigMap != nil:
		items = volume.ConfigMap.Items
	case volume.Secret != nil:
		items = volume.Secret.Items
	}
	if len(items) > 0 && !slices.ContainsFunc(items, func(item corev1.KeyToPath) bool { return path.Clean(item.Path) == config.file }) {
		return fmt.Errorf("volume %q has no item %s: add it, or set Names.ConfigVolume", config.volume, configFile)
	}
	return nil
}

// location is where a file is, whichever container looks at it.
type location struct{ volume, file string }

// locate returns the zero location for a file that is on no volume.
func locate(file string, c *corev1.Container) (found location) {
	longest := -1
	for _, mount := range c.VolumeMounts {
		rest, isBelow := strings.CutPrefix(path.Clean(file)+"/", path.Clean(mount.MountPath)+"/")
		if isBelow && len(mount.MountPath) > longest {
			found, longest = location{mount.Name, path.Join(mount.SubPath, mount.SubPathExpr, rest)}, len(mount.MountPath)
		}
	}
	return found
}

// setting returns what etcd is given as a flag, or else as a variable.
func setting(etcd *corev1.Container, flag, variable string) (value string) {
	for _, v := range etcd.Env {
		if v.Name == variable {
			value = v.Value
		}
	}
	return cmp.Or(flagValue(etcd, flag), value)
}
