package helm

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/kube"
)

// This file takes over the objects and fields of an adopted release, and removes what the chart has dropped.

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
