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
	if err != nil {
		return nil, component.Terminal(fmt.Errorf("the Secret %s of Helm's release is damaged: %w", latest.Name, err))
	}
	release.HasFailed = latest.Labels["status"] != "deployed"
	return release, nil
}

// adopt makes r an upgrade of Helm's release. For the same chart and values it has Helm's very objects, so that no
// pod restarts, and the render serves only to learn the generated values.
func (c *Chart) adopt(ctx context.Context, h *kube.Handle, r *revision, source render.Source, release *render.Release) error {
	r.Adoption = &adoption{Unchanged: !release.HasFailed && release.IsOf(source, c.values.Values)}
	if r.Number, r.IsUpgrade = release.Revision+1, true; r.Adoption.Unchanged {
		r.Number, r.IsUpgrade = release.Revision, release.Revision > 1
	}
	if err := c.render(ctx, h, r, source, release.Manifest); err != nil {
		return err
	}
	if r.Adoption.Unchanged {
		r.Objects, r.Hooks = release.Manifest.Objects, slices.DeleteFunc(slices.Clone(release.Manifest.Hooks), func(h render.Hook) bool { return h.Object.GetName() == "" })
	}
	for _, old := range release.Manifest.Objects {
		stays := isKept(old) || slices.Contains(dataKinds, old.GetKind()) || slices.ContainsFunc(r.Objects, func(obj *unstructured.Unstructured) bool {
			return obj.GroupVersionKind().GroupKind() == old.GroupVersionKind().GroupKind() && obj.GetName() == old.GetName()
		})
		if !stays {
			resource, _ := resourceOf(discovery{}, old.GroupVersionKind())
			r.Needs = append(r.Needs, component.Allow("", old.GroupVersionKind().Group, resource, "get", "list", "watch", "delete"))
			r.Adoption.Obsolete = append(r.Adoption.Obsolete, old)
		}
	}
	return nil
}

// endAdoption deletes Helm's record of the release, with which helm uninstall would delete the adopted objects.
func (r *runner) endAdoption(ctx context.Context) error {
	if !r.progress.IsAdopting {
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
		if presence == kube.Foreign && live.GetAnnotations()["meta.helm.sh/release-name"] == r.values.Name {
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
