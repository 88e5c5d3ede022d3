package consumers

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

// view describes the objects that have been found.
func (f *Finder) view(ctx context.Context) (_ *View, err error) {
	// The attempt's own read, since the rotation's state comes from that version.
	own := f.secretRef(f.Secret.Name)
	if f.found[own], err = f.Attempt.Session.Get(ctx, own, apiclient.Any); err != nil {
		return nil, own.Wrap(err)
	}
	v, refs := &View{Reloading: f.Reloading}, slices.SortedFunc(maps.Keys(f.found), compareRefs)
	for _, ref := range refs {
		switch live, source := f.found[ref], (podconfig.Source{Kind: ref.Kind, Name: ref.Name}); {
		case ref.GroupKind() != object.Secret:
		case live == nil:
			v.Absent = append(v.Absent, source)
		case ref == own:
			v.Secrets = append(v.Secrets, describeSecret(source, live, Derived))
		default:
			if relation := f.Relate(live); relation != Unrelated {
				v.Secrets = append(v.Secrets, describeSecret(source, live, relation))
			}
		}
	}
	for _, ref := range refs {
		live := f.found[ref]
		if live == nil || !object.MayHavePods(ref.GroupKind()) {
			continue
		}
		sources := sourcesOf(live)
		usesAbsent := slices.ContainsFunc(v.Absent, func(source podconfig.Source) bool { _, isUsed := sources[source]; return isUsed })
		switch {
		case len(v.usedBy(sources)) == 0 && !usesAbsent, runsNothing(ref, live) && !v.mayStartOutdated(ref, sources):
		case ref.GroupKind() == object.Pod:
			v.Pods = append(v.Pods, describePod(ref, live, sources))
		default:
			w, err := f.describeWorkload(ctx, ref, live, sources)
			if err != nil {
				return nil, err
			}
			v.Workloads = append(v.Workloads, w)
		}
	}
	v.Recreating = slices.DeleteFunc(refs, func(ref object.Ref) bool {
		return ref.GroupKind() != object.ConfigMap || !isRecreating(f.found[ref], f.Secret.Namespace)
	})
	return v, nil
}

func describeSecret(source podconfig.Source, live *object.Live, relation Relation) Secret {
	return Secret{Source: source, Live: live, Digest: podconfig.Digest(live.Content()), Written: ownership.LastWrite(live), IsOutdated: relation == Outdated}
}

func describePod(ref object.Ref, live *object.Live, sources podconfig.Sources) Pod {
	u := live.Unstructured()
	controller := metav1.GetControllerOfNoCopy(u)
	return Pod{
		Ref: ref, Sources: sources, Labels: u.GetLabels(), Annotations: withDigests(u.GetAnnotations()),
		Created: u.GetCreationTimestamp().Time, IsOfJob: controller != nil && controller.Kind == object.Job.Kind,
	}
}

func (f *Finder) describeWorkload(ctx context.Context, ref object.Ref, live *object.Live, sources podconfig.Sources) (Workload, error) {
	annotations, _, _ := unstructured.NestedStringMap(live.Content(), "spec", "template", "metadata", "annotations")
	w := Workload{Ref: ref, Sources: sources, Annotations: withDigests(annotations)}
	status := f.health(ref, live)
	if w.HasUnknownStatus = isUnknown(status) && !f.Attempt.Identity.Owns(live); !w.HasUnknownStatus {
		w.Rollout = rollout(ref, live, status)
	}
	// A custom kind may have no selector, or one of another form.
	if podLabels, _, _ := unstructured.NestedStringMap(live.Content(), "spec", "template", "metadata", "labels"); len(podLabels) > 0 {
		w.Selector = labels.SelectorFromValidatedSet(podLabels)
	}
	if selector, _ := object.Selector(live.Content()); selector != nil && !selector.Empty() {
		w.Selector = selector
	}
	sidecars, err := f.sidecarDigests(ctx, ref, live, w.Annotations)
	w.RestartsFor = slices.Concat(sidecars, []podconfig.Digests{podconfig.Parse(live.Annotation(stored.ConfigAnnotation))})
	return w, err
}

func withDigests(annotations map[string]string) map[string]string {
	maps.DeleteFunc(annotations, func(name, _ string) bool { return !strings.HasPrefix(name, stored.ConfigAnnotation) })
	return annotations
}

// runsNothing holds for a pod that has ended, and for a workload without pods.
func runsNothing(ref object.Ref, live *object.Live) bool {
	switch status := object.MapAt(live.Content(), "status"); ref.GroupKind() {
	case object.Pod:
		return status["phase"] == string(corev1.PodSucceeded) || status["phase"] == string(corev1.PodFailed)
	case object.Job:
		return count(live, "active") == 0
	default:
		return object.MapAt(live.Content(), "spec")["replicas"] == int64(0) && count(live, "replicas") == 0
	}
}

// mayStartOutdated holds for a workload whose next pods would not read the present data, as after a hibernation.
func (v *View) mayStartOutdated(ref object.Ref, sources podconfig.Sources) bool {
	kind := ref.GroupKind()
	return kind != object.Pod && kind != object.Job && slices.ContainsFunc(v.usedBy(sources), func(s Secret) bool { return s.IsOutdated })
}

// rollout is stricter than health, for which a partition or the strategy OnDelete lets old pods count.
func rollout(ref object.Ref, live *object.Live, status health.Status) string {
	if status.State != health.Healthy {
		return cmp.Or(status.Message, "the workload is not healthy")
	}
	// The built-in kinds leave out a count of zero. A custom kind may have no such count.
	_, hasCount := object.MapAt(live.Content(), "status")["updatedReplicas"]
	if (hasCount || object.IsBuiltIn(ref.Group)) && count(live, "updatedReplicas") < count(live, "replicas") ||
		count(live, "updatedNumberScheduled") < count(live, "desiredNumberScheduled") {
		return "not all of its pods have been replaced"
	}
	return ""
}

// health asks the author's rules about a custom kind, whose status the built-in ones may not understand.
func (f *Finder) health(ref object.Ref, live *object.Live) health.Status {
	if object.IsBuiltIn(ref.Group) {
		return health.Check(live.Unstructured())
	}
	for _, c := range f.Attempt.Scope.Components() {
		if rule := c.Objects().HealthRule(ref); rule != nil {
			return rule(live.DeepCopy())
		}
	}
	return f.Attempt.Scope.Cluster().Health.Check(live.DeepCopy())
}

// isUnknown holds if the built-in rules cannot read a status.
func isUnknown(status health.Status) bool {
	return status.Reason == health.ReasonNoStatus || status.Reason == "UnknownPhase"
}

func count(live *object.Live, field string) int64 {
	n, _ := object.MapAt(live.Content(), "status")[field].(int64)
	return n
}
