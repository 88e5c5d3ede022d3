package reconciler

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/record"
	engine "github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const stateKey = "state.json"

// stateStore keeps the state of one owner's migration in a Secret.
type stateStore struct {
	secret client.ObjectKey
	// scope writes the Secret. It is not the scope of the owner's graph.
	scope *kube.Scope
	// isClusterWide is Options.ClusterWideState.
	isClusterWide bool
}

// attach tells the engine where the state lies, and how to load it for a component that is switched on after a restore.
func (s stateStore) attach(ctx context.Context, scope *kube.Scope) context.Context {
	return runstate.WithMode(ctx, func(m *runstate.Mode) {
		if !s.isClusterWide {
			m.StateNamespace = scope.Namespace()
		}
		m.LoadState = engine.StateLoader(func(ctx context.Context) (*component.State, error) {
			saved, err := s.load(ctx, scope)
			if saved == nil {
				return nil, err
			}
			return saved.State, err
		})
	})
}

func stateSecretOf(scope *kube.Scope, owner client.Object, kind string) client.ObjectKey {
	return client.ObjectKey{
		Namespace: cmp.Or(scope.Namespace(), scope.RecordNamespace()),
		Name:      cmp.Or(owner.GetAnnotations()[StateAnnotation], defaultStateName(scope, kind)),
	}
}

func defaultStateName(scope *kube.Scope, kind string) string {
	return scope.Name(strings.ToLower(kind) + "-state")
}

func (s stateStore) blank() *corev1.Secret {
	return &corev1.Secret{Type: stored.StateSecretType, ObjectMeta: metav1.ObjectMeta{Namespace: s.secret.Namespace, Name: s.secret.Name}}
}

// savedState is a state, and the Secret that holds it.
type savedState struct {
	*component.State
	secret *corev1.Secret
}

// load reads through the graph's scope, so that the Secret's creation enqueues the owner. It returns nil for an absent Secret.
func (s stateStore) load(ctx context.Context, scope *kube.Scope) (*savedState, error) {
	if err := check.Name("annotation "+StateAnnotation, s.secret.Name, validation.DNS1123SubdomainMaxLength); err != nil {
		return nil, err
	}
	secret := s.blank()
	if err := scope.Get(ctx, s.secret, secret); apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if s.originOf(secret) == savedByNeighbour {
		return nil, s.notOurs()
	}
	state, err := decodeState(secret)
	return &savedState{state, secret}, err
}

// origin is what a Secret's annotations say about the owner whose state it holds.
type origin int

const (
	// savedElsewhere is a copy that names no owner, or another one in another namespace.
	savedElsewhere origin = iota
	// savedByNamesake is a copy from an owner of the same kind and name in another namespace.
	savedByNamesake
	savedByOwner
	// savedByNeighbour is a Secret of another scope in the same namespace.
	savedByNeighbour
)

func (s stateStore) originOf(secret *corev1.Secret) origin {
	own := engineOf(s.scope).ID().ScopeKey
	mark, isMarked := ownership.ParseScopeKey(secret.Annotations[stored.OwnerAnnotation])
	switch {
	case !isMarked:
		return savedElsewhere
	case mark == own:
		return savedByOwner
	case mark.Namespace == own.Namespace, mark.Namespace == secret.Namespace, mark.Namespace == "":
		return savedByNeighbour
	case mark.OwnerKind == own.OwnerKind && mark.Name == own.Name:
		return savedByNamesake
	default:
		return savedElsewhere
	}
}

func (s stateStore) notOurs() error {
	return component.Terminal(fmt.Errorf("%w: Secret %s does not hold this owner's state: name another one in the annotation %s",
		component.ErrNotOurs, s.secret.Name, StateAnnotation))
}

// reserve fails unless the owner may save its state in the Secret. A copy is the owner's if its name or its
// annotations say so, or if the owner was restored from it.
func (s stateStore) reserve(ctx context.Context, scope *kube.Scope) error {
	saved, err := s.load(ctx, scope)
	if err != nil || saved == nil {
		return err
	}
	if s.originOf(saved.secret) == savedElsewhere && s.secret.Name != defaultStateName(scope, engineOf(scope).ID().OwnerKind.Kind) {
		r, err := engineOf(scope).Record().Get(ctx)
		if err != nil {
			return err
		}
		id := engine.StateID(saved.State)
		// Without a record, nothing can tell.
		if !engineOf(scope).Settings().WithoutRecord && !slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return e.StateID == id }) {
			return s.notOurs()
		}
	}
	return s.adopt(ctx, saved)
}

