package targets

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// NoteKept implements [scope.Targets]. Data that a destination keeps has the source's mark, by which the source finds it
// on the way back. It gets the destination's key too, for a reinstall there.
func (*Feature) NoteKept(ctx context.Context, a *scope.Attempt, items []record.Item) error {
	o := linkOf(a.Scope).opened.Load()
	for i := 0; o != nil && o.entry.Mark != "" && !a.IsDryRun() && i < len(items); i++ {
		ref, live, err := a.Read(ctx, items[i], apiclient.Labelled)
		if live != nil && !live.Terminating() && a.Identity.Owns(live) && live.Annotation(stored.ComponentAnnotation) == a.Identity.Component {
			err = setHolder(ctx, a, ref, live, o.holder)
		}
		if err != nil {
			return ref.Wrap(err)
		}
	}
	return nil
}

func setHolder(ctx context.Context, a *scope.Attempt, ref object.Ref, live *object.Live, holder string) error {
	if live.Annotation(stored.HeldByAnnotation) == holder {
		return nil
	}
	_, err := apiclient.Edit(ctx, &a.Writer, ref, live, func(u *unstructured.Unstructured) { record.SetHolder(u, holder) })
	return err
}
