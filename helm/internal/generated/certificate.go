package generated

import (
	"bytes"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net"
	"reflect"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	withKey = "WithKey"
	day     = 24 * time.Hour
)

var certificateFunctions = []string{"genCA", "genCAWithKey", "genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey"}

// errNoKey says that a certificate is to be signed by a CA of which Helm has kept only the public half.
var errNoKey = errors.New("the key of the CA is not known")

// certificate has the fields of Sprig's type. One that is learnt from objects may lack either.
type certificate struct{ Cert, Key string }

func certificateIn(value json.RawMessage) (c certificate) {
	_ = json.Unmarshal(value, &c) // Any other value is none.
	return c
}

func (c *call) makesCertificate() bool { return slices.Contains(certificateFunctions, c.Function) }

func (c *call) makesCA() bool { return strings.HasPrefix(c.Function, "genCA") }

// issuer returns nothing for a certificate that signs itself.
func (c *call) issuer() (certificate, bool) {
	if !strings.HasPrefix(c.Function, "genSignedCert") {
		return certificate{}, false
	}
	return certificate{c.args[4].FieldByName("Cert").String(), c.args[4].FieldByName("Key").String()}, true
}

func callWithKey(c *call, key string) (json.RawMessage, error) {
	return callOriginal(c.Function+withKey, append(slices.Clone(c.args), reflect.ValueOf(key))...)
}

// parseCertificate returns the first certificate in a text, or nil.
func parseCertificate(text string) *x509.Certificate {
	block, _ := pem.Decode([]byte(text))
	if block == nil {
		return nil
	}
	parsed, _ := x509.ParseCertificate(block.Bytes) // Anything else is none.
	return parsed
}

// Renewal returns when two thirds of a certificate's lifetime have passed.
func Renewal(c *x509.Certificate) time.Time { return c.NotAfter.Add(-c.NotAfter.Sub(c.NotBefore) / 3) }

// CertificatesIn returns an object's certificates, plain or in base64, by their paths.
func CertificatesIn(obj *unstructured.Unstructured) map[string]*x509.Certificate {
	found := map[string]*x509.Certificate{}
	for path, l := range leavesOf(obj) {
		for i, block := range pemBlock.FindAllString(encodedPEM.ReplaceAllStringFunc(l.text, fromBase64), -1) {
			if parsed := parseCertificate(block); parsed != nil {
				found[fmt.Sprint(path, "#", i)] = parsed
			}
		}
	}
	return found
}

// HasPEM reports whether a text has a key or a certificate, plain or in base64.
func HasPEM(text string) bool {
	return strings.Contains(text, pemStart) || encodedPEM.MatchString(text)
}

// HasSameCertificates compares two versions of an object.
func HasSameCertificates(a, b *unstructured.Unstructured) bool {
	return maps.EqualFunc(CertificatesIn(a), CertificatesIn(b), (*x509.Certificate).Equal)
}

// asksFor reports whether the call would make a certificate with the issuer, the lifetime and the alternative names of an old one.
func (c *call) asksFor(old *x509.Certificate) bool {
	asked, days := []string{}, c.args[1]
	if !c.makesCA() {
		days = c.args[3]
		for _, name := range slices.Concat(listOf(c.args[1]), listOf(c.args[2])) {
			asked = append(asked, canonical(fmt.Sprint(name)))
		}
	}
	has := slices.Clone(old.DNSNames)
	for _, address := range old.IPAddresses {
		has = append(has, address.String())
	}
	if ca, isSigned := c.issuer(); isSigned {
		signer := parseCertificate(ca.Cert)
		if signer == nil || !bytes.Equal(signer.RawSubject, old.RawIssuer) || signer.CheckSignature(old.SignatureAlgorithm, old.RawTBSCertificate, old.Signature) != nil {
			return false
		}
	}
	return old.NotAfter.Sub(old.NotBefore).Round(day) == time.Duration(days.Int())*day &&
		slices.Equal(slices.Sorted(slices.Values(asked)), slices.Sorted(slices.Values(has)))
}

func listOf(argument reflect.Value) []any {
	list, _ := reflect.TypeAssert[[]any](argument)
	return list
}

func canonical(name string) string {
	if address := net.ParseIP(name); address != nil {
		return address.String()
	}
	return name
}

// keepOrIssue returns the old certificate while that is what the call asks for, and is not due.
func (r *resolver) keepOrIssue(c *call, old certificate) (json.RawMessage, error) {
	parsed, isKeyGiven := parseCertificate(old.Cert), strings.HasSuffix(c.Function, withKey)
	isAskedFor := parsed != nil && c.asksFor(parsed) &&
		(parsed.Subject.CommonName == c.text(0) || r.hasHiddenInput(c) && len(parsed.Subject.CommonName) == len(c.text(0)))
	if isAskedFor && isKeyGiven {
		key := c.text(len(c.args) - 1)
		_, err := tls.X509KeyPair([]byte(old.Cert), []byte(key))
		if isAskedFor = err == nil; old.Key == "" {
			old.Key = key
		}
	}
	if isAskedFor && (r.IsReplay || r.Now.Before(Renewal(parsed))) {
		return encoded(old), nil
	}
	if ca, isSigned := c.issuer(); isSigned && ca.Key == "" {
		return nil, errNoKey
	}
	issue := func() (json.RawMessage, error) { return callOriginal(c.Function, c.args...) }
	// A CA keeps its key, so that old and new certificates trust each other while pods catch up.
	if !isKeyGiven && old.Key != "" && (c.makesCA() || old.Cert == "") {
		issue = func() (json.RawMessage, error) { return callWithKey(c, old.Key) }
	}
	issued, err := issue()
	if err != nil {
		return nil, err
	}
	return startAt(r.Now, c, certificateIn(issued))
}

// startAt signs a certificate again, since Sprig goes by the machine's clock and renewal by the cluster's.
func startAt(now time.Time, c *call, issued certificate) (json.RawMessage, error) {
	ca, isSigned := c.issuer()
	if !isSigned {
		ca = issued
	}
	signer, err := tls.X509KeyPair([]byte(ca.Cert), []byte(ca.Key))
	if err != nil {
		return nil, err
	}
	template := parseCertificate(issued.Cert)
	template.NotBefore, template.NotAfter = now, now.Add(template.NotAfter.Sub(template.NotBefore).Round(day))
	signed, err := x509.CreateCertificate(rand.Reader, template, parseCertificate(ca.Cert), template.PublicKey, signer.PrivateKey)
	issued.Cert = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}))
	return encoded(issued), err
}

// renewalOf counts the calls that hasHole has, or all for nil. A certificate without a lifetime cannot be helped.
func renewalOf(calls []*call, hasHole map[callID]bool) (first time.Time) {
	for _, c := range calls {
		parsed := parseCertificate(certificateIn(c.Value).Cert)
		if parsed != nil && (hasHole == nil || hasHole[c.id]) && parsed.NotAfter.After(parsed.NotBefore) && (first.IsZero() || Renewal(parsed).Before(first)) {
			first = Renewal(parsed)
		}
	}
	return first
}
