package app

import (
	"context"
	"crypto"
	"crypto/x509"
	"encoding/pem"
	"fmt"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/secret"
)

const (
	privateKeyEntry = "private.pem"
	publicKeyEntry  = "public.pem"
)

// keys is the part with the private key. The public one is derived from it, so that the two cannot
// differ, and an adopted Secret need not have it.
type keys struct {
	layout *layout
	secret *secret.Secret
}

func newKeys(s *kube.Scope, l *layout, algorithm secret.Algorithm) *keys {
	generate := func() ([]byte, error) {
		pair, err := secret.KeyPair{PrivateKey: privateKeyEntry, Algorithm: algorithm}.Generate()
		return pair[privateKeyEntry], err
	}
	return &keys{layout: l, secret: secret.New(s, secret.Values{
		Name: l.keysName, Generate: []secret.Generator{secret.Func(privateKeyEntry, generate)}, Labels: l.labels(), Policy: l.policy,
	})}
}

func (k *keys) public(ctx context.Context) ([]byte, error) {
	text, err := k.secret.Value(ctx, privateKeyEntry)
	if err != nil {
		return nil, err
	}
	var key any
	if block, _ := pem.Decode(text); block != nil && block.Type == "RSA PRIVATE KEY" {
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	} else if block != nil {
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	}
	signer, ok := key.(crypto.Signer)
	if err != nil || !ok {
		return nil, component.Terminal(fmt.Errorf("%s in Secret %s is not a private key in PKCS #1 or #8", privateKeyEntry, k.layout.keysName))
	}
	public, err := x509.MarshalPKIXPublicKey(signer.Public())
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}), err
}
