package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const claimKind = "PersistentVolumeClaim"

// clusterKinds has the group of each cluster-scoped kind that a pod or a claim can refer to.
var clusterKinds = map[string]string{
	"Namespace": "", "PersistentVolume": "", "PriorityClass": schedulingv1.GroupName, "RuntimeClass": nodev1.GroupName,
	"StorageClass": storagev1.GroupName, "VolumeAttributesClass": storagev1.GroupName,
}

// references are the objects that a pod, or a workload's future pods, refer to.
type references struct {
	namespace string
	objects   []reference
	// claimPrefixes stand for the claims of a StatefulSet, at any ordinal: a set that grows takes its old claims back.
	claimPrefixes []string
}

// referencesOf returns what obj refers to. That is nothing if obj has ended, or can start no more pods.
func referencesOf(obj client.Object) references {
	r := references{namespace: obj.GetNamespace()}
	switch obj := obj.(type) {
	case *corev1.Pod:
		if obj.Status.Phase != corev1.PodSucceeded && obj.Status.Phase != corev1.PodFailed {
			r.addPod(&obj.Spec)
			for _, volume := range obj.Spec.Volumes {
				if volume.Ephemeral != nil {
					r.add("", claimKind, obj.Name+"-"+volume.Name)
				}
			}
		}
	case *corev1.PersistentVolumeClaim:
		if obj.Status.Phase != corev1.ClaimBound {
			r.addClaim(&obj.Spec, obj.Status.Phase)
		}
	case *corev1.ReplicationController:
		if obj.Spec.Template != nil {
			r.addPod(&obj.Spec.Template.Spec)
		}
	case *appsv1.Deployment:
		r.addPod(&obj.Spec.Template.Spec)
	case *appsv1.ReplicaSet:
		// A Deployment's old revision starts no pod unless the Deployment is changed back.
		if isOldRevision := metav1.GetControllerOf(obj) != nil && orZero(obj.Spec.Replicas) == 0; !isOldRevision {
			r.addPod(&obj.Spec.Template.Spec)
		}
	case *appsv1.DaemonSet:
		r.addPod(&obj.Spec.Template.Spec)
	case *appsv1.StatefulSet:
		r.addPod(&obj.Spec.Template.Spec)
		r.add("", "Service", obj.Spec.ServiceName)
		for _, template := range obj.Spec.VolumeClaimTemplates {
			r.claimPrefixes = append(r.claimPrefixes, template.Name+"-"+obj.Name+"-")
			r.addClaim(&template.Spec, corev1.ClaimPending)
		}
	case *batchv1.Job:
		if !isFinished(obj) {
			r.addPod(&obj.Spec.Template.Spec)
		}
	case *batchv1.CronJob:
		r.addPod(&obj.Spec.JobTemplate.Spec.Template.Spec)
	}
	return r
}

