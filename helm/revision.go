package helm

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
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
	// Leftovers are Secrets and ConfigMaps that the chart has made once, and does not render any more.
	Leftovers []*unstructured.Unstructured `json:"leftovers,omitempty"`
	// Basis identifies what the render has got from the components before the chart. Format 1 has none.
	Basis string `json:"basis,omitempty"`

	// needs are the rules for the lookups, the crds folders and the end of an adoption.
	needs component.Permissions
	// lookedUp has the values of the Secrets that the lookups have found. For embedded, see findEmbedded.
	lookedUp, embedded []string
	// asked says for each object that the chart has looked up whether it was found.
	asked map[object.ID]bool
	// sharedCRDs names the CRDs that are treated as those of the crds folders, wherever the chart has them.
	sharedCRDs []string
	// installers has the field managers of the program that has installed an object, for those to be adopted.
	installers map[*unstructured.Unstructured][]string
}

func (r *revision) hooksOf(event string) []render.Hook {
	return slices.DeleteFunc(slices.Clone(r.Hooks), func(h render.Hook) bool { return !slices.Contains(h.Events, event) })
}

// isOf reports whether two revisions have the same inputs.
func (r *revision) isOf(other *revision) bool {
	return r.Change == other.Change && r.Namespace == other.Namespace && r.IsUpgrade == other.IsUpgrade
}

// current is the revision of this reconcile.
type current struct {
	*revision
	source  source
	desired desiredParts
	// data is that of the Secret.
	data map[string][]byte
	// isPlanned says that it comes from a dry run, before which the nodes that the chart depends on have not been deployed.
	isPlanned bool
	// isRestored says that it comes from the state of a migration.
	isRestored bool
}

// desiredParts has the objects of each of the chart's components.
type desiredParts struct{ definitions, hooks, objects []kube.Desired }

func attemptOf(h *kube.Handle) *scope.Attempt { return (*scope.Handle)(h).Attempt() }

// resolve returns the revision to deploy. It writes nothing. The handle is that of the state.
func (c *Chart) resolve(ctx context.Context, h *kube.Handle, restored kube.Data) (_ *current, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	a := attemptOf(h)
	if c.current != nil && restored == nil && c.current.isPlanned == a.IsDryRun() {
		return c.current, nil
	}
	x := &renderer{Chart: c, handle: h, attempt: a, isRestoring: len(restored) > 0}
	if x.source, err = c.readSource(ctx, h); err != nil {
		return nil, err
	}
	if x.progress, err = c.readProgress(ctx, h); err != nil {
		return nil, err
	}
	secret, err := c.storedSecret(ctx, a)
	if err != nil {
		return nil, err
	}
	now, p := &current{source: x.source, revision: x.blank(), isPlanned: a.IsDryRun(), isRestored: x.isRestoring}, x.progress
	if now.Change != p.Change {
		now.Number, now.IsUpgrade = p.Number+1, p.Installed
	}
	m := recallMemo(a, secret)
	isRecalled := m != nil && !x.isRestoring && p.Change != "" && m.isOf(now.revision) && m.settings == c.settings()
	if isRecalled {
		if x.isStale, err = x.hasNewBasis(ctx, m.revision); err != nil {
			return nil, err
		}
	}
	var isReplay bool
	switch {
	case x.isRestoring:
		_, err = x.fill(ctx, now, restored)
	case isRecalled && !x.isStale && !x.isDue(m.Renewal):
		now.revision, now.data = m.revision, m.data
		a.Scope.Reader().Secrets.AddLater(m.secretTexts)
	default:
		isReplay, err = x.fill(ctx, now, dataOf(secret))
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

// fill renders now, given the data of the chart's Secret. IsReplay says that the data is for the same chart and values.
func (x *renderer) fill(ctx context.Context, now *current, data map[string][]byte) (isReplay bool, err error) {
	if x.earlier, err = x.decode(data); err != nil {
		return false, err
	}
	r, earlier, p := now.revision, x.earlier, x.progress
	switch isReplay = earlier != nil && p.Change != "" && earlier.isOf(r); {
	case p.Change == "":
		err = x.install(ctx, r)
	case earlier == nil && p.HasSecrets:
		err = component.Terminal(fmt.Errorf("the Secret %s is lost, and new passwords would not open what the old ones protect: put it back, or destroy the chart to start over", x.stateName()))
	case isReplay:
		r.Number = earlier.Number
		_, err = x.replay(ctx, r)
		r.embedded = withHiddenTexts(r.embedded, data) // The objects that stay as they are live may have those.
	default:
		err = x.render(ctx, r, &lookups{}, false)
	}
	for _, step := range []func(context.Context, *revision) error{
		x.findLeftovers, func(ctx context.Context, r *revision) error { return x.catchUp(ctx, r, isReplay) }, x.renew,
		x.continueAdoption, x.findInstallers, x.findSharedCRDs, x.checkRender,
	} {
		if err == nil {
			err = step(ctx, r)
		}
	}
	if err != nil {
		return false, err
	}
	if now.data = data; !isReplay || r.HasNewValues || !r.HasSameObjects(&earlier.Manifest) || earlier.Basis != "" && r.Basis != earlier.Basis {
		now.data, err = encode(r)
	}
	return isReplay, err
}
