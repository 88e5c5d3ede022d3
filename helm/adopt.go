package helm

import (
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

const releaseNameAnnotation = "meta.helm.sh/release-name"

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

// findReleases returns Helm's revisions from the last that was deployed on. Any of them may have made objects.
func (x *renderer) findReleases(ctx context.Context) (releases []*render.Release, isDeployed bool, _ error) {
	secrets, err := x.releaseSecrets(ctx, x.handle)
	if err != nil || len(secrets) == 0 {
		return nil, false, err
	}
	latest := &secrets[len(secrets)-1]
	switch status := latest.Labels["status"]; {
	case status == "uninstalled":
		return nil, false, nil
	case !x.adopts():
		return nil, false, fmt.Errorf("%w: Helm has a release %s: set Policy.Adopt to take it over", component.ErrNotOurs, x.values.Name)
	case strings.HasPrefix(status, "pending") || status == "uninstalling":
		return nil, false, &component.PendingError{Observation: component.Observation{
			Reason: "HelmAtWork", RetryAfter: helmRetry, Message: "Helm's release is " + status + ": wait, or if Helm has died delete the Secret " + latest.Name,
		}}
	}
	for _, secret := range slices.Backward(secrets) {
		release, err := render.ParseRelease(secret.Data["release"])
		if err != nil { // The message could quote one of the release's Secrets.
			return nil, false, component.Terminal(fmt.Errorf("the Secret %s of Helm's release is damaged: put it back, or delete it", secret.Name))
		}
		if releases = slices.Insert(releases, 0, release); secret.Labels["status"] == "deployed" {
			break
		}
	}
	return releases, latest.Labels["status"] == "deployed", nil
}

// install renders the first revision, which is an upgrade if Helm has installed the release.
func (x *renderer) install(ctx context.Context, r *revision) error {
	releases, isDeployed, err := x.findReleases(ctx)
	if err != nil {
		return err
	}
	if len(releases) > 0 {
		return x.adopt(ctx, r, releases, isDeployed)
	}
	if err := x.render(ctx, r, &lookups{}, false); err != nil || !x.adopts() {
		return err
	}
	// Helm's record may be lost, or in another namespace.
	for _, obj := range r.Objects {
		live, err := x.live(ctx, obj)
		if err != nil {
			return err
		}
		if live != nil && !x.attempt.Identity.Owns(live) && x.isFromHelm(live.Unstructured()) && !isKept(obj) && !keeps(kube.Policy{}, obj) {
			r.Adoption, r.Number, r.IsUpgrade = &adoption{}, 2, true
			return x.render(ctx, r, &lookups{}, false)
		}
	}
	return nil
}

// adopt makes r an upgrade of Helm's release. For the same chart and values it keeps the objects as Helm has made
// them, so that no pod restarts.
func (x *renderer) adopt(ctx context.Context, r *revision, releases []*render.Release, isDeployed bool) error {
	latest := releases[len(releases)-1]
	x.earlier = &revision{Manifest: *releases[0].Manifest, Namespace: r.Namespace}
	if isDeployed && latest.IsOf(x.source.Source, x.values.Values) {
		r.Adoption, r.Number, r.IsUpgrade = &adoption{Unchanged: true}, latest.Revision, latest.Revision > 1
		// A release does not hold its subcharts, so only their objects can tell whether they have changed.
		if isAlike, err := x.replay(ctx, r); err != nil || isAlike || !r.HasSubcharts {
			return err
		}
	}
	r.Adoption, r.Number, r.IsUpgrade = &adoption{}, latest.Revision+1, true
	if err := x.render(ctx, r, &lookups{}, false); err != nil {
		return err
	}
	var candidates []*unstructured.Unstructured
	for _, release := range releases {
		candidates = append(candidates, release.Manifest.Objects...)
	}
	return x.findObsolete(ctx, r, candidates)
}

// continueAdoption carries into r what the stored revision has left to do.
func (x *renderer) continueAdoption(ctx context.Context, r *revision) error {
	if r.Adoption != nil || x.progress.Change == "" || x.earlier == nil || x.earlier.Adoption == nil || !x.progress.IsAdopting && !x.earlier.isOf(r) {
		return nil
	}
	if r.Adoption = (&adoption{Unchanged: x.earlier.Adoption.Unchanged && x.earlier.isOf(r)}); !x.progress.IsAdopting {
		return nil
	}
	return x.findObsolete(ctx, r, slices.Concat(x.earlier.Adoption.Obsolete, x.earlier.Objects))
}

// isFromHelm reports whether a live object has Helm's marks for this release.
func (c *Chart) isFromHelm(live *unstructured.Unstructured) bool {
	marks := live.GetAnnotations()
	return marks[releaseNameAnnotation] == c.values.Name && marks["meta.helm.sh/release-namespace"] == c.values.Namespace
}
