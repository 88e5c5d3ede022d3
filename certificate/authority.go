package certificate

import (
	"bytes"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/stored"
)

// The keys of a CA's Secret, beside cert-manager's. They are stored, and so must never change.
const (
	nextCertificateKey = "next.crt"
	nextPrivateKey     = "next.key"
	nextBundleKey      = "next-ca.crt"
)

// The keys that are read back from a certificate's Secret, and from a CA's.
var (
	pairKeys      = []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey, bundleKey}
	authorityKeys = append([]string{nextCertificateKey, nextPrivateKey, nextBundleKey}, pairKeys...)
)

// authority is the content of a CA's Secret.
type authority struct {
	signer *keyPair
	// bundle is what consumers trust now.
	bundle []byte
	// next is set while consumers learn to trust it. nextBundle is set for the whole of a rotation, and is what they
	// will trust after it.
	next       *keyPair
	nextBundle []byte

	// rotationKey is the latest key that has been acted on.
	rotationKey string
	// handedOut is when all Secrets were first seen to be in this phase, or zero.
	handedOut time.Time
}

// readSigner reads a CA in cert-manager's layout or in Gardener's.
func readSigner(data map[string][]byte) (*authority, error) {
	certificateKey, privateKey := corev1.TLSCertKey, corev1.TLSPrivateKeyKey
	if len(data[privateKey]) == 0 && len(data["ca.key"]) > 0 {
		certificateKey, privateKey = bundleKey, "ca.key"
	}
	if len(data[certificateKey]) == 0 || len(data[privateKey]) == 0 {
		return nil, errors.New("tls.crt or tls.key is missing")
	}
	signer, err := parseKeyPair(data[certificateKey], data[privateKey])
	if err != nil {
		return nil, err
	}
	if err := checkCanSign(signer.certificate(), time.Time{}); err != nil {
		return nil, err
	}
	return &authority{signer: signer, bundle: trusting(signer, data[bundleKey])}, nil
}

// trusting returns the CAs in text. Unless one of them vouches for the end of the signer's chain, it adds that end.
func trusting(signer *keyPair, text []byte) []byte {
	bundle := parseBundle(text)
	if !slices.ContainsFunc(bundle, signer.isAnchoredBy) {
		bundle = append(bundle, signer.top())
	}
	return encode(bundle...)
}

func readAuthority(data map[string][]byte, annotations map[string]string) (*authority, error) {
	a, err := readSigner(data)
	if err != nil {
		return nil, err
	}
	if len(data[nextPrivateKey]) > 0 {
		if a.next, err = parseKeyPair(data[nextCertificateKey], data[nextPrivateKey]); err == nil {
			err = checkCanSign(a.next.certificate(), time.Time{})
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", nextCertificateKey, err)
		}
		a.bundle, a.nextBundle = trusting(a.next, a.bundle), trusting(a.next, data[nextBundleKey])
	} else if len(data[nextBundleKey]) > 0 {
		a.nextBundle = trusting(a.signer, data[nextBundleKey])
	}
	a.rotationKey = annotations[stored.RotationKeyAnnotation]
	a.handedOut, _ = time.Parse(time.RFC3339, annotations[stored.HandedOutAnnotation]) // Without it, the phase's time starts anew.
	return a, nil
}

func (a *authority) write(object *corev1.Secret) {
	writePair(object, a.signer, a.bundle)
	if a.next != nil {
		object.Data[nextCertificateKey], object.Data[nextPrivateKey] = a.next.certificatePEM, a.next.keyPEM
	}
	if len(a.nextBundle) > 0 {
		object.Data[nextBundleKey] = a.nextBundle
	}
	if a.rotationKey != "" {
		object.Annotations[stored.RotationKeyAnnotation] = a.rotationKey
	}
	if !a.handedOut.IsZero() {
		object.Annotations[stored.HandedOutAnnotation] = a.handedOut.UTC().Format(time.RFC3339)
	}
}

func writePair(object *corev1.Secret, pair *keyPair, bundle []byte) {
	object.Data = map[string][]byte{corev1.TLSCertKey: pair.certificatePEM, corev1.TLSPrivateKeyKey: pair.keyPEM, bundleKey: bundle}
	metav1.SetMetaDataAnnotation(&object.ObjectMeta, stored.ExpiryAnnotation, pair.certificate().NotAfter.UTC().Format(time.RFC3339))
}

// hasIssued reports whether the present signer has issued a certificate, and the certificate comes with the signer's chain.
func (a *authority) hasIssued(pair *keyPair) bool {
	if known := pair.issuer.Load(); known != nil && bytes.Equal(*known, a.signer.certificatePEM) {
		return true
	}
	if !isIssuedBy(pair.certificate(), a.signer.certificate()) || !slices.EqualFunc(pair.chain[1:], a.signer.intermediates(), (*x509.Certificate).Equal) {
		return false
	}
	pair.issuer.Store(new(a.signer.certificatePEM))
	return true
}
