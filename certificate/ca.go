// Package certificate keeps a certificate authority and the certificates that it signs. Their Secrets are laid out
// as cert-manager's are: tls.crt, tls.key, and in ca.crt the CAs to trust.
//
// Both renew on a timer, by the cluster's clock. A CA rotates in three phases, so that no handshake fails: all
// consumers first trust the new CA too, then get certificates from it, and then stop trusting the old one.
package certificate

import (
	"bytes"
	"cmp"
	"context"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"maps"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/consumers"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/secret"
)

const (
	defaultCADuration = 10 * 365 * 24 * time.Hour
	bundleKey         = "ca.crt"
	// notedKeyPrefix keeps the note from being empty. It is stored, and so must never change.
	notedKeyPrefix = "key="
	// maxCommonName is the limit of RFC 5280.
	maxCommonName = 64
)

// CAValues describes a CA.
type CAValues struct {
	// Name is that of the Secret. Namespace is by default the scope's, and is that of the CA's certificates too.
	Name, Namespace string
	// CommonName is by default Name. Duration is by default ten years, and Algorithm ECDSA P-256. A change of
	// these three takes effect at the next rotation.
	CommonName string
	Duration   time.Duration
	Algorithm  secret.Algorithm
	// RenewBefore is how long before its expiry the CA starts to rotate. The default is a third of its validity.
	RenewBefore time.Duration
	// RotationKey starts a rotation whenever it changes to a value that is not empty.
	RotationKey string
	// Overlap is the minimum duration of each phase of a rotation, for consumers that reload by themselves or are in
	// another namespace. If it is zero, a phase takes five minutes if the CA sees such a consumer, and else none.
	Overlap time.Duration

	// From names someone else's Secret with an existing CA, in tls.crt and tls.key, or in ca.crt and ca.key. That CA
	// is used in place of a generated one, and a rotation starts when it changes.
	From string
	// Webhooks are mutating or validating webhook configurations, and CRDs with a conversion webhook. Only their kinds and
	// names count. The caBundle of each of their webhooks is kept filled. One that does not exist is filled when it comes.
	Webhooks []client.Object

	Labels, Annotations map[string]string
	// Patches override what is generated from the other values. They may copy a key or certificate, but not change it.
	Patches []patch.Patch
	// Policy keeps the Secret by default. An adopted Secret's CA is used until it is due.
	Policy kube.Policy
}

// CA keeps a certificate authority, and carries it through a migration. It is ready during a rotation too, and its
// status then says what the rotation waits for. Each Deploy takes a rotation at most one phase further.
type CA struct {
	*kube.Component
	scope    *kube.Scope
	values   CAValues
	lifetime lifetime
}

// NewCA returns the component.
func NewCA(s *kube.Scope, v CAValues) *CA {
	v.Namespace = cmp.Or(v.Namespace, s.Namespace())
	c := &CA{scope: s, values: v}
	var err error
	c.lifetime, err = newLifetime(v.Duration, defaultCADuration, v.RenewBefore, v.Algorithm)
	needs, webhookErr := webhookPermissions(v.Webhooks)
	c.Component = s.Declare(kube.Definition{
		Name:         names.Component("ca", s.Namespace(), v.Namespace, v.Name),
		Objects:      []kube.Desired{{Object: c.secretNamed(v.Name), Policy: v.Policy, HoldsData: true}},
		Patches:      v.Patches,
		Err:          cmp.Or(v.check(), err, webhookErr),
		Permissions:  append(needs, consumers.Permissions(v.Namespace)...),
		Deploy:       func(ctx context.Context, h *kube.Handle) error { return c.deploy(ctx, h, nil) },
		Ready:        c.ready,
		Export:       c.export,
		CheckRestore: c.checkRestore,
		Restore:      c.deploy,
	})
	return c
}

func (v *CAValues) check() error {
	switch {
	case v.From != "" && v.From == v.Name:
		return component.Invalid("From", "must differ from Name: to take over a Secret, set Policy.Adopt")
	case len(v.CommonName) > maxCommonName:
		return component.Invalid("CommonName", "must not have more than %d bytes", maxCommonName)
	default:
		return cmp.Or(check.Name("Name", v.Name, validation.DNS1123SubdomainMaxLength), check.NotNegative("Overlap", v.Overlap), checkRenewable("a CA", v.Policy))
	}
}

// checkRenewable refuses a Secret that is shared or whose data is create-only, since that could not be renewed.
func checkRenewable(subject string, p kube.Policy) error {
	return policies.Honoured{
		Adopt: true, AdoptFrom: true, Keep: true, Replace: true, RestartOnConfigChange: true,
		IfServed: true, CreateOnlyFields: !policies.FreezesData(p), Health: true, SkipWait: true,
	}.Check(subject, p)
}

// Bundle returns the CAs to trust, as PEM. It returns [component.Pending] until the CA has been deployed.
func (c *CA) Bundle(ctx context.Context) (bundle []byte, err error) {
	err = c.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		a, err := c.deployed(ctx, h)
		if err == nil {
			bundle = bytes.Clone(a.bundle)
		}
		return err
	})
	return bundle, err
}

