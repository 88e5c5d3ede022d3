package oci

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/go-containerregistry/pkg/authn"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/pullsecrets"
)

// caKeys are Flux's and Gardener's.
var caKeys = []string{"ca.crt", "bundle.crt"}

// access is all that decides whether a registry hands out an artifact, and whether its answer is believed.
// The fields are exported for the cache's key.
type access struct {
	Registry, Repository string
	Credentials          []authn.AuthConfig
	// CAs has certificates in PEM, by the value or the key that they come from.
	CAs       map[string][]byte
	PlainHTTP bool
}

// cacheKey differs between two tenants unless the registry could not tell them apart either.
func (a *access) cacheKey(digest string) string {
	encoded, _ := json.Marshal(a) // It holds only text.
	return names.Digest(string(encoded), digest)
}

func checkSecretNames(v Values) (err error) {
	for i, name := range v.PullSecrets {
		err = cmp.Or(err, check.Name(fmt.Sprintf("PullSecrets[%d]", i), name, validation.DNS1123SubdomainMaxLength))
	}
	if v.CASecret != "" {
		err = cmp.Or(err, check.Name("CASecret", v.CASecret, validation.DNS1123SubdomainMaxLength))
	}
	return err
}

func (s *Source) secretNamespace() string {
	return cmp.Or(s.scope.Namespace(), s.scope.RecordNamespace())
}

func (s *Source) readAccess(ctx context.Context) (*access, error) {
	repository := s.reference.repository
	a := &access{Registry: repository.RegistryStr(), Repository: repository.RepositoryStr(), PlainHTTP: s.values.PlainHTTP}
	configs, err := pullsecrets.Read(ctx, s.scope, s.secretNamespace(), s.values.PullSecrets)
	if err != nil {
		return nil, err
	}
	if a.Credentials, err = pullsecrets.Match[authn.AuthConfig](configs, a.Registry, a.Repository); err != nil {
		return nil, err
	}
	if a.CAs, err = s.readCASecret(ctx); err != nil {
		return nil, err
	}
	if len(s.values.CA) > 0 {
		a.CAs["CA"] = s.values.CA
	}
	return a, nil
}

func (s *Source) readCASecret(ctx context.Context) (map[string][]byte, error) {
	name, found := s.values.CASecret, map[string][]byte{}
	if name == "" {
		return found, nil
	}
	var secret corev1.Secret
	if err := s.scope.Get(ctx, client.ObjectKey{Namespace: s.secretNamespace(), Name: name}, &secret); apierrors.IsNotFound(err) {
		return nil, component.Pending("CANotFound", "the Secret "+name+" with the registry's CA does not exist")
	} else if err != nil {
		return nil, err
	}
	for _, key := range caKeys {
		if len(secret.Data[key]) > 0 {
			found["CASecret's "+key] = secret.Data[key]
		}
	}
	if len(found) == 0 {
		return nil, component.Invalid("CASecret", "Secret %s has neither %s nor %s", name, caKeys[0], caKeys[1])
	}
	return found, nil
}