func isFinished(job *batchv1.Job) bool {
	for _, c := range job.Status.Conditions {
		if (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue {
			return true
		}
	}
	return false
}

func (r *references) has(target reference) bool {
	for _, prefix := range r.claimPrefixes {
		ordinal, hasPrefix := strings.CutPrefix(target.Name, prefix)
		if _, err := strconv.ParseUint(ordinal, 10, 32); hasPrefix && err == nil && target == (reference{"", claimKind, r.namespace, target.Name}) {
			return true
		}
	}
	return slices.Contains(r.objects, target)
}

func (r *references) add(group, kind, name string) {
	if name != "" {
		r.objects = append(r.objects, reference{group, kind, r.namespace, name})
	}
}

func (r *references) addClusterScoped(kind, name string) {
	if name != "" {
		r.objects = append(r.objects, reference{Group: clusterKinds[kind], Kind: kind, Name: name})
	}
}

func (r *references) addSecrets(secrets ...corev1.LocalObjectReference) {
	for _, secret := range secrets {
		r.add("", "Secret", secret.Name)
	}
}

func (r *references) addPod(pod *corev1.PodSpec) {
	r.addClusterScoped("Namespace", r.namespace)
	r.addClusterScoped("PriorityClass", pod.PriorityClassName)
	r.addClusterScoped("RuntimeClass", orZero(pod.RuntimeClassName))
	r.add("", "ServiceAccount", cmp.Or(pod.ServiceAccountName, "default"))
	r.add("", "Service", pod.Subdomain)
	r.addSecrets(pod.ImagePullSecrets...)
	for _, claim := range pod.ResourceClaims {
		r.add(resourcev1.GroupName, "ResourceClaim", orZero(claim.ResourceClaimName))
		r.add(resourcev1.GroupName, "ResourceClaimTemplate", orZero(claim.ResourceClaimTemplateName))
	}
	for _, c := range pod.InitContainers {
		r.addEnv(c.Env, c.EnvFrom)
	}
	for _, c := range pod.Containers {
		r.addEnv(c.Env, c.EnvFrom)
	}
	for _, c := range pod.EphemeralContainers {
		r.addEnv(c.Env, c.EnvFrom)
	}
	for i := range pod.Volumes {
		r.addVolume(&pod.Volumes[i].VolumeSource)
	}
}

func (r *references) addEnv(variables []corev1.EnvVar, sources []corev1.EnvFromSource) {
	for _, variable := range variables {
		from := orZero(variable.ValueFrom)
		r.add("", "ConfigMap", orZero(from.ConfigMapKeyRef).Name)
		r.add("", "Secret", orZero(from.SecretKeyRef).Name)
	}
	for _, from := range sources {
		r.add("", "ConfigMap", orZero(from.ConfigMapRef).Name)
		r.add("", "Secret", orZero(from.SecretRef).Name)
	}
}

func (r *references) addVolume(v *corev1.VolumeSource) {
	r.add("", claimKind, orZero(v.PersistentVolumeClaim).ClaimName)
	r.add("", "ConfigMap", orZero(v.ConfigMap).Name)
	r.add("", "Secret", orZero(v.Secret).SecretName)
	for _, from := range orZero(v.Projected).Sources {
		r.add("", "ConfigMap", orZero(from.ConfigMap).Name)
		r.add("", "Secret", orZero(from.Secret).Name)
	}
	if template := orZero(v.Ephemeral).VolumeClaimTemplate; template != nil {
		r.addClaim(&template.Spec, corev1.ClaimPending)
	}
	// The credentials of storage drivers.
	r.add("", "Secret", orZero(v.AzureFile).SecretName)
	for _, secret := range []*corev1.LocalObjectReference{
		orZero(v.CSI).NodePublishSecretRef, orZero(v.CephFS).SecretRef, orZero(v.Cinder).SecretRef, orZero(v.FlexVolume).SecretRef,
		orZero(v.ISCSI).SecretRef, orZero(v.RBD).SecretRef, orZero(v.ScaleIO).SecretRef, orZero(v.StorageOS).SecretRef,
	} {
		r.addSecrets(orZero(secret))
	}
}

// addClaim adds what a claim refers to. Its data source is needed only until the claim is bound.
func (r *references) addClaim(claim *corev1.PersistentVolumeClaimSpec, phase corev1.PersistentVolumeClaimPhase) {
	r.addClusterScoped("PersistentVolume", claim.VolumeName)
	r.addClusterScoped("StorageClass", orZero(claim.StorageClassName))
	r.addClusterScoped("VolumeAttributesClass", orZero(claim.VolumeAttributesClassName))
	if phase == corev1.ClaimBound {
		return
	}
	if source := claim.DataSource; source != nil {
		r.add(orZero(source.APIGroup), source.Kind, source.Name)
	}
	if source := claim.DataSourceRef; source != nil {
		r.objects = append(r.objects, reference{orZero(source.APIGroup), source.Kind, cmp.Or(orZero(source.Namespace), r.namespace), source.Name})
	}
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
