package helm

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const (
	// generatedPrefix begins a key for each generated value, by which the engine knows to hide that.
	generatedPrefix = "generated."
	// hiddenPrefix does the same for the other texts to hide, which a process that renders nothing could not know.
	hiddenPrefix = "hidden."
	// maxStateBytes leaves room in a Secret, and after base64 in the state of a migration.
	maxStateBytes = 640 << 10
)

func (c *Chart) stateName() string { return "deploykit-chart-" + c.values.Name }

// stateSecret is kept by default, since the chart's claims are, and the passwords for them are in it.
func (c *Chart) stateSecret(data map[string][]byte) kube.Desired {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.values.Namespace, Name: c.stateName()}, Type: stored.ChartSecretType, Data: data}
	return kube.Desired{Object: secret, Policy: kube.Policy{Adopt: c.values.Policy.Adopt, Keep: c.values.Policy.Keep}, HoldsData: true}
}

// storedSecret returns nil if the chart's Secret is absent.
func (c *Chart) storedSecret(ctx context.Context, a *scope.Attempt) (*object.Live, error) {
	_, live, err := hooks.Get(ctx, a, c.stateSecret(nil).Object)
	return live, err
}

func dataOf(live *object.Live) map[string][]byte {
	var secret corev1.Secret
	if live != nil {
		_ = object.Decode(live.Content(), &secret) // The server has checked it.
	}
	return secret.Data
}

func (c *Chart) storedData(ctx context.Context, h *kube.Handle) (map[string][]byte, error) {
	secret, err := c.storedSecret(ctx, attemptOf(h))
	return dataOf(secret), err
}

func encode(r *revision) (map[string][]byte, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(w).Encode(r), w.Close()); err != nil {
		return nil, err
	}
	data, size := map[string][]byte{runs.ChartRevisionKey: packed.Bytes()}, packed.Len()
	for i, text := range r.generatedTexts() {
		data[generatedPrefix+strconv.Itoa(i)], size = []byte(text), size+len(text)
	}
	if size > maxStateBytes {
		return nil, component.Invalid("Chart", "the chart's objects have %d KiB when compressed, and the limit is %d: move CRDs to the crds folder, or split the chart", size>>10, maxStateBytes>>10)
	}
	for _, text := range r.embedded {
		if size += len(text); size <= maxStateBytes {
			// The key is no digest of the text, since a plan shows keys.
			data[hiddenPrefix+strconv.Itoa(len(data))] = []byte(text)
		}
	}
	return data, nil
}

// decode returns nil for no data. Anyone may have written the result.
func (c *Chart) decode(data map[string][]byte) (*revision, error) {
	if len(data) == 0 {
		return nil, nil
	}
	r := &revision{}
	// The decoder's own message could quote the Secret.
	if render.Unzip(bytes.NewReader(data[runs.ChartRevisionKey]), r) != nil || slices.Contains(slices.Concat(r.AllObjects(), r.Leftovers), nil) || r.Adoption != nil && slices.Contains(r.Adoption.Obsolete, nil) {
		return nil, component.Terminal(fmt.Errorf("the Secret %s is damaged: put it back, or delete it and destroy the chart to start over", c.stateName()))
	}
	return r, nil
}

func (c *Chart) save(ctx context.Context, h *kube.Handle) error { return c.restore(ctx, h, nil) }

// restore stores the revision before anything is made from it.
func (c *Chart) restore(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	if !h.Recording() {
		return component.Invalid("scope", "a chart needs the record, to remember which hooks have run: do not use kube.WithoutRecord")
	}
	now, err := c.resolve(ctx, h, restored)
	if err != nil {
		return err
	}
	if err := now.source.fetched.Pin(ctx, h); err != nil {
		return err
	}
	if err := h.Apply(ctx, c.stateSecret(now.data)); err != nil {
		return err
	}
	if !now.Renewal.IsZero() {
		h.RetryAfter(max(now.Renewal.Sub(c.scope.Now()), time.Second))
	}
	secret, err := c.storedSecret(ctx, attemptOf(h))
	if err != nil {
		return err
	}
	if !h.Planning() {
		c.keepMemo(attemptOf(h), secret, now)
	}
	p, err := c.readProgress(ctx, h)
	if err != nil {
		return err
	}
	p = progressOf(now.revision, p)
	if forgetRemoval(&p); p.DeleteEvents != nil {
		p.DeleteEvents = now.deleteEvents()
	}
	p.HasSecrets = slices.ContainsFunc(slices.Collect(maps.Keys(now.data)), func(key string) bool { return strings.HasPrefix(key, generatedPrefix) })
	return runs.ChartProgressNote.Set(ctx, h, p)
}

// export has nothing for a chart that has been destroyed, whose kept Secret would replace an export that has the progress too.
// A chart that is switched off has no progress to lose.
func (c *Chart) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	if p, err := c.readProgress(ctx, h); err != nil || p.Change == "" && !runstate.ModeOf(ctx).SwitchedOff {
		return nil, err
	}
	return c.storedData(ctx, h)
}

func (c *Chart) checkRestore(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	incoming, err := c.decode(restored)
	if incoming == nil {
		return err
	}
	data, err := c.storedData(ctx, h)
	present, _ := c.decode(data) // The restore replaces a damaged Secret.
	if present != nil && generated.Disagree(present.AsPrevious(), incoming.AsPrevious()) {
		return component.Terminal(fmt.Errorf("the Secret %s has other generated values than the state: delete it if nothing depends on it", c.stateName()))
	}
	return err
}

type notedProgress struct {
	text     string
	progress runs.ChartProgress
}

// decodeProgress keeps the last result, since each verb of a step reads the note. It must not be modified.
func (c *Chart) decodeProgress(text string) (runs.ChartProgress, error) {
	if last := c.lastProgress.Load(); last != nil && last.text == text {
		return last.progress, nil
	}
	p, err := runs.ChartProgressNote.Decode(text)
	if err == nil {
		c.lastProgress.Store(&notedProgress{text, p})
	}
	return p, err
}

func (c *Chart) readProgress(ctx context.Context, h *kube.Handle) (p runs.ChartProgress, _ error) {
	text, err := h.Note(ctx, string(runs.ChartProgressNote))
	if err == nil {
		p, err = c.decodeProgress(text)
	}
	done := make(map[string]int, len(p.Done))
	for event, count := range p.Done {
		if count >= runs.Finished { // Anyone may have written the note.
			done[event] = count
		}
	}
	p.Done, p.DeleteEvents = done, slices.Clone(p.DeleteEvents)
	return p, err
}

// progressOf returns the progress of a revision, which starts anew for another change.
func progressOf(r *revision, p runs.ChartProgress) runs.ChartProgress {
	if p.Change == r.Change {
		return p
	}
	next := runs.ChartProgress{
		Change: r.Change, Number: r.Number, IsUpgrade: r.IsUpgrade, Installed: p.Installed, HasSecrets: p.HasSecrets,
		DeleteEvents: r.deleteEvents(), Done: map[string]int{},
	}
	if r.Adoption != nil {
		next.Installed, next.IsAdopting = true, true
		if r.Adoption.Unchanged {
			next.Done[next.Event("pre")], next.Done[next.Event("post")] = runs.Finished, runs.Finished
		}
	}
	return next
}
