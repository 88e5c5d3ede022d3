package helm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/kube"
)

// revision is one render. It is stored, so that the chart is rendered once for each change, and so that what it has
// generated or looked up stays the same. Passes share it, and must not modify it.
type revision struct {
	render.Manifest
	// Change identifies the chart and the values. Namespace is where they were rendered for.
	Change    string `json:"change"`
	Namespace string `json:"namespace"`
	Number    int    `json:"number"`
	IsUpgrade bool   `json:"isUpgrade,omitempty"`
	// Needs are the rules for the lookups, and for the end of an adoption.
	Needs component.Permissions `json:"needs,omitempty"`
	// Adoption is set for the revision that takes over from Helm.
	Adoption *adoption `json:"adoption,omitempty"`
}

// current is the revision of this reconcile.
type current struct {
	*revision
	source render.Source
	// data is that of the Secret.
	data map[string][]byte
}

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

// resolve returns the stored revision, or renders the next. It writes nothing. The handle is that of the state.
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
	now := &current{source: source, data: restored}
	if len(restored) == 0 {
		if now.data, err = c.storedData(ctx, h); err != nil {
			return nil, err
		}
	}
	stored, err := c.decode(now.data)
	if err != nil {
		return nil, err
	}
	if now.revision, err = c.next(ctx, h, source, stored); err != nil {
		return nil, err
	}
	if err := c.checkRevision(now); err != nil {
		return nil, err
	}
	if now.revision != stored {
		if now.data, err = encode(now.revision); err != nil {
			return nil, err
		}
	}
	c.current = now
	return now, nil
}

// next returns stored if that still holds.
func (c *Chart) next(ctx context.Context, h *kube.Handle, source render.Source, stored *revision) (*revision, error) {
	p, err := readProgress(ctx, h)
	if err != nil {
		return nil, err
	}
	r := &revision{Change: names.Digest(source.Digest, string(c.encodedValues))[:16], Namespace: c.values.Namespace, Number: p.Number, IsUpgrade: p.IsUpgrade}
	if r.Change != p.Change {
		r.Number, r.IsUpgrade = p.Number+1, p.Installed
	}
	var previous *render.Manifest
	if stored != nil {
		previous = &stored.Manifest
	}
	if p.Change == "" {
		if release, err := c.findRelease(ctx, h); err != nil {
			return nil, err
		} else if release != nil {
			return r, c.adopt(ctx, h, r, source, release)
		}
	}
	switch {
	case stored != nil && stored.Change == r.Change && stored.Namespace == r.Namespace && stored.IsUpgrade == r.IsUpgrade:
		return stored, nil
	case stored == nil && p.HasSecrets:
		return nil, component.Terminal(fmt.Errorf("the Secret %s is lost, and new passwords would not open what the old ones protect: put it back, or destroy the chart to start over", c.stateName()))
	case stored != nil && p.IsAdopting:
		r.Adoption = &adoption{Obsolete: cmp.Or(stored.Adoption, &adoption{}).Obsolete}
	}
	return r, c.render(ctx, h, r, source, previous)
}

func (c *Chart) render(ctx context.Context, h *kube.Handle, r *revision, source render.Source, previous *render.Manifest) error {
	server, err := discover(ctx, c.scope)
	if err != nil {
		return err
	}
	lookups := &lookups{handle: h, server: server}
	m, err := render.Render(ctx, render.Input{
		Source: source, Values: c.values.Values, Name: c.values.Name, Namespace: r.Namespace, Revision: r.Number, IsUpgrade: r.IsUpgrade,
		KubeVersion: cmp.Or(server.version, defaultKubeVersion), APIVersions: apiVersions(server), Previous: previous,
		Lookup: func(apiVersion, kind, namespace, name string) (map[string]any, error) {
			return lookups.lookup(ctx, apiVersion, kind, namespace, name)
		},
	})
	if err != nil {
		// Only the chart's own faults are for good.
		return cmp.Or(ctx.Err(), lookups.failure, component.Invalid("Chart", "%w", err))
	}
	r.Manifest, r.Needs = *m, append(r.Needs, lookups.needs...)
	for i, hook := range r.Hooks {
		if hook.Object.GetName() == "" {
			hook.Object.SetName(fmt.Sprintf("%s%s%d", hook.Object.GetGenerateName(), r.Change[:5], i))
		}
	}
	return nil
}

// checkRevision comes before the first write, which a refusal by one of the later parts would not.
func (c *Chart) checkRevision(now *current) error {
	definitions, err := c.definitions(now)
	if err != nil {
		return err
	}
	if len(now.Objects)+len(now.Hooks)+len(definitions) == 0 && !c.values.AllowEmpty {
		return component.Invalid("Chart", "the chart renders no object: set AllowEmpty to remove all of its objects")
	}
	_, objectsErr := c.regularObjects(now)
	_, hooksErr := c.hookObjects(now)
	return errors.Join(objectsErr, hooksErr, checkPatches(c.values, now.Objects))
}

func checkPatches(v Values, objects []*unstructured.Unstructured) error {
	patches, err := patching.Parse(v.Patches)
	if patches == nil {
		return err
	}
	targets := make([]patching.Name, len(objects))
	for i, obj := range objects {
		if targets[i] = (patching.Name{Kind: obj.GroupVersionKind(), Name: obj.GetName()}); patches.Selects(targets[i]) {
			_, failure := patches.Apply(targets[i], obj)
			err = cmp.Or(err, failure)
		}
	}
	return cmp.Or(err, patches.CheckTargets(targets...))
}
