// Package app_test runs the app operator with real pods. The node pulls their images from a registry on
// loopback, so the test must share its network, as it does under hack/e2e-node-cluster.sh.
package app_test

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/podexec"
	"github.com/deploykit/deploykit/test/e2e/harness"
)

const source = "../../../examples/operators/app"

// restricted is merged into the generated Deployment, without which the namespace would refuse the pod.
const restricted = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  template:
    spec:
      containers:
        - name: %[1]s
          securityContext:
            runAsUser: 1000
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
`

const request = `
apiVersion: v1
kind: ConfigMap
metadata: {name: %[1]s-descriptor}
data:
  dogu.json: |
    {"Name": "test/%[1]s", "Version": "%[2]s", "Image": "images.test/%[1]s", "HealthChecks": [{"Type": "tcp", "Port": 8080}],
     "Volumes": [{"Name": "data", "Path": "/data", "Owner": "1000", "Group": "1000", "NeedsBackup": true}], %[3]s}
---
apiVersion: app.examples.deploykit.io/v1alpha1
kind: App
metadata: {name: %[1]s}
spec: {name: test/%[1]s, version: "%[2]s"}
`

const (
	provider = `"ExposedCommands": [{"Name": "service-account-create", "Command": "/create"}, {"Name": "service-account-remove", "Command": "/remove"}]`
	consumer = `"ServiceAccounts": [{"Type": "db", "Params": ["$HOME; x"]}], ` +
		`"ExposedCommands": [{"Name": "pre-upgrade", "Command": "/pre"}, {"Name": "post-upgrade", "Command": "/post"}]`
)

// serveImages returns the host of a registry with db, shop, and wiki 1 and 2.
func serveImages(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	host := server.Listener.Addr().String()
	base := layerOf(t, harness.RootFS(t, harness.Build(t, "testdata/server"), harness.Build(t, "testdata/doguctl"), "sh", "cat", "chmod", "chown", "dd", "rm", "stat"))
	push(t, host+"/shop:1.0-2", base, map[string]string{"start": startScript}, "/start")
	push(t, host+"/db:1", base, map[string]string{
		"k8s/pod.yaml": fmt.Sprintf(restricted, "db"),
		"create": "#!/bin/sh\nprintf 'p:%s' $$ >\"/data/$2\"; echo \"$1\" >/data/params\n" +
			"echo 'noise: on stderr' >&2; echo \"username: $2\"; echo \"password: p:$$\"\n",
		"remove": "#!/bin/sh\nrm \"/data/$2\"\n",
	}, "server")
	for _, version := range []string{"1", "2"} {
		hook := "#!/bin/sh\necho \"%s of image " + version + " in pod $(cat /version): $*\" >>/data/hooks\n"
		push(t, host+"/wiki:"+version, base, map[string]string{
			"k8s/pod.yaml": fmt.Sprintf(restricted, "wiki"), "version": version, "pre": fmt.Sprintf(hook, "pre"), "post": fmt.Sprintf(hook, "post"),
		}, "server", "http://db:8080")
	}
	return host
}

func TestConsumerIsInstalledUpgradedAndUninstalled(t *testing.T) {
	c := harness.Connect(t)
	c.InstallCRDs(t, source+"/config/crds")
	operator := c.StartOperator(t, harness.Rules(t, source+"/config/role.yaml"),
		harness.Build(t, source), "--leader-elect=false", "--allow-descriptor-override", "--mirror=images.test="+serveImages(t))
	namespace := c.Namespace(t)
	c.Volumes(t, namespace, "db", "wiki")
	const state = "{.status.phase} {.status.installedVersion}"
	read := func(name, file string) string {
		return c.Kubectl(t, "--namespace", namespace, "exec", "deployment/"+name, "--", "cat", file)
	}

	c.Apply(t, namespace, fmt.Sprintf(request, "wiki", "1", consumer))
	c.AwaitField(t, namespace, "app/wiki", "{.status.phase} {.status.conditions[0].reason}", "installing DependencyMissing")
	c.Apply(t, namespace, fmt.Sprintf(request, "db", "1", provider))
	c.AwaitField(t, namespace, "app/wiki", state, "installed 1")
	assert.Contains(t, read("wiki", "/data/greeting"), "hello wiki")
	assert.Contains(t, read("db", "/data/params"), "$HOME; x")
	assert.Contains(t, read("wiki", "/private/private.pem"), "PRIVATE KEY")
	assert.Empty(t, c.Field(t, namespace, "secret/wiki-accounts", `{.data.sa-db\.noise}`))

	operator.Kill()
	c.Apply(t, namespace, fmt.Sprintf(request, "wiki", "2", consumer))
	operator.Start()
	c.AwaitField(t, namespace, "app/wiki", state, "installed 2")
	const hooks = "pre of image 2 in pod 1: 1 2\npost of image 2 in pod 2: 1 2"
	assert.Contains(t, read("wiki", "/data/hooks"), hooks)

	c.Kubectl(t, "--namespace", namespace, "delete", "app/wiki", "--timeout=3m")
	_, err := c.Try(t.Context(), "", "--namespace", namespace, "exec", "deployment/db", "--", "cat", "/data/wiki")
	require.NoError(t, err, "the account is kept")
	c.Apply(t, namespace, fmt.Sprintf(request, "wiki", "2", consumer))
	c.AwaitField(t, namespace, "app/wiki", state, "installed 2")
	assert.Contains(t, read("wiki", "/data/hooks"), hooks, "the data has outlived the uninstall")

	t.Run("commands that go wrong say why", func(t *testing.T) { checkFailures(t, c, namespace) })
	t.Run("a start script reads Cloudogu's layout", func(t *testing.T) { startScriptReadsTheLayout(t, c) })
	c.Kubectl(t, "--namespace", namespace, "delete", "apps", "--all", "--timeout=3m")
}

func checkFailures(t *testing.T, c *harness.Cluster, namespace string) {
	t.Helper()
	run := func(timeout time.Duration, sensitive bool, script string) error {
		executor, err := podexec.New(c.Config, podexec.Options{Timeout: timeout})
		require.NoError(t, err)
		_, err = executor.Exec(t.Context(), app.Command{
			Namespace: namespace, Labels: map[string]string{"dogu": "db"}, Container: "db", Args: []string{"sh", "-c", script}, Sensitive: sensitive,
		})
		require.Error(t, err)
		return err
	}
	const fails = "echo result; echo cause >&2; exit 3"
	assert.Regexp(t, "exit code 3: cause$", run(0, false, fails))
	assert.Regexp(t, "exit code 3$", run(0, true, fails))
	assert.ErrorContains(t, run(0, false, "dd if=/dev/zero bs=1024 count=2000"), "limit of 1 MiB")
	assert.ErrorContains(t, run(3*time.Second, false, "server http://127.0.0.1:8080"), "not finished after 3s")
}
