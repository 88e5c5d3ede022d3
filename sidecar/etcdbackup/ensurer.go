// Package etcdbackup adds Gardener's etcd-backup-restore to the etcd StatefulSets of a control plane.
//
// Every etcd gets the container, which also validates and defragments its data. Only etcd-main gets a
// storage provider and credentials, from the Secret etcd-backup in its namespace.
package etcdbackup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/robfig/cron/v3"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/imagevector"
	"github.com/deploykit/deploykit/sidecar"
)

const (
	imageName        = "etcd-backup-restore"
	defaultSchedule  = "0 */24 * * *"
	defaultMainEtcd  = "etcd-main"
	defaultContainer = "backup-restore"
	defaultSecret    = "etcd-backup"
)

// Ensurer is a [sidecar.Ensurer] for the container backup-restore.
//
// The container gets the volumes that etcd has mounted below /var/etcd, and talks to the member in its own
// pod. A pod that has the container of etcd-druid is left as it is.
type Ensurer struct {
	Provider Provider
	// Images has an entry called etcd-backup-restore.
	Images imagevector.Vector
	// KubernetesVersion returns the version of the cluster that an etcd serves, to choose the image by.
	// Without it, every entry fits.
	KubernetesVersion func(context.Context, sidecar.Workload) (string, error)
	// Get reads the Secret. In a component, pass the scope's Get, which enqueues the owner when it changes.
	Get func(context.Context, client.ObjectKey, client.Object) error
	// StorePrefix returns the main etcd's directory in the bucket, which no other etcd may use, as in
	// "<backup entry>/etcd-main". It is required, unless the StatefulSet has a backup container already.
	// A directory with another last element is passed to the program with /v2 appended.
	StorePrefix func(context.Context, sidecar.Workload) (string, error)
	// AllowNewStorePrefix lets a running etcd change to another directory. Its backups are not copied.
	AllowNewStorePrefix bool
	// SnapshotsOnly accepts a main etcd whose pod cannot restore a backup by itself.
	SnapshotsOnly bool
	// Schedule is when full snapshots are taken, in cron's format. The default is once a day.
	Schedule string
	// Legacy writes the flags and variables of release 0.6, for Azure, AWS and GCP.
	Legacy bool
	// SecurityContext is [sidecar.Restricted] by default. An image that runs as root, as 0.6 does, needs another.
	// If the pod names etcd's user, the container runs as that user.
	SecurityContext *corev1.SecurityContext
	// Resources are by default requests of 100m and 128Mi.
	Resources *corev1.ResourceRequirements
	// Flags are further flags of "etcdbrctl server", each as --name=value. A flag replaces the default of
	// the same name. As in any container, $(POD_NAME) stands for the pod's name.
	Flags []string
	Names Names
}

// Names are for an etcd whose objects are not named as in Gardener. All are optional.
type Names struct {
	// Container is backup-restore by default.
	Container string
	// Secret has the bucket and the credentials. It is etcd-backup by default.
	Secret string
	// MainEtcd is the StatefulSet that gets storage. It is etcd-main by default.
	MainEtcd string
	// DataVolume is by default what etcd has at /var/etcd/data, else the one claim template that the pod
	// mounts, else the StatefulSet's name.
	DataVolume string
	// CAVolume is by default what etcd has at /var/etcd/ssl/ca, else ca-etcd or etcd-ca.
	CAVolume string
	// ClientVolume has tls.crt and tls.key. It is by default what etcd has at /var/etcd/ssl/client, else
	// etcd-client-tls.
	ClientVolume string
	// ConfigVolume has etcd.conf.yaml. It is by default what etcd has at /var/etcd/config, else
	// etcd-config-file. Legacy needs none.
	ConfigVolume string
}

// Ensure adds the container. For the main etcd it also puts a checksum of the Secret on the pod, so that new
// credentials restart it. The key "token" is not part of the checksum.
func (e Ensurer) Ensure(ctx context.Context, workload sidecar.Workload, pod *corev1.PodTemplateSpec) error {
	if madeByDruid(pod) {
		return nil
	}
	e.Names.Container = cmp.Or(e.Names.Container, defaultContainer)
	e.Names.Secret = cmp.Or(e.Names.Secret, defaultSecret)
	isMain := workload.Name == cmp.Or(e.Names.MainEtcd, defaultMainEtcd)
	if err := e.check(workload); err != nil {
		return err
	}
	image, err := e.image(ctx, workload)
	if err != nil {
		return err
	}
	layout, err := e.layoutOf(workload.Name, &pod.Spec)
	if err != nil {
		return err
	}
	additions := sidecar.Additions{Containers: []corev1.Container{e.container(layout, image, workload.Name)}}
	container := &additions.Containers[0]
	if err := e.runAsEtcd(container, layout.etcd, &pod.Spec); err != nil {
		return err
	}
	if isMain {
		if err := e.addStorage(ctx, workload.Namespace, &additions); err != nil {
			return err
		}
	}
	container.Command = withFlags(container.Command, e.Flags)
	if isMain {
		if err := cmp.Or(e.setStorePrefix(ctx, workload, pod, container), e.checkRestore(container, layout.etcd, &pod.Spec)); err != nil {
			return err
		}
	}
	if err := layout.mirrorSubPaths(container); err != nil {
		return err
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
	for _, flag := range e.Flags {
		if !strings.HasPrefix(flag, "--") || strings.ContainsAny(flagName(flag), " \t") {
			return component.Invalid("Flags", "%q is not of the form --name=value", flag)
		}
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
