package helm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// helmRetry is how soon to look again at a release that Helm is working on.
const helmRetry = 10 * time.Second

// adoption is what is left to do when a revision takes over from Helm.
type adoption struct {
	// Unchanged says that Helm had the same chart and values, so that no hook runs.
	Unchanged bool `json:"unchanged,omitempty"`
	// Obsolete names the objects that only Helm's revision has.
	Obsolete []*unstructured.Unstructured `json:"obsolete,omitempty"`
}

// releaseSecrets returns Helm's revisions, oldest first.
func (c *Chart) releaseSecrets(ctx context.Context, h *kube.Handle) ([]corev1.Secret, error) {
	var list corev1.SecretList
	err := h.List(ctx, &list, client.InNamespace(c.values.Namespace), client.MatchingLabels{"owner": "helm", "name": c.values.Name})
	number := func(s corev1.Secret) int { n, _ := strconv.Atoi(s.Labels["version"]); return n }
	slices.SortFunc(list.Items, func(a, b corev1.Secret) int { return number(a) - number(b) })
	return slices.DeleteFunc(list.Items, func(s corev1.Secret) bool { return s.Type != "helm.sh/release.v1" }), err
}

// findRelease returns what Helm has installed under the chart's name, or nil.
func (c *Chart) findRelease(ctx context.Context, h *kube.Handle) (*render.Release, error) {
	secrets, err := c.releaseSecrets(ctx, h)
	if err != nil || len(secrets) == 0 {
		return nil, err
	}
	latest := &secrets[len(secrets)-1]
	switch status := latest.Labels["status"]; {
	case status == "uninstalled":
		return nil, nil
	case !c.adopts():
		return nil, fmt.Errorf("%w: Helm has a release %s: set Policy.Adopt to take it over", component.ErrNotOurs, c.values.Name)
	case strings.HasPrefix(status, "pending") || status == "uninstalling":
		return nil, &component.PendingError{Observation: component.Observation{
			Reason: "HelmAtWork", RetryAfter: helmRetry, Message: "Helm's release is " + status + ": wait, or if Helm has died delete the Secret " + latest.Name,
		}}
	}
	release, err := render.ParseRelease(latest.Data["release"])
	if err != nil { // The message could quote one of the release's Secrets.
		return nil, component.Terminal(fmt.Errorf("the Secret %s of Helm's release is damaged: put it back, or delete it", latest.Name))
	}
	release.HasFailed = latest.Labels["status"] != "deployed"
	return release, nil
}

// adopt makes r an upgrade of Helm's release. For the same chart and values it keeps the objects as Helm has made
// them, so that no pod restarts.
func (c *Chart) adopt(ctx context.Context, a *scope.Attempt, r *revision, source render.Source, release *render.Release) error {
	r.Adoption = &adoption{Unchanged: !release.HasFailed && release.IsOf(source, c.values.Values)}
	if r.Adoption.Unchanged {
		r.Number, r.IsUpgrade = release.Revision, release.Revision > 1
		return c.replay(ctx, a, r, source, &revision{Manifest: *release.Manifest})
	}
	r.Number, r.IsUpgrade = release.Revision+1, true
	if err := c.render(ctx, a, r, render.Input{Source: source, Previous: release.Manifest}, &lookups{}); err != nil {
		return err
	}
	return c.findObsolete(ctx, a, r, release.Manifest.Objects)
}

// isFromHelm reports whether a live object has Helm's marks for this release.
func (c *Chart) isFromHelm(live *unstructured.Unstructured) bool {
	marks := live.GetAnnotations()
	return marks["meta.helm.sh/release-name"] == c.values.Name && marks["meta.helm.sh/release-namespace"] == c.values.Namespace
}

// findObsolete notes in r which of Helm's objects are to go. Anyone may have written the list of candidates, so it is
// the live object that tells.
func (c *Chart) findObsolete(ctx context.Context, a *scope.Attempt, r *revision, candidates []*unstructured.Unstructured) error {
	for _, old := range candidates {
		if !c.adopts() || isKept(old) || keeps(c.values.Policy, old) || c.counterpart(old, r.Objects) != nil {
			continue
		}
		ref, canExist, err := c.locate(a, old)
		if err != nil {
			return err
		}
		isUsed := ref.Namespace == "" || ref.Namespace == r.Namespace ||
			slices.ContainsFunc(r.Objects, func(obj *unstructured.Unstructured) bool { return obj.GetNamespace() == ref.Namespace })
		if !canExist || !isUsed || !c.reaches(ref.Namespace) {
			continue
		}
		live, err := a.Session.Get(ctx, ref, apiclient.Server)
		if err != nil {
			return ref.Wrap(err)
		}
		if live != nil && c.isFromHelm(live.Unstructured()) && !isKept(live.Unstructured()) {
			resource := a.Scope.Cluster().Resolver.Resource(ref.GroupVersionKind)
			r.needs = append(r.needs, component.Allow(ref.Namespace, resource.Group, resource.Resource, "get", "list", "watch", "delete"))
			r.Adoption.Obsolete = append(r.Adoption.Obsolete, ref.Empty())
		}
	}
	return nil
}

// endAdoption deletes Helm's record of the release, with which helm uninstall would delete the adopted objects.
func (r *runner) endAdoption(ctx context.Context) error {
	if !r.progress.IsAdopting || !r.adopts() {
		return nil
	}
	secrets, err := r.releaseSecrets(ctx, r.handle)
	if err != nil {
		return err
	}
	var obsolete []kube.Desired
	for _, obj := range cmp.Or(r.revision.Adoption, &adoption{}).Obsolete {
		d, _ := r.desire(obj) // Only the name counts.
		live, presence, err := r.get(ctx, d)
		if err != nil {
			return err
		}
		if presence == kube.Foreign && r.isFromHelm(live) {
			obsolete = append(obsolete, kube.Desired{Object: live})
		}
	}
	for i := range secrets {
		obsolete = append(obsolete, kube.Desired{Object: &secrets[i]})
	}
	for _, d := range obsolete {
		d.Policy.Adopt = kube.AdoptAlways
		if err := r.handle.Delete(ctx, d); err != nil {
			return err
		}
	}
	r.progress.IsAdopting = false
	return r.saveProgress(ctx)
}
