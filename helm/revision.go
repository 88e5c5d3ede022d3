package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/kube"
)

// revision is one render. It is stored, so that what it has generated or looked up stays the same. A tenant can edit
// what is stored, so only a revision that this process has rendered is deployed. Passes share that, and must not modify it.
type revision struct {
	render.Manifest
	// Change identifies the chart and the values. Namespace is where they were rendered for.
	Change    string   `json:"change"`
	Namespace string   `json:"namespace"`
	Number    int      `json:"number"`
	IsUpgrade bool     `json:"isUpgrade,omitempty"`
	Lookups   findings `json:"lookups,omitzero"`
	// Adoption is set for the revision that takes over from Helm.
	Adoption *adoption `json:"adoption,omitempty"`

	// needs are the rules for the lookups, and for the end of an adoption.
	needs component.Permissions
	// lookedUp has the values of the Secrets that the lookups have found. For embedded, see findEmbedded.
	lookedUp, embedded []string
}

func (r *revision) hooksOf(event string) []render.Hook {
	return slices.DeleteFunc(slices.Clone(r.Hooks), func(h render.Hook) bool { return !slices.Contains(h.Events, event) })
}

// current is the revision of this reconcile.
type current struct {
	*revision
	source render.Source
	// data is that of the Secret.
	data map[string][]byte
}

func attemptOf(h *kube.Handle) *scope.Attempt { return (*scope.Handle)(h).Attempt() }

func (c *Chart) readSource() (source render.Source, err error) {
	if c.values.Chart != nil {
		source, err = render.FromFS(c.values.Chart)
	} else {
		source, err = render.FromArchive(c.values.Archive)
	}
	if err != nil {
		return source, component.Invalid("Chart", "%w", err)
	}
	return source, nil
}

func (c *Chart) changeOf(source render.Source) string {
	return names.Digest(source.Digest, string(c.encodedValues))[:16]
}

// resolve returns the revision to deploy. It writes nothing. The handle is that of the state.
func (c *Chart) resolve(ctx context.Context, h *kube.Handle, restored kube.Data) (*current, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current != nil && restored == nil {
		return c.current, nil
	}
	source, err := c.readSource()
	if err != nil {
		return nil, err
	}
	p, err := readProgress(ctx, h)
	if err != nil {
		return nil, err
	}
	a := attemptOf(h)
	secret, err := c.storedSecret(ctx, a)
	if err != nil {
		return nil, err
	}
	now := &current{source: source, revision: &revision{Change: c.changeOf(source), Namespace: c.values.Namespace, Number: p.Number, IsUpgrade: p.IsUpgrade}}
	if now.Change != p.Change {
		now.Number, now.IsUpgrade = p.Number+1, p.Installed
	}
	var isReplay bool
	switch m := recallMemo(a, secret); {
	case len(restored) > 0:
		_, err = c.fill(ctx, h, now, p, restored)
	case m != nil && p.Change != "" && m.isOf(now.revision) && m.settings == c.settings():
		now.revision, now.data = m.revision, m.data
		a.Scope.Reader().Secrets.AddLater(m.secretTexts)
	default:
		isReplay, err = c.fill(ctx, h, now, p, dataOf(secret))
	}
	if err == nil {
		err = c.checkRevision(now)
	}
	if err != nil {
		return nil, err
	}
	if isReplay {
		c.keepMemo(a, secret, now)
	}
	c.current = now
	return now, nil
}

// isOf reports whether two revisions have the same inputs.
func (r *revision) isOf(other *revision) bool {
	return r.Change == other.Change && r.Namespace == other.Namespace && r.IsUpgrade == other.IsUpgrade
}

// fill renders now, given the data of the chart's Secret. IsReplay says that the data is for the same chart and values.
func (c *Chart) fill(ctx context.Context, h *kube.Handle, now *current, p runs.ChartProgress, data map[string][]byte) (isReplay bool, err error) {
	earlier, err := c.decode(data)
	if err != nil {
		return false, err
	}
	var release *render.Release
	if p.Change == "" {
		if release, err = c.findRelease(ctx, h); err != nil {
			return false, err
		}
	}
	a, r, in := attemptOf(h), now.revision, render.Input{Source: now.source}
	switch {
	case release != nil:
		err = c.adopt(ctx, a, r, now.source, release)
	case earlier == nil && p.HasSecrets:
		err = component.Terminal(fmt.Errorf("the Secret %s is lost, and new passwords would not open what the old ones protect: put it back, or destroy the chart to start over", c.stateName()))
	case earlier == nil:
		err = c.render(ctx, a, r, in, &lookups{})
	case earlier.isOf(r):
		if isReplay, r.Number = true, earlier.Number; earlier.Adoption != nil {
			r.Adoption = &adoption{Unchanged: earlier.Adoption.Unchanged}
		}
		err = c.replay(ctx, a, r, now.source, earlier)
		r.embedded = withHiddenTexts(r.embedded, data) // The objects that stay as they are live may have those.
	default:
		if in.Previous = &earlier.Manifest; p.IsAdopting {
			r.Adoption = &adoption{}
		}
		err = c.render(ctx, a, r, in, &lookups{})
	}
	if err == nil && release == nil && r.Adoption != nil && earlier.Adoption != nil && (p.IsAdopting || p.Change == "") {
		err = c.findObsolete(ctx, a, r, earlier.Adoption.Obsolete)
	}
	if err == nil {
		err = cmp.Or(c.checkReachOfAll(a, r.AllObjects()), c.checkLoss(ctx, a, r))
	}
	if err != nil {
		return false, err
	}
	if now.data = data; !isReplay || r.HasNewValues || !r.HasSameObjects(&earlier.Manifest) {
		now.data, err = encode(r)
	}
	return isReplay, err
}

// render completes in, and puts the result into r.
func (c *Chart) render(ctx context.Context, a *scope.Attempt, r *revision, in render.Input, l *lookups) (err error) {
	if in.KubeVersion, in.APIVersions, err = discover(ctx, a.Scope); err != nil {
		return err
	}
	l.chart, l.attempt = c, a
	in.Values, in.Name, in.Namespace, in.Revision, in.IsUpgrade = c.values.Values, c.values.Name, r.Namespace, r.Number, r.IsUpgrade
	in.Lookup = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		return l.lookup(ctx, apiVersion, kind, namespace, name)
	}
	in.HasMissed = func() bool { return l.hasMissed }
	m, err := render.Render(ctx, in)
	if errors.Is(err, render.ErrAltered) {
		return component.Terminal(fmt.Errorf("%w: put back the Secret %s or that of Helm's release, or delete it and destroy the chart to start over", err, c.stateName()))
	} else if err != nil {
		// Only the chart's own faults are for good.
		return cmp.Or(ctx.Err(), l.failure, component.Invalid("Chart", "%w", err))
	}
	r.Manifest, r.Lookups, r.needs, r.lookedUp = *m, l.found, l.needs, l.secrets
	for i, hook := range r.Hooks {
		if hook.Object.GetName() == "" {
			hook.Object.SetName(fmt.Sprintf("%s%s%d", hook.Object.GetGenerateName(), r.Change[:5], i))
		}
	}
	r.embedded = r.findEmbedded(c.values.Values)
	texts := r.secretTexts() // Now, since a replay goes on to change r.
	a.Scope.Reader().Secrets.AddLater(func() []string { return texts })
	return nil
}
