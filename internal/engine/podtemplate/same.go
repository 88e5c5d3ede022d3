// Package podtemplate compares pod templates where no dry run can.
package podtemplate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/internal/fields"
)

// defaults are the values that the server fills in. Each of these names has one default in the whole template.
var defaults = fields.Map{
	"dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": int64(30),
	"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "protocol": "TCP", "scheme": "HTTP",
	"timeoutSeconds": int64(1), "periodSeconds": int64(10), "successThreshold": int64(1), "failureThreshold": int64(3),
	"defaultMode": int64(0o644), "expirationSeconds": int64(3600), "apiVersion": "v1", "divisor": "0", "type": "",
}

// Same reports whether two templates start the same pods, although either may lack the server's defaults. A default
// that it does not know counts as a difference.
func Same(a, b fields.Map) bool {
	a, b = withoutDefaults(a), withoutDefaults(b)
	if !fields.Contains(a, b) || !fields.Contains(b, a) {
		return false
	}
	// Only the Go types know where false and 0 differ from an absent value, as in runAsUser.
	typedA, typedB := decode(a), decode(b)
	return typedA == nil || typedB == nil || equality.Semantic.DeepEqual(typedA, typedB)
}

// decode returns nil for a custom resource's template that is no pod template.
func decode(template fields.Map) *corev1.PodTemplateSpec {
	typed := &corev1.PodTemplateSpec{}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(template, typed) != nil {
		return nil
	}
	if typed.Spec.SecurityContext == nil {
		typed.Spec.SecurityContext = &corev1.PodSecurityContext{}
	}
	return typed
}

func withoutDefaults(template fields.Map) fields.Map {
	template = runtime.DeepCopyJSON(template)
	pod, _ := template["spec"].(fields.Map)
	if alias, _ := pod["serviceAccount"].(string); alias == pod["serviceAccountName"] { // The server keeps the old name of the field in step.
		delete(pod, "serviceAccount")
	}
	dropDefaults(pod)
	return template
}

func dropDefaults(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropDefaults(item)
		}
	case fields.Map:
		if image, isContainer := value["image"].(string); isContainer && value["imagePullPolicy"] == defaultPullPolicy(image) {
			delete(value, "imagePullPolicy")
		}
		for name, content := range value {
			switch {
			case name == "nodeSelector" || name == "matchLabels" || name == "volumeAttributes": // Their keys are the user's.
			case defaults[name] != nil && defaults[name] == content:
				delete(value, name)
			default:
				dropDefaults(content)
			}
		}
	}
}

func defaultPullPolicy(image string) string {
	name, _, hasDigest := strings.Cut(image[strings.LastIndex(image, "/")+1:], "@")
	if _, tag, hasTag := strings.Cut(name, ":"); tag == "latest" || !hasTag && !hasDigest {
		return string(corev1.PullAlways)
	}
	return string(corev1.PullIfNotPresent)
}
