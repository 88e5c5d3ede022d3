package annotated_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/annotated"
	"github.com/deploykit/deploykit/kube"
)

func annotation(name, value string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Annotations: map[string]string{"policy.deploykit.io/" + name: value}}
}

func TestAnAnnotationLoosensOnlyIfItIsTrusted(t *testing.T) {
	type policy = kube.Policy
	for _, c := range []struct {
		name, value string
		from, to    policy
		loosens     bool
	}{
		{"adopt", "Unowned", policy{}, policy{Adopt: kube.AdoptUnowned}, true},
		{"adopt", "Unowned", policy{Adopt: kube.AdoptAlways}, policy{Adopt: kube.AdoptUnowned}, false},
		{"adopt", "Never", policy{AdoptFrom: []string{"earlier"}}, policy{}, false},
		{"keep", "Never", policy{}, policy{Keep: kube.KeepNever}, true},
		{"keep", "Data", policy{Keep: kube.KeepAlways}, policy{}, true},
		{"keep", "Data", policy{Keep: kube.KeepNever}, policy{}, false},
		{"keep", "Always", policy{}, policy{Keep: kube.KeepAlways}, false},
		{"shared", "true", policy{}, policy{Shared: true}, true},
		{"replace", "true", policy{}, policy{Replace: true}, true},
		{"replace", "true", policy{Replace: true}, policy{Replace: true}, false},
		{"replace", "false", policy{Replace: true}, policy{}, false},
		{"skip-wait", "true", policy{}, policy{SkipWait: true}, true},
		{"create-only", "false", policy{CreateOnly: true}, policy{}, true},
		{"create-only", "true", policy{}, policy{CreateOnly: true}, false},
		{"restart-on-config-change", "false", policy{RestartOnConfigChange: true}, policy{}, true},
		{"restart-on-config-change", "true", policy{}, policy{RestartOnConfigChange: true}, false},
		{"if-served", "true", policy{}, policy{IfServed: true}, false},
	} {
		obj := &corev1.ConfigMap{ObjectMeta: annotation(c.name, c.value)}
		got, err := annotated.Policy(c.from, obj)
		if c.loosens {
			require.ErrorContains(t, err, "Policy.TrustAnnotations", c)
			assert.Equal(t, c.from, got)
			c.from.TrustAnnotations, c.to.TrustAnnotations = true, true
			got, err = annotated.Policy(c.from, obj)
		}
		require.NoError(t, err, c)
		assert.Equal(t, c.to, got)
	}
}

func TestAJobMayAlwaysDropCreateOnly(t *testing.T) {
	got, err := annotated.Policy(kube.Policy{CreateOnly: true}, &batchv1.Job{ObjectMeta: annotation("create-only", "false")})
	require.NoError(t, err)
	assert.False(t, got.CreateOnly)
}
