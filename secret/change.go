package secret

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// changeStore keeps a [Change] in a second Secret while a rotation is under way. In the consumers' own Secret, a pod
// could pick up the new values too early, and each step would restart it.
type changeStore struct {
	h    *kube.Handle
	meta metav1.ObjectMeta
	// policy keeps and adopts this Secret as it does the consumers' own.
	policy kube.Policy
}

func (c *Secret) changeStore(h *kube.Handle) changeStore {
	v := &c.values
	name := stored.RotationSecretPrefix + names.Label(v.Name, validation.DNS1123SubdomainMaxLength-len(stored.RotationSecretPrefix))
	return changeStore{h, metav1.ObjectMeta{Namespace: v.Namespace, Name: name}, kube.Policy{Keep: v.Policy.Keep, Adopt: v.Policy.Adopt, AdoptFrom: v.Policy.AdoptFrom}}
}

func (s changeStore) blank() *corev1.Secret { return &corev1.Secret{ObjectMeta: s.meta} }

// isLabelled reports whether the operator's watch by label has the Secret. Unlike get, it starts no watch for an absent one.
func (s changeStore) isLabelled(ctx context.Context) (bool, error) {
	a := attemptOf(s.h)
	ref, err := a.Scope.Reader().Resolve(s.blank())
	if err != nil {
		return false, ref.Wrap(err)
	}
	live, err := a.Session.Get(ctx, ref, apiclient.Labelled)
	return live != nil, ref.Wrap(err)
}

// get returns nil unless there is a Secret of the right type.
func (s changeStore) get(ctx context.Context) (*Change, kube.Presence, error) {
	live := s.blank()
	presence, err := s.h.Get(ctx, live)
	if err != nil || presence == kube.Absent {
		return nil, presence, err
	}
	if live.Type != stored.RotationSecretType {
		return nil, kube.Foreign, nil
	}
	return decodeChange(live.Data), presence, nil
}

// put applies the change, which also keeps it from being pruned.
func (s changeStore) put(ctx context.Context, change *Change) error {
	if existing, presence, err := s.get(ctx); err != nil {
		return err
	} else if existing == nil && presence == kube.Foreign {
		return fmt.Errorf("the Secret %s is %w: delete it, since the rotation needs that name", s.meta.Name, component.ErrNotOurs)
	}
	object := s.blank()
	object.Type, object.Data = stored.RotationSecretType, change.encode()

	// The scope's mutators apply to this Secret, but the component's patches are meant for the other.
	a, mutated := attemptOf(s.h), []declared.Desired{{Object: apply.Object{Content: object}}}
	scopeOnly := declared.Set{Source: declared.Source{Mutators: a.Scope.Settings().Mutators}, Reader: a.Scope.Reader()}
	if err := scopeOnly.Mutate(ctx, mutated, nil); err != nil {
		return err
	}
	a.Mutated = a.Mutated.Clone().Insert(scopeOnly.NameOf(object))
	return s.h.Apply(ctx, kube.Desired{Object: mutated[0].Content, Policy: s.policy, HoldsData: true})
}

func (s changeStore) delete(ctx context.Context) error {
	return s.h.Delete(ctx, kube.Desired{Object: s.blank(), Policy: s.policy})
}

func (c *Change) encode() kube.Data {
	data := kube.Data{}
	for key, value := range c.Old {
		data[stored.OldValuePrefix+key] = value
	}
	for key, value := range c.New {
		data[stored.NewValuePrefix+key] = value
	}
	return data
}

// decodeChange copies the values.
func decodeChange(data kube.Data) *Change {
	return &Change{Old: cutPrefix(data, stored.OldValuePrefix), New: cutPrefix(data, stored.NewValuePrefix)}
}

// cutPrefix returns copies of the values whose keys have the prefix, without it. An empty value is none.
func cutPrefix(data kube.Data, prefix string) kube.Data {
	found := kube.Data{}
	for key, value := range data {
		if rest, has := strings.CutPrefix(key, prefix); has && len(value) > 0 {
			found[rest] = bytes.Clone(value)
		}
	}
	return found
}

func attemptOf(h *kube.Handle) *scope.Attempt { return (*scope.Handle)(h).Attempt() }
