package main

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar"
)

// agentName is the agent's name in the shoot, and the type of the Extension that asks for it.
const agentName = "volume-agent"

var agentRules = []rbacv1.PolicyRule{
	{APIGroups: []string{""}, Resources: []string{"persistentvolumeclaims"}, Verbs: []string{"list", "watch"}},
}

// agentGraph deploys an agent that serves metrics on the shoot's claims. s is the Extension's scope in the seed.
func agentGraph(s *kube.Scope, image string) *component.Graph {
	g, shoot := component.NewGraph(), s.In("shoot", kube.Target{KubeconfigSecret: "gardener", Namespace: "kube-system"})
	access := g.Add("access", rbac.New(shoot, rbac.Values{Name: agentName, Rules: agentRules, ClusterWide: true}))
	g.Add("agent", resources.New(shoot, resources.Values{Name: "agent", Objects: []client.Object{agentDeployment(image)}}), access)
	return g
}

func agentDeployment(image string) *appsv1.Deployment {
	labels := map[string]string{"app": agentName}
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: agentName}, Spec: appsv1.DeploymentSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
			ServiceAccountName: agentName,
			Containers: []corev1.Container{{
				Name: "agent", Image: image, Args: []string{"--resources=persistentvolumeclaims"}, SecurityContext: sidecar.Restricted(),
			}},
		}},
	}}
}
