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
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/helm/internal/render"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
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
	return x.findObsolete(ctx, r, x.earlier.Adoption.Obsolete)
}

// installerMarks are the fields by which a program says that it has installed an object.
var installerMarks = fieldpath.NewSet(
	fieldpath.MakePathOrDie("metadata", "annotations", releaseNameAnnotation),
	fieldpath.MakePathOrDie("metadata", "annotations", hookAnnotation),
	fieldpath.MakePathOrDie("metadata", "annotations", "argocd.argoproj.io/tracking-id"),
	fieldpath.MakePathOrDie("metadata", "labels", "app.kubernetes.io/managed-by"),
)

// findInstallers notes whose fields an adoption takes over. Each program that embeds Helm has a name of its own.
func (x *renderer) findInstallers(ctx context.Context, r *revision) error {
	if !x.adopts() {
		return nil
	}
	r.installers = map[*unstructured.Unstructured][]string{}
	for _, obj := range r.Objects {
		live, err := x.live(ctx, obj)
		if err != nil {
			return err
		}
		if d, _ := x.desire(obj); live == nil || x.identityOf(x.objects).Owns(live) || !isAdopting(d.Policy) {
			continue
		}
		for _, name := range live.Managers().Without(ownership.IsEngine).Names() {
			if !live.Managers().Fields(fields.Named(name)).Intersection(installerMarks).Empty() {
				r.installers[obj] = append(r.installers[obj], name)
			}
		}
	}
	return nil
}

// adoptHooks takes over what Helm's hooks have left, as it is, so that Destroy removes it.
func (r *runner) adoptHooks(ctx context.Context) error {
	if !r.progress.IsAdopting || !r.adopts() {
		return nil
	}
	all, _ := r.hookObjects(&current{revision: r.revision}) // The revision has been checked.
	for _, d := range all {
		live, presence, err := r.get(ctx, d)
		if err == nil && presence == kube.Foreign && isAdopting(d.Policy) && (isHook(live) || r.isFromHelm(live)) {
			ref := object.Ref{GroupVersionKind: live.GroupVersionKind(), NamespacedName: client.ObjectKeyFromObject(live)}
			err = r.handle.Apply(ctx, kube.Desired{Object: ref.Empty(), Policy: d.Policy, Partial: true})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isFromHelm reports whether a live object has Helm's marks for this release.
func (c *Chart) isFromHelm(live *unstructured.Unstructured) bool {
	marks := live.GetAnnotations()
	return marks[releaseNameAnnotation] == c.values.Name && marks["meta.helm.sh/release-namespace"] == c.values.Namespace
}

// findObsolete notes in r which of Helm's objects are to go. Anyone may have written the list of candidates, so it is
// the live object that tells.
func (x *renderer) findObsolete(ctx context.Context, r *revision, candidates []*unstructured.Unstructured) error {
	c, a := x.Chart, x.attempt
	for _, old := range candidates {
		if !c.adopts() || isKept(old) || keeps(c.values.Policy, old) || c.counterpart(old, slices.Concat(r.AllObjects(), r.Adoption.Obsolete)) != nil {
			continue
		}
		ref, canExist, err := c.locate(a, old)
		if err != nil {
			return err
		}
		if !canExist || !c.reaches(ref.Namespace) {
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
