package restarts

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/component"
)

// Permissions returns what it takes to read the templates of orphaned pods, for the workloads that a graph may create.
func Permissions(ofGraph component.Permissions) (needs component.Permissions) {
	for _, p := range ofGraph {
		if !slices.Contains(p.APIGroups, appsv1.GroupName) || !slices.Contains(p.Verbs, "create") {
			continue
		}
		allow := func(resource, verb string) {
			need := component.Allow(p.Namespace, appsv1.GroupName, resource, verb)
			need.Target = p.Target
			needs = append(needs, need)
		}
		if slices.Contains(p.Resources, "deployments") {
			allow("replicasets", "list")
		}
		if slices.Contains(p.Resources, "statefulsets") || slices.Contains(p.Resources, "daemonsets") {
			allow("controllerrevisions", "get")
		}
	}
	return needs
}
