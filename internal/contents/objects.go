package contents

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/stop"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// objects is what a component declares, as far as that bears on claims.
type objects struct {
	via    kube.Carrier
	claims []declaredClaim
	sets   []*appsv1.StatefulSet
	// templates have their workloads' namespaces.
	templates []corev1.PodTemplateSpec
	// inputs are what a Job's pod may need, such as its account.
	inputs []declared.Desired
}

type declaredClaim struct {
	desired declared.Desired
	claim   corev1.PersistentVolumeClaim
}

func loadObjects(ctx context.Context, a *scope.Attempt, via kube.Carrier) (*objects, error) {
	known, err := a.Component.Objects().Load(ctx)
	if err != nil {
		return nil, err
	}
	all := &objects{via: via}
	for _, d := range known.Objects {
		if ref, err := a.Component.Objects().Resolve(&d); err == nil { // The apply reports the error.
			if err := all.add(ref, d); err != nil {
				return nil, ref.Wrap(err)
			}
		}
	}
	return all, nil
}

func (o *objects) add(ref object.Ref, d declared.Desired) error {
	content, err := fields.Encode(d.Content)
	switch kind := ref.GroupKind(); {
	case err != nil:
	case kind == object.PersistentVolumeClaim:
		found := declaredClaim{desired: d}
		err = object.Decode(content, &found.claim)
		found.claim.Namespace = ref.Namespace
		o.claims = append(o.claims, found)
	case object.PrecedesWorkloads(kind):
		o.inputs = append(o.inputs, d)
	case kind == object.StatefulSet:
		set := &appsv1.StatefulSet{}
		err = object.Decode(content, set)
		set.Namespace = ref.Namespace
		o.addSet(set)
	case kind.Group == appsv1.GroupName:
		var workload appsv1.ReplicaSet // All have their template where this has.
		err = object.Decode(fields.Map{"spec": fields.Map{"template": object.MapAt(content, "spec", "template")}}, &workload)
		workload.Spec.Template.Namespace = ref.Namespace
		o.templates = append(o.templates, workload.Spec.Template)
	}
	return err
}

func (o *objects) addSet(set *appsv1.StatefulSet) {
	template := set.Spec.Template
	template.Namespace = set.Namespace
	o.sets, o.templates = append(o.sets, set), append(o.templates, template)
}

// creation creates a claim that is marked as unfilled.
type creation func(context.Context, *scope.Attempt) error

// find returns nil if no object would make a claim of that name.
func (o *objects) find(name string) (*Claim, creation) {
	if i := slices.IndexFunc(o.claims, func(d declaredClaim) bool { return d.claim.Name == name }); i >= 0 {
		return o.ofDeclared(&o.claims[i].claim), o.claims[i].create
	}
	for _, set := range o.sets {
		if template := templateOf(set, name); template != nil {
			return ofTemplate(set, template, name, o.via), func(ctx context.Context, a *scope.Attempt) error {
				return hooks.Create(ctx, a, unfilledFrom(set, template, name))
			}
		}
	}
	return nil, nil
}

func (o *objects) ofDeclared(claim *corev1.PersistentVolumeClaim) *Claim {
	c := &Claim{Namespace: claim.Namespace, Name: claim.Name, Mode: ptr.Deref(claim.Spec.VolumeMode, ""), Via: o.via}
	for _, template := range o.templates {
		for _, v := range template.Spec.Volumes {
			if template.Namespace == c.Namespace && v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == c.Name && pods.Mounting(&template.Spec, v.Name) != nil {
				c.Application, c.Volume = template, v.Name
				return c
			}
		}
	}
	return c
}

// FirstClaims returns the claims of a set's first pod.
func FirstClaims(set *appsv1.StatefulSet, via kube.Carrier) (claims []*Claim) {
	ordinal := strconv.Itoa(int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start))
	for i, template := range set.Spec.VolumeClaimTemplates {
		claims = append(claims, ofTemplate(set, &set.Spec.VolumeClaimTemplates[i], template.Name+"-"+set.Name+"-"+ordinal, via))
	}
	return claims
}

func ofTemplate(set *appsv1.StatefulSet, template *corev1.PersistentVolumeClaim, name string, via kube.Carrier) *Claim {
	return &Claim{
		Namespace: set.Namespace, Name: name, Mode: ptr.Deref(template.Spec.VolumeMode, ""), Via: via, Application: set.Spec.Template, Volume: template.Name,
		isOfTemplate: true,
	}
}

// templateOf goes by the claim's name, as the controller does.
func templateOf(set *appsv1.StatefulSet, claim string) *corev1.PersistentVolumeClaim {
	for i, template := range set.Spec.VolumeClaimTemplates {
		if stop.HasOrdinalAfter(claim, template.Name+"-"+set.Name+"-") {
			return &set.Spec.VolumeClaimTemplates[i]
		}
	}
	return nil
}

func (d declaredClaim) create(ctx context.Context, a *scope.Attempt) error {
	content, err := fields.Encode(d.desired.Content)
	if err != nil {
		return err
	}
	claim := (&unstructured.Unstructured{Object: content}).DeepCopy()
	claim.SetGroupVersionKind(object.PersistentVolumeClaim.WithVersion("v1"))
	object.SetAnnotation(claim, stored.ContentsAnnotation, stored.ContentsUnfilled)
	d.desired.Content = claim
	return scope.Apply(ctx, a, []declared.Desired{d.desired})
}

// unfilledFrom returns the claim as Kubernetes would make it. Like those, it does not belong to the scope.
func unfilledFrom(set *appsv1.StatefulSet, template *corev1.PersistentVolumeClaim, name string) *corev1.PersistentVolumeClaim {
	like := template.DeepCopy()
	claim := &corev1.PersistentVolumeClaim{Spec: like.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: set.Namespace, Name: name, Annotations: like.Annotations,
		Labels: labels.Merge(like.Labels, cmp.Or(set.Spec.Selector, &metav1.LabelSelector{}).MatchLabels),
	}}
	claim.Spec.DataSource, claim.Spec.DataSourceRef = nil, nil
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, stored.ContentsAnnotation, stored.ContentsUnfilled)
	return claim
}
