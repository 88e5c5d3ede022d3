package certificate

import (
	"context"
	"encoding/base64"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/kube"
)

var (
	mutatingKind   = registrationv1.SchemeGroupVersion.WithKind("MutatingWebhookConfiguration")
	validatingKind = registrationv1.SchemeGroupVersion.WithKind("ValidatingWebhookConfiguration")
	crdKind        = object.CRD.WithVersion("v1")

	// webhookResources has the kinds whose caBundle a CA can fill.
	webhookResources = map[schema.GroupVersionKind]string{
		mutatingKind: "mutatingwebhookconfigurations", validatingKind: "validatingwebhookconfigurations", crdKind: "customresourcedefinitions",
	}
)

// webhookKind does not ask the scheme, which need not know CRDs.
func webhookKind(obj client.Object) schema.GroupVersionKind {
	switch obj.(type) {
	case *registrationv1.MutatingWebhookConfiguration:
		return mutatingKind
	case *registrationv1.ValidatingWebhookConfiguration:
		return validatingKind
	case *apiextensionsv1.CustomResourceDefinition:
		return crdKind
	default:
		return obj.GetObjectKind().GroupVersionKind()
	}
}

func webhookPermissions(webhooks []client.Object) (needs component.Permissions, err error) {
	for _, obj := range webhooks {
		if object.IsNil(obj) || obj.GetName() == "" || webhookResources[webhookKind(obj)] == "" {
			return nil, component.Invalid("Webhooks", "each must be a MutatingWebhookConfiguration, ValidatingWebhookConfiguration or CustomResourceDefinition with a name")
		}
		kind := webhookKind(obj)
		fill := component.Allow("", kind.Group, webhookResources[kind], "patch")
		fill.ResourceNames = []string{obj.GetName()}
		needs = append(needs, fill, component.Allow("", kind.Group, webhookResources[kind], "get", "list", "watch"))
	}
	return needs, nil
}

func fillWebhooks(ctx context.Context, h *kube.Handle, webhooks []client.Object, bundle []byte) error {
	for _, obj := range webhooks {
		live := object.Ref{GroupVersionKind: webhookKind(obj), NamespacedName: client.ObjectKey{Name: obj.GetName()}}.Empty()
		presence, err := h.Get(ctx, live)
		if err == nil && presence != kube.Absent {
			err = h.Patch(ctx, live, func() { setBundle(live, bundle) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// setBundle leaves a CRD without a conversion webhook as it is.
func setBundle(u *unstructured.Unstructured, bundle []byte) {
	for _, webhook := range append(podconfig.Items(u.Object, "webhooks"), object.MapAt(u.Object, "spec", "conversion", "webhook")) {
		if config, isSet := webhook["clientConfig"].(fields.Map); isSet {
			config["caBundle"] = base64.StdEncoding.EncodeToString(bundle)
		}
	}
}
