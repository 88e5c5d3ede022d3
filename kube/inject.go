package kube

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/overlay"
	"github.com/deploykit/deploykit/internal/watch"
)

// Injection is a set of additions to the pod template of a workload that is someone else's.
type Injection struct {
	// Workload names an object that has spec.template.
	Workload client.Object
	// Ensure adds to the template, which it gets without what any component has injected. It may be called
	// several times.
	Ensure func(*corev1.PodTemplateSpec) error
	// Check, if set, may refuse the result before it is written.
	Check func(before, after *corev1.PodTemplateSpec) error
	// AdoptFrom names the field managers from which we take over what Ensure would add.
	AdoptFrom []string
}

// Inject brings the additions about, and takes out earlier ones that are no longer among them. It never
// creates the workload and never overrides its owner: that is [component.ErrNotOurs].
func (h *Handle) Inject(ctx context.Context, in Injection) error {
	ref, err := h.scope.refOf(in.Workload)
	if err != nil {
		return named(ref, err)
	}
	live, err := h.read(ctx, h.scope.cluster.cache.Single, ref)
	switch {
	case err != nil:
	case live == nil:
		err = h.scope.notFound(ref)
	case live.Terminating():
		err = beingDeleted(ref, live)
	default:
		err = h.inject(ctx, h.survey(ref, live), in)
	}
	return named(ref, err)
}

// Withdraw takes the component's additions out of a workload. An absent one is no error.
func (h *Handle) Withdraw(ctx context.Context, workload client.Object) error {
	ref, err := h.scope.refOf(workload)
	if err == nil {
		_, err = h.remove(ctx, newItem(ref, byWithdrawing), &entry{})
	}
	return named(ref, err)
}

func (h *Handle) inject(ctx context.Context, site *site, in Injection) error {
	items := []item{newItem(site.ref, byWithdrawing)}
	added, err := site.additions(in, nil)
	if err == nil && h.injected(site, added) {
		return h.enter(ctx, items)
	}
	adopted := site.adoptable(in)
	if len(adopted) > 0 {
		added, err = site.additions(in, adopted)
	}
	if err != nil {
		return err
	}
	result := added.AddTo(adopted.RemoveFrom(site.withoutOurs()))
	if err := checkInjection(in, site.template, result); err != nil {
		return err
	}
	if err := h.enter(ctx, items); err != nil {
		return err
	}
	if h.planning {
		h.planChange(site.ref, component.Configured, asWorkload(site.template), asWorkload(fields.Merge(site.dropped(added).RemoveFrom(site.template), result)))
		return nil
	}

	s, subject, marker := h.scope, h.ID()+site.ref.String(), h.marker(added)
	if err := s.cluster.contests.check(s.key, subject, marker, s.Now()); err != nil {
		return err
	}
	if err := h.writeInjection(ctx, site, added, adopted, result); err != nil {
		return err
	}
	s.cluster.contests.wrote(s.key, subject, marker, s.Now())
	return nil
}

func (h *Handle) injected(site *site, added overlay.Overlay) bool {
	if len(added) == 0 {
		return len(site.ours) == 0 && site.live.Annotation(injectionPrefix+h.ID()) == ""
	}
	return site.live.Verified(h.markerFingerprint(added)) ||
		h.inPlace(site.live, h.holderManager(), h.injectionBody(site.ref, added), nil)
}

