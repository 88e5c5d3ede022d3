package secret

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// A state has a rotation beside the generated values: the annotations by their names, and the change under this prefix.
// Those keys have a slash, which no key of a Secret has. The prefix is stored, and so must never change.
const changePrefix = stored.RotationSecretType + "/"

func valuesIn(state kube.Data) kube.Data {
	values := maps.Clone(state)
	maps.DeleteFunc(values, func(key string, _ []byte) bool { return strings.Contains(key, "/") })
	return values
}

func (c *Secret) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	live := c.blank()
	if presence, err := h.Get(ctx, live); presence != kube.Ours {
		return nil, err
	}
	r, err := c.newRotator(ctx, h, live)
	state := r.content.generated
	if err != nil || len(state) == 0 {
		return nil, err
	}
	annotations := map[string]string{}
	r.content.progress.write(annotations)
	for name, text := range annotations {
		state[name] = []byte(text)
	}
	if r.change != nil && !r.isAdopting {
		for key, value := range r.change.encode() {
			state[changePrefix+key] = value
		}
	}
	return state, nil
}

func (c *Secret) checkRestore(ctx context.Context, h *kube.Handle, state kube.Data) error {
	live, restored := c.blank(), valuesIn(state)
	presence, err := h.Get(ctx, live)
	for _, key := range slices.Sorted(maps.Keys(restored)) {
		if current := live.Data[key]; len(current) > 0 && !bytes.Equal(current, restored[key]) {
			err = cmp.Or(err, component.Terminal(fmt.Errorf(
				"Secret %s has a different value for %q than the state: delete it if nothing depends on it", c.values.Name, key)))
		} else if len(current) == 0 && c.isFrozen(key, presence) {
			err = cmp.Or(err, component.Terminal(fmt.Errorf(
				"Secret %s lacks the state's key %q, which Policy makes create-only: delete the Secret if nothing depends on it", c.values.Name, key)))
		}
	}
	return err
}

// restore calls no hook, since the server may not be here yet.
func (c *Secret) restore(ctx context.Context, h *kube.Handle, state kube.Data) error {
	live := c.blank()
	presence, err := h.Get(ctx, live)
	if err != nil {
		return err
	}
	r, err := c.newRotator(ctx, h, live)
	if err != nil {
		return err
	}
	maps.Copy(r.content.generated, valuesIn(state))
	annotations := map[string]string{}
	for _, name := range progressAnnotations {
		annotations[name] = string(state[name])
	}
	r.content.progress = cmp.Or(readProgress(annotations), r.content.progress)
	if change := cutPrefix(state, changePrefix); len(change) > 0 {
		r.change, r.isAdopting = decodeChange(change), false
	}
	if err := r.writeSecret(ctx, presence); err != nil {
		return err
	}
	// Here a failure to store the change is one of the Restore, which would not be repeated otherwise.
	if r.change != nil && !r.isAdopting {
		if err := r.store.put(ctx, r.change); err != nil {
			return err
		}
	}
	return r.rotate(ctx, false)
}
