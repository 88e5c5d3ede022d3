package certificate

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/kube"
)

// version is one version of a Secret, which must not be modified. What is parsed from it stays with the cached
// object, so that an idle reconcile neither parses a key nor checks a signature.
type version struct {
	*corev1.Secret
	// live is nil for a Secret that is not in the cluster.
	live     *object.Live
	presence kube.Presence
}

// readVersion returns the blank Secret if there is none of its name.
func readVersion(ctx context.Context, h *kube.Handle, blank *corev1.Secret) (version, error) {
	a := (*scope.Handle)(h).Attempt()
	secret, live, err := hooks.View(ctx, a, blank)
	return version{secret, live, kube.Presence(hooks.PresenceOf(a, live))}, err
}

func (v version) pair() (*keyPair, error) {
	return parseOnce(v, func() (*keyPair, error) {
		return parseKeyPair(v.Data[corev1.TLSCertKey], v.Data[corev1.TLSPrivateKeyKey])
	})
}

// authority returns a copy, whose fields the caller may set.
func (v version) authority() (*authority, error) {
	a, err := parseOnce(v, func() (*authority, error) { return readAuthority(v.Data, v.Annotations) })
	if err != nil {
		return nil, err
	}
	return new(*a), nil
}

type parsed[T any] struct {
	value T
	err   error
}

func parseOnce[T any](v version, parse func() (T, error)) (T, error) {
	result := object.Derive(v.live, func() (p parsed[T]) {
		p.value, p.err = parse()
		return p
	})
	return result.value, result.err
}
