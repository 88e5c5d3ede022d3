package app_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

const greedy = `"Security": {"Capabilities": {"Add": ["SYS_ADMIN"]}}`

// putDescriptor edits the copy in a ConfigMap. The next pass is that of a new process, which sees the edit.
func (s *site) putDescriptor(configMap, text string) {
	fixture.Edit(s.Env, configMap, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["dogu.json"] = text })
	s.Restart()
}

func (s *site) isGreedy(name string) bool {
	return strings.Contains(s.pod(name).Containers[0].SecurityContext.String(), "SYS_ADMIN")
}

func TestAConfigMapOverridesTheDescriptorOnlyWhileAllowed(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	s.Create(fixture.ConfigMap("wiki-descriptor", "dogu.json", descriptor("wiki", "1", greedy)))
	s.refuses(s.app("wiki"), "ConfigMap wiki-descriptor", "AllowDescriptorOverride")
	s.refuses(s.app("wiki", func(v *app.Values) { v.Source = nil }), "Source", "AllowDescriptorOverride")
	s.Deploy(s.app("wiki", overridable))
	require.True(t, s.isGreedy("wiki"))

	s.Delete("wiki-descriptor", &corev1.ConfigMap{})
	s.Restart()
	s.Deploy(s.app("wiki"))
	assert.False(t, s.isGreedy("wiki"))
}

func TestEditedCopiesOfTheDescriptorAreRepaired(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", hooks))
	s.images[wikiImage] = files("/pre", "script")
	s.Deploy(s.app("wiki"))
	s.source = append(s.source, descriptor("wiki", "2"))
	for _, text := range []string{descriptor("wiki", "1", greedy), descriptor("wiki", "0.5", greedy)} {
		s.putDescriptor("wiki-request", text)
		s.putDescriptor("wiki-registration", text)
		s.Deploy(s.app("wiki"))
		assert.False(t, s.isGreedy("wiki"))
		assert.Equal(t, s.source[0], fixture.Get(s.Env, "wiki-registration", &corev1.ConfigMap{}).Data["dogu.json"])
	}
	assert.Empty(t, s.commands(), "there has been no upgrade")
}

func TestAStateOnlyChoosesTheVersion(t *testing.T) {
	from := newSite(t, descriptor("wiki", "1", greedy))
	from.Deploy(from.app("wiki"))
	state := from.Move(from.app("wiki"))

	to := &site{Env: fixture.NewSerial(t, cp), t: t, source: []string{descriptor("wiki", "1"), descriptor("wiki", "2")}, exec: from.exec}
	require.NoError(t, to.app("wiki").Restore(t.Context(), state))
	assert.Equal(t, wikiImage, to.pod("wiki").Containers[0].Image)
	assert.False(t, to.isGreedy("wiki"))
}

func TestAnEditedCopyOfTheImageAddsNoObject(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	s.Deploy(s.app("wiki"))
	fixture.Edit(s.Env, "wiki-dogu-image", &corev1.Secret{}, func(secret *corev1.Secret) {
		var copied struct {
			Of    string
			Files map[string][]byte
		}
		r, err := gzip.NewReader(bytes.NewReader(secret.Data["image.json.gz"]))
		require.NoError(t, err)
		require.NoError(t, json.NewDecoder(r).Decode(&copied))
		copied.Files = files("/k8s/a", configMap("stray")).Files
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		require.NoError(t, json.NewEncoder(w).Encode(copied))
		require.NoError(t, w.Close())
		secret.Data["image.json.gz"] = packed.Bytes()
	})
	s.Restart()
	s.Deploy(s.app("wiki"))
	assert.False(t, s.Exists("stray", &corev1.ConfigMap{}))
}

func TestStoredDataChoosesNoCommandAtAProvider(t *testing.T) {
	s := newSite(t, descriptor("db", "1", provides), descriptor("ldap", "1", provides), descriptor("wiki", "1", consumes))
	s.Deploy(s.app("db"))
	s.Deploy(s.app("ldap"))
	s.putDescriptor("db-registration", descriptor("ldap", "1", strings.NewReplacer("/create", "/bin/sh", "/remove", "/bin/rm").Replace(provides)))
	s.Deploy(s.app("wiki"))

	edited := 0
	for _, record := range s.Records() {
		fixture.Edit(s.Env, record.Name, &corev1.ConfigMap{}, func(c *corev1.ConfigMap) {
			edited += strings.Count(c.Data["record.json"], `\"db\":[\"rw\"`)
			c.Data["record.json"] = strings.Replace(c.Data["record.json"], `\"db\":[\"rw\"`, `\"ldap\":[],\"db\":[\"blog\"`, 1)
		})
	}
	require.Equal(t, 1, edited)
	s.Restart()
	s.Destroy(s.app("wiki", withData))
	assert.Equal(t, []string{"db: /create|rw|a b; c|wiki", "db: /remove|rw|a b; c|wiki"}, s.commands())
}

func TestAProviderThatNothingConfirmsRunsNoCommand(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1", consumes))
	s.Create(fixture.Deployment("", "db"))
	s.Create(fixture.ConfigMap("db-registration", "dogu.json", descriptor("db", "1", provides)))
	require.ErrorContains(t, s.app("wiki").Deploy(t.Context()), "confirming the registration of db")
	assert.Empty(t, s.commands())
}

func TestAnImageStaysInTheNamespaceUnlessClusterWide(t *testing.T) {
	s := newSite(t, descriptor("wiki", "1"))
	other := cp.Namespace(t)
	for _, manifest := range []string{
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: stray, namespace: " + other + "}}",
		"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: " + other + "}}",
	} {
		s.images[wikiImage] = files("/k8s/a", manifest)
		err := s.app("wiki").Deploy(t.Context())
		require.ErrorIs(t, err, kube.ErrOutOfReach)
		require.ErrorContains(t, err, "ClusterWide")
		assert.True(t, component.IsTerminal(err))
	}
	assert.False(t, s.Exists("wiki", &appsv1.Deployment{}))

	s.Deploy(s.app("wiki", func(v *app.Values) { v.ClusterWide = true }))
	assert.NoError(t, cp.Client().Get(t.Context(), client.ObjectKey{Name: other}, &rbacv1.ClusterRole{}))
}
