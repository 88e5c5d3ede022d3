package members

import (
	"cmp"
	"context"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/stored"
)

// claims are those in the set's namespace.
type claims struct {
	templates []corev1.PersistentVolumeClaim
	byName    map[string]*corev1.PersistentVolumeClaim
}

func (s *Set) listClaims(ctx context.Context) (claims, error) {
	found := claims{s.Desired.Spec.VolumeClaimTemplates, map[string]*corev1.PersistentVolumeClaim{}}
	if len(found.templates) == 0 {
		return found, nil
	}
	var all corev1.PersistentVolumeClaimList
	err := s.Handle.List(ctx, &all, client.InNamespace(s.Desired.Namespace))
	for i := range all.Items {
		found.byName[all.Items[i].Name] = &all.Items[i]
	}
	return found, err
}

// of goes by the name, as the StatefulSet's controller does.
func (c claims) of(pod string) (found []*corev1.PersistentVolumeClaim) {
	for i := range c.templates {
		if claim := c.byName[c.templates[i].Name+"-"+pod]; claim != nil {
			found = append(found, claim)
		}
	}
	return found
}

// haveOldStorage reports whether only a rebuild can make a pod's claims like their templates.
func (c claims) haveOldStorage(pod string) bool {
	for i := range c.templates {
		template := &c.templates[i]
		if claim := c.byName[template.Name+"-"+pod]; claim != nil &&
			(HasOtherClass(claim, template) || claim.Spec.Resources.Requests.Storage().Cmp(*template.Spec.Resources.Requests.Storage()) > 0) {
			return true
		}
	}
	return false
}

// HasOtherClass is false for a template that leaves the class to the cluster.
func HasOtherClass(claim, template *corev1.PersistentVolumeClaim) bool {
	is, wanted := claim.Spec.StorageClassName, template.Spec.StorageClassName
	return wanted != nil && (is == nil || *is != *wanted)
}

func (s *Set) deletesClaims() bool {
	policy := s.Desired.Spec.PersistentVolumeClaimRetentionPolicy
	return policy != nil && policy.WhenScaled == appsv1.DeletePersistentVolumeClaimRetentionPolicyType
}

// IsFormer reports whether the claim holds the data of a member that has left.
func IsFormer(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Annotations[stored.MemberAnnotation] == stored.FormerMember
}

func isCurrent(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Annotations[stored.MemberAnnotation] == stored.CurrentMember
}

// byPosition returns the claims of all pods that a set has or has had.
func (c claims) byPosition(set *appsv1.StatefulSet) map[int32][]*corev1.PersistentVolumeClaim {
	found := map[int32][]*corev1.PersistentVolumeClaim{}
	for name := range c.byName {
		for i := range c.templates {
			pod, hasPrefix := strings.CutPrefix(name, c.templates[i].Name+"-")
			if position, isOfSet := positionOf(set, pod); hasPrefix && isOfSet {
				found[position] = c.of(pod)
			}
		}
	}
	return found
}

// markMembers lets the claims tell how many members there are.
func (p *pass) markMembers(ctx context.Context, all claims) (err error) {
	for position, claims := range all.byPosition(p.live) {
		if position < p.Count {
			err = cmp.Or(err, p.mark(ctx, claims, stored.CurrentMember))
		} else if slices.ContainsFunc(claims, isCurrent) {
			err = cmp.Or(err, p.mark(ctx, claims, ""))
		}
	}
	return err
}

// firstCount starts a set that has no pods with the members that it has had, if it has had any.
func (s *Set) firstCount(ctx context.Context, isPaused bool) (int32, error) {
	report, err := s.report(ctx)
	if err != nil {
		return 0, err
	}
	all, err := s.listClaims(ctx)
	claims := all.byPosition(s.Desired)
	var marked, unmarked int32
	for position := range claims {
		if isPaused && position < s.wanted() { // Members may have been turned on during the pause.
			unmarked = max(unmarked, position+1)
		}
		if slices.ContainsFunc(claims[position], isCurrent) {
			marked = max(marked, position+1)
		}
	}
	// A tenant can edit the note. It gives no fewer pods than the marks, and no more than the code or the claims ask for.
	noted := min(report.Count, max(int32(len(claims)), s.wanted()))
	count := cmp.Or(max(marked, noted), unmarked, s.wanted())
	for position := max(marked, 1); position < count; position++ {
		if slices.ContainsFunc(claims[position], IsFormer) {
			return position, err
		}
	}
	return count, err
}
