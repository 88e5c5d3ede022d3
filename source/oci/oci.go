// Package oci fetches a chart, or a folder of manifests as Flux pushes it, from a registry. Give the source to package
// helm or resources, which pins the digest that the tag has at the first deployment.
//
// Credentials come from the named pull secrets alone, never from the machine or a cloud provider. Whoever sets the
// reference chooses where the operator connects, and what it deploys.
package oci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

const defaultTimeout = 30 * time.Second

// Values says what to fetch, and with which credentials. The Secrets are beside the owner, or for a cluster-scoped
// owner beside the record.
type Values struct {
	// Reference is "registry/repository" and then ":tag", "@sha256:…" or both, in which case the digest counts.
	// It may begin with "oci://". A chart's tag is its version, and may have "+" where the registry has "_".
	Reference string
	// PullSecrets name Secrets with the key .dockerconfigjson or .dockercfg. Each entry for the repository is tried.
	PullSecrets []string
	// CA has certificates in PEM, which are trusted beside the system's.
	CA []byte
	// CASecret names a Secret with further certificates, under ca.crt or bundle.crt.
	CASecret string
	// PlainHTTP allows a registry without TLS. The credentials then travel unencrypted.
	PlainHTTP bool
	// Timeout limits one fetch. The default is 30 seconds.
	Timeout time.Duration
}

// Source is a [kube.Source]. Like a component, it is made anew in each reconcile. It is safe for concurrent use.
type Source struct {
	scope     *kube.Scope
	values    Values
	reference reference
	// invalid is what is wrong with values.
	invalid error
	// timedOutAt keeps the several verbs of one reconcile from each waiting for a registry that does not answer.
	timedOutAt atomic.Pointer[time.Time]
}

// New returns the source. It does no I/O, and leaves it to Fetch to report invalid values. Give it the owner's own
// scope, also for a component that deploys elsewhere.
func New(s *kube.Scope, v Values) *Source {
	v.Timeout = cmp.Or(v.Timeout, defaultTimeout)
	ref, err := parseReference(v.Reference, v.PlainHTTP)
	return &Source{scope: s, values: v, reference: ref, invalid: cmp.Or(err, check.NotNegative("Timeout", v.Timeout), checkSecretNames(v))}
}

// String returns the reference in one spelling, with "oci://".
func (s *Source) String() string { return s.reference.String() }

// Permissions lists the rules for reading the Secrets.
func (s *Source) Permissions() component.Permissions {
	if len(s.values.PullSecrets) == 0 && s.values.CASecret == "" {
		return nil
	}
	return scope.AsIdentityOf((*scope.Scope)(s.scope), component.Permissions{component.Allow(s.secretNamespace(), "", "secrets", permissions.Read...)})
}

// Fetch implements [kube.Source]. It sends no request for a digest that the process has fetched with the same
// credentials and certificates. It is pending while a Secret does not exist. Invalid values and content are terminal
// errors, and every refusal or outage of the registry can be retried.
func (s *Source) Fetch(ctx context.Context, digest string) (files fs.FS, fetchedDigest string, err error) {
	if s.invalid != nil {
		return nil, "", s.invalid
	}
	wanted, err := s.reference.at(digest)
	if err != nil {
		return nil, "", err
	}
	access, err := s.readAccess(ctx)
	if err != nil {
		return nil, "", err
	}
	found, isCached := artifacts.Get(access.cacheKey(wanted.digest))
	if !isCached {
		found, err = s.download(ctx, access, wanted)
	}
	if err == nil {
		err = s.reference.checkVersion(found.chartVersion)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", wanted, err)
	}
	return found.files, found.digest, nil
}

func (s *Source) download(parent context.Context, access *access, wanted reference) (*artifact, error) {
	timeout := fmt.Errorf("the registry has not answered in full within the Timeout of %s", s.values.Timeout)
	if at := s.timedOutAt.Load(); at != nil && s.scope.Now().Sub(*at) < s.values.Timeout {
		return nil, timeout
	}
	defer runstate.PauseLimit(parent)()
	ctx, cancel := context.WithTimeout(parent, s.values.Timeout)
	defer cancel()
	found, err := pull(ctx, access, wanted)
	switch {
	case err == nil, component.IsTerminal(err):
		return found, err
	case parent.Err() != nil:
		return nil, parent.Err()
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		s.timedOutAt.Store(new(s.scope.Now()))
		return nil, timeout
	default:
		return nil, explain(err, access)
	}
}
