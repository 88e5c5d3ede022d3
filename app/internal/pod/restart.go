package pod

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/stored"
)

// RestartForSettings puts the settings' digest on the pod template, since a start script reads them only once.
// Live is empty if there is no Deployment yet.
//
// Giving the digest to a template that has none would itself restart the pod. So it goes on the Deployment, and
// stays as it is until the template has another, however long that restart is held.
func RestartForSettings(wanted, live *appsv1.Deployment, digest string) {
	if len(live.Spec.Template.Spec.Containers) > 0 && live.Spec.Template.Annotations[stored.AppSettingsAnnotation] == "" {
		running := cmp.Or(live.Annotations[stored.AppSettingsAnnotation], digest)
		metav1.SetMetaDataAnnotation(&wanted.ObjectMeta, stored.AppSettingsAnnotation, running)
		if running == digest {
			return
		}
	}
	metav1.SetMetaDataAnnotation(&wanted.Spec.Template.ObjectMeta, stored.AppSettingsAnnotation, digest)
}
