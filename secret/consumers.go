package secret

import (
	"bytes"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/consumers"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

// awaitConsumers returns who may still run with the old values, or "". While it waits for what it knows, it sends no request.
func (r *rotator) awaitConsumers(ctx context.Context, change *Change) (awaited string, err error) {
	if overlap, now := r.rotation.overlap(), r.scope.Now(); overlap > 0 {
		if end := r.content.progress.handedOut.Add(overlap); now.Before(end) {
			r.h.RetryAfter(end.Sub(now))
			return "the end of the overlap, at " + formatTime(end), nil
		}
	}
	a := attemptOf(r.h)
	finder := consumers.Finder{
		Attempt: a, Secret: client.ObjectKey{Namespace: r.namespace(), Name: r.values.Name}, Reloading: r.rotation.Reloading,
		Candidates: labels.SelectorFromValidatedSet(labels.Set{stored.OperatorLabel: a.Identity.Operator}), Relate: change.relate,
	}
	if finder.Reloading == nil {
		finder.Reloading = labels.Nothing()
	}
	// To say that nobody is left takes knowledge of all consumers.
	for _, find := range [...]func(context.Context) (*consumers.View, error){finder.Known, finder.Search} {
		view, err := find(ctx)
		if err != nil {
			return "", err
		}
		if awaited := view.Decide().Awaited; awaited != "" {
			return awaited, nil
		}
	}
	return "", nil
}

type secretValues [][]byte

// valuesOf decodes each version once, since all rotations of a namespace look at the same list.
func valuesOf(live *object.Live) secretValues {
	return object.Derive(live, func() secretValues {
		var s corev1.Secret
		if object.Decode(live.Content(), &s) != nil || s.Type == stored.RotationSecretType {
			return nil
		}
		return slices.Collect(maps.Values(s.Data))
	})
}

// relate recognises a Secret into which another component has put a value, such as one with a database's URL.
func (c *Change) relate(live *object.Live) consumers.Relation {
	values := valuesOf(live)
	has := func(value []byte) bool {
		return len(value) > 0 && slices.ContainsFunc(values, func(text []byte) bool { return bytes.Contains(text, value) })
	}
	relation := consumers.Unrelated
	for key, next := range c.New {
		switch old := c.Old[key]; {
		case bytes.Equal(old, next): // A generator may keep one of its values.
		case has(next): // The old value may be there by chance, if it is a word such as the user's name.
			relation = consumers.Derived
		case has(old):
			return consumers.Outdated
		}
	}
	return relation
}
