package inject_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

func TestDecide(t *testing.T) {
	id := objecttest.Identity("db")
	marker := func(injector, image string) string {
		return "injection.deploykit.io/" + injector + `: '{"owner":"` + id.Key + `","component":"set","added":[{"path":[{"field":"spec"},` +
			`{"field":"containers","key":{"name":"backup"}}],"value":{"image":"` + image + `","name":"backup"}}]}'`
	}
	spec := inject.Spec{Ensure: func(pod *corev1.PodTemplateSpec) error {
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "backup", Image: "new"})
		return nil
	}}
	for reason, c := range map[string]struct {
		annotation, container, refusal string
		writes                         bool
	}{
		"an untouched workload":          {writes: true},
		"the additions are in place":     {annotation: marker(id.ID(), "new"), container: "{name: backup, image: new}"},
		"the additions have changed":     {annotation: marker(id.ID(), "old"), container: "{name: backup, image: old}", writes: true},
		"the additions were taken out":   {annotation: marker(id.ID(), "new"), writes: true},
		"another component agrees":       {annotation: marker("other", "new"), container: "{name: backup, image: new}", writes: true},
		"another component disagrees":    {annotation: marker("other", "old"), container: "{name: backup, image: old}", refusal: "has added a different"},
		"the workload has the container": {container: "{name: backup, image: theirs}", refusal: `duplicate entry [name="backup"]`},
	} {
		t.Run(reason, func(t *testing.T) {
			live := objecttest.Live(t, "{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: ns, name: web, annotations: {"+c.annotation+"}}, "+
				"spec: {template: {spec: {containers: [{name: app, image: app}, "+c.container+"]}}}}")
			change, err := inject.Decide(id, objecttest.Ref(live.Unstructured()), live, spec, apiclient.Capabilities{})
			if c.refusal != "" {
				require.ErrorContains(t, err, c.refusal)
				return
			}
			require.NoError(t, err)
			require.Equal(t, c.writes, change != nil)
			if c.writes {
				assert.Equal(t, objecttest.Parse(t, "spec: {containers: [{name: app, image: app}, {name: backup, image: new}]}").Object, change.Template)
			}
		})
	}
}

func TestDecideFinishesATakeOverThatWasInterruptedUnderAWebhook(t *testing.T) {
	id := objecttest.Identity("db")
	heir := ownership.Manager(id.Operator) + ":heir"
	live := objecttest.Live(t, `
apiVersion: apps/v1
kind: Deployment
metadata:
  namespace: ns
  name: web
  annotations:
    injection.deploykit.io/old: '{"added":[{"path":[{"field":"spec"},{"field":"containers","key":{"name":"backup"}}],"value":{"image":"old","name":"backup"}}]}'
  managedFields:
  - manager: `+heir+`
    operation: Apply
    apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata: {f:annotations: {f:injection.deploykit.io/old: {}}}
      f:spec: {f:template: {f:spec: {f:containers: {'k:{"name":"backup"}': {.: {}, f:name: {}, f:image: {}}}}}}
spec: {template: {spec: {containers: [{name: app, image: app}, {name: backup, image: mirror/old}]}}}`)
	spec := inject.Spec{Ensure: func(pod *corev1.PodTemplateSpec) error {
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "backup", Image: "new"})
		return nil
	}}
	_, err := inject.Decide(id, objecttest.Ref(live.Unstructured()), live, spec, apiclient.Capabilities{})
	require.ErrorContains(t, err, "has added a different")

	spec.Predecessors = []string{"old"}
	change, err := inject.Decide(id, objecttest.Ref(live.Unstructured()), live, spec, apiclient.Capabilities{})
	require.NoError(t, err)
	require.Len(t, change.TakeOver, 1)
	assert.Equal(t, id.CoOwnerManager(), change.TakeOver[0].Manager)
}
