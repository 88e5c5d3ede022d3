package restic

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// defaultUser is needed because restic's own image names no user, and the kubelet refuses runAsNonRoot then.
const defaultUser int64 = 65532

// runAsApplication gives a container with the default security context the user who owns the application's files.
func (c *Container) runAsApplication(container *corev1.Container, pod *corev1.PodSpec, from string) {
	if c.SecurityContext != nil {
		return
	}
	var application corev1.SecurityContext
	if found := findApplication(pod, from); found != nil {
		application = ptr.Deref(found.SecurityContext, application)
	}
	switch own, ofPod := application.RunAsUser, ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{}).RunAsUser; {
	case ptr.Deref(own, 0) != 0 && !ptr.Equal(own, ofPod):
		container.SecurityContext.RunAsUser, container.SecurityContext.RunAsGroup = own, application.RunAsGroup
	case ptr.Deref(ofPod, 0) == 0:
		container.SecurityContext.RunAsUser = new(defaultUser)
	}
}

// findApplication returns the container called from, by default the pod's first, or nil.
func findApplication(pod *corev1.PodSpec, from string) *corev1.Container {
	containers := slices.Concat(pod.Containers, pod.InitContainers)
	if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return from == "" || c.Name == from }); i >= 0 {
		return &containers[i]
	}
	return nil
}

// podSecurity returns the security context of a Job's pod, or nil if it needs none.
func (c *Container) podSecurity(writesToVolume bool) *corev1.PodSecurityContext {
	var pod corev1.PodSecurityContext
	own := ptr.Deref(c.SecurityContext, corev1.SecurityContext{RunAsNonRoot: new(true)})
	if c.SecurityContext == nil {
		pod.RunAsUser = new(defaultUser)
	}
	// The root of a new block volume is root's, with mode 0755.
	if nonRoot := ptr.Deref(own.RunAsUser, 0) != 0 || ptr.Deref(own.RunAsNonRoot, false); nonRoot && writesToVolume {
		pod.FSGroup = new(*cmp.Or(own.RunAsGroup, own.RunAsUser, new(defaultUser)))
		pod.FSGroupChangePolicy = new(corev1.FSGroupChangeOnRootMismatch)
	}
	if pod.RunAsUser == nil && pod.FSGroup == nil {
		return nil
	}
	return &pod
}
