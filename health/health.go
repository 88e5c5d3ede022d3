// Package health says whether a Kubernetes object is doing its job, from the object alone.
//
// It has exact rules for the built-in kinds and for those of well-known operators, and reads any other status by
// convention. [Checks] adds rules of your own. Nothing here reads a cluster or a clock.
package health

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Func judges the objects of one kind. It must not modify its argument, which may belong to a cache.
type Func func(*unstructured.Unstructured) Status

// Checks replaces the built-in rules for the kinds that it lists. A key without a Kind stands for the other kinds
// of its group. A nil Checks applies the built-in rules alone.
type Checks map[schema.GroupKind]Func

// Check judges a typed or unstructured object by the built-in rules. It does not modify obj.
func Check(obj runtime.Object) Status { return Checks(nil).Check(obj) }

// Check judges obj by the Func for its kind, or else by the built-in rules.
//
// A Go type of your own does not reveal its API group when TypeMeta is empty. It is then matched by the type's name,
// provided that one custom kind in c has that name.
func (c Checks) Check(obj runtime.Object) Status {
	content, err := contentOf(obj)
	if err != nil {
		return Status{Failed, "InvalidObject", err.Error()}
	}
	kind := kindOf(obj)
	if check := c.find(kind); check != nil {
		return check(&unstructured.Unstructured{Object: content})
	}
	return judge(kind, content)
}

func (c Checks) find(kind schema.GroupKind) Func {
	if kind.Group != unknownGroup {
		if check := c[kind]; check != nil {
			return check
		}
		return c[schema.GroupKind{Group: kind.Group}]
	}
	var found Func
	for candidate, check := range c {
		if candidate.Kind != kind.Kind || builtInGroups.Has(candidate.Group) {
			continue
		}
		if found != nil {
			return func(*unstructured.Unstructured) Status {
				return Status{Failed, "AmbiguousKind", fmt.Sprintf("several groups have a check for %s: set the object's apiVersion", kind.Kind)}
			}
		}
		found = check
	}
	return found
}

// rule judges the objects of a kind.
type rule func(fields) Status

var rules = map[schema.GroupKind]rule{
	{Kind: "Namespace"}:             namespace,
	{Kind: "PersistentVolume"}:      volume,
	{Kind: "PersistentVolumeClaim"}: claim,
	{Kind: "Pod"}:                   pod,
	{Kind: "ReplicationController"}: replicaSet,
	{Kind: "Service"}:               service,

	{Group: "apps", Kind: "DaemonSet"}:   daemonSet,
	{Group: "apps", Kind: "Deployment"}:  deployment,
	{Group: "apps", Kind: "ReplicaSet"}:  replicaSet,
	{Group: "apps", Kind: "StatefulSet"}: statefulSet,
	{Group: "batch", Kind: "CronJob"}:    cronJob,
	{Group: "batch", Kind: "Job"}:        job,

	{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}: definition,
	{Group: "apiregistration.k8s.io", Kind: "APIService"}:             apiService,
	{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"}:           autoscaler,
	{Group: "networking.k8s.io", Kind: "Ingress"}:                     loadBalancer,
	{Group: "policy", Kind: "PodDisruptionBudget"}:                    disruptionBudget,
}

func judge(kind schema.GroupKind, obj fields) Status {
	if obj.at("metadata").text("deletionTimestamp") != "" {
		return terminating(obj)
	}
	if rule, ok := rules[kind]; ok {
		return rule(obj)
	}
	if builtInGroups.Has(kind.Group) {
		return healthy
	}
	if rule := operatorRule(kind); rule != nil {
		return rule(obj)
	}
	return byStatus(kind, obj)
}

// byStatus judges a kind without an exact rule.
func byStatus(kind schema.GroupKind, obj fields) Status {
	switch paused, isPaused := switchedOff(obj); {
	case isPaused:
		return paused
	case isBlank(obj["status"]):
		return noStatus
	case reportsLastOperation(kind, obj):
		return lastOperation(obj)
	default:
		return byConvention(kind.Kind, obj)
	}
}

// terminating hides an earlier verdict, good or bad, since a successor may be about to take the object's name.
// Only a problem with the deletion itself shows.
func terminating(obj fields) Status {
	if obj.at("status").at("lastOperation").text("type") == "Delete" {
		if s := lastOperation(obj); s.State == Degraded || s.State == Failed {
			return s
		}
	}
	return Status{Progressing, "Terminating", "the object is being deleted"}
}