func (h *Handle) writeInjection(ctx context.Context, site *site, added, adopted overlay.Overlay, result fields.Map) error {
	if len(added) == 0 {
		return h.withdraw(ctx, site.ref, site.live)
	}
	if h.hidesManagers(site.live) {
		// The fake client would fill a partial apply up with zero values.
		return h.edit(ctx, site.ref, site.live, func(u *unstructured.Unstructured) {
			setTemplate(u, result)
			setMetadata(u, "annotations", injectionPrefix+h.ID(), h.marker(added))
		})
	}

	var claim fields.Managers
	if paths := h.toClaim(site, adopted); !paths.Empty() {
		var err error
		nobody := func(metav1.ManagedFieldsEntry) bool { return false }
		if claim, err = site.live.Managers.Claim(h.holderManager(), site.ref.GroupVersion().String(), nobody, paths); err != nil {
			return err
		}
	}
	live, err := h.scope.setManagers(ctx, site.ref, site.live, claim)
	if err != nil {
		return err
	}
	if live, err = h.scope.apply(ctx, site.ref, live, h.injectionBody(site.ref, added), client.FieldOwner(h.holderManager())); err != nil {
		return err
	}
	live.Verify(h.markerFingerprint(added))
	h.pin(site.ref, live)
	return nil
}

// toClaim returns what is adopted, and what is ours although the server no longer says so: after the
// owner has restored a saved copy, or managedFields were reset.
func (h *Handle) toClaim(site *site, adopted overlay.Overlay) *fieldpath.Set {
	paths := fieldpath.NewSet()
	for _, addition := range slices.Concat(adopted, site.ours) {
		if path := addition.Path.InWorkload(); !site.owned.Has(path) && !site.othersInjected.Has(addition.Path) {
			paths.Insert(path)
		}
	}
	marker := fieldpath.MakePathOrDie("metadata", "annotations", injectionPrefix+h.ID())
	if site.live.Annotation(injectionPrefix+h.ID()) != "" && !site.owned.Has(marker) {
		paths.Insert(marker)
	}
	return paths
}

// withdraw is one patch rather than an empty apply, which removes nothing once ownership is lost.
func (h *Handle) withdraw(ctx context.Context, ref watch.Ref, live *watch.Snapshot) error {
	site := h.survey(ref, live)
	if !h.planning {
		h.scope.cluster.contests.forget(h.scope.key, h.ID()+ref.String())
	}
	if len(site.ours) == 0 && live.Annotation(injectionPrefix+h.ID()) == "" {
		return nil
	}
	return h.edit(ctx, ref, live, func(u *unstructured.Unstructured) {
		setTemplate(u, site.withoutOurs())
		h.stepDown(u, live, injectionPrefix)
	})
}

func (h *Handle) injectionBody(ref watch.Ref, added overlay.Overlay) fields.Map {
	u := ref.Empty()
	setTemplate(u, added.AddTo(fields.Map{}))
	setMetadata(u, "annotations", injectionPrefix+h.ID(), h.marker(added))
	return u.Object
}

// injectionMarker is the annotation that says what a component has added.
type injectionMarker struct {
	Owner     string          `json:"owner"`
	Component string          `json:"component"`
	Added     overlay.Overlay `json:"added"`
}

func (h *Handle) marker(added overlay.Overlay) string {
	data, _ := json.Marshal(injectionMarker{h.scope.stamp, h.component.Name(), added}) // It was decoded from JSON.
	return string(data)
}

func (h *Handle) markerFingerprint(added overlay.Overlay) uint64 {
	return maphash.String(fingerprintSeed, h.marker(added))
}

func checkInjection(in Injection, before, after fields.Map) error {
	if in.Check == nil {
		return nil
	}
	was, err := typedTemplate(before)
	if err != nil {
		return err
	}
	is, err := typedTemplate(after)
	if err != nil {
		return err
	}
	return in.Check(was, is)
}

func typedTemplate(content fields.Map) (*corev1.PodTemplateSpec, error) {
	template := &corev1.PodTemplateSpec{}
	return template, runtime.DefaultUnstructuredConverter.FromUnstructured(content, template)
}

func asWorkload(template fields.Map) fields.Map {
	return fields.Map{"spec": fields.Map{"template": template}}
}

func setTemplate(u *unstructured.Unstructured, template fields.Map) {
	_ = unstructured.SetNestedField(u.Object, template, "spec", "template") // A workload's spec is a map.
}
