package backup_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

// slowValkey ignores the kubelet's signal, since a shell is its first process. So it goes on acknowledging rows while its
// pod is terminating, and a last backup that came too early would lack them.
const slowValkey = `[sh, -c, "valkey-server --appendonly yes --appendfsync always --save '' --protected-mode no; exit"]`

var rowID = regexp.MustCompile(`(?m)^\d+-\d+$`)

func databaseMigratesWithEveryRow(t *testing.T, l *lab) {
	const orders, pod = "database/orders", "orders-0"
	old, there := l.site(t), l.site(t)
	l.RootVolumes(t, old.namespace, "data-"+pod)
	l.RootVolumes(t, there.namespace, "data-"+pod)
	operator := l.startOperator(t, []*site{old, there})
	acknowledged := func() []string { return rowID.FindAllString(old.kubectl("logs", "writer"), -1) }
	// A phase is known by the Ready condition's reason, or by the object that its message names.
	restartAt := func(s *site, phase string) {
		t.Helper()
		s.watchFor("Database", "orders", phase)
		operator.Kill()
		require.Contains(t, s.field(orders, reason+" "+message), phase, "the operator is killed before the phase has ended")
		operator.Start()
	}

	old.apply(l.database("orders", slowValkey, ""))
	old.await(orders, reason, "Ready")
	old.awaitValkey(pod)
	old.apply(strings.Replace(old.render("writer.yaml"), "POD_IP", old.field("pod/"+pod, "{.status.podIP}"), 1))
	old.await("pod/writer", "{.status.phase}", "Running")

	old.kubectl("annotate", orders, "deploykit.io/operation=migrate")
	restartAt(old, "ClaimInUse")
	// These rows take about five seconds, in which the new operator finds the pod.
	enough := len(acknowledged()) + 200
	harness.Eventually(t, func(c *assert.CollectT) { assert.Greater(c, len(acknowledged()), enough) })
	assert.Empty(t, old.kubectl("get", "jobs", "--output=name"), "the last backup waits for the pod")
	_, _ = l.Try(t.Context(), "", "--namespace", old.namespace, "exec", pod, "--", "valkey-cli", "shutdown", "now") // It ends with the container.
	restartAt(old, "data-orders-0-last-backup")
	restartAt(old, "Migrated")

	there.apply(restoring(l.database("orders", slowValkey, "")))
	there.copyState(old, "orders-database-state")
	restartAt(there, "data-orders-0-fill")
	restartAt(there, "StatefulSet "+there.namespace+"/orders")
	there.await(orders, reason, "Ready")
	there.awaitValkey(pod)

	old.await("pod/writer", "{.status.containerStatuses[0].state.terminated.reason}", "Error")
	rows, stored := acknowledged(), rowID.FindAllString(there.kubectl("exec", pod, "--", "valkey-cli", "xrange", "rows", "-", "+"), -1)
	// Valkey may have stored one more row, whose acknowledgement it has not sent.
	require.Contains(t, []int{0, 1}, len(stored)-len(rows), "rows beyond the %d acknowledged", len(rows))
	assert.Equal(t, rows, stored[:len(rows)])
	assert.Equal(t, "0", old.field("statefulset/orders", "{.spec.replicas}"), "the source stays stopped")
	old.kubectl("delete", orders)
	assert.Equal(t, "Bound", old.field("pvc/data-"+pod, "{.status.phase}{.metadata.deletionTimestamp}"), "the source's claim outlives its owner")
	t.Logf("%d acknowledged rows", len(rows))
}

func (s *site) awaitValkey(pod string) {
	s.Helper()
	harness.Eventually(s, func(c *assert.CollectT) {
		answer, err := s.lab.Try(s.Context(), "", "--namespace", s.namespace, "exec", pod, "--", "valkey-cli", "ping")
		assert.Equal(c, "PONG", answer, err)
	})
}

// watchFor returns as soon as an owner's Ready condition has the text in its reason or message. Polling could miss a short phase.
func (s *site) watchFor(kind, name, text string) {
	s.Helper()
	ctx, cancel := context.WithTimeout(s.Context(), harness.Patience)
	defer cancel()
	owners := &unstructured.UnstructuredList{}
	owners.SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, kind+"List"))
	events, err := s.lab.Client.Watch(ctx, owners, client.InNamespace(s.namespace), client.MatchingFields{"metadata.name": name})
	require.NoError(s, err)
	defer events.Stop()
	var seen []string
	for event := range events.ResultChan() {
		owner, isOwner := event.Object.(*unstructured.Unstructured)
		require.True(s, isOwner, "%v", event.Object)
		if conditions, _, _ := unstructured.NestedSlice(owner.Object, "status", "conditions"); len(conditions) > 0 {
			ready := conditions[0].(map[string]any)
			got := fmt.Sprint(ready["reason"], " ", ready["message"])
			if strings.Contains(got, text) {
				return
			}
			seen = append(seen, got)
		}
	}
	require.Failf(s, "timed out", "none of the conditions has %q: %q", text, seen)
}

func volumeIsFilledAndMigrates(t *testing.T, l *lab) {
	const photos = "volume/photos"
	old, there := l.site(t, "uploads"), l.site(t)
	l.RootVolumes(t, old.namespace, "photos")
	l.RootVolumes(t, there.namespace, "photos")
	l.startOperator(t, []*site{old, there})
	original := old.fill(old.mount("uploads"), "/data")
	old.configure(never, uploadsTarget)
	old.backUp("now", "Succeeded")

	manifest := fmt.Sprintf(group+"kind: Volume\nmetadata: {name: photos}\nspec: {%s, from: {repositoryPath: %s, name: uploads}}", storage, old.path())
	old.apply(manifest)
	old.await(photos, reason, "Ready")
	pod := old.mount("photos")
	assert.ElementsMatch(t, original, old.checksums(pod, "/data"))

	// The pod is not the operator's to stop.
	old.kubectl("annotate", photos, "deploykit.io/operation=migrate")
	old.await(photos, reason, "ClaimInUse")
	last := old.fill(pod, "/data")
	old.kubectl("delete", pod)
	old.await(photos, reason, "Migrated")

	there.apply(restoring(manifest))
	there.copyState(old, "photos-volume-state")
	there.await(photos, reason, "Ready")
	assert.ElementsMatch(t, last, there.checksums(there.mount("photos"), "/data"))
}

// mount returns a running pod that has the claim in /data.
func (s *site) mount(claim string) string {
	s.Helper()
	s.apply(strings.ReplaceAll(s.render("mount.yaml"), "CLAIM", claim))
	s.await("pod/"+claim, "{.status.phase}", "Running")
	return "pod/" + claim
}

// restoring makes a manifest that of a migration's destination.
func restoring(manifest string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {deploykit.io/operation: restore}, ", 1)
}

func (s *site) copyState(from *site, secret string) {
	s.Helper()
	s.apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: %s}", secret, from.field("secret/"+secret, "{.data}")))
}
