package members

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/prune"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file reads and writes pods and claims. They are seldom needed, so it starts no watch on them.

// claims are those in the set's namespace.
type claims struct {
	templates []corev1.PersistentVolumeClaim
	byName    map[string]*corev1.PersistentVolumeClaim
}

func (s *Set) listClaims(ctx context.Context) (claims, error) {
	found := claims{s.Desired.Spec.VolumeClaimTemplates, map[string]*corev1.PersistentVolumeClaim{}}
	if len(found.templates) == 0 {
		return found, nil
	}
	var all corev1.PersistentVolumeClaimList
	err := s.Handle.List(ctx, &all, client.InNamespace(s.Desired.Namespace))
	for i := range all.Items {
		found.byName[all.Items[i].Name] = &all.Items[i]
	}
	return found, err
}

// of goes by the name, as the StatefulSet's controller does.
func (c claims) of(pod string) (found []*corev1.PersistentVolumeClaim) {
	for i := range c.templates {
		if claim := c.byName[c.templates[i].Name+"-"+pod]; claim != nil {
			found = append(found, claim)
		}
	}
	return found
}

// haveOldStorage reports whether only a rebuild can make a pod's claims like their templates.
func (c claims) haveOldStorage(pod string) bool {
	for i := range c.templates {
		template := &c.templates[i]
		if claim := c.byName[template.Name+"-"+pod]; claim != nil &&
			(HasOtherClass(claim, template) || claim.Spec.Resources.Requests.Storage().Cmp(*template.Spec.Resources.Requests.Storage()) > 0) {
			return true
		}
	}
	return false
}

// HasOtherClass is false for a template that leaves the class to the cluster.
func HasOtherClass(claim, template *corev1.PersistentVolumeClaim) bool {
	is, wanted := claim.Spec.StorageClassName, template.Spec.StorageClassName
	return wanted != nil && (is == nil || *is != *wanted)
}

func (s *Set) deletesClaims() bool {
	policy := s.Desired.Spec.PersistentVolumeClaimRetentionPolicy
	return policy != nil && policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
}

func (s *Set) attempt() *scope.Attempt { return (*scope.Handle)(s.Handle).Attempt() }

// withSame calls write with the object as it is now, unless that is going or another has taken its name.
func (s *Set) withSame(ctx context.Context, listed client.Object, write func(object.Ref, *object.Live) error) error {
	if listed.GetDeletionTimestamp() != nil {
		return nil
	}
	ref, err := s.attempt().Scope.Reader().Resolve(listed)
	if err != nil {
		return err
	}
	live, err := s.attempt().Session.Get(ctx, ref, apiclient.Server)
	if err == nil && live != nil && live.UID() == listed.GetUID() {
		err = write(ref, live)
	}
	return ref.Wrap(err)
}

// admitDeletion asks the gates before the first step towards a pod's deletion. The pod may be nil.
func (s *Set) admitDeletion(ctx context.Context, pod *corev1.Pod) error {
	if pod == nil {
		return nil
	}
	return s.withSame(ctx, pod, func(ref object.Ref, live *object.Live) error {
		_, err := s.attempt().Writer.Admit(ctx, gate.Write{Action: component.Deleted, Ref: ref, Live: live})
		return err
	})
}

func (s *Set) delete(ctx context.Context, listed client.Object) error {
	return s.withSame(ctx, listed, func(ref object.Ref, live *object.Live) error {
		_, err := s.attempt().Pruner().DeleteTarget(ctx, ref, live, prune.Target{Declared: true, WithData: true})
		return err
	})
}

// markFormer keeps a later set of this name from starting with the claim.
func (s *Set) markFormer(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if claim.Annotations[stored.FormerMemberAnnotation] != "" {
		return nil
	}
	return s.withSame(ctx, claim, func(ref object.Ref, live *object.Live) error {
		_, err := apiclient.Edit(ctx, &s.attempt().Writer, ref, live, func(u *unstructured.Unstructured) { object.SetAnnotation(u, stored.FormerMemberAnnotation, "true") })
		return err
	})
}
