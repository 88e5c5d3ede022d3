// Package drill proves on a schedule that a backup can be restored.
//
// Each drill restores a snapshot into a scratch claim, and runs the author's check on it. The verdict and its time
// are in the component's status and in metrics. A failed drill is a warning, which holds nothing up.
package drill

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/sidecar/restic"
)

const (
	scratchVolume   = "drill"
	defaultDeadline = 6 * time.Hour
	// ttl leaves the operator time to read why a drill has failed. The scratch claim goes with the pod.
	ttl = 30 * time.Second
)

// Values describes a drill.
type Values struct {
	// Name is the CronJob's, and has at most 52 characters. Namespace is by default the scope's.
	Name, Namespace string
	// Schedule, TimeZone and Suspend are as in [cronjob.Values].
	Schedule, TimeZone string
	Suspend            bool

	// Source is what is restored. Its Host is required, and it must not allow an empty volume.
	Source restic.Source
	// Size and StorageClass describe the scratch claim. The default class is the cluster's.
	Size         resource.Quantity
	StorageClass *string

	// Check is the pod that judges the files, and passes by exiting with 0. Each of its containers has the scratch
	// claim at MountPath, which is by default the directory that the files were backed up from.
	Check     corev1.PodTemplateSpec
	MountPath string
	// Deadline limits the restore and the check together. The default is 6 hours.
	Deadline time.Duration

	// Labels, Patches and Policy are for the CronJob.
	Labels  map[string]string
	Patches []patch.Patch
	Policy  kube.Policy
}

// Drill keeps the CronJob that runs the drills. Migrate suspends it.
type Drill struct {
	*kube.Component
	// schedule is nil if the values are invalid.
	schedule *cronjob.CronJob
}

// New returns the component.
func New(s *kube.Scope, v Values) *Drill {
	pod, err := v.pod()
	if err != nil {
		return &Drill{Component: s.Declare(kube.Definition{Name: names.Component("cronjob", s.Namespace(), v.Namespace, v.Name), Err: err})}
	}
	schedule := cronjob.New(s, cronjob.Values{
		Name: v.Name, Namespace: v.Namespace, Schedule: v.Schedule, TimeZone: v.TimeZone, Suspend: v.Suspend,
		Pod: *pod, Deadline: cmp.Or(v.Deadline, defaultDeadline), TTL: new(ttl),
		Labels: v.Labels, Annotations: map[string]string{stored.DrillAnnotation: "true"}, Patches: v.Patches, Policy: v.Policy,
	})
	return &Drill{Component: schedule.Component, schedule: schedule}
}

// Verdict returns the last drill that has ended, or nil if there is none.
func (d *Drill) Verdict(ctx context.Context) (*cronjob.Run, error) {
	if d.schedule == nil {
		return nil, nil
	}
	return d.schedule.LastRun(ctx)
}

func (v *Values) check() error {
	switch {
	case v.Size.Sign() <= 0:
		return component.Invalid("Size", "must be above zero")
	case len(v.Check.Spec.Containers) == 0:
		return component.Invalid("Check.Spec.Containers", "must not be empty")
	case v.Source.AllowEmpty || v.Source.AllowNoRepository:
		return component.Invalid("Source", "must not allow an empty volume, which proves nothing")
	default:
		return check.Required("Source.Host", cmp.Or(v.Source.Host, strings.TrimPrefix(v.Source.Snapshot, "latest")))
	}
}

func (v *Values) pod() (*corev1.PodTemplateSpec, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	template := v.Check.DeepCopy()
	pod, mount := &template.Spec, corev1.VolumeMount{Name: scratchVolume, MountPath: cmp.Or(v.MountPath, v.Source.Directory, "/data")}
	for _, containers := range [][]corev1.Container{pod.InitContainers, pod.Containers} {
		for i := range containers {
			containers[i].VolumeMounts = append(containers[i].VolumeMounts, mount)
			containers[i].TerminationMessagePolicy = cmp.Or(containers[i].TerminationMessagePolicy, corev1.TerminationMessageFallbackToLogsOnError)
		}
	}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: scratchVolume, VolumeSource: corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{
		VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, StorageClassName: v.StorageClass,
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: v.Size}},
		}},
	}}})
	source := v.Source
	source.Args = append(slices.Clip(source.Args), "--verify")
	if err := source.AddTo(v.Name, pod, scratchVolume); err != nil {
		return nil, check.Within("Source", err)
	}
	// The root of a new block volume is root's.
	if user := pods.User(pod, &pod.InitContainers[0]); ptr.Deref(user, 0) != 0 {
		pod.SecurityContext = cmp.Or(pod.SecurityContext, &corev1.PodSecurityContext{})
		pod.SecurityContext.FSGroup = cmp.Or(pod.SecurityContext.FSGroup, user)
	}
	return template, nil
}
