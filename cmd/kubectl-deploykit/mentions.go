package main

import (
	"cmp"
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// This file finds what the objects of any kind may need: custom workloads, databases, certificates.

var snapshotKind = schema.GroupKind{Group: "snapshot.storage.k8s.io", Kind: "VolumeSnapshot"}

// kindsByWord has the kind that a field names, by a word in the field's name.
var kindsByWord = map[string]schema.GroupKind{
	"secret": {Kind: "Secret"}, "configmap": {Kind: "ConfigMap"}, "serviceaccount": {Kind: "ServiceAccount"},
	"claim": {Kind: claimKind}, "pvc": {Kind: claimKind}, "snapshot": snapshotKind,
}

// listOtherConsumers reads the custom resources, and the built-in kinds that are no workloads but name what they need.
// Beside an error, it returns what it could read.
func (c *connection) listOtherConsumers(ctx context.Context, namespace string) (consumers []consumer, unreadable error) {
	kinds, unreadable, err := c.listableKinds(false)
	for _, kind := range kinds {
		isBuiltIn := c.Scheme().IsGroupRegistered(kind.Group)
		if isBuiltIn && kind.Kind != "PodTemplate" && kind.Kind != "Ingress" {
			continue
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind)
		// Not even the role "admin" may list PodTemplates, and those start no pod by themselves.
		if err := c.List(ctx, list, client.InNamespace(namespace)); !isBuiltIn || !apierrors.IsForbidden(err) {
			unreadable = cmp.Or(unreadable, client.IgnoreNotFound(err))
		}
		for i := range list.Items {
			if uses := mentionsIn(&list.Items[i]); len(uses.objects)+len(uses.claimPrefixes) > 0 {
				consumers = append(consumers, consumer{reference: referenceTo(&list.Items[i]), uses: uses, isGuessed: true})
			}
		}
	}
	return consumers, cmp.Or(err, unreadable)
}

// mentionsIn returns what an object refers to, as far as the shape and the names of its fields tell.
func mentionsIn(obj *unstructured.Unstructured) references {
	r := references{namespace: obj.GetNamespace()}
	if isTaken, _, _ := unstructured.NestedBool(obj.Object, "status", "readyToUse"); isTaken && obj.GroupVersionKind().GroupKind() == snapshotKind {
		return r
	}
	for name, value := range obj.Object {
		if name != "metadata" && name != "status" && name != "kind" && name != "apiVersion" {
			r.addMentions(obj.GetName(), name, value)
		}
	}
	return r
}

// addMentions walks the value of a field of the named object.
func (r *references) addMentions(object, field string, value any) {
	switch value := value.(type) {
	case string:
		for word, kind := range kindsByWord {
			if strings.Contains(strings.ToLower(field), word) {
				r.add(kind.Group, kind.Kind, value)
			}
		}
	case []any:
		for _, item := range value {
			r.addMentions(object, field, item)
		}
	case map[string]any:
		r.addShaped(object, field, value)
		for name, inner := range value {
			if name == "name" {
				name = field // As in secretRef.name.
			}
			r.addMentions(object, name, inner)
		}
	}
}

// addShaped knows a pod's spec, a claim template and a reference with a kind.
func (r *references) addShaped(object, field string, value map[string]any) {
	text := func(path ...string) string {
		found, _, _ := unstructured.NestedString(value, path...)
		return found
	}
	var pod corev1.PodSpec
	if value["containers"] != nil && runtime.DefaultUnstructuredConverter.FromUnstructured(value, &pod) == nil {
		r.addPod(&pod)
	}
	if strings.HasPrefix(field, "volumeClaimTemplate") {
		r.claimPrefixes = append(r.claimPrefixes, text("metadata", "name")+"-"+object+"-")
	}
	if kind := text("kind"); kind != "" {
		r.add(cmp.Or(text("apiGroup"), text("group"), schema.FromAPIVersionAndKind(text("apiVersion"), kind).Group), kind, text("name"))
	}
}
