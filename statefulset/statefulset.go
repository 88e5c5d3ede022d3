// Package statefulset deploys a StatefulSet. It does two things that Kubernetes does not: it
// grows the claims when their template grows, and it replaces a broken pod that holds up the rollout of a corrected template.
// With [Members], it rolls, grows and shrinks a replicated database one member at a time.
// It can also fill new claims from a backup, and carry their files through a migration.
package statefulset

import (
	"cmp"
	"context"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values describes a StatefulSet.
type Values struct {
	// StatefulSet is not modified. Without a namespace it goes into the scope's.
	StatefulSet *appsv1.StatefulSet
	// Patches override StatefulSet, the sizes of its claims too.
	Patches []patch.Patch
	// Members, if set, decide when each pod comes and goes. They replace the set's update strategy.
	Members *Members
	// FromBackup has a backup, such as a restic.Source, for each named claim template. An init container fills each new claim from it, also after
	// a scale-up or a claim's loss. A claim that has files stays as it is. Setting or changing it restarts the pods.
	FromBackup map[string]kube.Backup
	// MigrateVia, such as a restic.Carrier, has a migration carry the files of the set's claims.
	// Its Jobs have the account, the user and the placement of the set's pods.
	MigrateVia kube.Carrier
	// Policy is for the set. Its claims stay or go by its own persistentVolumeClaimRetentionPolicy.
	Policy kube.Policy
}

// StatefulSet keeps a set. It is ready when the set has rolled out, and the claims of its pods have grown.
// A migration stops a set that mounts a claim. Without [Values.MigrateVia], the destination starts with new claims.
type StatefulSet struct {
	*kube.Component
	// desired is patched, and has its namespace.
	desired *appsv1.StatefulSet
	policy  kube.Policy
	members *Members
	// lastPass tells Ready, which only looks, what Progress has found out about the members.
	lastPass *atomic.Pointer[component.Observation]
}

// New returns the component.
func New(s *kube.Scope, v Values) *StatefulSet {
	if v.StatefulSet == nil {
		return &StatefulSet{Component: s.Declare(kube.Definition{Name: "statefulset", Err: component.Invalid("StatefulSet", "must not be nil")})}
	}
	patched, err := patching.Workload(v.Patches, s.Namespace(), v.StatefulSet)
	if len(v.FromBackup) > 0 { // They add to the pod.
		patched = patched.DeepCopy()
	}
	c := &StatefulSet{desired: new(*patched), policy: v.Policy, members: v.Members, lastPass: &atomic.Pointer[component.Observation]{}}
	namespace := cmp.Or(v.StatefulSet.Namespace, s.Namespace())
	c.desired.Name, c.desired.Namespace = v.StatefulSet.Name, namespace
	c.Component = contents.Carry{Via: v.MigrateVia, Namespace: namespace, Set: c.mutatedSet}.Declare(s, kube.Definition{
		Name:    names.Component("statefulset", s.Namespace(), namespace, c.desired.Name),
		Objects: v.Policy.For(c.blank()),
		Err: cmp.Or(err, checkSet(c.desired), checkPolicy(v.Policy, c.desired), v.Members.check(c.desired, v.Policy),
			checkCarrier(c.desired, v.MigrateVia), addSources(c.desired, v.FromBackup)),
		Permissions: append(v.Members.permissions(namespace),
			component.Allow(namespace, "", "pods", "get", "list", "watch", "delete"),
			component.Allow(namespace, "", "persistentvolumeclaims", "get", "list", "watch", "patch"),
			component.Allow(namespace, "apps", "controllerrevisions", "get", "create", "delete"),
			component.Allow("", "storage.k8s.io", "storageclasses", "get"),
		),
		Deploy:    c.mutated((*StatefulSet).deploy),
		Progress:  c.mutated((*StatefulSet).progress),
		Hibernate: c.hibernateHook(),
		Ready:     c.mutated((*StatefulSet).ready),
	})
	return c
}

// mutated returns a hook that goes by the set as the scope's mutators leave it, since they may change a claim's size.
func (c *StatefulSet) mutated(hook func(*StatefulSet, context.Context, *kube.Handle) error) kube.Hook {
	return func(ctx context.Context, h *kube.Handle) error {
		desired, err := c.mutatedSet(ctx, h)
		if err != nil {
			return err
		}
		mutated := *c
		mutated.desired = desired
		return hook(&mutated, ctx, h)
	}
}

func (c *StatefulSet) mutatedSet(ctx context.Context, h *kube.Handle) (*appsv1.StatefulSet, error) {
	return hooks.Mutate(ctx, (*scope.Handle)(h).Attempt(), c.desired)
}

// checkPolicy refuses to share a set with claims, since one owner would grow those without the others' agreement.
func checkPolicy(p kube.Policy, set *appsv1.StatefulSet) error {
	return policies.Honoured{
		Adopt: true, AdoptFrom: true, Keep: true, Shared: len(set.Spec.VolumeClaimTemplates) == 0, Replace: true, RestartOnConfigChange: true,
		IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true, SkipWait: true,
	}.Check("a statefulset", p)
}

func checkSet(set *appsv1.StatefulSet) error {
	// The controller makes a label value of the name and a hash, and without that it creates no pod.
	const maxNameLength = validation.LabelValueMaxLength - 11
	if err := cmp.Or(check.Name("StatefulSet.Name", set.Name, maxNameLength), check.Containers("StatefulSet.Spec.Template", set.Spec.Template.Spec.Containers)); err != nil {
		return err
	}
	if set.Spec.Selector == nil {
		return component.Invalid("StatefulSet.Spec.Selector", "must be set")
	}
	seen := map[string]bool{}
	for i := range set.Spec.VolumeClaimTemplates {
		claim := &set.Spec.VolumeClaimTemplates[i]
		if claim.Name == "" || seen[claim.Name] || request(claim).Sign() <= 0 {
			return component.Invalid("StatefulSet.Spec.VolumeClaimTemplates", "%q needs a name of its own, and a storage request above zero", claim.Name)
		}
		seen[claim.Name] = true
	}
	return nil
}

func (c *StatefulSet) blank() *appsv1.StatefulSet {
	return &appsv1.StatefulSet{ObjectMeta: c.metadata(c.desired.Name)}
}

func (c *StatefulSet) metadata(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.desired.Namespace, Name: name}
}

