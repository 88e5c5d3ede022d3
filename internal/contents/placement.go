package contents

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// inherit gives a Job's pod the application's account, security context and placement.
func inherit(pod, from *corev1.PodSpec) {
	pod.RestartPolicy = corev1.RestartPolicyNever
	pod.ServiceAccountName, pod.AutomountServiceAccountToken, pod.ImagePullSecrets = from.ServiceAccountName, from.AutomountServiceAccountToken, from.ImagePullSecrets
	pod.NodeSelector, pod.Affinity, pod.Tolerations, pod.TopologySpreadConstraints = from.NodeSelector, from.Affinity, from.Tolerations, from.TopologySpreadConstraints
	pod.PriorityClassName, pod.SchedulerName, pod.RuntimeClassName = from.PriorityClassName, from.SchedulerName, from.RuntimeClassName
	if security := from.SecurityContext; security != nil {
		if own := pod.SecurityContext; own != nil && security.FSGroup == nil {
			security.FSGroup, security.FSGroupChangePolicy = own.FSGroup, own.FSGroupChangePolicy
		}
		pod.SecurityContext = security
	}
}

// retarget spreads the Jobs' pods as the application's would be spread, since a new volume stays where its first pod
// runs. They cannot have the application's labels, by which a Service would send them requests.
func retarget(pod *corev1.PodSpec, application, own map[string]string) {
	change := func(selector **metav1.LabelSelector, keys ...*[]string) {
		if parsed, err := metav1.LabelSelectorAsSelector(*selector); err == nil && len(application) > 0 && parsed.Matches(labels.Set(application)) {
			*selector = metav1.SetAsLabelSelector(own)
			for _, k := range keys {
				*k = nil
			}
		}
	}
	changeTerms := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for i := range required {
			change(&required[i].LabelSelector, &required[i].MatchLabelKeys, &required[i].MismatchLabelKeys)
		}
		for i := range preferred {
			term := &preferred[i].PodAffinityTerm
			change(&term.LabelSelector, &term.MatchLabelKeys, &term.MismatchLabelKeys)
		}
	}
	for i := range pod.TopologySpreadConstraints {
		change(&pod.TopologySpreadConstraints[i].LabelSelector, &pod.TopologySpreadConstraints[i].MatchLabelKeys)
	}
	if a := pod.Affinity; a != nil && a.PodAffinity != nil {
		// The pods that the application needs beside it may be stopped as well.
		preferred := a.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution
		for _, term := range a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
			preferred = append(preferred, corev1.WeightedPodAffinityTerm{Weight: 100, PodAffinityTerm: term})
		}
		a.PodAffinity = &corev1.PodAffinity{PreferredDuringSchedulingIgnoredDuringExecution: preferred}
		changeTerms(nil, preferred)
	}
	if a := pod.Affinity; a != nil && a.PodAntiAffinity != nil {
		changeTerms(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}
