package resources_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

// everyShape has each way in which the server tracks the lists and maps of a pod.
const everyShape = `imagePullSecrets: [{name: pull}, {name: ""}], nodeSelector: {zone: a}, securityContext: {}, serviceAccountName: web,
	tolerations: [{operator: Exists}], hostAliases: [{ip: 192.0.2.1, hostnames: [a]}], schedulingGates: [{name: gate}],
	topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}],
	volumes: [{name: scratch, emptyDir: {}}, {name: settings, configMap: {name: settings, items: [{key: a, path: a}]}}],
	containers: [{name: app, image: "app:latest", args: [a], ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}],
		env: [{name: EMPTY, value: ""}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}], volumeMounts: [{name: scratch, mountPath: /tmp}]}]`

// A held restart makes the template create-only in the same way.
func TestACreateOnlyPodTemplateStaysExactlyAsItIs(t *testing.T) {
	for name, edit := range map[string]func(*corev1.PodSpec){
		"as it was deployed": func(*corev1.PodSpec) {},
		"with someone's edits": func(pod *corev1.PodSpec) {
			pod.ImagePullSecrets = append([]corev1.LocalObjectReference{{Name: "theirs"}}, pod.ImagePullSecrets...)
			pod.SecurityContext.RunAsUser, pod.Volumes[0].EmptyDir.SizeLimit = new(int64(1)), new(resource.MustParse("1Gi"))
			pod.NodeSelector["disk"], pod.Containers[0].Image = "ssd", "app:1"
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			web := func(policy kube.Policy, replicas, pod string) *resources.Resources {
				policy.SkipWait = true
				return fromYAML(e.Scope(), policy, `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: `+replicas+`,
					selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {`+pod+`}}}}`)
			}
			e.Deploy(web(kube.Policy{}, "1", everyShape))
			fixture.Edit(e, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { edit(&d.Spec.Template.Spec) })
			before := fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template

			e.Restart()
			next := func() *resources.Resources {
				return web(kube.Policy{CreateOnlyFields: []string{"spec.template"}}, "0", "containers: [{name: app, image: app:2}]")
			}
			e.Deploy(next())
			after := fixture.Get(e, "web", &appsv1.Deployment{}).Spec
			assert.Zero(t, *after.Replicas)
			assert.Equal(t, before, after.Template)
			assertAtRest(t, e, next)
		})
	}
}
