package stop

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

func TestAnObjectStartsAsItWasWhateverHappensDuringItsHibernation(t *testing.T) {
	const deletes, retains = "persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}", "persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}"
	for name, c := range map[string]struct{ apiVersion, kind, before, stopped, edited string }{
		"a Deployment":                  {"apps/v1", "Deployment", "replicas: 3", "replicas: 0", "replicas: 1"},
		"a Deployment without replicas": {"apps/v1", "Deployment", "replicas: 0", "replicas: 0", "replicas: 5"},
		"a set that deletes its claims": {"apps/v1", "StatefulSet", "replicas: 3, " + deletes, "replicas: 0, " + retains, "replicas: 1, " + retains},
		"a CronJob":                     {"batch/v1", "CronJob", "suspend: false", "suspend: true", "suspend: false"},
		"a suspended CronJob":           {"batch/v1", "CronJob", "suspend: true", "suspend: true", "suspend: false"},
		"a DaemonSet": {
			"apps/v1", "DaemonSet", "template: {spec: {nodeSelector: {a: b}}}",
			"template: {spec: {nodeSelector: {a: b, " + stored.StoppedNodeLabel + ": 'true'}}}", "template: {spec: {nodeSelector: {a: b}}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			spec := func(text string) (content fields.Map) {
				require.NoError(t, yaml.Unmarshal([]byte("{"+text+"}"), &content))
				return content
			}
			u, first := &unstructured.Unstructured{Object: fields.Map{"apiVersion": c.apiVersion, "kind": c.kind, "spec": spec(c.before)}}, time.Unix(60, 0)
			haltForHibernation(u, first)
			assert.Equal(t, spec(c.stopped), u.Object["spec"])
			marks := u.GetAnnotations()

			u.Object["spec"] = spec(c.edited)
			haltForHibernation(u, first.Add(time.Hour))
			assert.Equal(t, spec(c.stopped), u.Object["spec"])
			assert.Equal(t, marks, u.GetAnnotations())

			u.Object["spec"] = spec(c.edited)
			startAfterHibernation(u, first.Add(time.Hour))
			assert.Equal(t, spec(c.before), u.Object["spec"])
			if u.GroupVersionKind().GroupKind() == object.CronJob {
				assert.Equal(t, map[string]string{stored.ResumedAnnotation: "1970-01-01T01:01:00Z"}, u.GetAnnotations())
			} else {
				assert.Empty(t, u.GetAnnotations())
			}
		})
	}
}
