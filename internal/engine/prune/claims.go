package prune

import (
	"context"
	"regexp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

// markClaims notes on the claims of a StatefulSet whose they were, since nothing else tells that once the set has
// gone. The mark is only for tools, so an operator without rights on claims does without it.
func (p *Pruner) markClaims(ctx context.Context, ref object.Ref, live *object.Live) error {
	if ref.Group != appsv1.GroupName || ref.Kind != "StatefulSet" || live.Terminating() {
		return nil
	}
	var set appsv1.StatefulSet
	if err := object.Decode(live.Content(), &set); err != nil || len(set.Spec.VolumeClaimTemplates) == 0 {
		return err
	}
	if retention := set.Spec.PersistentVolumeClaimRetentionPolicy; retention != nil && retention.WhenDeleted == appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		return nil
	}
	var prefixes []string
	for i := range set.Spec.VolumeClaimTemplates {
		prefixes = append(prefixes, regexp.QuoteMeta(set.Spec.VolumeClaimTemplates[i].Name+"-"+set.Name))
	}
	claimName := regexp.MustCompile(`^(` + strings.Join(prefixes, "|") + `)-\d+$`)

	kind := object.PersistentVolumeClaim.WithVersion("v1")
	claims, err := p.Reader.List(ctx, kind, client.InNamespace(ref.Namespace), client.MatchingLabels(ptr.Deref(set.Spec.Selector, metav1.LabelSelector{}).MatchLabels))
	for i := 0; err == nil && i < len(claims.Items); i++ {
		claim := object.NewLive(&claims.Items[i])
		isMarked := claim.Annotation(stored.OwnerAnnotation) != "" || claim.Annotation(stored.SetOwnerAnnotation) == p.Identity.Key
		if !isMarked && claimName.MatchString(claim.Key().Name) {
			_, err = apiclient.Edit(ctx, p.Writer, object.Ref{GroupVersionKind: kind, NamespacedName: claim.Key()}, claim, func(u *unstructured.Unstructured) {
				object.SetAnnotation(u, stored.SetOwnerAnnotation, p.Identity.Key)
				object.SetAnnotation(u, stored.SetComponentAnnotation, p.Identity.Component)
			})
		}
	}
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}
