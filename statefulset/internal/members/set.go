package members

import (
	"cmp"
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Hooks are the author's. Package statefulset describes them.
type Hooks struct {
	Inspect     func(context.Context, *corev1.Pod) (Inspection, error)
	StepDown    func(context.Context, *corev1.Pod) error
	Join, Leave func(context.Context, string) error
	Timeout     time.Duration
}

// Set is a StatefulSet with members, in one call of one of its component's hooks.
type Set struct {
	Hooks
	Handle *kube.Handle
	// Desired has the replicas and the retention policy that the author wants.
	Desired *appsv1.StatefulSet
}

func (s *Set) wanted() int32 { return *s.Desired.Spec.Replicas }

func (s *Set) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.Desired.Namespace, Name: name}
}

// ToApply returns the set that leaves each pod's fate to this package. Live is blank for a set that does not exist.
func (s *Set) ToApply(ctx context.Context, live *appsv1.StatefulSet) (*appsv1.StatefulSet, error) {
	replicas, err := s.Replicas(ctx, live)
	set := s.Desired.DeepCopy()
	Forget(set)
	set.Spec.Replicas, set.Spec.UpdateStrategy = &replicas, appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
	// Kubernetes would also delete the claims of members that have not left.
	set.Spec.PersistentVolumeClaimRetentionPolicy = cmp.Or(set.Spec.PersistentVolumeClaimRetentionPolicy, &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	if set.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled = appsv1.RetainPersistentVolumeClaimRetentionPolicyType; s.deletesClaims() {
		metav1.SetMetaDataAnnotation(&set.ObjectMeta, stored.WhenScaledAnnotation, string(appsv1.DeletePersistentVolumeClaimRetentionPolicyType))
	}
	return set, err
}

// Replicas returns how many pods the set is to have now. Zero wanted replicas are a pause, in which no member leaves.
func (s *Set) Replicas(ctx context.Context, live *appsv1.StatefulSet) (int32, error) {
	state, err := s.stateOf(ctx, live)
	if err == nil && exists(live) && FirstOrdinal(live) != FirstOrdinal(s.Desired) {
		err = component.Invalid("StatefulSet.Spec.Ordinals", "cannot change for a set with Members: ask for the start %d again", FirstOrdinal(live))
	}
	if s.wanted() == 0 || s.Handle.Planning() && exists(live) { // A plan shows where the steps lead.
		return s.wanted(), err
	}
	return state.Count, err
}

func exists(live *appsv1.StatefulSet) bool { return live.Spec.Selector != nil }

// stateOf also knows the members of a set that is absent, or has never said how many it has.
func (s *Set) stateOf(ctx context.Context, live *appsv1.StatefulSet) (state State, err error) {
	if exists(live) {
		state, err = StateOf(live)
	}
	if err == nil && state.Count == 0 && s.wanted() > 0 {
		state.Count, err = s.firstCount(ctx, exists(live))
	}
	return state, err
}

// Adopt stores the state on a live set that has none, before its replicas can change.
func (s *Set) Adopt(ctx context.Context, live *appsv1.StatefulSet) error {
	state, err := s.stateOf(ctx, live)
	if err != nil || s.Handle.Planning() || live.Annotations[stored.MembersAnnotation] == fmt.Sprint(state.Count) {
		return err
	}
	return s.store(ctx, live, state)
}

func (s *Set) store(ctx context.Context, live *appsv1.StatefulSet, state State) error {
	return s.Handle.Patch(ctx, live, func() { state.writeTo(live) })
}

// Advance does the next thing that the members need, and returns how they stand then. While they are settled, it
// sends no request and calls no hook.
func (s *Set) Advance(ctx context.Context, live *appsv1.StatefulSet) (component.Observation, error) {
	before, err := s.report(ctx)
	if err != nil {
		return component.Observation{}, err
	}
	if err := s.Adopt(ctx, live); err != nil {
		return component.Observation{}, err
	}
	state, err := StateOf(live)
	if err != nil {
		return component.Observation{}, err
	}
	if s.wanted() == 0 && !s.Handle.Planning() {
		return component.Observation{Done: true}, stored.MembersNote.Set(ctx, s.Handle, stored.MembersReport{Count: cmp.Or(state.Count, before.Count)})
	}
	if s.wanted() == 0 || s.isSettled(live, state, before) {
		return component.Observation{Done: true}, nil
	}
	if s.Handle.Planning() {
		return component.Observation{Done: true}, s.plan(ctx, live, state)
	}
	v, err := s.look(ctx, live, state)
	if pending, isPending := component.AsPending(err); isPending {
		return pending.Observation, nil
	} else if err != nil {
		return component.Observation{}, err
	}
	p := &pass{Set: s, live: live, view: v}
	seen, err := p.run(ctx)
	if err != nil {
		return seen, err
	}
	return seen, p.note(ctx, seen.Done, before)
}

// IsSettled goes by the last report, and only reads.
func (s *Set) IsSettled(ctx context.Context, live *appsv1.StatefulSet) (bool, error) {
	report, reportErr := s.report(ctx)
	state, err := StateOf(live)
	return s.wanted() == 0 || s.isSettled(live, state, report), cmp.Or(reportErr, err)
}

func (s *Set) isSettled(live *appsv1.StatefulSet, state State, report stored.MembersReport) bool {
	status, count := &live.Status, state.Count
	return report.Settled == versionOf(live) && count == s.wanted() && state.Change.Step == "" && len(state.Rebuilds) == 0 &&
		status.ObservedGeneration == live.Generation && status.Replicas == count && status.UpdatedReplicas == count && status.ReadyReplicas == count
}

func versionOf(set *appsv1.StatefulSet) string { return fmt.Sprintf("%s/%d", set.UID, set.Generation) }
