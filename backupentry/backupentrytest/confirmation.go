package backupentrytest

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// requireConfirmation does with an admission policy what a seed does with a webhook.
func requireConfirmation(ctx context.Context, c client.Client) error {
	const name = "backupentrytest-deletion-confirmation"
	policy := &admissionv1.ValidatingAdmissionPolicy{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
				RuleWithOperations: admissionv1.RuleWithOperations{
					Operations: []admissionv1.OperationType{admissionv1.Delete},
					Rule: admissionv1.Rule{
						APIGroups:   []string{v1alpha1.SchemeGroupVersion.Group},
						APIVersions: []string{"*"},
						Resources:   []string{"backupentries", "backupbuckets"},
					},
				},
			}}},
			Validations: []admissionv1.Validation{{
				Expression: fmt.Sprintf(`oldObject.metadata.?annotations[?%q].orValue("") == "true"`, constants.ConfirmationDeletion),
				Message:    "deletion needs the annotation " + constants.ConfirmationDeletion + "=true",
				Reason:     new(metav1.StatusReasonForbidden),
			}},
		},
	}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       admissionv1.ValidatingAdmissionPolicyBindingSpec{PolicyName: name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny}},
	}
	for _, obj := range []client.Object{policy, binding} {
		if err := c.Create(ctx, obj); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return awaitRefusal(ctx, c)
}

// awaitRefusal tries the policy out, as nothing else tells when the server has loaded it.
func awaitRefusal(ctx context.Context, c client.Client) error {
	probe := &v1alpha1.BackupBucket{ObjectMeta: metav1.ObjectMeta{GenerateName: "backupentrytest-probe-"}}
	if err := c.Create(ctx, probe); err != nil {
		return err
	}
	waitErr := wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := c.Delete(ctx, probe, client.DryRunAll)
		if apierrors.IsForbidden(err) {
			return true, nil
		}
		return false, err
	})
	probe.Annotations = map[string]string{constants.ConfirmationDeletion: "true"}
	return errors.Join(waitErr, c.Update(ctx, probe), c.Delete(ctx, probe))
}
