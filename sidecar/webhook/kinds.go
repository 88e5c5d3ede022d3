package webhook

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// kind is one that has a pod template.
type kind struct {
	group, resource string
	// template is the path to the template. A Pod is its own.
	template []string
	// immutable says that the containers are fixed once the object exists.
	immutable bool
}

var inSpec = []string{"spec", "template"}

var kinds = map[string]kind{
	"Pod":         {resource: "pods", immutable: true},
	"Deployment":  {group: "apps", resource: "deployments", template: inSpec},
	"StatefulSet": {group: "apps", resource: "statefulsets", template: inSpec},
	"DaemonSet":   {group: "apps", resource: "daemonsets", template: inSpec},
	"ReplicaSet":  {group: "apps", resource: "replicasets", template: inSpec},
	"Job":         {group: "batch", resource: "jobs", template: inSpec, immutable: true},
	"CronJob":     {group: "batch", resource: "cronjobs", template: []string{"spec", "jobTemplate", "spec", "template"}},
}

// controlledByWorkload reports whether an object's template is a copy of its controller's. The Deployment
// controller knows its ReplicaSet by that template, and makes another for each one that is changed. So do
// other controllers of ReplicaSets, such as Argo Rollouts. No controller compares the spec of a Pod.
func controlledByWorkload(kind string, object metav1.Object) bool {
	controller := metav1.GetControllerOfNoCopy(object)
	if controller == nil || kind == "Pod" {
		return false
	}
	controllerKind, isWorkload := kinds[controller.Kind]
	return kind == "ReplicaSet" || isWorkload && controllerKind.group == schema.FromAPIVersionAndKind(controller.APIVersion, controller.Kind).Group
}