// view returns the live set, or a blank one. That must not be modified.
func (c *StatefulSet) view(ctx context.Context, h *kube.Handle) (*appsv1.StatefulSet, kube.Presence, error) {
	a := (*scope.Handle)(h).Attempt()
	set, live, err := hooks.View(ctx, a, c.blank())
	return set, kube.Presence(hooks.PresenceOf(a, live)), err
}

func (c *StatefulSet) deploy(ctx context.Context, h *kube.Handle) error {
	live, presence, err := c.view(ctx, h)
	if err != nil {
		return err
	}
	// The claims of an earlier set of this name may have been kept.
	if c.hasOtherTemplates(live) || presence == kube.Absent && len(c.desired.Spec.VolumeClaimTemplates) > 0 {
		if err := c.resize(ctx, h, live, presence); err != nil {
			return err
		}
		if live, presence, err = c.view(ctx, h); err != nil {
			return err
		}
	}
	if c.members == nil && presence == kube.Ours {
		if err := c.forgetMembers(ctx, h, live); err != nil {
			return err
		}
	}
	return c.apply(ctx, h, live)
}

// apply takes a blank set for one that is absent.
func (c *StatefulSet) apply(ctx context.Context, h *kube.Handle, live *appsv1.StatefulSet) error {
	if c.members != nil {
		return c.applyMembers(ctx, h, live)
	}
	return h.Apply(ctx, c.policy.For(c.withLiveTemplates(c.desired, live))...)
}

func (c *StatefulSet) progress(ctx context.Context, h *kube.Handle) error {
	if err := c.followClaims(ctx, h); err != nil {
		return err
	}
	if c.members != nil {
		return c.progressMembers(ctx, h)
	}
	return c.replaceBrokenPods(ctx, h)
}

func (c *StatefulSet) ready(ctx context.Context, h *kube.Handle) error {
	rollout := contents.Ready(ctx, h)
	if c.members != nil {
		rollout = c.readyMembers(ctx, h, rollout)
	} else if rollout != nil {
		rollout = c.withPodRefresh(ctx, h, rollout)
	}
	if rollout != nil || c.policy.SkipWait {
		return rollout
	}
	return c.awaitClaims(ctx, h)
}
