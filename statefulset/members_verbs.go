package statefulset

import (
	"cmp"
	"context"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/statefulset/internal/members"
)

// This file ties package members into the component's Deploy, Progress and Ready.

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
	summary, err := c.memberSet(h).Summary(ctx)
	return cmp.Or(err, withSummary(members.Beside(held.Observation, seen), summary))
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
	if err != nil || h.Planning() {
		return seen, err
	}
	if c.lastPass.Store(&seen); c.policy.SkipWait && seen.RetryAfter > 0 {
		h.RetryAfter(seen.RetryAfter)
	}
	return seen, nil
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
	return withSummary(unsettled(c.lastPass.Load(), rollout), summary)
}

// unsettled puts what the last pass has found before what the set's health says. Either may be nil.
func unsettled(last *component.Observation, health *component.PendingError) component.Observation {
	switch {
	case (last == nil || last.Done) && health != nil:
		return health.Observation
	case last == nil || last.Done:
		return component.Observation{Reason: "NotInspected", Message: "the members have not been inspected since the set has changed", RetryAfter: time.Second}
	case health == nil:
		return *last
	}
	seen := *last
	if health.Warning { // It says why a pod does not start.
		seen.Reason, seen.Message, seen.Warning = health.Reason, seen.Message+"; "+health.Message, true
	}
	if !seen.Held {
		seen.RetryAfter = cmp.Or(seen.RetryAfter, health.RetryAfter)
	}
	return seen
}

func withSummary(seen component.Observation, summary string) error {
	seen.Message = strings.TrimSuffix(seen.Message+"; "+summary, "; ")
	return &component.PendingError{Observation: seen}
}

func (c *StatefulSet) hibernateHook() kube.Hook {
	if c.members == nil {
		return nil
	}
	return c.mutated((*StatefulSet).finishRebuild)
}

// finishRebuild comes before a hibernation. With ordered pods, a member that has left would not become ready on waking,
// and so keep those from starting that it must join.
func (c *StatefulSet) finishRebuild(ctx context.Context, h *kube.Handle) error {
	live, err := c.running(ctx, h)
	if err != nil || live == nil || h.Planning() || live.Spec.PodManagementPolicy == appsv1.ParallelPodManagement || ptr.Deref(c.desired.Spec.Replicas, 0) <= 0 {
		return err
	}
	state, _ := members.StateOf(live) // The next Deploy reports a damaged state.
	if !state.Change.Rebuild || state.Change.Step == stored.MemberLeaving {
		return nil
	}
	seen, err := c.advance(ctx, h)
	seen.Message += "; the hibernation waits until the rebuild has ended, or the StatefulSet's annotation " + stored.MemberChangeAnnotation + " is removed"
	return cmp.Or[error](err, &component.PendingError{Observation: seen})
}

// forgetMembers is for a set whose Members have been turned off.
func (c *StatefulSet) forgetMembers(ctx context.Context, h *kube.Handle, live *appsv1.StatefulSet) error {
	if live.Annotations[stored.MembersAnnotation] == "" {
		return nil
	}
	if err := h.SetNote(ctx, string(stored.MembersNote), ""); err != nil {
		return err
	}
	own := live.DeepCopy()
	return h.Patch(ctx, own, func() { members.Forget(own) })
}
