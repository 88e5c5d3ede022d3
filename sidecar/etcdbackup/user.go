package etcdbackup

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
)

// imageUser is the user of the image of etcd-backup-restore. That of release 0.6 runs as root.
const imageUser int64 = 65532

// runAsEtcd gives the container etcd's user, if the pod names one. Both programs keep the data directory at mode 0700,
// so with two users the next validation fails, and etcd cannot open restored data.
func (e *Ensurer) runAsEtcd(c, etcd *corev1.Container, pod *corev1.PodSpec) error {
	ofPod := ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{})
	ofEtcd, own := ptr.Deref(etcd.SecurityContext, corev1.SecurityContext{}), c.SecurityContext
	user := cmp.Or(ofEtcd.RunAsUser, ofPod.RunAsUser)
	if user == nil {
		return nil
	}
	if own.RunAsUser != nil && *own.RunAsUser != *user {
		return component.Invalid("SecurityContext", "RunAsUser is %d, but must be etcd's user, %d", *own.RunAsUser, *user)
	}
	ofImage := imageUser
	if e.Legacy {
		ofImage = 0
	}
	if ptr.Deref(cmp.Or(own.RunAsUser, ofPod.RunAsUser), ofImage) != *user {
		own.RunAsUser, own.RunAsGroup = user, cmp.Or(own.RunAsGroup, ofEtcd.RunAsGroup)
	}
	if *user == 0 && ptr.Deref(cmp.Or(own.RunAsNonRoot, ofPod.RunAsNonRoot), false) {
		if e.SecurityContext != nil && own.RunAsNonRoot != nil {
			return component.Invalid("SecurityContext", "RunAsNonRoot is set, but the container must have etcd's user, which is root")
		}
		own.RunAsNonRoot = new(false)
	}
	return nil
}
