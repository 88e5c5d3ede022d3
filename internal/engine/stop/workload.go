package stop

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the pure part: what stops and starts each kind.

var (
	replicasPath   = []string{"spec", "replicas"}
	suspendPath    = []string{"spec", "suspend"}
	noNodePath     = []string{"spec", "template", "spec", "nodeSelector", stored.StoppedNodeLabel}
	whenScaledPath = []string{"spec", "persistentVolumeClaimRetentionPolicy", "whenScaled"}
)

// deletesClaims follows the replicas in the annotation of a StatefulSet whose policy has had to change.
const deletesClaims = " Delete"

// MayHavePods adds the one kind that package object leaves out.
func MayHavePods(kind schema.GroupKind) bool {
	return object.MayHavePods(kind) || kind == schema.GroupKind{Kind: "ReplicationController"}
}

// scales is true of a custom kind only if it is laid out like a Deployment.
func scales(kind schema.GroupKind, content fields.Map) bool {
	spec := object.MapAt(content, "spec")
	return kind != object.Job && spec["replicas"] != nil && spec["template"] != nil && spec["selector"] != nil ||
		kind.Group == "apps" && kind != object.DaemonSet
}

// IsStopped reports whether an object is set to start no pod.
func IsStopped(kind schema.GroupKind, content fields.Map) bool {
	switch spec := object.MapAt(content, "spec"); kind {
	case object.CronJob, object.Job:
		return spec["suspend"] == true
	case object.DaemonSet:
		_, isSet, _ := unstructured.NestedFieldNoCopy(content, noNodePath...)
		return isSet
	default:
		return spec["replicas"] == int64(0)
	}
}

// Claims returns the claims that an object's pods have. A claim template counts with the prefix of its claims' names,
// which ends in a dash.
func Claims(content fields.Map) (claims []string) {
	spec := object.MapAt(content, "spec")
	for _, pod := range podconfig.PodSpecs(spec) {
		for _, volume := range podconfig.Items(pod, "volumes") {
			if claim, _ := object.MapAt(volume, "persistentVolumeClaim")["claimName"].(string); claim != "" {
				claims = append(claims, claim)
			}
		}
	}
	for _, template := range podconfig.Items(spec, "volumeClaimTemplates") {
		claims = append(claims, nameOf(template)+"-"+nameOf(content)+"-")
	}
	return claims
}

func nameOf(content fields.Map) string {
	name, _ := object.MapAt(content, "metadata")["name"].(string)
	return name
}

// halt changes u so that it starts no pod, and notes on it what start needs. If someone has started it meanwhile, the
// first note stands.
func halt(u *unstructured.Unstructured) {
	kind := u.GroupVersionKind().GroupKind()
	if IsStopped(kind, u.Object) {
		return
	}
	before, deletes := strings.CutSuffix(u.GetAnnotations()[stored.BeforeMigrationAnnotation], deletesClaims)
	switch kind {
	case object.CronJob:
		before = cmp.Or(before, "false")
		set(u, true, suspendPath)
	case object.DaemonSet:
		before = "all"
		set(u, "true", noNodePath)
	default:
		replicas, isSet, _ := unstructured.NestedInt64(u.Object, replicasPath...)
		if !isSet {
			replicas = 1
		}
		before = cmp.Or(before, strconv.FormatInt(replicas, 10))
		set(u, int64(0), replicasPath)
		// Kubernetes would delete every claim of the set.
		if policy, _, _ := unstructured.NestedString(u.Object, whenScaledPath...); policy == "Delete" || deletes {
			before += deletesClaims
			set(u, "Retain", whenScaledPath)
		}
	}
	object.SetAnnotation(u, stored.BeforeMigrationAnnotation, before)
}

// haltForMigration takes over from a hibernation, since only a restore knows when the claims have their files.
func haltForMigration(u *unstructured.Unstructured) {
	halt(u)
	if u.GetAnnotations()[stored.HibernatedAnnotation] != "" {
		object.RemoveAnnotation(u, stored.HibernatedAnnotation)
	}
}

// haltForHibernation also notes that an object has been stopped already, so that it stays so whoever starts it meanwhile.
// What a migration has stopped stays the migration's.
func haltForHibernation(u *unstructured.Unstructured, now time.Time) {
	wasNoted := u.GetAnnotations()[stored.BeforeMigrationAnnotation] != ""
	if halt(u); wasNoted {
		return
	}
	if u.GetAnnotations()[stored.BeforeMigrationAnnotation] == "" {
		before := "0"
		if u.GroupVersionKind().GroupKind() == object.CronJob {
			before = "true"
		}
		object.SetAnnotation(u, stored.BeforeMigrationAnnotation, before)
	}
	object.SetAnnotation(u, stored.HibernatedAnnotation, now.UTC().Format(time.RFC3339Nano))
}

// startAfterHibernation notes the time on a CronJob, whose runs were not due while it was suspended.
func startAfterHibernation(u *unstructured.Unstructured, now time.Time) {
	halt(u) // Whoever has started it meanwhile does not choose the replicas.
	start(u)
	object.RemoveAnnotation(u, stored.HibernatedAnnotation)
	if u.GroupVersionKind().GroupKind() == object.CronJob {
		object.SetAnnotation(u, stored.ResumedAnnotation, now.UTC().Format(time.RFC3339))
	}
}

// start undoes halt.
func start(u *unstructured.Unstructured) {
	before, deletes := strings.CutSuffix(u.GetAnnotations()[stored.BeforeMigrationAnnotation], deletesClaims)
	object.RemoveAnnotation(u, stored.BeforeMigrationAnnotation)
	switch kind := u.GroupVersionKind().GroupKind(); {
	case !IsStopped(kind, u.Object): // Someone has started it already.
	case kind == object.CronJob:
		set(u, before == "true", suspendPath)
	case kind == object.DaemonSet:
		unstructured.RemoveNestedField(u.Object, noNodePath...)
	default:
		if replicas, err := strconv.ParseInt(before, 10, 32); err == nil && replicas > 0 {
			if set(u, replicas, replicasPath); deletes {
				set(u, "Delete", whenScaledPath)
			}
		}
	}
}

func set[T bool | string | int64](u *unstructured.Unstructured, value T, path []string) {
	_ = unstructured.SetNestedField(u.Object, value, path...) // The server has validated the path.
}

// reportsPods reports whether a stopped workload's status has not caught up.
func reportsPods(live *object.Live) bool {
	status := object.MapAt(live.Content(), "status")
	if observed, isKnown := status["observedGeneration"].(int64); isKnown && observed < live.Unstructured().GetGeneration() {
		return true
	}
	return slices.ContainsFunc([]string{"replicas", "currentNumberScheduled", "numberMisscheduled"}, func(field string) bool {
		count, _ := status[field].(int64)
		return count > 0
	})
}
