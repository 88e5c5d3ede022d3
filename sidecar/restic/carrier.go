package restic

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
)

// Carrier is the [kube.Carrier] that takes a claim's files through a repository.
//
// The container is as in a [Source], but Args are further flags of "restic backup". A repository with a Path must
// exist. Without a Path, each claim gets a repository of its own, at [DefaultPath].
type Carrier Container

// excludeStorage leaves out what the storage makes by itself. The script that fills a volume has the same names.
var excludeStorage = []string{"--exclude=/data/lost+found", "--exclude=/data/.snapshot", "--exclude=/data/.snap", "--exclude=/data/.zfs"}

// BackupPod implements [kube.Carrier].
func (c Carrier) BackupPod(t kube.Transfer) (corev1.PodSpec, error) {
	source := c.source(t)
	// Two Jobs that create one repository at once can ruin it, so only a claim's own is created.
	backup := Job{Container: source.Container, Claim: t.Claim, Init: c.Repository.Path == ""}
	backup.Args = slices.Concat([]string{"backup", "--quiet", "--host=" + source.Host, "--tag=" + source.Tag},
		excludeStorage, c.Args, []string{claimDirectory})
	pod, err := backup.Pod()
	return pod.Spec, cmp.Or(source.check(), source.checkUser(nil, nil), err)
}

// RestorePod implements [kube.Carrier].
func (c Carrier) RestorePod(t kube.Transfer) (corev1.PodSpec, error) {
	pod, err := c.source(t).Pod(t.Claim)
	return pod.Spec, err
}

// source has a host of its own, which keeps the snapshot from the keep policy of the claim's scheduled backups.
// Unlike an id, the tag is known beforehand, and so cannot be lost with a pod.
func (c Carrier) source(t kube.Transfer) Source {
	s := Source{Container: Container(c), Host: "migration-" + t.Claim, Tag: "migration-" + t.ID, isCarried: true}
	s.Repository.Path, s.Args = cmp.Or(c.Repository.Path, DefaultPath(t.Namespace, t.Claim)), nil
	if s.SecurityContext == nil && ptr.Deref(t.RunAsUser, 0) != 0 {
		s.SecurityContext = sidecar.Restricted()
		s.SecurityContext.RunAsUser, s.SecurityContext.RunAsGroup = t.RunAsUser, t.RunAsGroup
	}
	return s
}
