package cluster

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/connection"
)

var errNotConnected = errors.New("the target is not connected")

// Blank returns a cluster that stands in for a target without a connection. It refuses all writes. It has no objects for
// a call of which looksEmpty is true, and refuses the reads of any other.
func Blank(opts Options, looksEmpty func(context.Context) bool) *Cluster {
	return Direct(connection.FromClient(blank{mapper: meta.NewDefaultRESTMapper(nil), looksEmpty: looksEmpty}), opts)
}

// blank has only the methods that the engine calls for an object that does not exist.
type blank struct {
	client.Client
	mapper     meta.RESTMapper
	looksEmpty func(context.Context) bool
}

func (b blank) RESTMapper() meta.RESTMapper { return b.mapper }

func (b blank) Get(ctx context.Context, key client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	if !b.looksEmpty(ctx) {
		return errNotConnected
	}
	return apierrors.NewNotFound(schema.GroupResource{Resource: obj.GetObjectKind().GroupVersionKind().Kind}, key.Name)
}

func (b blank) List(ctx context.Context, _ client.ObjectList, _ ...client.ListOption) error {
	if !b.looksEmpty(ctx) {
		return errNotConnected
	}
	return nil
}

func (blank) Create(context.Context, client.Object, ...client.CreateOption) error {
	return errNotConnected
}

func (blank) Apply(context.Context, runtime.ApplyConfiguration, ...client.ApplyOption) error {
	return errNotConnected
}

func (blank) Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error {
	return errNotConnected
}

func (blank) Delete(context.Context, client.Object, ...client.DeleteOption) error {
	return errNotConnected
}
