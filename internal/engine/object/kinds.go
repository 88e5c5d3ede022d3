package object

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes/scheme"
)

// The kinds that the engine treats specially.
var (
	ConfigMap             = schema.GroupKind{Kind: "ConfigMap"}
	Namespace             = schema.GroupKind{Kind: "Namespace"}
	PersistentVolume      = schema.GroupKind{Kind: "PersistentVolume"}
	PersistentVolumeClaim = schema.GroupKind{Kind: "PersistentVolumeClaim"}
	Pod                   = schema.GroupKind{Kind: "Pod"}
	Secret                = schema.GroupKind{Kind: "Secret"}
	Service               = schema.GroupKind{Kind: "Service"}
	ServiceAccount        = schema.GroupKind{Kind: "ServiceAccount"}
	DaemonSet             = schema.GroupKind{Group: "apps", Kind: "DaemonSet"}
	ReplicaSet            = schema.GroupKind{Group: "apps", Kind: "ReplicaSet"}
	StatefulSet           = schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	VolumeSnapshot        = schema.GroupKind{Group: "snapshot.storage.k8s.io", Kind: "VolumeSnapshot"}
	CronJob               = schema.GroupKind{Group: "batch", Kind: "CronJob"}
	CRD                   = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	Job                   = schema.GroupKind{Group: "batch", Kind: "Job"}
)

// IsBuiltIn reports whether the API server itself serves a group. A suffix does not tell: many CRDs are under k8s.io.
func IsBuiltIn(group string) bool { return builtInGroups()[group] }

// builtInGroups does not ask client-go's shared scheme, to which programs add their own kinds.
var builtInGroups = sync.OnceValue(func() map[string]bool {
	own := runtime.NewScheme()
	utilruntime.Must(scheme.AddToScheme(own))
	groups := map[string]bool{CRD.Group: true, "apiregistration.k8s.io": true}
	for kind := range own.AllKnownTypes() {
		groups[kind.Group] = true
	}
	return groups
})

// HoldsData reports whether deleting an object of a kind deletes data.
func HoldsData(kind schema.GroupKind) bool {
	switch kind.Group {
	case "":
		return kind == PersistentVolumeClaim || kind == PersistentVolume || kind == Namespace
	case VolumeSnapshot.Group, "groupsnapshot.storage.k8s.io":
		return !strings.HasSuffix(kind.Kind, "Class")
	case "core.gardener.cloud", "extensions.gardener.cloud":
		return kind.Kind == "BackupEntry" || kind.Kind == "BackupBucket"
	default:
		return kind == CRD
	}
}

// MayHavePods reports whether objects of a kind may have a pod's spec in them.
func MayHavePods(kind schema.GroupKind) bool {
	return kind == Pod || kind == CronJob || RunsPods(kind) || !IsBuiltIn(kind.Group)
}

// RunsPods reports whether objects of a kind have a pod template and a selector.
func RunsPods(kind schema.GroupKind) bool {
	return kind == Job || kind.Group == "apps" && kind.Kind != "ControllerRevision"
}

// MayRollPods reports whether a change of spec.template may replace the pods of a kind.
func MayRollPods(kind schema.GroupKind) bool {
	return !IsBuiltIn(kind.Group) || kind.Group == "apps" && kind.Kind != "ReplicaSet"
}

// HasKnownLists reports whether package fields knows the list keys of a kind.
func HasKnownLists(kind schema.GroupKind) bool {
	return kind.Group == "" || kind.Group == "apps" || kind.Group == "batch"
}

// DefinesKinds reports whether objects of a kind make the server serve further kinds.
func DefinesKinds(kind schema.GroupKind) bool { return kind == CRD || kind.Kind == "APIService" }
