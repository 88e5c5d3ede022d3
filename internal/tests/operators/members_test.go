package operators_test

import (
	"context"
	"fmt"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/statefulset"
)

// formerMembers has the members that have left and not joined again, and formerLeaders the pods that have stepped down.
var formerMembers, formerLeaders sync.Map

// addMembers makes the set a database whose first pod leads. A member that has left is in sync only after a Join, so
// an owner without that never becomes ready.
func (p *part) addMembers(v *statefulset.Values) {
	key := func(pod string) string { return fmt.Sprint(p.owner.UID, p.scope.Namespace(), pod) }
	v.StatefulSet.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
	v.Members = &statefulset.Members{
		Inspect: func(_ context.Context, pod *corev1.Pod) (statefulset.Member, error) {
			_, hasLeft := formerMembers.Load(key(pod.Name))
			_, hasSteppedDown := formerLeaders.Load(pod.UID)
			return statefulset.Member{Leader: strings.HasSuffix(pod.Name, "-0") && !hasSteppedDown, InSync: !hasLeft}, nil
		},
		StepDown: func(_ context.Context, pod *corev1.Pod) error { formerLeaders.Store(pod.UID, true); return nil },
		Join:     func(_ context.Context, pod string) error { formerMembers.Delete(key(pod)); return nil },
		Leave:    func(_ context.Context, pod string) error { formerMembers.Store(key(pod), true); return nil },
	}
}
