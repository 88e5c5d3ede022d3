package apply

import (
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// An empty list is desired state, and null is a placeholder that others may fill in. This file has the exceptions.

var (
	role          = schema.GroupKind{Group: rbacv1.GroupName, Kind: "Role"}
	clusterRole   = schema.GroupKind{Group: rbacv1.GroupName, Kind: "ClusterRole"}
	networkPolicy = schema.GroupKind{Group: networkingv1.GroupName, Kind: "NetworkPolicy"}

	// filledByControllers has the lists that manifests leave empty for a controller to fill.
	filledByControllers = map[schema.GroupKind][]string{
		{Kind: "Endpoints"}:                                {"subsets"},
		{Kind: "ServiceAccount"}:                           {"imagePullSecrets"},
		{Group: "discovery.k8s.io", Kind: "EndpointSlice"}: {"endpoints", "ports"},
	}
)

// placeholderLists returns the top-level lists in which others may put items although the body has them empty.
func (w *Write) placeholderLists() []string {
	if w.isAggregatedRole() {
		return []string{"rules"}
	}
	return filledByControllers[w.Ref.GroupKind()]
}

func (w *Write) isAggregatedRole() bool {
	return w.Ref.GroupKind() == clusterRole && w.Body.Object["aggregationRule"] != nil
}

// closeEmptyRules spells "allows nothing" as an empty list. A template's loop over nothing yields null, and a typed
// NetworkPolicy loses its empty lists when it is encoded.
func (w *Write) closeEmptyRules() {
	closeList := func(parent fields.Map, name string, isStated bool) {
		if value, isPresent := parent[name]; parent != nil && value == nil && (isPresent || isStated) {
			parent[name] = []any{}
		}
	}
	switch kind := w.Ref.GroupKind(); {
	case kind == role, kind == clusterRole && !w.isAggregatedRole():
		closeList(w.Body.Object, "rules", false)
	case kind == networkPolicy:
		typed, isTyped := w.Content.(*networkingv1.NetworkPolicy)
		closeList(object.MapAt(w.Body.Object, "spec"), "ingress", isTyped && typed.Spec.Ingress != nil)
		closeList(object.MapAt(w.Body.Object, "spec"), "egress", isTyped && typed.Spec.Egress != nil)
	}
}
