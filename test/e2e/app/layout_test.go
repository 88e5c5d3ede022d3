package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

// startScript is in the manner of Cloudogu's. It runs as user 1000, and fails at the first thing that is missing.
const startScript = `#!/bin/sh -e
doguctl state installing
{
	echo "$ECOSYSTEM_MULTINODE $TZ"
	doguctl config logging/root
	doguctl config title
	doguctl config more.plugins
	doguctl config schema 1
	doguctl config schema
	doguctl config --global certificate/type
	doguctl config --encrypted sa-db/username
	doguctl healthy db
	doguctl image shop
	doguctl image db
	cat /menu/first
} >/data/seen
echo started >/logs/log
doguctl state "it's up"
exec server
`

const shop = `
apiVersion: v1
kind: ConfigMap
metadata: {name: global-config}
data: {config.yaml: "certificate: {type: selfsigned}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: menu}
data: {first: Home}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop-descriptor}
data:
  dogu.json: |
    {"Name": "test/shop", "Version": "1.0-2", "Image": "images.test/shop", "ServiceAccounts": [{"Type": "db", "Params": ["rw"]}],
     "HealthChecks": [{"Type": "tcp", "Port": 8080}, {"Type": "state", "State": "it's up"}],
     "Security": {"RunAsNonRoot": true, "ReadOnlyRootFileSystem": true, "Capabilities": {"Drop": ["ALL"]}},
     "Configuration": [{"Name": "logging/root", "Default": "WARN"}, {"Name": "title", "Default": "Shop"}, {"Name": "schema", "Default": "0"}],
     "Volumes": [{"Name": "data", "Path": "/data", "Owner": "1000", "Group": "1000", "NeedsBackup": true},
       {"Name": "localConfig", "Path": "/var/ces/config", "Owner": "1000", "Group": "1000", "NeedsBackup": true},
       {"Name": "logs", "Path": "/logs", "Owner": "1000", "Group": "1000", "NeedsBackup": false},
       {"Name": "menu", "Path": "/menu", "Clients": [{"Name": "k8s-dogu-operator", "Params": {"Type": "configmap", "Content": {"Name": "menu"}}}]}]}
---
apiVersion: app.examples.deploykit.io/v1alpha1
kind: App
metadata: {name: shop}
spec: {name: test/shop, config: {title: "yes: 1.0", more.plugins: git}}
`

func startScriptReadsTheLayout(t *testing.T, c *harness.Cluster) {
	namespace := c.NamespaceAt(t, "baseline") // Only root can give a folder away.
	c.RootVolumes(t, namespace, "db", "shop")
	run := func(command ...string) string {
		return strings.TrimSpace(c.Kubectl(t, append([]string{"--namespace", namespace, "exec", "deployment/shop", "--container=shop", "--"}, command...)...))
	}
	c.Apply(t, namespace, fmt.Sprintf(request, "db", "1", provider))
	c.Apply(t, namespace, shop)
	c.AwaitField(t, namespace, "app/shop", "{.status.phase}", "installed")
	c.AwaitField(t, namespace, "configmap/shop-dogu-health", "{.data.shop}", "it's up")

	const noStateCheck = ""
	assert.Equal(t, []string{"true UTC", "WARN", "yes: 1.0", "git", "1", "selfsigned", "shop", noStateCheck, "images.test/shop:1.0-2", "images.test/db:1", "Home"},
		strings.Split(run("cat", "/data/seen"), "\n"))
	assert.Equal(t, "1000:1000\n1000:1000", run("stat", "--format=%u:%g", "/data", "/logs"))
	assert.Equal(t, "0", c.Field(t, namespace, "pods", `{.items[?(@.metadata.labels.dogu=="shop")].status.containerStatuses[0].restartCount}`))
	c.Kubectl(t, "--namespace", namespace, "delete", "apps", "--all", "--timeout=3m")
}
