package kube

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/watch"
)

// The order in which kinds are applied. They are removed in reverse.
const (
	rankFoundation = iota // what other objects live in, or are instances of
	rankInput             // what bindings and pods refer to
	rankBinding
	rankWorkload
	rankCustom  // may need a controller that is one of the workloads
	rankWebhook // could block the rest until its server runs
)

var ranks = map[string]int{
	"Namespace": rankFoundation, "CustomResourceDefinition": rankFoundation,

	"ServiceAccount": rankInput, "Role": rankInput, "ClusterRole": rankInput, "ConfigMap": rankInput, "Secret": rankInput,
	"PersistentVolume": rankInput, "PersistentVolumeClaim": rankInput, "StorageClass": rankInput, "PriorityClass": rankInput,
	"ResourceQuota": rankInput, "LimitRange": rankInput, "NetworkPolicy": rankInput, "RuntimeClass": rankInput,

	"RoleBinding": rankBinding, "ClusterRoleBinding": rankBinding,

	"MutatingWebhookConfiguration": rankWebhook, "ValidatingWebhookConfiguration": rankWebhook, "APIService": rankWebhook,
}

func rank(kind schema.GroupKind) int {
	if strings.Contains(kind.Group, ".") && !strings.HasSuffix(kind.Group, ".k8s.io") {
		return rankCustom
	}
	if known, ok := ranks[kind.Kind]; ok {
		return known
	}
	return rankWorkload
}

// byRank groups objects into waves, lowest rank first.
func byRank[T any](all []T, refOf func(T) watch.Ref) [][]T {
	if len(all) == 0 {
		return nil
	}
	waves := make([][]T, rankWebhook+1)
	for _, one := range all {
		r := rank(refOf(one).GroupKind())
		waves[r] = append(waves[r], one)
	}
	return slices.DeleteFunc(waves, func(wave []T) bool { return len(wave) == 0 })
}
