package secret

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"math/big"

	"k8s.io/client-go/util/keyutil"

	"github.com/deploykit/deploykit/component"
)

// Generator makes values that belong together.
type Generator interface {
	// Keys returns the Secret's keys for them.
	Keys() []string
	// Generate returns a new value for each key.
	Generate() (map[string][]byte, error)
}

// Func returns a generator of one value.
func Func(key string, generate func() ([]byte, error)) Generator {
	return &generatorFunc{key: key, generate: generate}
}

type generatorFunc struct {
	key      string
	generate func() ([]byte, error)
}

func (g *generatorFunc) Keys() []string { return []string{g.key} }

func (g *generatorFunc) Generate() (map[string][]byte, error) {
	value, err := g.generate()
	return map[string][]byte{g.key: value}, err
}

const (
	defaultPasswordLength = 32
	minPasswordLength     = 8
	maxPasswordLength     = 4096
	passwordAlphabet      = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
)

// Password generates letters and digits, which need no quoting anywhere.
type Password struct {
	// Key is by default "password".
	Key string
	// Length is from 8 to 4096, and by default 32.
	Length int
}

// Keys returns the one key.
func (p Password) Keys() []string { return []string{cmp.Or(p.Key, "password")} }

// Generate returns a new password.
func (p Password) Generate() (map[string][]byte, error) {
	length := cmp.Or(p.Length, defaultPasswordLength)
	if length < minPasswordLength || length > maxPasswordLength {
		return nil, component.Invalid("Length", "must be from %d to %d", minPasswordLength, maxPasswordLength)
	}
	password := make([]byte, length)
	for i := range password {
		n, err := rand.Int(rand.Reader, big.NewInt(int64(len(passwordAlphabet))))
		if err != nil {
			return nil, err
		}
		password[i] = passwordAlphabet[n.Int64()]
	}
	return map[string][]byte{p.Keys()[0]: password}, nil
}

// Algorithm is a kind of key pair.
type Algorithm string

// The kinds of key pair.
const (
	Ed25519   Algorithm = "Ed25519"
	ECDSAP256 Algorithm = "ECDSA-P256"
	RSA2048   Algorithm = "RSA-2048"
	RSA4096   Algorithm = "RSA-4096"
)

// KeyPair generates a private key in PKCS #8 and its public key in PKIX, both as PEM.
type KeyPair struct {
	// PrivateKey and PublicKey are the Secret's keys: by default "private.pem" and "public.pem".
	PrivateKey, PublicKey string
	// Algorithm is by default Ed25519.
	Algorithm Algorithm
}

// Keys returns the keys of the private and the public half.
func (k KeyPair) Keys() []string {
	return []string{cmp.Or(k.PrivateKey, "private.pem"), cmp.Or(k.PublicKey, "public.pem")}
}

// Generate returns a new pair.
func (k KeyPair) Generate() (map[string][]byte, error) {
	key, err := k.newKey()
	if err != nil {
		return nil, err
	}
	// keyutil.MarshalPrivateKeyToPEM writes neither PKCS #8 nor Ed25519.
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	return map[string][]byte{
		k.Keys()[0]: pem.EncodeToMemory(&pem.Block{Type: keyutil.PrivateKeyBlockType, Bytes: private}),
		k.Keys()[1]: pem.EncodeToMemory(&pem.Block{Type: keyutil.PublicKeyBlockType, Bytes: public}),
	}, nil
}

func (k KeyPair) newKey() (crypto.Signer, error) {
	switch cmp.Or(k.Algorithm, Ed25519) {
	case Ed25519:
		_, key, err := ed25519.GenerateKey(rand.Reader)
		return key, err
	case ECDSAP256:
		return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	case RSA2048:
		return rsa.GenerateKey(rand.Reader, 2048)
	case RSA4096:
		return rsa.GenerateKey(rand.Reader, 4096)
	default:
		return nil, component.Invalid("Algorithm", "%q is not one of the constants", k.Algorithm)
	}
}
