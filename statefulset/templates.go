package statefulset

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/kube"
)

// This file is about the claim templates, which change only when the set is created again.

var (
	sizePath  = []string{"spec", "resources", "requests", "storage"}
	classPath = []string{"spec", "storageClassName"}
)

func request(claim *corev1.PersistentVolumeClaim) *resource.Quantity {
	return claim.Spec.Resources.Requests.Storage()
}

func templateNamed(set *appsv1.StatefulSet, name string) *corev1.PersistentVolumeClaim {
	if i := slices.IndexFunc(set.Spec.VolumeClaimTemplates, func(t corev1.PersistentVolumeClaim) bool { return t.Name == name }); i >= 0 {
		return &set.Spec.VolumeClaimTemplates[i]
	}
	return nil
}

// isCreateOnly reports whether the policy freezes a field of a claim template, or anything around it.
func isCreateOnly(p kube.Policy, template *corev1.PersistentVolumeClaim, field []string) bool {
	if p.CreateOnly || len(p.CreateOnlyFields) == 0 {
		return p.CreateOnly
	}
	content, _ := fields.Encode(template)                     // A claim always encodes.
	content["name"] = template.Name                           // For a path that selects the template by [name=...].
	_ = unstructured.SetNestedField(content, "any", field...) // The template may leave the field out.
	set := fields.Map{"spec": fields.Map{"volumeClaimTemplates": []any{content}}}
	for _, path := range p.CreateOnlyFields {
		if pattern, err := fields.ParsePattern(path); err == nil { // The apply refuses a bad path.
			pattern.Remove(set)
		}
	}
	spec, _ := set["spec"].(fields.Map)
	for _, rest := range podconfig.Items(spec, "volumeClaimTemplates") {
		if _, isLeft, _ := unstructured.NestedFieldNoCopy(rest, field...); isLeft {
			return false
		}
	}
	return true
}

// resizable returns the desired claim template of that name. It is nil if there is none, or if its size is create-only.
func (c *StatefulSet) resizable(name string) *corev1.PersistentVolumeClaim {
	if wanted := templateNamed(c.desired, name); wanted != nil && !isCreateOnly(c.policy, wanted, sizePath) {
		return wanted
	}
	return nil
}

// changesClass holds only for a set with members, since only a rebuild can give a claim another class.
func (c *StatefulSet) changesClass(current *corev1.PersistentVolumeClaim) bool {
	wanted := templateNamed(c.desired, current.Name)
	return c.members != nil && wanted != nil && !ptr.Equal(wanted.Spec.StorageClassName, current.Spec.StorageClassName) && !isCreateOnly(c.policy, current, classPath)
}

// hasOtherTemplates reports whether one of the live set's claim templates has another size or class than is desired.
func (c *StatefulSet) hasOtherTemplates(live *appsv1.StatefulSet) bool {
	return slices.ContainsFunc(live.Spec.VolumeClaimTemplates, func(current corev1.PersistentVolumeClaim) bool {
		wanted := c.resizable(current.Name)
		return wanted != nil && request(wanted).Cmp(*request(&current)) != 0 || c.changesClass(&current)
	})
}

// setTemplates changes the copy from which the set is created again.
func (c *StatefulSet) setTemplates(set *unstructured.Unstructured) {
	spec, _ := set.Object["spec"].(map[string]any)
	// The server has validated the paths.
	for _, content := range podconfig.Items(spec, "volumeClaimTemplates") {
		name := (&unstructured.Unstructured{Object: content}).GetName()
		if wanted := c.resizable(name); wanted != nil {
			_ = unstructured.SetNestedField(content, request(wanted).String(), sizePath...)
		}
		if wanted := templateNamed(c.desired, name); c.members != nil && wanted != nil && !isCreateOnly(c.policy, wanted, classPath) {
			if unstructured.RemoveNestedField(content, classPath...); wanted.Spec.StorageClassName != nil {
				_ = unstructured.SetNestedField(content, *wanted.Spec.StorageClassName, classPath...)
			}
		}
	}
}

// withLiveTemplates returns the set with the sizes and classes that only [StatefulSet.resize] can change.
func (c *StatefulSet) withLiveTemplates(set, live *appsv1.StatefulSet) *appsv1.StatefulSet {
	for i := range set.Spec.VolumeClaimTemplates {
		wanted := &set.Spec.VolumeClaimTemplates[i]
		current := templateNamed(live, wanted.Name)
		if current != nil && request(current).Cmp(*request(wanted)) != 0 {
			set = set.DeepCopy()
			set.Spec.VolumeClaimTemplates[i].Spec.Resources.Requests[corev1.ResourceStorage] = *request(current)
		}
		if current != nil && c.changesClass(current) {
			set = set.DeepCopy()
			set.Spec.VolumeClaimTemplates[i].Spec.StorageClassName = current.Spec.StorageClassName
		}
	}
	return set
}
