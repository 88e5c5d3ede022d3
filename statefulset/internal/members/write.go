package members

import (
	"context"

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

// This file writes pods and claims. They are seldom needed, so it starts no watch on them.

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

// mark sets [stored.MemberAnnotation], or removes it for an empty value.
func (s *Set) mark(ctx context.Context, claims []*corev1.PersistentVolumeClaim, value string) error {
	set := func(u *unstructured.Unstructured) {
		if object.RemoveAnnotation(u, stored.MemberAnnotation); value != "" {
			object.SetAnnotation(u, stored.MemberAnnotation, value)
		}
	}
	for _, claim := range claims {
		if claim.Annotations[stored.MemberAnnotation] == value {
			continue
		}
		if err := s.withSame(ctx, claim, func(ref object.Ref, live *object.Live) error {
			_, err := apiclient.Edit(ctx, &s.attempt().Writer, ref, live, set)
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}
