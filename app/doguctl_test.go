package app_test

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
)

const (
	normal    = "/etc/ces/config/normal/config.yaml"
	sensitive = "/etc/ces/config/sensitive/config.yaml"
	defaults  = `"Configuration": [{"Name": "logging/root", "Default": "WARN"}, {"Name": "port", "Default": 25}, {"Name": "empty", "Default": ""},
		{"Name": "fqdn", "Default": "x", "Global": true}, {"Name": "salt", "Default": "pepper", "Encrypted": true},
		{"Name": "container_config/memory_request", "Default": "1g"}]`
)

// file returns what the pod finds at a path in a ConfigMap's or a Secret's volume.
func (s *site) file(name, at string) string {
	s.t.Helper()
	pod := s.pod(name)
	volume, _ := volumeAt(pod, path.Dir(at))
	switch {
	case volume.ConfigMap != nil:
		return fixture.Get(s.Env, volume.ConfigMap.Name, &corev1.ConfigMap{}).Data[path.Base(at)]
	case volume.Secret != nil:
		return string(s.secret(volume.Secret.SecretName)[path.Base(at)])
	default:
		require.FailNow(s.t, "nothing is mounted for "+at)
		return ""
	}
}

// projected returns the files in the configuration's folder that come from ConfigMaps, less the public key.
func (s *site) projected(name string) map[string]string {
	found := map[string]string{}
	volume, _ := volumeAt(s.pod(name), "/etc/app-config")
	for _, source := range volume.Projected.Sources {
		if from := source.ConfigMap; from != nil {
			for _, item := range from.Items {
				found[item.Path] = fixture.Get(s.Env, from.Name, &corev1.ConfigMap{}).Data[item.Key]
			}
		}
	}
	delete(found, "public.pem")
	return found
}

func volumeAt(pod corev1.PodSpec, at string) (corev1.Volume, corev1.VolumeMount) {
	for _, mount := range pod.Containers[0].VolumeMounts {
		for _, volume := range pod.Volumes {
			if mount.MountPath == at && volume.Name == mount.Name {
				return volume, mount
			}
		}
	}
	return corev1.Volume{}, corev1.VolumeMount{}
}

// settings reads a document with another parser than the one that wrote it, and requires strings.
func (s *site) settings(name, at string) map[string]string {
	s.t.Helper()
	var root map[string]any
	require.NoError(s.t, yaml.Unmarshal([]byte(s.file(name, at)), &root))
	flat := map[string]string{}
	var walk func(string, map[string]any)
	walk = func(prefix string, node map[string]any) {
		for key, value := range node {
			if folder, isFolder := value.(map[string]any); isFolder {
				walk(prefix+key+"/", folder)
				continue
			}
			require.IsType(s.t, "", value, prefix+key)
			flat[prefix+key] = value.(string)
		}
	}
	walk("", root)
	return flat
}

func configured(config map[string]string) option {
	return func(v *app.Values) { v.Config = config }
}

func (s *site) editDocument(name, text string) {
	fixture.Edit(s.Env, name+"-config", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["config.yaml"] = text })
	s.Restart()
}

func TestPodHasWhatDoguctlReads(t *testing.T) {
	for name, store := range map[string]app.Store{"default store": nil, "another store": renamed{}} {
		t.Run(name, func(t *testing.T) {
			wiki := descriptor("wiki", "1.2-3", consumes, `"OptionalDependencies": ["mail"]`)
			s := newSite(t, descriptor("db", "7", provides, `"HealthChecks": [{"Type": "state"}]`), wiki)
			s.Create(fixture.ConfigMap("global-config", "config.yaml", "fqdn: example.com"))
			s.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "wiki-secrets"), StringData: map[string]string{"admin.password": "from-setup"}})
			config := map[string]string{"a/on": "yes", "a/010": "1.0", "no": "", "b/c/d": "\n\t two: lines \n", "null": "~"}
			stored := func(v *app.Values) { v.Store = store }
			s.Deploy(s.app("db", stored))
			s.Deploy(s.app("wiki", stored, configured(config)))

			assert.Equal(t, config, s.settings("wiki", normal))
			assert.Equal(t, map[string]string{"admin/password": "from-setup", "sa-db/username": "wiki", "sa-db/password": "apptest-password"},
				s.settings("wiki", sensitive))
			assert.Empty(t, s.settings("db", sensitive))
			assert.Equal(t, map[string]string{"fqdn": "example.com"}, s.settings("wiki", "/etc/ces/config/global/config.yaml"))
			assert.Equal(t, "1.2-3", s.file("wiki", "/etc/ces/dogu_json/wiki/current"))
			assert.Equal(t, wiki, s.file("wiki", "/etc/ces/dogu_json/wiki/1.2-3"))
			assert.Equal(t, "7", s.file("wiki", "/etc/ces/dogu_json/db/current"))
			assert.Equal(t, "ready", s.file("wiki", "/etc/ces/health/db"))
			absent, _ := volumeAt(s.pod("wiki"), "/etc/ces/dogu_json/mail")
			assert.True(t, *absent.ConfigMap.Optional)
			state, mount := volumeAt(s.pod("wiki"), "/var/ces/state")
			assert.True(t, state.EmptyDir != nil && !mount.ReadOnly)
			assert.Subset(t, s.pod("wiki").Containers[0].Env, []corev1.EnvVar{{Name: "ECOSYSTEM_MULTINODE", Value: "true"}, {Name: "TZ", Value: "UTC"}})

			s.Deploy(s.app("wiki", stored, configured(map[string]string{"a": "value"})))
			assert.Equal(t, map[string]string{"a": "value"}, s.settings("wiki", normal), "what is dropped goes in the same pass")
			s.Restart()
			s.Deploy(s.app("wiki", stored, configured(map[string]string{"a": "value"})))
			assert.Empty(t, s.Tap.Writes())
		})
	}
}

