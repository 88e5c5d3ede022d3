package judge

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

func isWorkload(o *witness.Object) bool {
	return o.Key().Group == "apps" && slices.Contains([]string{"Deployment", "StatefulSet", "DaemonSet"}, o.GetKind())
}

// asPod returns nil for another kind.
func asPod(o *witness.Object) *corev1.Pod {
	pod := &corev1.Pod{}
	if o.GetKind() != "Pod" || runtime.DefaultUnstructuredConverter.FromUnstructured(o.Object, pod) != nil {
		return nil
	}
	return pod
}

// templateOf returns a pod as a workload would make it.
func templateOf(workload *witness.Object) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: workload.GetNamespace()}}
	_ = json.Unmarshal([]byte(workload.Text("spec", "template", "spec")), &pod.Spec) // The server has checked it.
	return pod
}

// serves reports whether a pod is ready, and is not meant to end.
func serves(pod *corev1.Pod) bool {
	return pod != nil && pod.DeletionTimestamp == nil && pod.Spec.RestartPolicy == corev1.RestartPolicyAlways &&
		slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue })
}

func isBroken(pod *corev1.Pod) bool {
	return slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool { return c.State.Waiting != nil })
}

// workloadOf names what keeps a pod running. That is the pod itself, if it has no controller.
func workloadOf(pod *corev1.Pod) witness.Key {
	controller := metav1.GetControllerOfNoCopy(pod)
	if controller == nil || controller.APIVersion != "apps/v1" && controller.APIVersion != "batch/v1" {
		return witness.Key{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name}
	}
	key := witness.Key{Group: strings.TrimSuffix(controller.APIVersion, "/v1"), Kind: controller.Kind, Namespace: pod.Namespace, Name: controller.Name}
	if name, found := strings.CutSuffix(key.Name, "-"+pod.Labels["pod-template-hash"]); found && key.Kind == "ReplicaSet" {
		key.Kind, key.Name = "Deployment", name
	}
	return key
}

// hasPod reports whether one of a workload's pods matches.
func hasPod(workload witness.Key, world witness.World, matches func(*corev1.Pod) bool) bool {
	for _, o := range world {
		if pod := asPod(o); pod != nil && workloadOf(pod) == workload && matches(pod) {
			return true
		}
	}
	return false
}

// isRolledOut goes by the workload's status. A strategy that waits for someone need not have updated the pods.
func isRolledOut(o *witness.Object) bool {
	wanted, total, updated, ready := o.Int("spec", "replicas"), o.Int("status", "replicas"), o.Int("status", "updatedReplicas"), o.Int("status", "readyReplicas")
	if o.GetKind() == "DaemonSet" {
		wanted, total = o.Int("status", "desiredNumberScheduled"), o.Int("status", "currentNumberScheduled")
		updated, ready = o.Int("status", "updatedNumberScheduled"), o.Int("status", "numberReady")
	}
	if isChangingMembers(o) && wanted > 0 {
		return false
	}
	waits := o.Field("spec", "updateStrategy", "type") == "OnDelete" && len(MembersOf(o)) == 0 || o.Int("spec", "updateStrategy", "rollingUpdate", "partition") > 0
	return o.Int("status", "observedGeneration") >= o.GetGeneration() &&
		(o.Field("spec", "paused") == true || total == wanted && ready == wanted && (waits || updated == wanted))
}

func isAtWork(job *witness.Object) bool {
	conditions, _ := job.Field("status", "conditions").([]any)
	return job.Field("spec", "suspend") != true && !slices.ContainsFunc(conditions, func(item any) bool {
		c, _ := item.(objects.Map)
		return c["status"] == "True" && (c["type"] == "Complete" || c["type"] == "Failed")
	})
}

// Unfinished returns what Kubernetes is still working on. With exceptBroken, a broken pod ends that work.
func Unfinished(world witness.World, exceptBroken bool) (findings []Finding) {
	for _, o := range world.Sorted() {
		switch {
		case objects.IsRecord(o.Unstructured): // Its finalizer keeps a deleted record in use.
		case o.IsDeleted():
			findings = append(findings, find(BecomesReady, o.Key(), "is still being deleted, with the finalizers %v", o.GetFinalizers()))
		case isWorkload(o) && !isRolledOut(o), o.GetKind() == "Job" && isAtWork(o):
			if !exceptBroken || !hasPod(o.Key(), world, isBroken) {
				findings = append(findings, find(BecomesReady, o.Key(), "is not done: its status is %s", o.Text("status")))
			}
		}
	}
	return findings
}

// needs returns the objects without which a pod cannot start again.
func needs(pod *corev1.Pod) (keys []witness.Key) {
	need := func(kind, name string, optional *bool) {
		if optional == nil || !*optional {
			keys = append(keys, witness.Key{Kind: kind, Namespace: pod.Namespace, Name: name})
		}
	}
	need("ServiceAccount", pod.Spec.ServiceAccountName, nil)
	for _, v := range pod.Spec.Volumes {
		switch {
		case v.ConfigMap != nil:
			need("ConfigMap", v.ConfigMap.Name, v.ConfigMap.Optional)
		case v.Secret != nil:
			need("Secret", v.Secret.SecretName, v.Secret.Optional)
		case v.PersistentVolumeClaim != nil:
			need(claimKind, v.PersistentVolumeClaim.ClaimName, nil)
		case v.Projected != nil:
			for _, source := range v.Projected.Sources {
				if source.ConfigMap != nil {
					need("ConfigMap", source.ConfigMap.Name, source.ConfigMap.Optional)
				} else if source.Secret != nil {
					need("Secret", source.Secret.Name, source.Secret.Optional)
				}
			}
		}
	}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, source := range c.EnvFrom {
			if source.ConfigMapRef != nil {
				need("ConfigMap", source.ConfigMapRef.Name, source.ConfigMapRef.Optional)
			} else if source.SecretRef != nil {
				need("Secret", source.SecretRef.Name, source.SecretRef.Optional)
			}
		}
		for _, variable := range c.Env {
			if from := variable.ValueFrom; from != nil && from.ConfigMapKeyRef != nil {
				need("ConfigMap", from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional)
			} else if from != nil && from.SecretKeyRef != nil {
				need("Secret", from.SecretKeyRef.Name, from.SecretKeyRef.Optional)
			}
		}
	}
	return keys
}
