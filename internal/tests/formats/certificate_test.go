package formats_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

const overlap = time.Hour

func pki(rotationKey string) builder {
	return func(s *kube.Scope) *component.Graph {
		g := component.NewGraph()
		ca := certificate.NewCA(s, certificate.CAValues{Name: "ca", RotationKey: rotationKey, Overlap: overlap})
		issued := g.Add("certificate", certificate.New(s, certificate.Values{Name: "tls", CA: ca, DNSNames: []string{"shop"}}), g.Add("ca", ca))
		g.Add("server", resources.New(s, resources.Values{
			Name: "server", Objects: []client.Object{deployment("server", "app:1", envFromSecret("tls")...)}, Policy: kube.Policy{RestartOnConfigChange: true},
		}), issued)
		return g
	}
}

func (e *env) pass(d time.Duration) { e.clock.SetTime(e.clock.Now().Add(d)) }

func TestACAAtRestStaysAsItIs(t *testing.T) {
	e := open(t, "ca-at-rest", func(e *env) {
		e.settle(pki("first"), ready)
		e.exported = pki("first")(e.Scope())
	})
	e.requireIdle(pki("first"), ready)
	assert.Equal(t, e.secret("ca"), e.restore(pki("first"), ready).secret("ca"))

	e.Delete("ca", &corev1.Secret{})
	e.requireIdle(pki("first"), failed) // The record knows that there has been a CA.
}

func TestARotationGoesOnToTheCAThatItHasMade(t *testing.T) {
	t.Parallel()
	build := pki("second")
	for name, c := range map[string]struct {
		phasesDone int
		// successor is the key of the CA's Secret that has the new CA.
		successor string
	}{
		"ca-trusting-both":    {0, "next.crt"},
		"ca-signing-with-new": {1, "tls.crt"},
		"ca-rotated":          {2, "tls.crt"},
	} {
		t.Run(name, func(t *testing.T) {
			e := open(t, name, func(e *env) {
				e.settle(pki("first"), ready)
				e.settle(build, ready)
				for range c.phasesDone {
					e.pass(overlap)
					e.settle(build, ready)
				}
				e.exported = build(e.Scope())
			})
			stored := e.secret("ca")
			require.NotEmpty(t, stored[c.successor])
			e.pass(time.Duration(c.phasesDone)*overlap + overlap/2)
			e.requireIdle(build, ready)
			assert.Equal(t, stored, e.restore(build, ready).secret("ca"))

			e.pass(overlap / 2) // The phase began before the upgrade.
			for range 2 - c.phasesDone {
				e.settle(build, ready)
				e.pass(overlap)
			}
			assert.Equal(t, stored[c.successor], e.secret("ca")["tls.crt"])
			assert.Equal(t, stored[c.successor], e.secret("tls")["ca.crt"])
		})
	}
}

func TestARotationThatHasJustBegunGoesOn(t *testing.T) {
	build := pki("second")
	e := open(t, "ca-rotation-begun", func(e *env) {
		e.settle(pki("first"), ready)
		e.crashAfter(1, "secrets", build)
	})
	ca, issued := e.secret("ca"), e.secret("tls")
	require.NotEqual(t, ca["ca.crt"], issued["ca.crt"])
	e.settle(build, ready)
	assert.Equal(t, ca, e.secret("ca"))
	assert.Equal(t, ca["ca.crt"], e.secret("tls")["ca.crt"])
	assert.Equal(t, issued["tls.key"], e.secret("tls")["tls.key"])
}