func TestDefaultsHideNoValueAndFollowTheVersion(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", defaults), descriptor("wiki", "2", strings.Replace(defaults, "WARN", "INFO", 1)))
	s.Deploy(s.app("wiki", at("1")))
	assert.Empty(t, s.settings("wiki", normal))
	assert.Empty(t, s.settings("wiki", sensitive))
	assert.Equal(t, map[string]string{"logging/root": "WARN", "port": "25", "container_config/memory_request": "1g"}, s.projected("wiki"))
	assert.Equal(t, "1Gi", s.pod("wiki").Containers[0].Resources.Requests.Memory().String())

	s.editDocument("wiki", "port: 587")
	s.Deploy(s.app("wiki", at("2"), configured(map[string]string{"container_config/memory_limit": "512m"})))
	assert.Equal(t, map[string]string{"port": "587", "container_config/memory_limit": "512m"}, s.settings("wiki", normal))
	assert.Equal(t, "INFO", s.projected("wiki")["logging/root"])
	assert.Empty(t, s.pod("wiki").Containers[0].Resources.Requests, "the default is above the limit")

	s.Deploy(s.app("wiki", configured(map[string]string{"logging": "off", "port": "1"})))
	assert.Equal(t, map[string]string{"logging": "off", "port": "1"}, s.settings("wiki", normal))
	assert.NotContains(t, s.mounted("wiki"), "logging/root")
}

func TestOnlyASlashNests(t *testing.T) {
	for name, store := range map[string]app.Store{"default store": nil, "another store": renamed{}} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, descriptor("ci", "1", `"Configuration": [{"Name": "x.y", "Default": "dot"}, {"Name": "x/y", "Default": "slash"}]`))
			s.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "ci-secrets"), StringData: map[string]string{"ldap.bind..password": "from-setup"}})
			config := map[string]string{"more.plugins": "git", "more/plugins": "svn", "claim/once.timestamp": "1", "config.yaml": "a name like any other"}
			s.Deploy(s.app("ci", configured(config), func(v *app.Values) { v.Store = store }))

			assert.Equal(t, config, s.settings("ci", normal))
			assert.Equal(t, map[string]string{"ldap/bind.password": "from-setup"}, s.settings("ci", sensitive))
			assert.Subset(t, s.projected("ci"), config)
			assert.Subset(t, s.projected("ci"), map[string]string{"x.y": "dot", "x/y": "slash"})
		})
	}
}

func TestEditsToTheDocumentsStayAndTravel(t *testing.T) {
	from := newSite(t, descriptor("wiki", "1"))
	ours := configured(map[string]string{"mail/from": "us"})
	from.Deploy(from.app("wiki", ours))
	commented := "\ufeff# why\r\n" + from.file("wiki", normal) + "container_config:\r\n  memory_limit: 2g\r\n"
	from.editDocument("wiki", commented)
	fixture.Edit(from.Env, "wiki-config", &corev1.Secret{}, func(c *corev1.Secret) { c.Data["config.yaml"] = []byte("oidc: {secret: by-hand}") })
	from.Restart()
	from.Deploy(from.app("wiki", ours))
	assert.Equal(t, commented, from.file("wiki", normal))
	assert.Equal(t, "2Gi", from.pod("wiki").Containers[0].Resources.Limits.Memory().String())

	var state component.State
	source := from.app("wiki", ours)
	require.NoError(t, source.Migrate(t.Context()))
	require.NoError(t, source.WaitMigrate(t.Context()))
	require.NoError(t, source.Export(t.Context(), &state))
	to := &site{Env: fixture.NewSerial(t, cp), t: t, source: from.source, exec: &apptest.Executor{}}
	require.NoError(t, to.app("wiki", ours).Restore(t.Context(), &state))
	to.Deploy(to.app("wiki"))
	assert.Equal(t, map[string]string{"container_config/memory_limit": "2g"}, to.settings("wiki", normal))
	assert.Equal(t, map[string]string{"oidc/secret": "by-hand"}, to.settings("wiki", sensitive))
}

func TestDocumentThatCannotBeReadIsLeftAlone(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	s.Deploy(s.app("wiki"))
	for text, want := range map[string]string{
		"a: b\nc: [d]":           "line 2: only maps and strings",
		"a: &x {b: c}\nd: *x":    "line 2: only maps and strings",
		"just text":              "line 1: only maps and strings",
		"a: b\n c: d":            "line 2",
		"a: b\na/c: d":           `"a" cannot have a value and also hold "a/c"`,
		"a: b\n---\nsecond: doc": "more than one document",
	} {
		s.editDocument("wiki", text)
		s.refuses(s.app("wiki"), "ConfigMap wiki-config: ", want)
	}
}
