// Package etcdbackup adds Gardener's etcd-backup-restore to the etcd StatefulSets of a control plane.
//
// Every etcd gets the container, which also validates and defragments its data. Only etcd-main gets a
// storage provider and credentials, from the Secret etcd-backup in its namespace.
package etcdbackup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/robfig/cron/v3"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/imagevector"
	"github.com/deploykit/deploykit/sidecar"
)

const (
	imageName       = "etcd-backup-restore"
	defaultSchedule = "0 */24 * * *"
	mainEtcd        = "etcd-main"
)

// Ensurer is a [sidecar.Ensurer] for the container backup-restore.
//
// The StatefulSet must have a claim template or volume of its own name for the data, the volumes ca-etcd
// and etcd-client-tls and, unless Legacy is set, etcd-config-file with the file etcd.conf.yaml.
type Ensurer struct {
	Provider Provider
	// Images has an entry called etcd-backup-restore.
	Images imagevector.Vector
	// KubernetesVersion returns the version of the cluster that an etcd serves, to choose the image by.
	// Without it, every entry fits.
	KubernetesVersion func(context.Context, sidecar.Workload) (string, error)
	// Get reads the Secret. In a component, pass the scope's Get, which wakes the owner when it changes.
	Get func(context.Context, client.ObjectKey, client.Object) error
	// StorePrefix returns the directory in the bucket. The default, the StatefulSet's name, is only for a
	// bucket that no other control plane uses.
	StorePrefix func(context.Context, sidecar.Workload) (string, error)
	// Schedule is when full snapshots are taken, in cron's format. The default is once a day.
	Schedule string
	// Legacy writes the flags and variables of release 0.6, for Azure, AWS and GCP.
	Legacy bool
	// SecurityContext is [sidecar.Restricted] by default. An image that runs as root, as 0.6 does, needs another.
	SecurityContext *corev1.SecurityContext
}

// Ensure adds the container. For etcd-main it also puts a checksum of the Secret on the pod, so that new
// credentials restart it.
func (e Ensurer) Ensure(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec) error {
	if err := e.check(workload); err != nil {
		return err
	}
	image, err := e.image(ctx, workload)
	if err != nil {
		return err
	}
	prefix := workload.Name
	if e.StorePrefix != nil && workload.Name == mainEtcd {
		if prefix, err = e.StorePrefix(ctx, workload); err != nil {
			return fmt.Errorf("StorePrefix: %w", err)
		}
		if prefix == "" {
			return component.Invalid("StorePrefix", "must not return an empty directory")
		}
	}
	additions := sidecar.Additions{Containers: []corev1.Container{e.container(workload.Name, image, prefix)}}
	if err := checkVolumes(pod, additions.Containers[0].VolumeMounts, workload.Name); err != nil {
		return err
	}
	if workload.Name == mainEtcd {
		if err := e.addStorage(ctx, workload.Namespace, &additions); err != nil {
			return err
		}
	}
	return additions.Ensure(ctx, workload, pod)
}

func (e *Ensurer) check(workload sidecar.Workload) error {
	store, known := stores[e.Provider]
	switch {
	case workload.Kind != "StatefulSet":
		return component.Invalid("Workload.Kind", "etcd runs as a StatefulSet, not as a %s", workload.Kind)
	case !known:
		return component.Invalid("Provider", "%q is not one of the constants", e.Provider)
	case e.Legacy && store.legacyKeys == nil && store.file == "":
		return component.Invalid("Legacy", "is for Azure, AWS and GCP only")
	case e.Get == nil:
		return component.Invalid("Get", "must not be nil")
	}
	return checkSchedule(cmp.Or(e.Schedule, defaultSchedule))
}

func checkSchedule(schedule string) error {
	// The parser panics on a time zone that nothing follows.
	if strings.Contains(schedule, "TZ=") && !strings.Contains(schedule, " ") {
		return component.Invalid("Schedule", "%q has only a time zone", schedule)
	}
	if _, err := cron.ParseStandard(schedule); err != nil {
		return component.Invalid("Schedule", "%q: %v", schedule, err)
	}
	return nil
}

func (e *Ensurer) image(ctx context.Context, workload sidecar.Workload) (string, error) {
	var query imagevector.Query
	if e.KubernetesVersion != nil {
		var err error
		if query.TargetVersion, err = e.KubernetesVersion(ctx, workload); err != nil {
			return "", fmt.Errorf("KubernetesVersion: %w", err)
		}
	}
	image, err := e.Images.Find(imageName, query)
	return image.String(), err
}

// checkVolumes passes over the data volume, since a claim template does not show in the pod.
func checkVolumes(pod *corev1.PodTemplateSpec, mounts []corev1.VolumeMount, data string) error {
	for _, mount := range mounts {
		if mount.Name != data && !slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }) {
			return component.Terminal(fmt.Errorf("the pod has no volume %s, which the backup container needs at %s", mount.Name, mount.MountPath))
		}
	}
	return nil
}
