// Package rights says whether a change to an object gives its author more than the object had. It does no I/O.
//
// It compares the object before and after, so what the object had already is never a finding. Pods are recognized
// by the names of their fields, and so are found in custom resources too.
package rights

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/fields"
)

// Change is an object before and after a change. Neither is modified.
type Change struct {
	Kind          schema.GroupKind
	Before, After fields.Map
	// Elsewhere says that the object is outside the namespace of the change's author, who therefore must not
	// choose among the Secrets and ConfigMaps beside it.
	Elsewhere bool
}

// WideningError is one way in which a change gives more rights.
type WideningError struct {
	// Path names the field.
	Path string
	// Effect completes a sentence that begins with the path. It quotes no value.
	Effect string
}

func (w *WideningError) Error() string { return w.Path + " " + w.Effect }

// Find returns the change's first widening, or nil.
func Find(c Change) *WideningError {
	object := node{before: c.Before, after: c.After, elsewhere: c.Elsewhere}
	if object.isSame() {
		return nil
	}
	return cmp.Or(inMetadata(object.at("metadata")), inContent(c.Kind, object))
}

func inContent(kind schema.GroupKind, object node) *WideningError {
	switch kind.String() {
	case "ConfigMap":
		return nil
	case "Secret":
		isToken := object.at("type").after == "kubernetes.io/service-account-token"
		return object.at("type").changedIf(isToken, "asks for a service account's token")
	case "Role.rbac.authorization.k8s.io", "ClusterRole.rbac.authorization.k8s.io":
		return inRole(object)
	case "RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io":
		return inBinding(object)
	case "Service":
		const effect = "takes over traffic for another address"
		return cmp.Or(object.at("spec", "externalIPs").added(effect), object.at("spec", "externalName").set(effect))
	case "VolumeSnapshot.snapshot.storage.k8s.io":
		return object.at("spec", "source").changed(reachesData)
	}
	isRule := slices.Contains(ruleGroups, kind.Group) || slices.Contains(ruleKinds, kind.String())
	if !isRule {
		return anywhere(object)
	}
	return first(object.keys(), func(key string) *WideningError {
		return object.at(key).changedIf(key != "metadata", fmt.Sprintf("changes what a %s allows or reaches", kind.Kind))
	})
}

// All the content of these kinds is a limit on others, or reaches beyond the namespace.
var (
	ruleGroups = []string{
		"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "certificates.k8s.io", "discovery.k8s.io",
		"flowcontrol.apiserver.k8s.io", "node.k8s.io", "policy.networking.k8s.io", "resource.k8s.io", "scheduling.k8s.io",
		"security.openshift.io", "storage.k8s.io",
	}
	ruleKinds = []string{
		"Endpoints", "LimitRange", "Node", "PersistentVolume", "ResourceQuota", "IngressClass.networking.k8s.io", "NetworkPolicy.networking.k8s.io",
		"VolumeSnapshotClass.snapshot.storage.k8s.io", "VolumeSnapshotContent.snapshot.storage.k8s.io",
	}
)

// anywhere judges n and all below it. Each map may be a pod, a container, a claim or a reference.
func anywhere(n node) *WideningError {
	if n.isSame() {
		return nil
	}
	if _, isList := n.after.([]any); isList {
		return first(n.items("name"), anywhere)
	}
	return cmp.Or(inPod(n), inClaim(n), inReference(n), inOwners(n), first(n.keys(), func(key string) *WideningError {
		switch key {
		case "metadata", "podMetadata":
			return inMetadata(n.at(key))
		case "labels", "annotations", "podLabels", "podAnnotations":
			return inMarks(n.at(key))
		case "containers", "initContainers", "ephemeralContainers", "securityContext", "matchLabels", "nodeSelector":
			return nil // The pod has judged the first four, and the keys of the others are no fields.
		case "containerSecurityContext", "podSecurityContext":
			return inSecurityContext(n.at(key))
		default:
			return anywhere(n.at(key))
		}
	}))
}

// inReference keeps a controller from reading another namespace for the change's author.
func inReference(n node) *WideningError {
	const effect = "refers to an object that may be someone else's"
	hasNamespace := n.at("namespace").after != nil
	return cmp.Or(n.at("namespace").set(effect), n.at("name").changedIf(hasNamespace, effect))
}

// first returns the first widening among the items.
func first[T any](items []T, judge func(T) *WideningError) *WideningError {
	for _, item := range items {
		if found := judge(item); found != nil {
			return found
		}
	}
	return nil
}
