package webhook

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
