package guard

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
)

// MayBeUsed reports whether a pod can refer to objects of a kind.
func MayBeUsed(kind schema.GroupKind) bool {
	return kind == object.ConfigMap || kind == object.Secret || kind == object.ServiceAccount || kind == object.PersistentVolumeClaim
}

// needs are the objects in a namespace without which some pods cannot start. An optional reference is not among them.
type needs struct{ sets.Set[podconfig.Source] }

func (n needs) include(ref object.Ref) bool {
	return n.Has(podconfig.Source{Kind: ref.Kind, Name: ref.Name})
}

// needsOf returns what a pod needs until it has ended, or what the pods need that an object of any kind can still start.
func needsOf(live *object.Live) needs {
	return object.Derive(live, func() needs {
		if !mayRun(live) {
			return needs{}
		}
		return needsIn(object.MapAt(live.Content(), "spec"))
	})
}

func mayRun(live *object.Live) bool {
	status := object.MapAt(live.Content(), "status")
	switch kind := refOf(live).GroupKind(); {
	case kind == object.Pod:
		return status["phase"] != "Succeeded" && status["phase"] != "Failed"
	case live.Terminating():
		return false
	case kind == object.Job:
		return !slices.ContainsFunc(podconfig.Items(status, "conditions"), func(c fields.Map) bool {
			return (c["type"] == "Complete" || c["type"] == "Failed") && c["status"] == "True"
		})
	case kind == object.ReplicaSet:
		// A Deployment keeps its earlier templates that way.
		return object.MapAt(live.Content(), "spec")["replicas"] != int64(0)
	default:
		return true
	}
}

func needsIn(spec fields.Map) needs {
	found := needs{sets.New[podconfig.Source]()}
	for _, pod := range podconfig.PodSpecs(spec) {
		found.addPod(pod)
	}
	return found
}

func (n needs) addPod(pod fields.Map) {
	for source, isNeeded := range podconfig.SourcesOf(pod) {
		if isNeeded {
			n.Insert(source)
		}
	}
	n.add(object.ServiceAccount, pod, "serviceAccountName")
	for _, secret := range podconfig.Items(pod, "imagePullSecrets") {
		n.add(object.Secret, secret, "name")
	}
	for _, volume := range podconfig.Items(pod, "volumes") {
		n.add(object.PersistentVolumeClaim, object.MapAt(volume, "persistentVolumeClaim"), "claimName")
		n.add(object.Secret, object.MapAt(volume, "azureFile"), "secretName")
		for driver := range volume {
			n.add(object.Secret, object.MapAt(volume, driver, "secretRef"), "name")
			n.add(object.Secret, object.MapAt(volume, driver, "nodePublishSecretRef"), "name")
		}
	}
}

func (n needs) add(kind schema.GroupKind, reference fields.Map, field string) {
	if name, _ := reference[field].(string); name != "" {
		n.Insert(podconfig.Source{Kind: kind.Kind, Name: name})
	}
}