func (c *CA) secretNamed(name string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.values.Namespace, Name: name}}
}

// deployed reads the CA through the handle of any component.
func (c *CA) deployed(ctx context.Context, h *kube.Handle) (*authority, error) {
	live, err := readVersion(ctx, h, c.secretNamed(c.values.Name))
	if err != nil {
		return nil, err
	} else if live.Annotations[stored.ExpiryAnnotation] == "" {
		return nil, component.Pending("CANotDeployed", "the CA "+live.Name+" has not been deployed")
	}
	a, err := live.authority()
	return a, c.damaged(err)
}

func (c *CA) damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return component.Terminal(fmt.Errorf("the Secret %s does not hold the CA: %w; put the CA back, or change RotationKey to start over with one that nobody trusts yet", c.values.Name, cause))
}

func (c *CA) deploy(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	v := &c.values
	live, err := readVersion(ctx, h, c.secretNamed(v.Name))
	if err != nil {
		return err
	}
	if len(restored) > 0 {
		live = version{Secret: new(*live.Secret), presence: live.presence}
		live.Data, live.Annotations = restored, map[string]string{stored.RotationKeyAnnotation: string(restored[stored.RotationKeyAnnotation])}
	}
	a, err := c.load(ctx, h, live)
	// A CA that is new here is first handed out as it is.
	if err == nil && live.presence == kube.Ours && len(restored) == 0 {
		if err = c.mendDates(live, a); err == nil {
			err = c.rotate(ctx, h, a)
		}
	}
	if err != nil {
		return err
	}

	object := c.secretNamed(v.Name)
	object.Type, object.Labels, object.Annotations = cmp.Or(live.Type, corev1.SecretTypeTLS), v.Labels, maps.Clone(v.Annotations)
	a.write(object)
	if err := patching.CheckKeys(v.Patches, object, authorityKeys...); err != nil {
		return err
	}
	if err := h.Apply(ctx, kube.Desired{Object: object, Policy: v.Policy, HoldsData: true}); err != nil {
		return err
	}
	if v.From == "" && len(a.nextBundle) == 0 {
		h.RetryAfter(max(c.lifetime.renewal(a.signer.certificate()).Sub(c.scope.Now()), handOutRefresh))
	}
	if end := a.signer.validPeriod(a.bundle).notAfter; end.After(c.scope.Now()) {
		h.RetryAfter(end.Sub(c.scope.Now()) + time.Second)
	}
	if h.Recording() {
		if err := h.SetNote(ctx, stored.CACreatedNote, notedKeyPrefix+a.rotationKey); err != nil {
			return err
		}
	}
	return fillWebhooks(ctx, h, v.Webhooks, a.bundle)
}

// load never replaces a lost CA unasked, since all its consumers would refuse the new one's certificates.
func (c *CA) load(ctx context.Context, h *kube.Handle, live version) (*authority, error) {
	note, err := h.Note(ctx, stored.CACreatedNote)
	if err != nil {
		return nil, err
	}
	a, cause := live.authority()
	if cause == nil {
		// A Secret that is adopted, or put back without its annotations, is no change of RotationKey.
		if a.rotationKey == "" && note != "" {
			a.rotationKey = strings.TrimPrefix(note, notedKeyPrefix)
		} else if a.rotationKey == "" && live.presence == kube.Foreign {
			a.rotationKey = c.values.RotationKey
		}
		return a, nil
	}
	isNew, startsOver := note == "" && len(live.Data) == 0, note != "" && c.values.RotationKey != "" && note != notedKeyPrefix+c.values.RotationKey
	if !isNew && !startsOver && c.values.From == "" {
		return nil, c.damaged(cause)
	}
	if a, err = c.source(ctx); err == nil {
		a.rotationKey = c.values.RotationKey
	}
	return a, err
}

// source returns the CA that is brought, or a new one.
func (c *CA) source(ctx context.Context) (*authority, error) {
	v := &c.values
	if v.From == "" {
		pair, err := issue(&x509.Certificate{
			Subject: pkix.Name{CommonName: cmp.Or(v.CommonName, v.Name[:min(len(v.Name), maxCommonName)])},
			IsCA:    true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign | x509.KeyUsageDigitalSignature,
		}, c.lifetime, c.scope.Now(), nil)
		if err != nil {
			return nil, err
		}
		return &authority{signer: pair, bundle: pair.certificatePEM}, nil
	}
	brought := c.secretNamed(v.From)
	if err := c.scope.Get(ctx, client.ObjectKeyFromObject(brought), brought); apierrors.IsNotFound(err) {
		return nil, component.Pending("CANotFound", "the Secret "+v.From+", which From names, does not exist")
	} else if err != nil {
		return nil, err
	}
	a, err := readSigner(brought.Data)
	if err == nil {
		err = checkCanSign(a.signer.certificate(), c.scope.Now())
	}
	if err != nil {
		return nil, c.invalidFrom(err)
	}
	return a, nil
}

func (c *CA) invalidFrom(cause error) error {
	return component.Invalid("From", "the Secret %s: %w", c.values.From, cause)
}
