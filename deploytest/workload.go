package deploytest

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// revisionAnnotation tells which pod template a workload's Pod was made from.
const revisionAnnotation = "deploytest/revision"

func (s *standIns) syncDeployment(ctx context.Context, key types.NamespacedName) error {
	d := &appsv1.Deployment{}
	if active, err := s.getActive(ctx, key, d); !active {
		return err
	}
	replicas := *d.Spec.Replicas
	ready, podErr := s.rollOut(ctx, d, &d.Spec.Template, replicas)

	available := appsv1.DeploymentCondition{Type: appsv1.DeploymentAvailable, Status: corev1.ConditionTrue, Reason: "MinimumReplicasAvailable"}
	progressing := appsv1.DeploymentCondition{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionTrue, Reason: "NewReplicaSetAvailable"}
	if ready < replicas {
		available.Status, available.Reason = corev1.ConditionFalse, "MinimumReplicasUnavailable"
		progressing.Reason = "ReplicaSetUpdated"
	}
	if d.Spec.Paused {
		progressing.Status, progressing.Reason = corev1.ConditionUnknown, "DeploymentPaused"
	}
	return errors.Join(podErr, setStatus(ctx, s.client, d, &d.Status, appsv1.DeploymentStatus{
		ObservedGeneration:  d.Generation,
		Replicas:            replicas,
		UpdatedReplicas:     s.updated(d, &d.Spec.Template, replicas),
		ReadyReplicas:       ready,
		AvailableReplicas:   ready,
		UnavailableReplicas: replicas - ready,
		Conditions:          []appsv1.DeploymentCondition{timestamped(d, available), timestamped(d, progressing)},
	}))
}

// timestamped keeps the times of a condition that has not changed.
func timestamped(d *appsv1.Deployment, c appsv1.DeploymentCondition) appsv1.DeploymentCondition {
	for _, old := range d.Status.Conditions {
		if old.Type == c.Type && old.Status == c.Status && old.Reason == c.Reason {
			return old
		}
	}
	c.LastUpdateTime = metav1.Now()
	c.LastTransitionTime = c.LastUpdateTime
	return c
}

func (s *standIns) syncStatefulSet(ctx context.Context, key types.NamespacedName) error {
	set := &appsv1.StatefulSet{}
	if active, err := s.getActive(ctx, key, set); !active {
		return err
	}
	replicas := *set.Spec.Replicas
	ready, podErr := s.rollOut(ctx, set, firstReplica(set), replicas)

	status := appsv1.StatefulSetStatus{
		ObservedGeneration: set.Generation,
		Replicas:           replicas,
		UpdatedReplicas:    s.updated(set, &set.Spec.Template, replicas),
		ReadyReplicas:      ready,
		AvailableReplicas:  ready,
		CurrentRevision:    set.Status.CurrentRevision,
		UpdateRevision:     set.Name + "-" + revision(&set.Spec.Template),
	}
	if ready == replicas || status.CurrentRevision == "" {
		status.CurrentRevision = status.UpdateRevision
	}
	if status.CurrentRevision == status.UpdateRevision {
		status.CurrentReplicas = replicas
	}
	return errors.Join(podErr, setStatus(ctx, s.client, set, &set.Status, status))
}

// firstReplica completes the template with the volumes that come from claim templates.
func firstReplica(set *appsv1.StatefulSet) *corev1.PodTemplateSpec {
	template := set.Spec.Template.DeepCopy()
	for _, claim := range set.Spec.VolumeClaimTemplates {
		template.Spec.Volumes = slices.DeleteFunc(template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name })
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + set.Name + "-0"}
		template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: claim.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
	}
	return template
}

func (s *standIns) syncDaemonSet(ctx context.Context, key types.NamespacedName) error {
	set := &appsv1.DaemonSet{}
	if active, err := s.getActive(ctx, key, set); !active {
		return err
	}
	const nodes = 1
	ready, podErr := s.rollOut(ctx, set, &set.Spec.Template, nodes)
	return errors.Join(podErr, setStatus(ctx, s.client, set, &set.Status, appsv1.DaemonSetStatus{
		ObservedGeneration:     set.Generation,
		DesiredNumberScheduled: nodes,
		CurrentNumberScheduled: nodes,
		UpdatedNumberScheduled: s.updated(set, &set.Spec.Template, nodes),
		NumberReady:            ready,
		NumberAvailable:        ready,
		NumberUnavailable:      nodes - ready,
	}))
}

// updated returns how many replicas have the current template: none, while a rollout is scripted not to finish.
func (s *standIns) updated(workload client.Object, template *corev1.PodTemplateSpec, replicas int32) int32 {
	if s.scripts.get(client.ObjectKeyFromObject(workload), &template.Spec).Running {
		return 0
	}
	return replicas
}

// rollOut gives a workload with a pod problem a Pod that shows why, and returns how many
// replicas are ready. That number holds even if there is an error.
func (s *standIns) rollOut(ctx context.Context, workload client.Object, template *corev1.PodTemplateSpec, replicas int32) (int32, error) {
	b := s.scripts.get(client.ObjectKeyFromObject(workload), &template.Spec)
	if !b.hasPodProblem() || replicas == 0 {
		var err error
		// A Pod that the index has yet to see triggers another reconcile when it appears.
		if len(s.index.dependents(workload.GetUID())) > 0 {
			err = s.deletePod(ctx, workload)
		}
		if b.Running {
			return 0, err
		}
		return replicas, err
	}

	current := revision(template)
	template = template.DeepCopy()
	metav1.SetMetaDataAnnotation(&template.ObjectMeta, revisionAnnotation, current)
	pod, err := s.ensurePod(ctx, workload, template)
	if err != nil {
		return 0, err
	}
	if pod.Annotations[revisionAnnotation] != current {
		return 0, s.deletePod(ctx, workload)
	}
	b.Running = true // A workload's containers are restarted, so its Pod never ends.
	return 0, s.runPod(ctx, pod, b)
}

func revision(template *corev1.PodTemplateSpec) string {
	return shortHash(template.String())
}
