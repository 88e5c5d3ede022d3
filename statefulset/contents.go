package statefulset

import (
	"cmp"
	"context"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

// addSources uses init containers, since Kubernetes makes a lost claim anew and starts its pod without asking.
func addSources(set *appsv1.StatefulSet, sources map[string]restic.Source) error {
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if templateNamed(set, name) == nil {
			return component.Invalid("FromBackup", "the set has no claim template %q", name)
		}
		if err := sources[name].AddTo(set.Name, &set.Spec.Template.Spec, name); err != nil {
			return check.Within("FromBackup["+name+"]", err)
		}
	}
	return nil
}

// mover returns what carries the claims of a template. Its Jobs run where and as whom the set's pods do.
func (c *StatefulSet) mover(template string) *contents.Mover {
	pod := &c.desired.Spec.Template.Spec
	m := &contents.Mover{Namespace: c.desired.Namespace, Via: c.via, PodLabels: c.desired.Spec.Template.Labels, Pod: corev1.PodSpec{
		ServiceAccountName: pod.ServiceAccountName, AutomountServiceAccountToken: pod.AutomountServiceAccountToken, ImagePullSecrets: pod.ImagePullSecrets,
		SecurityContext: pod.SecurityContext, PriorityClassName: pod.PriorityClassName, SchedulerName: pod.SchedulerName,
		NodeSelector: pod.NodeSelector, Affinity: pod.Affinity, Tolerations: pod.Tolerations, TopologySpreadConstraints: pod.TopologySpreadConstraints,
	}}
	if application := pods.Mounting(pod, template); c.via != nil && c.via.SecurityContext == nil && application != nil && ptr.Deref(pods.User(pod, application), 0) != 0 {
		m.Via = new(*c.via)
		m.Via.SecurityContext = sidecar.Restricted()
		m.Via.SecurityContext.RunAsUser = pods.User(pod, application)
		m.Via.SecurityContext.RunAsGroup = ptr.Deref(application.SecurityContext, corev1.SecurityContext{}).RunAsGroup
	}
	return m
}

func (c *StatefulSet) checkMigrateVia() (err error) {
	for i := 0; c.via != nil && i < len(c.desired.Spec.VolumeClaimTemplates); i++ {
		template := &c.desired.Spec.VolumeClaimTemplates[i]
		err = cmp.Or(err, contents.CheckMode("MigrateVia", ptr.Deref(template.Spec.VolumeMode, "")), c.mover(template.Name).Check(template.Name))
	}
	return err
}

func (c *StatefulSet) migrate(ctx context.Context, h *kube.Handle) error {
	if c.via == nil {
		return nil
	}
	if c.invalid != nil {
		return c.invalid
	}
	return c.mutated((*StatefulSet).backUp)(ctx, h)
}

// backUp takes the claims that a scale-down has left too, since a set with no replicas has no others.
func (c *StatefulSet) backUp(ctx context.Context, h *kube.Handle) error {
	return contents.BackUp(ctx, h, func() (all []contents.Claim, err error) {
		live := c.blank()
		presence, err := h.Get(ctx, live)
		if err != nil || presence == kube.Foreign {
			return nil, err
		}
		claims, err := c.listClaims(ctx, h, live)
		for _, k := range claims {
			// A write needs the version that the attempt has read.
			if presence, err := h.Get(ctx, k.PersistentVolumeClaim); err != nil {
				return nil, err
			} else if presence != kube.Absent {
				all = append(all, contents.Claim{PersistentVolumeClaim: k.PersistentVolumeClaim, Mover: c.mover(k.template)})
			}
		}
		return all, err
	})
}

func (c *StatefulSet) migrated(ctx context.Context, h *kube.Handle) error {
	if c.via == nil {
		return nil
	}
	return contents.Migrated(ctx, h)
}

// receive is pending until the claims that a migration brings have their files. The set starts only afterwards.
func (c *StatefulSet) receive(ctx context.Context, h *kube.Handle) error {
	if note, err := h.Note(ctx, stored.CarriedNote); err != nil || note == "" {
		return err
	}
	names, err := contents.Brought(ctx, h)
	results := []error{err}
	for _, name := range names {
		results = append(results, c.receiveClaim(ctx, h, name))
	}
	if err := apiclient.Worst(results...); err != nil {
		return err
	}
	if err := contents.Finish(ctx, h); err != nil {
		return err
	}
	return stop.StartAll(ctx, (*scope.Handle)(h).Attempt())
}

func (c *StatefulSet) receiveClaim(ctx context.Context, h *kube.Handle, name string) error {
	found := &corev1.PersistentVolumeClaim{ObjectMeta: c.metadata(name)}
	k, isOurs := c.asClaim(found, c.desired)
	if !isOurs {
		return component.Invalid("StatefulSet.Spec.VolumeClaimTemplates", "must have the template of claim %s, whose files the migration brings", name)
	}
	mover := c.mover(k.template)
	presence, err := h.Get(ctx, found)
	if err == nil && presence == kube.Absent {
		if _, err = mover.Prepare(ctx, h, name); err == nil {
			found = c.unfilledClaim(k.template, name)
			err = hooks.Create(ctx, (*scope.Handle)(h).Attempt(), found)
		}
	}
	if err != nil {
		return err
	}
	return mover.Open(ctx, h, found)
}

// unfilledClaim returns the claim as Kubernetes would make it. Like those, it does not belong to the scope.
func (c *StatefulSet) unfilledClaim(template, name string) *corev1.PersistentVolumeClaim {
	like := templateNamed(c.desired, template).DeepCopy()
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: c.metadata(name), Spec: like.Spec}
	claim.Labels, claim.Annotations = labels.Merge(like.Labels, c.desired.Spec.Selector.MatchLabels), like.Annotations
	claim.Spec.DataSource, claim.Spec.DataSourceRef = nil, nil
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, stored.ContentsAnnotation, stored.ContentsUnfilled)
	return claim
}
