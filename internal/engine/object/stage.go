package object

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/fields"
)

// Stage is an object's place in the order of applying. Objects are removed in reverse.
type Stage int

const (
	stageFoundation Stage = iota // what other objects live in, or are instances of
	stageInput                   // what bindings and pods refer to
	stageBinding
	stageWorkload
	stageCustom  // may need a controller that is one of the workloads
	stageWebhook // could block the rest until its server runs
)

var stages = map[string]Stage{
	"Namespace": stageFoundation, "CustomResourceDefinition": stageFoundation,

	"ServiceAccount": stageInput, "Role": stageInput, "ClusterRole": stageInput, "ConfigMap": stageInput, "Secret": stageInput,
	"PersistentVolume": stageInput, "PersistentVolumeClaim": stageInput, "StorageClass": stageInput, "PriorityClass": stageInput,
	"ResourceQuota": stageInput, "LimitRange": stageInput, "NetworkPolicy": stageInput, "RuntimeClass": stageInput,
	"IngressClass": stageInput, "VolumeAttributesClass": stageInput, "CSIDriver": stageInput,

	"RoleBinding": stageBinding, "ClusterRoleBinding": stageBinding,

	"MutatingWebhookConfiguration": stageWebhook, "ValidatingWebhookConfiguration": stageWebhook, "APIService": stageWebhook,
	"ValidatingAdmissionPolicyBinding": stageWebhook, "MutatingAdmissionPolicyBinding": stageWebhook,
}

// StageOf returns the stage of a kind.
func StageOf(kind schema.GroupKind) Stage {
	if !IsBuiltIn(kind.Group) {
		return stageCustom
	}
	if known, ok := stages[kind.Kind]; ok {
		return known
	}
	return stageWorkload
}

// PrecedesWorkloads reports whether a kind is applied before the workloads.
func PrecedesWorkloads(kind schema.GroupKind) bool { return StageOf(kind) < stageWorkload }

// StageOfContent is StageOf for an object whose content may show that it needs another.
func StageOfContent(kind schema.GroupKind, content fields.Map) Stage {
	// The token controller deletes a token whose ServiceAccount does not exist.
	if kind == Secret && content["type"] == string(corev1.SecretTypeServiceAccountToken) {
		return stageBinding
	}
	return StageOf(kind)
}

// Stages groups objects by their stage, earliest first.
func Stages[T any](all []T, stageOf func(T) Stage) [][]T {
	if len(all) == 0 {
		return nil
	}
	groups := make([][]T, stageWebhook+1)
	for _, one := range all {
		stage := stageOf(one)
		groups[stage] = append(groups[stage], one)
	}
	return slices.DeleteFunc(groups, func(group []T) bool { return len(group) == 0 })
}
