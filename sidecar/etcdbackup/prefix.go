package etcdbackup

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/internal/current"
)

// etcd-backup-restore writes to <prefix>/v2/, but reads every key that begins with the text of the prefix: "shoot-a"
// also restores and deletes the snapshots of "shoot-ab". It drops a slash at the end. So each prefix here ends in one of
// two endings, and has none of them earlier. Then no prefix begins with another.
//
// Release 0.6 reads <prefix>/v1 only, and needs none of this.

const (
	storePrefixFlag = "--store-prefix"
	// layoutEnding is appended to a directory that has no ending. The snapshots that were taken without it are in
	// <directory>/v2/, so the longer prefix still finds them.
	layoutEnding = "/v2"
	// gardenerEnding is that of Gardener's "<backup entry>/etcd-main".
	gardenerEnding = "/" + defaultMainEtcd
)

// setStorePrefix gives the main etcd's container its directory in the bucket.
func (e *Ensurer) setStorePrefix(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec, c *corev1.Container) error {
	running := containerWithStorage(current.Template(ctx), pod)
	inUse := flagValue(running, storePrefixFlag)
	field, directory := "StorePrefix", inUse
	switch {
	case hasFlag(e.Flags, storePrefixFlag):
		field, directory = "Flags", flagValue(c, storePrefixFlag)
	case e.StorePrefix != nil:
		returned, err := e.StorePrefix(ctx, workload)
		if err != nil {
			return fmt.Errorf("StorePrefix: %w", err)
		}
		directory = pods.Literal(returned)
	case inUse == "":
		// Any default is either shared in some bucket, or misses the backups of a StatefulSet that is created again.
		return component.Invalid(field, "must be set, to a directory that no other etcd uses, such as %q. Backups that were taken without it are in %q",
			"<control plane>"+gardenerEnding, workload.Name)
	}

	// Flags can refer to the container's variables.
	expanded := func(text string) string {
		return path.Clean(strings.ReplaceAll(text, "$(POD_NAMESPACE)", workload.Namespace))
	}
	wanted, used := expanded(directory), expanded(inUse)
	if wanted == "." || wanted == "/" || strings.HasPrefix(wanted+"/", "../") {
		return component.Invalid(field, "the store prefix %q is no directory in the bucket", directory)
	}
	prefix := directory
	if !e.Legacy {
		if !hasEnding(wanted) {
			prefix = path.Clean(directory) + layoutEnding
		}
		if err := checkDirectory(wanted, used == wanted || used == expanded(prefix)); err != nil {
			return component.Invalid(field, "%w", err)
		}
	}

	// The snapshots of release 0.6 are in <directory>/v1/, which a prefix that ends in /v2 leaves out.
	findsBackups := used == expanded(prefix) || used == wanted && !isLegacy(running)
	if inUse != "" && !findsBackups && !e.AllowNewStorePrefix && (isLegacy(running) || !isMisread(used)) {
		return component.Invalid(field, "%s has its backups in %q, and would not find them with the store prefix %q: keep the directory, or set AllowNewStorePrefix",
			workload.Name, inUse, prefix)
	}
	for i, word := range c.Command {
		if flagName(word) == storePrefixFlag {
			c.Command[i] = storePrefixFlag + "=" + prefix
		}
	}
	return nil
}

func hasEnding(directory string) bool {
	return strings.HasSuffix("/"+directory, gardenerEnding) || strings.HasSuffix(directory, layoutEnding)
}

// isMisread reports whether the program takes the keys below a directory for those of its old layout.
func isMisread(directory string) bool { return strings.Contains(directory+"/", "v1/") }

// checkDirectory lets an etcd stay in a directory that a neighbour might read, since its backups are there.
func checkDirectory(directory string, isInUse bool) error {
	if isMisread(directory) {
		return fmt.Errorf("a restore finds no snapshot in %q: choose a directory in which no element ends in v1", directory)
	}
	var neighbour string
	if before, _, found := strings.Cut(directory, layoutEnding); found {
		neighbour = before
	} else if before, after, _ := strings.Cut("/"+directory, gardenerEnding); after != "" {
		neighbour = (before + gardenerEnding)[1:]
	}
	if neighbour != "" && !isInUse {
		return fmt.Errorf("an etcd with the directory %q would also read the snapshots in %q: choose another directory", neighbour, directory)
	}
	return nil
}

// containerWithStorage returns the first backup container that has a bucket, whatever its name, or an empty one.
func containerWithStorage(templates ...*corev1.PodTemplateSpec) *corev1.Container {
	for _, template := range templates {
		if template == nil {
			continue
		}
		containers := slices.Concat(template.Spec.Containers, template.Spec.InitContainers)
		for i := range containers {
			if c := &containers[i]; flagValue(c, "--storage-provider") != "" && flagValue(c, storePrefixFlag) != "" {
				return c
			}
		}
	}
	return &corev1.Container{}
}

func isLegacy(c *corev1.Container) bool { return flagValue(c, "--delta-snapshot-period-seconds") != "" }
