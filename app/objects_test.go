package app_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

const (
	wikiImage = "images.test/wiki:1"
	overlay   = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: any}
spec:
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}
  selector: {matchLabels: {other: label}}
  template:
    spec:
      containers:
        - {name: helper, image: "helper:1"}
        - name: wiki
          image: other
          env: [{name: URL, value: "$(POD_NAME).{{ .Namespace }}"}]
          livenessProbe: {httpGet: {port: 81}}
`
)

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
}

func TestObjectsFollowTheDescriptorAndTheImage(t *testing.T) {
	s := newSite(t, strings.Replace(fullDescriptor, `"Dependencies"`, `"Unused"`, 1))
	s.images["mirror.test/in/wiki:1.2-3"] = app.Image{
		ExposedPorts: []string{"8080", "9000/tcp", "9001/tcp", "53/udp"},
		Env:          []string{"SERVICE_8080_TAGS=a, WebApp", "SERVICE_9000_TAGS=webapp", "SERVICE_TAGS=b", "SERVICE_NAME=env", "SERVICE_9000_PASS=/b=c"},
		Labels:       map[string]string{"SERVICE_NAME": "label", "SERVICE_ADDITIONAL_SERVICES": `[{"name": "api", "port": 8080}]`},
	}
	s.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "pull"), StringData: map[string]string{".dockerconfigjson": "{}"}})
	s.Deploy(s.app("wiki", func(v *app.Values) {
		v.Mirrors, v.PullSecrets = map[string]string{"images.test:5000": "mirror.test/in"}, []string{"pull"}
		v.Config = map[string]string{"container_config/memory_limit": "512m", "container_config/cpu_core_limit": "500m", "container_config/storage_limit": "1g"}
	}))

	pod := s.pod("wiki")
	c := pod.Containers[0]
	assert.Equal(t, "wiki pull 101 mirror.test/in/wiki:1.2-3", fmt.Sprintf("%s %s %d %s", pod.Hostname, pod.ImagePullSecrets[0].Name, *pod.SecurityContext.FSGroup, c.Image))
	assert.Equal(t, "512Mi 500m 1Gi", fmt.Sprint(c.Resources.Limits.Memory(), c.Resources.Limits.Cpu(), c.Resources.Limits.StorageEphemeral()))
	assert.Contains(t, c.VolumeMounts, corev1.VolumeMount{Name: "app-data", MountPath: "/data", SubPath: "data"})
	assert.Equal(t, 8080, c.LivenessProbe.TCPSocket.Port.IntValue())
	assert.Equal(t, "/up", c.ReadinessProbe.HTTPGet.Path)
	assert.Contains(t, c.StartupProbe.Exec.Command[2], "doguctl state")
	assert.Equal(t, "5Gi", fixture.Get(s.Env, "wiki", &corev1.PersistentVolumeClaim{}).Spec.Resources.Requests.Storage().String())

	service := fixture.Get(s.Env, "wiki", &corev1.Service{})
	assert.Len(t, service.Spec.Ports, 4)
	assert.JSONEq(t, `[{"name": "label", "port": 8080, "location": "/label", "pass": "/label"}, {"name": "label", "port": 9000, "location": "/label", "pass": "/b=c"},
		{"name": "api", "port": 8080, "location": "/api", "pass": "/api"}]`, service.Annotations["k8s-dogu-operator.cloudogu.com/ces-services"])
	exposed := fixture.Get(s.Env, "wiki-exposed-53", &corev1.Service{}).Spec
	assert.Equal(t, corev1.ServiceTypeLoadBalancer, exposed.Type)
	assert.Len(t, exposed.Ports, 2)
}

func TestImagesManifestsAreAppliedMergedAndPruned(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", `"HealthChecks": [{"Type": "tcp", "Port": 80}]`), descriptor("wiki", "2"))
	s.images[wikiImage] = files("/k8s/a.yaml", configMap("a")+"---\n"+configMap("b"), "/k8s/with space.yaml", overlay,
		"/k8s/held", "{apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [example.com/hold]}}")
	s.Deploy(s.app("wiki", at("1")))
	assert.True(t, s.Exists("a", &corev1.ConfigMap{}) && s.Exists("b", &corev1.ConfigMap{}))
	spec := fixture.Get(s.Env, "wiki", &appsv1.Deployment{}).Spec
	assert.Equal(t, appsv1.RecreateDeploymentStrategyType, spec.Strategy.Type)
	require.Len(t, spec.Template.Spec.Containers, 2)
	for _, c := range spec.Template.Spec.Containers {
		if c.Name == "wiki" {
			assert.Equal(t, wikiImage, c.Image)
			assert.Equal(t, corev1.EnvVar{Name: "URL", Value: "$(POD_NAME)." + s.Namespace}, c.Env[2], "after what it refers to")
			assert.Nil(t, c.LivenessProbe.TCPSocket)
		}
	}

	s.Deploy(s.app("wiki", at("2")))
	assert.False(t, s.Exists("a", &corev1.ConfigMap{}))
	assert.Len(t, s.pod("wiki").Containers, 1)
	s.Destroy(s.app("wiki"))
	assert.Nil(t, fixture.Get(s.Env, "held", &corev1.ConfigMap{}).DeletionTimestamp)
}

func TestBadImageIsRefusedBeforeAnyWrite(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	filter := func(v *app.Values) {
		v.Filter = func(o *unstructured.Unstructured) error {
			if o.GetName() == "forbidden" {
				return errors.New("not here")
			}
			return nil
		}
	}
	for want, image := range map[string]app.Image{
		"/k8s/b: ConfigMap forbidden: not here":                       files("/k8s/a", configMap("a"), "/k8s/b", configMap("forbidden")),
		"only one Deployment, and /k8s/a has one":                     files("/k8s/a", overlay, "/k8s/b", overlay),
		"/k8s/b: ConfigMap a: the same object also comes from /k8s/a": files("/k8s/a", configMap("a"), "/k8s/b", configMap("a")),
		"comes from the install itself":                               files("/k8s/a", configMap("wiki-registration")),
		`unknown field "spec.template.spec.containerz"`:               files("/k8s/a", strings.Replace(overlay, "containers", "containerz", 1)),
		"Namespce":             files("/k8s/a", configMap(`"{{ .Namespce }}"`)),
		"limit of 500 objects": files("/k8s/a", strings.Repeat(configMap("a")+"---\n", 501)),
		"limit of 4 MiB":       files("/k8s/a", strings.Repeat("#", 4<<20+1)),
		`"http" is not a port`: {ExposedPorts: []string{"http"}},
		"SERVICE_ADDITIONAL_SERVICES[0].port: 0 is not be": {Env: []string{`SERVICE_ADDITIONAL_SERVICES=[{"name": "a"}]`}},
	} {
		s.images[wikiImage] = image
		s.refuses(s.app("wiki", filter), "image "+wikiImage, want)
	}
}

func TestBadConfigIsRefusedBeforeAnyWrite(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	for want, config := range map[string]map[string]string{
		`"a b" is not a path`:          {"a b": ""},
		`"a/.b" is not a path`:         {"a/.b": ""},
		`cannot keep "public.pem"`:     {"public.pem": ""},
		`cannot keep "public/pem"`:     {"public/pem": ""},
		`"a" cannot have a value`:      {"a": "", "a/b": ""},
		`memory_limit: "0.5m"`:         {"container_config/memory_limit": "0.5m"},
		`cpu_core_limit: "1e99999999"`: {"container_config/cpu_core_limit": "1e99999999"},
		"memory_request is above":      {"container_config/memory_limit": "1m", "container_config/memory_request": "1g"},
	} {
		s.refuses(s.app("wiki", func(v *app.Values) { v.Config = config }), "Config: ", want)
	}
}

func TestLimitAddedToTheConfigMapTakesEffect(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	s.Deploy(s.app("wiki"))
	fixture.Edit(s.Env, "wiki-config", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["container_config.memory_limit"] = "2g" })
	s.Restart()
	s.Deploy(s.app("wiki"))
	assert.Equal(t, "2Gi", s.pod("wiki").Containers[0].Resources.Limits.Memory().String())
}

type renamed struct{ app.FlatStore }

func (renamed) Name(name string, section app.Section) string { return string(section) + "-of-" + name }

func TestStoreDecidesTheLayout(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("wiki", "1", consumes))
	store := func(v *app.Values) { v.Store = renamed{} }
	s.Deploy(s.app("db", store))
	s.Deploy(s.app("wiki", store))
	assert.Contains(t, s.secret("accounts-of-wiki"), "sa-db.password")
	assert.ErrorIs(t, s.app("db", store).Destroy(t.Context()), app.ErrRequired)
}

func TestRoutesAreCompleted(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	s.images[wikiImage] = app.Image{ExposedPorts: []string{"10000", "8082"}, Env: []string{
		"SERVICE_TAGS=webapp", "SERVICE_10000_TAGS=other", "SERVICE_10000_LOCATION=admin", `SERVICE_8082_REWRITE={"pattern":"x"}`,
		`SERVICE_ADDITIONAL_SERVICES=[{"name": "registry", "location": "v2", "pass": "x/v2/", "rewrite": {"pattern": "y"}}]`,
	}}
	s.Deploy(s.app("wiki"))
	assert.JSONEq(t, `[
		{"name": "wiki", "port": 10000, "location": "/admin", "pass": "/wiki"},
		{"name": "wiki", "port": 8082, "location": "/wiki", "pass": "/wiki", "rewrite": "{\"pattern\":\"x\"}"},
		{"name": "registry", "port": 8082, "location": "/v2", "pass": "/x/v2/", "rewrite": "{\"pattern\": \"y\"}"}]`,
		fixture.Get(s.Env, "wiki", &corev1.Service{}).Annotations["k8s-dogu-operator.cloudogu.com/ces-services"])
}

type unreachable struct{}

func (unreachable) ReadImage(context.Context, app.ImageRequest) (*app.Image, error) {
	return nil, errors.New("the registry is down")
}

func TestUnchangedAppIsRepairedWithoutARegistry(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"), descriptor("wiki", "2"))
	image := files("/k8s/a.yaml", configMap("a"), "/k8s/pod.yaml", overlay)
	image.ExposedPorts, image.Env, image.Labels = []string{"80"}, []string{"TZ=Asia/Tokyo", "OTHER=1"}, map[string]string{"SERVICE_TAGS": "webapp"}
	s.images[wikiImage] = image
	s.Deploy(s.app("wiki", at("1")))
	down := func(v *app.Values) { v.Images = unreachable{} }

	s.Restart()
	s.Deploy(s.app("wiki", at("1"), down))
	assert.Empty(t, s.Tap.Writes())
	s.Delete("a", &corev1.ConfigMap{})
	s.Restart()
	s.Deploy(s.app("wiki", at("1"), down))
	assert.True(t, s.Exists("a", &corev1.ConfigMap{}))

	require.ErrorContains(t, s.step(s.app("wiki", at("2"), down)), "the registry is down")
	require.ErrorContains(t, s.step(s.app("wiki", down, func(v *app.Values) { v.Mirrors = map[string]string{"images.test": "mirror.test"} })), "down")
	fixture.Edit(s.Env, "wiki-dogu-image", &corev1.Secret{}, func(c *corev1.Secret) { c.Data["image.json.gz"][20] ^= 1 })
	s.Restart()
	require.ErrorContains(t, s.step(s.app("wiki", down)), "down", "a damaged copy is not used")
	s.Deploy(s.app("wiki"))
	s.Deploy(s.app("wiki", down))
}
