package statefulset

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/statefulset/internal/members"
)

// RebuildAnnotation, on a StatefulSet with [Members], names pods, separated by commas. One after the other, each one's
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

func (c *StatefulSet) memberSet(h *kube.Handle) *members.Set {
	m := c.members
	inspect := func(ctx context.Context, pod *corev1.Pod) (members.Inspection, error) {
		found, err := m.Inspect(ctx, pod)
		return members.Inspection(found), err
	}
	return &members.Set{Handle: h, Desired: c.desired, Hooks: members.Hooks{Inspect: inspect, StepDown: m.StepDown, Join: m.Join, Leave: m.Leave, Timeout: m.Timeout}}
}

// running returns the live set, or nil if it is not the component's, is going, or has been stopped.
func (c *StatefulSet) running(ctx context.Context, h *kube.Handle) (*appsv1.StatefulSet, error) {
	live := c.blank()
	if presence, err := h.Get(ctx, live); presence != kube.Ours || live.DeletionTimestamp != nil || live.Annotations[stored.BeforeMigrationAnnotation] != "" {
		return nil, err
	}
	return live, nil
}

// applyMembers goes on with the members while a new template is held, since an earlier change may be under way.
func (c *StatefulSet) applyMembers(ctx context.Context, h *kube.Handle, live *appsv1.StatefulSet) error {
	err := c.applyReplicas(ctx, h, live)
	held, isPending := component.AsPending(err)
	if !isPending || !held.Held {
		return err
	}
	seen, err := c.advance(ctx, h)
	if err != nil {
		return err
	}
	seen = members.Beside(held.Observation, seen)
	summary, err := c.memberSet(h).Summary(ctx)
	seen.Message = strings.TrimSuffix(seen.Message+"; "+summary, "; ")
	return cmp.Or[error](err, &component.PendingError{Observation: seen})
}

// applyReplicas applies the set with a pod for each member. Live is blank if the set is absent.
func (c *StatefulSet) applyReplicas(ctx context.Context, h *kube.Handle, live *appsv1.StatefulSet) error {
	if !h.Recording() {
		return component.Invalid("scope", "Members need the record: do not use kube.WithoutRecord")
	}
	set := c.memberSet(h)
	if ours, err := c.running(ctx, h); err != nil {
		return err
	} else if ours != nil {
		if err := set.Adopt(ctx, ours); err != nil {
			return err
		}
		live = ours
	}
	desired, err := set.ToApply(ctx, live)
	if err != nil {
		return err
	}
	return h.Apply(ctx, c.policy.For(c.withLiveTemplates(desired, live))...)
}

// progressMembers also gives a wait the pod of a member that has joined since Deploy, and takes that of one that has left.
func (c *StatefulSet) progressMembers(ctx context.Context, h *kube.Handle) error {
	live, err := c.running(ctx, h)
	if err != nil || live == nil {
		return err
	}
	replicas, err := c.memberSet(h).Replicas(ctx, live)
	if err == nil && replicas != *live.Spec.Replicas {
		err = c.applyReplicas(ctx, h, live)
	}
	if err == nil {
		_, err = c.advance(ctx, h)
	}
	return err
}

func (c *StatefulSet) advance(ctx context.Context, h *kube.Handle) (component.Observation, error) {
	live, err := c.running(ctx, h)
	if err != nil || live == nil {
		return component.Observation{Done: true}, err
	}
	seen, err := c.memberSet(h).Advance(ctx, live)
	if h.Planning() {
		return seen, err
	}
	if c.lastPass.Store(&seen); c.policy.SkipWait && seen.RetryAfter > 0 {
		h.RetryAfter(seen.RetryAfter)
	}
	return seen, err
}

// readyMembers takes the result of the check of the set's health.
func (c *StatefulSet) readyMembers(ctx context.Context, h *kube.Handle, unhealthy error) error {
	rollout, isPending := component.AsPending(unhealthy)
	live, err := c.running(ctx, h)
	if err != nil || live == nil || unhealthy != nil && !isPending || c.policy.SkipWait {
		return cmp.Or(err, unhealthy)
	}
	isSettled, err := c.memberSet(h).IsSettled(ctx, live)
	summary, summaryErr := c.memberSet(h).Summary(ctx)
	if err = cmp.Or(err, summaryErr); err != nil || isSettled {
		h.Remark("", summary)
		return cmp.Or(err, unhealthy)
	}
	seen := component.Observation{Reason: "NotInspected", Message: "the members have not been inspected since the set has changed", RetryAfter: time.Second}
	if last := c.lastPass.Load(); last != nil && !last.Done && last.Message != "" {
		seen = *last
	} else if isPending {
		seen.Reason, seen.Message = rollout.Reason, rollout.Message
	}
	if isPending && rollout.Warning && seen.Message != rollout.Message {
		seen.Reason, seen.Message = rollout.Reason, seen.Message+"; "+rollout.Message
	}
	if isPending && !seen.Held {
		seen.Warning, seen.RetryAfter = seen.Warning || rollout.Warning, cmp.Or(seen.RetryAfter, rollout.RetryAfter)
	}
	if summary != "" {
		seen.Message += "; " + summary
	}
	return &component.PendingError{Observation: seen}
}

// forgetMembers is for a set whose Members have been turned off.
func (c *StatefulSet) forgetMembers(ctx context.Context, h *kube.Handle, live *appsv1.StatefulSet) error {
	if live.Annotations[stored.MembersAnnotation] == "" {
		return nil
	}
	if err := h.SetNote(ctx, string(stored.MembersNote), ""); err != nil {
		return err
	}
	return h.Patch(ctx, live, func() { members.Forget(live) })
}
