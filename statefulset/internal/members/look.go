package members

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
)

// look is pending while the set's status cannot be trusted. It asks the server, since the watch may be behind.
func (s *Set) look(ctx context.Context, live *appsv1.StatefulSet, state State) (*view, error) {
	if live.Status.ObservedGeneration < live.Generation || live.Status.UpdateRevision == "" {
		return nil, component.Pending("NotObserved", "the StatefulSet's controller has not seen the present spec")
	}
	v := &view{State: state, wanted: s.wanted(), canStepDown: s.StepDown != nil}
	var err error
	if v.members, v.next, err = s.listMembers(ctx, live, state.Count); err != nil {
		return nil, err
	}
	var inspections sync.WaitGroup
	for i := range v.members {
		if m := &v.members[i]; m.serves() && (m.name != state.Change.Pod || state.Change.Step != stored.MemberLeft) {
			inspections.Go(func() { m.Inspection, m.inspectErr = s.inspect(ctx, m.pod) })
		}
	}
	inspections.Wait()
	return v, ctx.Err()
}

func (s *Set) listMembers(ctx context.Context, live *appsv1.StatefulSet, count int32) (members []member, next member, err error) {
	pods, err := s.Handle.Pods(ctx, live)
	minReady, now := time.Duration(live.Spec.MinReadySeconds)*time.Second, time.Now() // The pods' times are not the scope's.
	for position := range count + 1 {
		m := member{name: podName(live, position)}
		if i := slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Name == m.name && metav1.IsControlledBy(&pod, live) }); i >= 0 {
			m.pod, m.condition = &pods[i], conditionOf(&pods[i], minReady, now)
			m.isOutdated = m.pod.DeletionTimestamp == nil && m.pod.Labels[appsv1.StatefulSetRevisionLabel] != live.Status.UpdateRevision
		}
		members = append(members, m)
	}
	return members[:count], members[count], err
}

// confirm comes before an action, and is pending if the set or a pod has changed while the members were inspected.
func (p *pass) confirm(ctx context.Context) error {
	current := &appsv1.StatefulSet{ObjectMeta: p.metadata(p.live.Name)}
	if err := p.Handle.Fetch(ctx, current); err != nil {
		return err
	}
	members, _, err := p.listMembers(ctx, p.live, p.Count)
	isSame := func(a, b member) bool { return a.serves() == b.serves() && uidOf(a.pod) == uidOf(b.pod) }
	if err == nil && (versionOf(current) != versionOf(p.live) || !maps.Equal(current.Annotations, p.live.Annotations) || !slices.EqualFunc(members, p.members, isSame)) {
		return &component.PendingError{Observation: component.Observation{Message: "the pods have just changed", RetryAfter: soon}}
	}
	return err
}

func uidOf(pod *corev1.Pod) string {
	if pod == nil {
		return ""
	}
	return string(pod.UID)
}
