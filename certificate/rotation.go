package certificate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const (
	// defaultOverlap leaves the kubelet time to refresh a mounted Secret, and a program to reload it.
	defaultOverlap = 5 * time.Minute
	// consumerRefresh is how soon to look again at consumers, not all of which are watched.
	consumerRefresh = 10 * time.Second
	// handOutRefresh is how soon the certificates of the same graph will have followed a new phase.
	handOutRefresh = time.Second
)

func (c *CA) issuerID() string { return names.Digest(c.values.Name)[:16] }

// rotate takes a at most one phase further.
func (c *CA) rotate(ctx context.Context, h *kube.Handle, a *authority) error {
	h.Remark("", "")
	if len(a.nextBundle) == 0 {
		return c.startIfDue(ctx, h, a)
	}
	// An expired CA protects no handshake, so there is nobody to wait for.
	if !c.scope.Now().After(a.signer.certificate().NotAfter) {
		if awaited, err := c.awaitConsumers(ctx, h, a); err != nil || awaited != "" {
			h.Remark("Rotating", a.phase()+": waiting for "+awaited)
			return err
		}
	}
	if a.handedOut = (time.Time{}); a.next != nil {
		a.signer, a.next = a.next, nil
		h.Remark("Rotating", a.phase())
	} else {
		a.bundle, a.nextBundle = a.nextBundle, nil
	}
	h.RetryAfter(handOutRefresh)
	return nil
}

func (a *authority) phase() string {
	if a.next != nil {
		return "the CA is rotating, and its consumers learn to trust the new one"
	}
	return "the CA is rotating, and its consumers get certificates from the new one"
}

func (c *CA) startIfDue(ctx context.Context, h *kube.Handle, a *authority) error {
	v, now, current := &c.values, c.scope.Now(), a.signer.certificate()
	isAsked := v.RotationKey != "" && v.RotationKey != a.rotationKey
	if v.From == "" && !isAsked && now.Before(c.lifetime.renewal(current)) {
		return nil
	}
	next, err := c.source(ctx)
	if err != nil || next.signer.certificate().Equal(current) {
		return err
	}
	a.rotationKey = cmp.Or(v.RotationKey, a.rotationKey)
	if now.After(current.NotAfter) {
		a.signer, a.bundle = next.signer, next.bundle
		return nil
	}
	a.next, a.nextBundle, a.bundle = next.signer, next.bundle, encode(parseBundle(a.bundle, next.bundle)...)
	h.Remark("Rotating", a.phase())
	h.RetryAfter(handOutRefresh)
	return nil
}

// awaitConsumers returns what the present phase is waiting for, or "".
func (c *CA) awaitConsumers(ctx context.Context, h *kube.Handle, a *authority) (awaited string, err error) {
	h.RetryAfter(consumerRefresh)
	digests, awaited, err := c.readSecrets(ctx, h, a)
	if err != nil || awaited != "" {
		return awaited, err
	}
	// A crash may have come between the CA's Secret and the webhooks.
	if err := fillWebhooks(ctx, h, c.values.Webhooks, a.bundle); err != nil {
		return "", err
	}
	awaited, anyReloads, err := c.readWorkloads(ctx, h, digests)
	overlap := c.values.Overlap
	if overlap == 0 && (anyReloads || len(c.values.Webhooks) > 0) {
		overlap = defaultOverlap
	}
	if err != nil || overlap == 0 {
		return awaited, err
	}
	if a.handedOut.IsZero() {
		a.handedOut = c.scope.Now().Truncate(time.Second)
	}
	if end := a.handedOut.Add(overlap); c.scope.Now().Before(end) {
		h.RetryAfter(end.Sub(c.scope.Now()))
		awaited = cmp.Or(awaited, "consumers that reload by themselves, until "+end.UTC().Format(time.RFC3339))
	}
	return awaited, nil
}

