package backup_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

const (
	source     = "../../../examples/operators/backup"
	apiVersion = "backup.examples.deploykit.io/v1alpha1"
	group      = "apiVersion: " + apiVersion + "\n"
	config     = "backupconfiguration/shop"
	reason     = "{.status.conditions[0].reason}"
	message    = "{.status.conditions[0].message}"
	webData    = "/srv/my $(POD_NAME)"

	webTarget     = `{kind: Deployment, name: web, paths: ["` + webData + `"]}`
	uploadsTarget = `{kind: PersistentVolumeClaim, name: uploads}`
	never         = `schedule: "@yearly"`
)

// lab is a cluster with the CRDs, an image that has every program, and an S3 server.
type lab struct {
	*harness.Cluster
	binary, image, storeNamespace string
}

func newLab(t *testing.T) *lab {
	t.Helper()
	l := &lab{Cluster: harness.Connect(t), binary: harness.Build(t, source)}
	root := harness.RootFS(t, l.binary, "restic", "rclone", "valkey-server", "valkey-cli",
		"sh", "sleep", "head", "mkdir", "mv", "rm", "chmod", "sync", "cp", "find", "sha256sum")
	// Where the Dockerfile's image has the tools that a sidecar takes into the application's image.
	harness.Copy(t, l.binary, root, "/usr/local/bin/backup")
	harness.Copy(t, root+"/bin/restic", root, "/usr/bin/restic")
	harness.Copy(t, os.DevNull, root, "/etc/ssl/certs/ca-certificates.crt")
	l.image = "localhost/backup:" + rand.String(10)
	l.LoadImage(t, l.image, root)
	l.InstallCRDs(t, source+"/config/crds")
	l.storeNamespace = l.Namespace(t)
	store := &site{T: t, lab: l, namespace: l.storeNamespace}
	store.apply(store.render("s3.yaml"))
	store.await("pod/s3", "{.status.containerStatuses[0].ready}", "true")
	return l
}

// site is one test's namespace.
type site struct {
	*testing.T
	lab       *lab
	namespace string
}

// site returns a namespace with a Repo, and a volume for each claim.
func (l *lab) site(t *testing.T, claims ...string) *site {
	t.Helper()
	s := &site{T: t, lab: l, namespace: l.Namespace(t)}
	t.Cleanup(s.deleteOwners)
	s.apply(s.render("repo.yaml"))
	if len(claims) > 0 {
		l.Volumes(t, s.namespace, claims...)
	}
	s.claim(claims...)
	return s
}

// deleteOwners must run while the operator is still there to release them. After a failure it logs them instead.
func (s *site) deleteOwners() {
	ctx, kinds := context.WithoutCancel(s.Context()), "backupconfigurations,backupsessions,restoresessions,databases,volumes"
	if s.Failed() {
		s.Log(s.lab.Try(ctx, "", "--namespace", s.namespace, "get", kinds, "--output=jsonpath={range .items[*]}{.metadata.name} {.status}{'\\n'}{end}"))
		return
	}
	_, err := s.lab.Try(ctx, "", "--namespace", s.namespace, "delete", kinds, "--all")
	assert.NoError(s, err)
}

// rootClaims makes claims on volumes that only root may write to.
func (s *site) rootClaims(claims ...string) {
	s.Helper()
	s.lab.RootVolumes(s, s.namespace, claims...)
	s.claim(claims...)
}

