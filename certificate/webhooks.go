package certificate

import (
	"context"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// webhookConfiguration is a mutating or a validating one.
type webhookConfiguration struct {
	live     client.Object
	resource string
	// setBundle changes live.
	setBundle func([]byte)
}

func asWebhookConfiguration(obj client.Object) (c webhookConfiguration, ok bool) {
	switch obj := obj.(type) {
	case *registrationv1.MutatingWebhookConfiguration:
		if obj == nil {
			return c, false
		}
		live := &registrationv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: obj.Name}}
		c = webhookConfiguration{live, "mutatingwebhookconfigurations", func(bundle []byte) {
			for i := range live.Webhooks {
				live.Webhooks[i].ClientConfig.CABundle = bundle
			}
		}}
	case *registrationv1.ValidatingWebhookConfiguration:
		if obj == nil {
			return c, false
		}
		live := &registrationv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: obj.Name}}
		c = webhookConfiguration{live, "validatingwebhookconfigurations", func(bundle []byte) {
			for i := range live.Webhooks {
				live.Webhooks[i].ClientConfig.CABundle = bundle
			}
		}}
	}
	return c, c.live != nil && c.live.GetName() != ""
}

func webhookPermissions(webhooks []client.Object) (needs component.Permissions, err error) {
	for _, obj := range webhooks {
		c, ok := asWebhookConfiguration(obj)
		if !ok {
			return nil, component.Invalid("Webhooks", "each must be a *MutatingWebhookConfiguration or *ValidatingWebhookConfiguration with a name")
		}
		fill := component.Allow("", registrationv1.GroupName, c.resource, "patch")
		fill.ResourceNames = []string{c.live.GetName()}
		needs = append(needs, fill, component.Allow("", registrationv1.GroupName, c.resource, "get", "list", "watch"))
	}
	return needs, nil
}

func fillWebhooks(ctx context.Context, h *kube.Handle, webhooks []client.Object, bundle []byte) error {
	for _, obj := range webhooks {
		c, _ := asWebhookConfiguration(obj) // NewCA has checked it.
		presence, err := h.Get(ctx, c.live)
		if err == nil && presence != kube.Absent {
			err = h.Patch(ctx, c.live, func() { c.setBundle(bundle) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
