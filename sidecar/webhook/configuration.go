package webhook

import (
	"cmp"
	"maps"
	"slices"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/deploykit/deploykit/component"
)

// Values says when and how the API server calls a [Handler].
type Values struct {
	// Name is a domain of three parts or more, such as backup.sidecars.example.com.
	Name string
	// Kinds are among those that a [Handler] serves. Choose a workload or its Pods, not both.
	Kinds []string
	// ClientConfig has a Service or a URL, and the CA bundle unless something else injects it.
	ClientConfig registrationv1.WebhookClientConfig
	// NamespaceSelector by default leaves out kube-system and the Service's namespace, so that a webhook
	// that is down does not keep its own pods from starting.
	NamespaceSelector *metav1.LabelSelector
	// ObjectSelector is by default every object.
	ObjectSelector *metav1.LabelSelector
	// FailurePolicy is Fail by default: no pod runs without its sidecar.
	FailurePolicy registrationv1.FailurePolicyType
	// ReinvocationPolicy is Never by default. With IfNeeded, the webhook is called again after a later
	// webhook has changed the object, so that the ensurer sees the containers and mounts which that one added.
	ReinvocationPolicy registrationv1.ReinvocationPolicyType
}

// Configuration returns the object that registers a [Handler], to deploy or to print as YAML.
func Configuration(v Values) (*registrationv1.MutatingWebhookConfiguration, error) {
	if err := v.check(); err != nil {
		return nil, err
	}
	hook := registrationv1.MutatingWebhook{
		Name:                    v.Name,
		ClientConfig:            v.ClientConfig,
		NamespaceSelector:       cmp.Or(v.NamespaceSelector, sparing(v.ClientConfig.Service)),
		ObjectSelector:          v.ObjectSelector,
		FailurePolicy:           new(cmp.Or(v.FailurePolicy, registrationv1.Fail)),
		SideEffects:             new(registrationv1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
	}
	if v.ReinvocationPolicy != "" {
		hook.ReinvocationPolicy = &v.ReinvocationPolicy
	}
	for _, name := range v.Kinds {
		k, known := kinds[name]
		if !known {
			return nil, component.Invalid("Kinds", "%q is not one of %v", name, slices.Sorted(maps.Keys(kinds)))
		}
		rule := registrationv1.RuleWithOperations{
			Operations: []registrationv1.OperationType{registrationv1.Create},
			Rule:       registrationv1.Rule{APIGroups: []string{k.group}, APIVersions: []string{"v1"}, Resources: []string{k.resource}},
		}
		if !k.immutable {
			rule.Operations = append(rule.Operations, registrationv1.Update)
		}
		hook.Rules = append(hook.Rules, rule)
	}
	return &registrationv1.MutatingWebhookConfiguration{
		TypeMeta:   metav1.TypeMeta{APIVersion: registrationv1.SchemeGroupVersion.String(), Kind: "MutatingWebhookConfiguration"},
		ObjectMeta: metav1.ObjectMeta{Name: v.Name},
		Webhooks:   []registrationv1.MutatingWebhook{*hook.DeepCopy()},
	}, nil
}

func (v *Values) check() error {
	if problems := validation.IsFullyQualifiedName(field.NewPath("Name"), v.Name); len(problems) > 0 {
		return component.Terminal(problems[0])
	}
	switch {
	case len(v.Kinds) == 0:
		return component.Invalid("Kinds", "must not be empty")
	case (v.ClientConfig.Service == nil) == (v.ClientConfig.URL == nil):
		return component.Invalid("ClientConfig", "needs exactly one of Service and URL")
	case v.FailurePolicy != "" && v.FailurePolicy != registrationv1.Fail && v.FailurePolicy != registrationv1.Ignore:
		return component.Invalid("FailurePolicy", "%q is neither Fail nor Ignore", v.FailurePolicy)
	case !slices.Contains([]registrationv1.ReinvocationPolicyType{"", registrationv1.NeverReinvocationPolicy, registrationv1.IfNeededReinvocationPolicy}, v.ReinvocationPolicy):
		return component.Invalid("ReinvocationPolicy", "%q is neither Never nor IfNeeded", v.ReinvocationPolicy)
	default:
		return nil
	}
}

func sparing(service *registrationv1.ServiceReference) *metav1.LabelSelector {
	namespaces := []string{metav1.NamespaceSystem}
	if service != nil {
		namespaces = append(namespaces, service.Namespace)
	}
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: namespaces},
	}}
}
