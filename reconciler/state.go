package reconciler

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	engine "github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const stateKey = "state.json"

// stateStore keeps the state of one owner's migration in a Secret.
type stateStore struct {
	secret client.ObjectKey
	// scope writes the Secret. It is not the scope of the owner's graph.
	scope *kube.Scope
}

func stateSecretOf(scope *kube.Scope, owner client.Object, kind string) client.ObjectKey {
	return client.ObjectKey{
		Namespace: cmp.Or(scope.Namespace(), scope.RecordNamespace()),
		Name:      cmp.Or(owner.GetAnnotations()[StateAnnotation], scope.Name(strings.ToLower(kind)+"-state")),
	}
}

func (s stateStore) blank() *corev1.Secret {
	return &corev1.Secret{Type: stored.StateSecretType, ObjectMeta: metav1.ObjectMeta{Namespace: s.secret.Namespace, Name: s.secret.Name}}
}

// load reads through the graph's scope, so that the Secret's creation enqueues the owner. It returns nil for an absent Secret.
func (s stateStore) load(ctx context.Context, scope *kube.Scope) (*component.State, error) {
	secret := s.blank()
	if err := scope.Get(ctx, s.secret, secret); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return decodeState(secret)
}

func (s stateStore) awaited() error {
	return component.Pending("AwaitingState", "copy Secret "+s.secret.Name+" here from the source of the migration")
}

// saver returns the component that saves the graph's state. It adds to what was saved before, so that an export
// after the source has gone empties nothing.
func (s stateStore) saver(scope *kube.Scope, graph *component.Graph) *kube.Component {
	return s.scope.Declare(kube.Definition{Name: "state", Deploy: func(ctx context.Context, h *kube.Handle) error {
		saved, state := s.blank(), &component.State{}
		presence, err := h.Get(ctx, saved)
		if err == nil && presence != kube.Absent {
			state, err = decodeState(saved)
		}
		if err != nil {
			return err
		}
		if err := cmp.Or(graph.Export(ctx, state), exportNotes(ctx, scope, state)); err != nil {
			return err
		}
		data, err := json.Marshal(state)
		if err != nil {
			return err
		}
		secret := s.blank()
		secret.Type, secret.Data = saved.Type, map[string][]byte{stateKey: data}
		// A Secret that holds a state already may have been copied here for a Restore, with the source's annotations.
		return h.Apply(ctx, kube.Policy{Adopt: kube.AdoptAlways, Keep: kube.KeepAlways}.For(secret)...)
	}})
}

// exportNotes leaves the description out. It is about this end of the migration, and changes once the state is saved.
func exportNotes(ctx context.Context, scope *kube.Scope, state *component.State) error {
	var exported component.State
	if err := scope.ExportNotes(ctx, &exported); err != nil {
		return err
	}
	var part engine.StatePart
	if _, err := exported.Get(stored.ScopeNotesEntry, &part); err != nil {
		return err
	}
	if delete(part.Notes, stored.DescriptionNote); len(part.Notes) == 0 {
		return nil
	}
	return state.Set(stored.ScopeNotesEntry, part)
}

func decodeState(secret *corev1.Secret) (*component.State, error) {
	state := &component.State{}
	if err := state.UnmarshalJSON(secret.Data[stateKey]); err != nil {
		return nil, fmt.Errorf("key %s of Secret %s: %w", stateKey, secret.Name, err)
	}
	return state, nil
}
