package reconciler

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

const (
	stateType = "deploykit.io/state"
	stateKey  = "state.json"
)

// stateScope has no record, so that nothing ever prunes the state or tears it down.
func (r *reconciler[T]) stateScope(owner T) *kube.Scope {
	return r.cluster.ScopeFor(owner, slices.Concat(r.Scope, []kube.ScopeOption{kube.WithName("state"), kube.WithoutRecord()})...)
}

func (r *reconciler[T]) stateSecret(owner T) *corev1.Secret {
	scope := r.scope(owner)
	return &corev1.Secret{Type: stateType, ObjectMeta: metav1.ObjectMeta{
		Namespace: cmp.Or(scope.Namespace(), scope.RecordNamespace()),
		Name:      cmp.Or(owner.GetAnnotations()[StateAnnotation], scope.Name(r.stateSuffix)),
	}}
}

func (r *reconciler[T]) loadState(ctx context.Context, owner T) (*component.State, error) {
	secret := r.stateSecret(owner)
	err := r.scope(owner).Get(ctx, client.ObjectKeyFromObject(secret), secret)
	if apierrors.IsNotFound(err) {
		return nil, component.Pending("AwaitingState", "copy Secret "+secret.Name+" here from the source of the migration")
	} else if err != nil {
		return nil, err
	}
	return decodeState(secret)
}

// saveState adds to what was saved before, so that an export after the source has gone empties nothing.
func (r *reconciler[T]) saveState(ctx context.Context, owner T, scope *kube.Scope, graph *component.Graph) error {
	save := func(ctx context.Context, h *kube.Handle) error {
		saved, state := r.stateSecret(owner), &component.State{}
		presence, err := h.Get(ctx, saved)
		if err == nil && presence != kube.Absent {
			state, err = decodeState(saved)
		}
		if err != nil {
			return err
		}
		if err := cmp.Or(graph.Export(ctx, state), scope.ExportNotes(ctx, state)); err != nil {
			return err
		}
		data, err := json.Marshal(state)
		if err != nil {
			return err
		}
		secret := r.stateSecret(owner)
		secret.Type, secret.Data = saved.Type, map[string][]byte{stateKey: data}
		// One that holds a state already was copied here for a Restore, stamp and all.
		return h.Apply(ctx, kube.Policy{Adopt: kube.AdoptAlways, Keep: kube.KeepAlways}.For(secret)...)
	}
	return r.stateScope(owner).Declare(kube.Definition{Name: "state", Deploy: save}).Deploy(component.NonBlocking(ctx))
}

func decodeState(secret *corev1.Secret) (*component.State, error) {
	state := &component.State{}
	if err := state.UnmarshalJSON(secret.Data[stateKey]); err != nil {
		return nil, fmt.Errorf("key %s of Secret %s: %w", stateKey, secret.Name, err)
	}
	return state, nil
}
