package reads

import (
	"context"
	"sync/atomic"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Repeating returns a reader with the same results, which is faster for one ConfigMap that is read again and again.
// Each component reads the record about ten times in an idle reconcile.
func (r *Reader) Repeating() apiclient.Reader { return &repeating{Reader: r} }

type repeating struct {
	*Reader
	last atomic.Pointer[bookmarkAt]
}

type bookmarkAt struct {
	*cache.Bookmark
	place *place
	ref   object.Ref
}

func (r *repeating) Get(ctx context.Context, ref object.Ref, from apiclient.Source) (*object.Live, error) {
	if ref.GroupKind() != object.ConfigMap || from != apiclient.Labelled || runstate.IsDryRun(ctx) {
		return r.Reader.Get(ctx, ref, from)
	}
	at := r.place.Load()
	if last := r.last.Load(); last != nil && last.place == at && last.ref == ref {
		if live, isCurrent := last.Get(ctx); isCurrent {
			return live, nil
		}
	}
	live, err := r.Reader.Get(ctx, ref, from)
	r.last.Store(&bookmarkAt{at.cached.Cache.Bookmark(at.cached.Key, ref), at, ref})
	return live, err
}
