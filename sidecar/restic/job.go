package restic

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
)

// claimDirectory is where a snapshot has the files of a whole claim.
const claimDirectory = "/data"

// Job describes a pod that runs the container once, for the job or the cronjob component.
type Job struct {
	Container
	// Claim, if set, is a PersistentVolumeClaim to mount at MountPath, read-only unless it is restored. Its name is the
	// default host of a backup.
	Claim string
	// MountPath is by default "/data". It is part of the paths in a snapshot.
	MountPath string
	// RestoreSnapshot, an id or "latest", makes the pod restore the claim. Args are then further flags of
	// "restic restore".
	RestoreSnapshot string
	// Init creates the repository first, unless it exists. Image must then have "sh", as restic's own has.
	// With no Command and Args, that is all that the pod does.
	Init bool
}

// Pod returns the pod's template, or what is wrong with the values.
func (j Job) Pod() (corev1.PodTemplateSpec, error) {
	directory, restores := cmp.Or(j.MountPath, claimDirectory), j.RestoreSnapshot != ""
	container, volumes, err := j.build("restic", nil)
	if err := cmp.Or(err, checkAbsolute("MountPath", directory)); err != nil {
		return corev1.PodTemplateSpec{}, err
	}
	if restores {
		if j.Claim == "" {
			return corev1.PodTemplateSpec{}, component.Invalid("Claim", "must be set to restore a snapshot")
		}
		if err := checkSnapshot("RestoreSnapshot", j.RestoreSnapshot); err != nil {
			return corev1.PodTemplateSpec{}, err
		}
		container.Args = slices.Concat(restoreArgs(j.RestoreSnapshot, directory), j.Args)
	}
	var first []corev1.Container
	if j.unlocks() {
		first = append(first, variantOf(&container, "unlock", "restic", "unlock"))
	}
	if j.Init {
		creator := variantOf(&container, "init", "sh", "-c", initScript)
		if len(j.Command)+len(container.Args) == 0 {
			container.Command, first = creator.Command, nil
		} else {
			first = slices.Insert(first, 0, creator)
		}
	}
	j.setHost(&container, j.defaultHost())
	security := j.podSecurity(restores || j.Repository.Volume != nil)
	if j.Claim != "" {
		if j.Claim == claimOf(j.Repository.Volume) {
			return corev1.PodTemplateSpec{}, component.Invalid("Claim", "%s holds the repository itself", j.Claim)
		}
		// Some drivers cannot attach a volume read-only while another pod writes to it. So that is asked for only
		// where the kubelet would otherwise give the application's files to the fsGroup.
		readOnly := !restores && security != nil && security.FSGroup != nil
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: j.Claim, ReadOnly: readOnly}}
		volumes = append(volumes, mount(&container, "data", directory, source))
		container.VolumeMounts[len(container.VolumeMounts)-1].ReadOnly = !restores
	}
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever, SecurityContext: security,
		InitContainers: first, Containers: []corev1.Container{container}, Volumes: volumes,
	}}, nil
}