// readSecrets returns the digests of the CA's Secret and of its certificates, once all are in the present phase.
func (c *CA) readSecrets(ctx context.Context, h *kube.Handle, a *authority) (digests podconfig.Digests, awaited string, err error) {
	var issued corev1.SecretList
	own := c.secretNamed(c.values.Name)
	if _, err = h.Get(ctx, own); err == nil {
		err = h.List(ctx, &issued, client.InNamespace(c.values.Namespace), client.MatchingLabels{stored.IssuerLabel: c.issuerID()})
	}
	if err != nil {
		return nil, "", err
	}
	digests = podconfig.Digests{}
	for _, s := range append(issued.Items, *own) {
		pair, err := parseKeyPair(s.Data[corev1.TLSCertKey], s.Data[corev1.TLSPrivateKeyKey])
		if s.Name != own.Name && (err != nil || !a.hasIssued(pair) || !bytes.Equal(s.Data[bundleKey], a.bundle)) {
			return nil, "the Secret " + s.Name + "; delete that if no component has it any more", nil
		}
		content, err := fields.Encode(&s)
		if err != nil {
			return nil, "", err
		}
		digests[podconfig.Source{Kind: "Secret", Name: s.Name}.String()] = podconfig.Digest(content)
	}
	return digests, "", nil
}

// readWorkloads returns a workload whose pods may still have older data, and whether any is never restarted for it.
func (c *CA) readWorkloads(ctx context.Context, h *kube.Handle, digests podconfig.Digests) (awaited string, anyReloads bool, err error) {
	for _, kind := range [...]string{"DaemonSet", "Deployment", "StatefulSet"} {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind(kind + "List"))
		if err := h.List(ctx, list, client.InNamespace(c.values.Namespace)); err != nil {
			return "", false, err
		}
		for i := range list.Items {
			w := &list.Items[i]
			lag, reloads := lagOf(w, digests)
			if anyReloads = anyReloads || reloads; lag != "" {
				awaited = cmp.Or(awaited, fmt.Sprintf("%s %s: %s", kind, w.GetName(), lag))
			}
		}
	}
	return awaited, anyReloads, nil
}

// lagOf says why a workload's pods may not have the data yet, as far as its annotations tell.
func lagOf(workload *unstructured.Unstructured, digests podconfig.Digests) (lag string, reloads bool) {
	pod, _, _ := unstructured.NestedMap(workload.Object, "spec", "template", "spec")
	annotations, _, _ := unstructured.NestedStringMap(workload.Object, "spec", "template", "metadata", "annotations")
	recorded := []podconfig.Digests{podconfig.Parse(workload.GetAnnotations()[stored.ConfigAnnotation])}
	for name, value := range annotations {
		if strings.HasPrefix(name, stored.ConfigAnnotation+"-") { // A sidecar's.
			recorded = append(recorded, podconfig.Parse(value))
		}
	}
	for source := range podconfig.SourcesOf(pod) {
		current, isOurs := digests[source.String()]
		isRecorded := false
		for _, noted := range recorded {
			if seen, found := noted[source.String()]; isOurs && found {
				if isRecorded = true; seen != current {
					return "the workload has not been restarted for " + source.String(), reloads
				}
				lag = rolloutLag(workload)
			}
		}
		reloads = reloads || isOurs && !isRecorded
	}
	return lag, reloads
}

// rolloutLag is stricter than health, for which a partition or the strategy OnDelete lets old pods count.
func rolloutLag(workload *unstructured.Unstructured) string {
	if status := health.Check(workload); status.State != health.Healthy {
		return status.Message
	}
	count := func(field string) int64 {
		n, _, _ := unstructured.NestedInt64(workload.Object, "status", field)
		return n
	}
	if count("updatedReplicas") < count("replicas") || count("updatedNumberScheduled") < count("desiredNumberScheduled") {
		return "not all of its pods have been replaced"
	}
	return ""
}
