package recreate

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/fields"
)

// Confirmed returns the part of a stored StatefulSet that its orphaned pods confirm, or nil if none of them runs its
// template. Whoever can edit the record can have written the set, but cannot have made those pods.
func Confirmed(saved *appsv1.StatefulSet, pods []corev1.Pod, owner *metav1.OwnerReference) *appsv1.StatefulSet {
	first, replicas, isRunning := ptr.Deref(saved.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start, int32(0), false
	for i := range pods {
		if ordinal, isOrphan := orphanOf(saved, &pods[i]); isOrphan && ordinal >= first {
			replicas, isRunning = max(replicas, ordinal-first+1), isRunning || runs(&pods[i], saved)
		}
	}
	if !isRunning {
		return nil
	}
	set := saved.DeepCopy()
	set.Spec.Replicas = new(min(ptr.Deref(set.Spec.Replicas, 1), replicas))
	// No pod shows these, and they could delete or hold objects. The next Deploy sets what the code declares.
	set.Spec.PersistentVolumeClaimRetentionPolicy, set.Finalizers = nil, nil
	set.OwnerReferences = slices.DeleteFunc(set.OwnerReferences, func(r metav1.OwnerReference) bool { return owner == nil || r.UID != owner.UID })
	return set
}

func orphanOf(set *appsv1.StatefulSet, pod *corev1.Pod) (ordinal int32, isOrphan bool) {
	ordinal, isMember := ordinalOf(set.Name, pod.Name)
	return ordinal, isMember && pod.Labels[appsv1.StatefulSetPodNameLabel] == pod.Name && metav1.GetControllerOf(pod) == nil
}

func ordinalOf(set, pod string) (ordinal int32, isMember bool) {
	suffix, hasPrefix := strings.CutPrefix(pod, set+"-")
	number, err := strconv.ParseUint(suffix, 10, 31)
	return int32(number), hasPrefix && err == nil
}

// runs reports whether a pod was made from the set's templates. Admission may have added to the pod, but a template
// that leaves out a command or a restriction is another program.
func runs(pod *corev1.Pod, set *appsv1.StatefulSet) bool {
	template := set.Spec.Template.DeepCopy()
	template.Spec.Hostname, template.Spec.Subdomain = "", set.Spec.ServiceName
	for _, claim := range set.Spec.VolumeClaimTemplates {
		source := corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name + "-" + pod.Name}}
		template.Spec.Volumes = append(slices.DeleteFunc(template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name }),
			corev1.Volume{Name: claim.Name, VolumeSource: source})
	}
	containers := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	for _, wanted := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
		if !slices.ContainsFunc(containers, func(c corev1.Container) bool {
			return c.Name == wanted.Name && slices.Equal(c.Command, wanted.Command) && slices.Equal(c.Args, wanted.Args) &&
				equality.Semantic.DeepEqual(c.SecurityContext, wanted.SecurityContext)
		}) {
			return false
		}
	}
	whole, _ := fields.Encode(pod) // Both have been decoded from JSON.
	part, _ := fields.Encode(template)
	return equality.Semantic.DeepEqual(pod.Spec.SecurityContext, template.Spec.SecurityContext) && includes(whole, part)
}

// includes reports whether whole has every field and every item of part.
func includes(whole, part any) bool {
	switch part := part.(type) {
	case fields.Map:
		content, _ := whole.(fields.Map)
		for name, value := range part {
			if !includes(content[name], value) {
				return false
			}
		}
		return true
	case []any:
		items, _ := whole.([]any)
		return !slices.ContainsFunc(part, func(wanted any) bool {
			return !slices.ContainsFunc(items, func(item any) bool { return includes(item, wanted) })
		})
	default:
		return reflect.DeepEqual(whole, part)
	}
}
