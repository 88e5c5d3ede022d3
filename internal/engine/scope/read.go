package scope

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/reads"
)

// Read reads the object that has key and kind's kind into obj, on the user's behalf.
func Read(ctx context.Context, s *Scope, key client.ObjectKey, kind, obj client.Object) (object.Ref, error) {
	if s.invalid != nil {
		return object.Ref{}, explain(s, s.invalid, false)
	}
	shareSecrets(ctx, s)
	if s.link != nil {
		if err := s.link.Open(ctx); err != nil {
			return object.Ref{}, s.RedactError(s.link.Explain(err, false))
		}
	}
	join(ctx, s)
	ref, err := read(ctx, s, key, kind, obj)
	if !apierrors.IsNotFound(err) {
		err = explain(s, err, false)
	}
	return ref, err
}

func read(ctx context.Context, s *Scope, key client.ObjectKey, kind, obj client.Object) (object.Ref, error) {
	ref, err := s.reader.ResolveOptional(kind, key)
	if object.IsKindNotServed(err) && hasJustDefined(s, ref) {
		ref, err = s.Cluster().Resolver.ResolveKey(kind, key, s.ID().Namespace)
	}
	if err == nil || object.IsKindNotServed(err) {
		s.reader.Note(ref, reads.ByUser)
	}
	if err != nil {
		return ref, ref.Wrap(err)
	}
	live, err := s.reader.Get(ctx, ref, apiclient.Named)
	if err == nil {
		err = s.reader.Decode(ref, live, obj)
	} else if object.IsKindNotServed(err) { // The kind has just gone.
		err = fmt.Errorf("%w: %w", object.ErrKindNotServed, &meta.NoKindMatchError{GroupKind: ref.GroupKind(), SearchedVersions: []string{ref.Version}})
		s.Cluster().Cache.AwaitKind(s.key.ScopeKey, ref, err)
	}
	return ref, ref.Wrap(err)
}