// adopt marks a copy as the owner's, so that no other owner restores from it or overwrites it.
func (s stateStore) adopt(ctx context.Context, saved *savedState) error {
	if s.originOf(saved.secret) == savedByOwner {
		return nil
	}
	return s.writer(func(_ context.Context, live *corev1.Secret) ([]byte, error) {
		return live.Data[stateKey], nil
	}).Deploy(component.NonBlocking(ctx))
}

func (s stateStore) awaited() error {
	return component.Pending("AwaitingState", "copy Secret "+s.secret.Name+" here from the source of the migration; "+
		"if this is the source, ask for migrate once more, which saves the state again")
}

// saver returns the component that saves the graph's state. It adds to what was saved before, so that an export
// after the source has gone empties nothing.
// Once it has saved, a state from a later place may be copied over its own, for the way back. That stays.
func (s stateStore) saver(scope *kube.Scope, graph *component.Graph) *kube.Component {
	return s.writer(func(ctx context.Context, live *corev1.Secret) (_ []byte, err error) {
		state := &component.State{}
		if live.ResourceVersion != "" {
			if state, err = decodeState(live); err != nil {
				return nil, err
			}
		}
		if isAhead, err := isFromLaterPlace(ctx, scope, state); err != nil || isAhead {
			return live.Data[stateKey], err
		}
		ctx = s.attach(ctx, scope)
		if err := cmp.Or(graph.Export(ctx, state), exportKept(ctx, scope, state), scope.ExportNotes(ctx, state)); err != nil {
			return nil, err
		}
		return json.Marshal(state)
	})
}

// isFromLaterPlace is false before the first save, when the Secret may be that of an earlier owner of this name.
func isFromLaterPlace(ctx context.Context, scope *kube.Scope, state *component.State) (bool, error) {
	if reached, err := stageOf(ctx, scope); reached != stageSaved {
		return false, err
	}
	r, err := engineOf(scope).Record().Get(ctx)
	return err == nil && engine.IsAhead(engineOf(scope), state, r), err
}

// exportKept covers the switched-off components that the graph cannot see, since a type of the author's hides them.
func exportKept(ctx context.Context, scope *kube.Scope, state *component.State) error {
	for _, s := range engine.StepScopes(ctx, engineOf(scope)) {
		for _, c := range s.Components() {
			if !c.IsLeaving() {
				continue
			}
			if err := c.ExportKept(ctx, state); err != nil {
				return err
			}
		}
	}
	return nil
}

// writer returns the component that stores what encode makes of the Secret, which is blank if it is absent.
func (s stateStore) writer(encode func(context.Context, *corev1.Secret) ([]byte, error)) *kube.Component {
	return s.scope.Declare(kube.Definition{Name: "state", Deploy: func(ctx context.Context, h *kube.Handle) error {
		live := s.blank()
		if _, err := h.Get(ctx, live); err != nil {
			return err
		}
		if s.originOf(live) == savedByNeighbour {
			return s.notOurs()
		}
		data, err := encode(ctx, live)
		if err != nil || data == nil {
			return err
		}
		secret := s.blank()
		secret.Type, secret.Data = live.Type, map[string][]byte{stateKey: data}
		// A Secret that holds a state already may have been copied here for a Restore, with the source's annotations.
		return h.Apply(ctx, kube.Policy{Adopt: kube.AdoptAlways, Keep: kube.KeepAlways}.For(secret)...)
	}})
}

func decodeState(secret *corev1.Secret) (*component.State, error) {
	state := &component.State{}
	if err := state.UnmarshalJSON(secret.Data[stateKey]); err != nil {
		return nil, fmt.Errorf("key %s of Secret %s: %w", stateKey, secret.Name, err)
	}
	return state, nil
}
