package apiclient

import (
	"context"
	"encoding/json"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// ServerDryRunner is the [DryRunner] that sends requests.
type ServerDryRunner struct {
	Client       func() client.Client
	Cache        Results
	Capabilities Capabilities
}

// DryRunApply implements [DryRunner]. It calls Patch, because a fake client cannot always be recognised,
// and its Apply writes in spite of a dry run.
func (d *ServerDryRunner) DryRunApply(ctx context.Context, request ApplyRequest) (*object.Live, error) {
	if !d.Capabilities.DryRun {
		return nil, nil
	}
	if request.Create {
		return nil, d.DryRunCreate(ctx, &unstructured.Unstructured{Object: request.Body})
	}
	data, err := json.Marshal(request.conditional())
	if err != nil {
		return nil, err
	}
	opts := []client.PatchOption{client.FieldOwner(request.Manager), client.DryRunAll}
	if request.Force {
		opts = append(opts, client.ForceOwnership)
	}
	reply := request.Ref.Empty()
	if err := d.Client().Patch(ctx, reply, client.RawPatch(types.ApplyPatchType, data), opts...); err != nil {
		return nil, recordFailure(d.Cache, request.Ref, err)
	}
	if reply.GetUID() == "" {
		return nil, nil // The fake client leaves the object as it was passed.
	}
	return object.NewLive(reply), nil
}

// DryRunCreate implements [DryRunner]. The server checks the name last, after validation, admission and RBAC escalation.
func (d *ServerDryRunner) DryRunCreate(ctx context.Context, body *unstructured.Unstructured) error {
	err := d.Client().Create(ctx, body.DeepCopy(), client.DryRunAll)
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return classify(err)
}

// ChangesNothing reports whether the server says that an apply would leave the applied fields as they are.
// A refusal is left for the apply itself to meet. A stale read is an error, since it shows no drift.
func ChangesNothing(ctx context.Context, d DryRunner, request ApplyRequest) (bool, error) {
	result, err := d.DryRunApply(ctx, request)
	if errors.Is(err, ErrConflict) {
		return false, err
	}
	return err == nil && result != nil && fields.Agree(request.Body, request.Live.Content(), result.Content()), nil
}