func (s *site) claim(claims ...string) {
	s.Helper()
	for _, claim := range claims {
		s.apply(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s},
  spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}}`, claim))
	}
}

// webSite returns a site with web.yaml running.
func (l *lab) webSite(t *testing.T) *site {
	t.Helper()
	s := l.site(t, "data", "uploads")
	s.apply(s.render("web.yaml"))
	s.kubectl("rollout", "status", "deployment/web")
	return s
}

func (s *site) path() string { return strings.ToUpper(s.namespace) + "-shop" }

func (s *site) render(file string) string {
	s.Helper()
	var text strings.Builder
	require.NoError(s, template.Must(template.ParseFiles("testdata/"+file)).Execute(&text, map[string]string{
		"Image": s.lab.image, "Endpoint": "s3." + s.lab.storeNamespace + ".svc:9000", "Path": s.path(),
		"Restricted": "{runAsUser: 1000, runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}",
	}))
	return text.String()
}

func (s *site) apply(manifest string) {
	s.Helper()
	// kubectl takes input that starts with a brace for JSON.
	s.lab.Apply(s, s.namespace, "---\n"+manifest)
}

func (s *site) kubectl(args ...string) string {
	s.Helper()
	return s.lab.Kubectl(s, append([]string{"--namespace", s.namespace}, args...)...)
}

func (s *site) field(object, path string) string {
	s.Helper()
	return s.lab.Field(s, s.namespace, object, path)
}

func (s *site) await(object, path, want string) {
	s.Helper()
	s.lab.AwaitField(s, s.namespace, object, path, want)
}

// awaitText waits until a field contains the text.
func (s *site) awaitText(object, path, text string) {
	s.Helper()
	s.lab.AwaitFieldContains(s, s.namespace, object, path, text)
}

// configuration returns the manifest of the configuration "shop", with further fields of its spec.
func configuration(operation, fields string, targets ...string) string {
	annotations := "{}"
	if operation != "" {
		annotations = "{deploykit.io/operation: " + operation + "}"
	}
	return fmt.Sprintf(group+"kind: BackupConfiguration\nmetadata: {name: shop, annotations: %s}\nspec: {repository: offsite, runAsUser: 1000, %s, targets: [%s]}",
		annotations, fields, strings.Join(targets, ", "))
}

func (s *site) configure(fields string, targets ...string) {
	s.Helper()
	s.apply(configuration("", fields, targets...))
	s.await(config, reason+" {.status.conditions[0].observedGeneration}", "Ready "+s.field(config, "{.metadata.generation}"))
}

// finish waits for a session's end, and requires its phase.
func (s *site) finish(session, phase string) {
	s.Helper()
	harness.Eventually(s, func(c *assert.CollectT) {
		got, _ := s.lab.Try(s.Context(), "", "--namespace", s.namespace, "get", session, "--output=jsonpath={.status.phase}")
		assert.Contains(c, []string{"Succeeded", "Failed"}, got)
	})
	require.Equal(s, phase, s.field(session, "{.status.phase}"), s.field(session, "{.status}"))
}

// backUp returns the session, which has ended in the phase.
func (s *site) backUp(name, phase string) string {
	s.Helper()
	s.apply(group + "kind: BackupSession\nmetadata: {name: " + name + "}\nspec: {configuration: shop}")
	s.finish("backupsession/"+name, phase)
	return "backupsession/" + name
}

func (s *site) snapshotOf(session, host string) string {
	s.Helper()
	return s.field(session, `{.status.snapshots[?(@.host=="`+host+`")].id}`)
}

func (s *site) restore(name, kind, target, snapshot, phase string) {
	s.Helper()
	s.startRestore(name, kind, target, snapshot)
	s.finish("restoresession/"+name, phase)
}

func (s *site) startRestore(name, kind, target, snapshot string) {
	s.Helper()
	s.apply(fmt.Sprintf(group+"kind: RestoreSession\nmetadata: {name: %s}\nspec: {configuration: shop, target: {kind: %s, name: %s}, snapshot: %q}", name, kind, target, snapshot))
}

// inDirectory runs a script in a directory of the application's container.
func (s *site) inDirectory(pod, directory, script string) string {
	s.Helper()
	return s.kubectl("exec", pod, "--container=app", "--", "sh", "-ec", `cd "$1"; `+script, "sh", directory)
}

// fill writes random files, and returns their checksums.
func (s *site) fill(pod, directory string) []string {
	s.Helper()
	s.inDirectory(pod, directory, `mkdir -p a/b; head -c 3000000 /dev/urandom >large; head -c 99 /dev/urandom >"a/b/with space"; : >a/empty`)
	sums := s.checksums(pod, directory)
	require.Len(s, sums, 3)
	return sums
}

func (s *site) wipe(pod, directory string) {
	s.Helper()
	s.inDirectory(pod, directory, "rm -r ./*")
	require.Empty(s, s.checksums(pod, directory))
}

// checksums leaves out the files by which a volume remembers that it has been restored or filled.
func (s *site) checksums(pod, directory string) []string {
	s.Helper()
	return strings.FieldsFunc(s.inDirectory(pod, directory, "find . -type f ! -name .backup-restore.once ! -name .restic-fill -exec sha256sum {} +"), func(r rune) bool { return r == '\n' })
}

// storedPath is the site's default repository on the S3 server's own disk.
func (s *site) storedPath() string { return "/store/backups/team/" + s.path() }

func (s *site) storedSnapshots() []string {
	s.Helper()
	return strings.Fields(s.lab.Kubectl(s, "--namespace", s.lab.storeNamespace, "exec", "s3", "--",
		"find", s.storedPath(), "-path", "*/snapshots/*", "-type", "f", "-printf", "%f "))
}
