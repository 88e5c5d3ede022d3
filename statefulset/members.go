package statefulset

import (
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// RebuildAnnotation names pods of a StatefulSet with [Members], separated by commas. One after the other, each one's
// member leaves, loses its claims and their data, and joins again. A name is removed when its member has left; remove it before that to call the rebuild off.
const RebuildAnnotation = stored.RebuildAnnotation

// Members has the hooks by which a set is rolled, grown and shrunk one member at a time. All but Inspect are optional.
// Each may be called again after it has succeeded, and may return [component.Pending]. None is called in a plan, or
// while the set is ready and unchanged.
type Members struct {
	// Inspect asks the application about the member in a pod that is ready. It is called for all pods at once.
	// An error means that the member is not in sync.
	Inspect func(ctx context.Context, pod *corev1.Pod) (Member, error)
	// StepDown asks the leader to hand over. The pod goes once Inspect no longer calls it the leader.
	StepDown func(ctx context.Context, pod *corev1.Pod) error
	// Join adds a member before its pod is made. It is not called for the members of the first deployment. In a rebuild,
	// it comes when the old pod and claims have gone, and Kubernetes may have made the new pod by then.
	// It is also called for a member that is in sync, to take back a Leave that has not succeeded.
	Join func(ctx context.Context, podName string) error
	// Leave removes a member for good, before its pod goes. It must succeed for one that has left, or has never joined.
	// It is not called for a teardown, a migration, a hibernation or zero replicas.
	Leave func(ctx context.Context, podName string) error
	// Timeout limits each call of a hook. The default is five seconds. For longer work, return [component.Pending].
	Timeout time.Duration
}

// Member is what the application says about one of its members.
type Member struct {
	// Leader says that the member should go last, and hand over before.
	Leader bool
	// InSync says that the member has caught up, so that the application can do without another for a while.
	InSync bool
}

// Members returns how the members were last seen. They are inspected during a change, and not while the set is idle.
func (c *StatefulSet) Members(ctx context.Context) (all []kube.MemberStatus, err error) {
	err = c.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		report, err := stored.MembersNote.Get(ctx, h)
		all = nil
		for _, m := range report.Members {
			all = append(all, kube.MemberStatus(m))
		}
		return err
	})
	return all, err
}

func (m *Members) check(set *appsv1.StatefulSet, p kube.Policy) error {
	switch {
	case m == nil:
		return nil
	case m.Inspect == nil:
		return component.Invalid("Members.Inspect", "must be set")
	case set.Spec.Replicas == nil || *set.Spec.Replicas < 0:
		return component.Invalid("StatefulSet.Spec.Replicas", "must be set for Members, and must not be negative")
	case p.Shared, p.Replace, p.CreateOnly, slices.ContainsFunc(p.CreateOnlyFields, freezesMembers):
		return component.Invalid("Policy", "Members decide on each pod: unset Shared, Replace and CreateOnly, and keep replicas and updateStrategy out of CreateOnlyFields")
	default:
		return check.NotNegative("Members.Timeout", m.Timeout)
	}
}

func freezesMembers(path string) bool {
	pattern, err := fields.ParsePattern(path) // The apply refuses a bad path.
	return err == nil && pattern[0].Field == "spec" && (len(pattern) == 1 || pattern[1].Field == "replicas" || pattern[1].Field == "updateStrategy")
}

func (m *Members) permissions(namespace string) component.Permissions {
	if m == nil {
		return nil
	}
	return component.Permissions{component.Allow(namespace, "", "persistentvolumeclaims", "delete")}
}
