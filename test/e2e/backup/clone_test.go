package backup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	storage = `repository: offsite, size: 1Gi, storageClassName: "", runAsUser: 1000`
	// idle ends at the kubelet's signal.
	idle = `[sh, -c, "trap exit TERM; sleep 3600 & wait"]`
)

// database returns the manifest of a Database, with further fields of its spec.
func (l *lab) database(name, command, fields string) string {
	return fmt.Sprintf(group+"kind: Database\nmetadata: {name: %s}\nspec: {image: %q, command: %s, %s, %s}", name, l.image, command, storage, fields)
}

func databaseIsCloned(t *testing.T, l *lab) {
	s := l.site(t)
	l.RootVolumes(t, s.namespace, "data-orders-0", "data-clone-0", "data-unknown-0", "data-locked-0")
	from := func(name string) string { return fmt.Sprintf("from: {repositoryPath: %s, name: %s}", s.path(), name) }
	s.apply(l.database("orders", idle, ""))
	s.await("database/orders", reason, "Ready")
	s.configure(never, "{kind: StatefulSet, name: orders, paths: [/data]}")
	files := s.fill("orders-0", "/data")
	s.backUp("now", "Succeeded")

	s.apply(l.database("clone", idle, from("orders")))
	s.apply(l.database("unknown", idle, from("invoices")))
	s.apply(strings.NewReplacer("offsite", "locked", "pass:word", "wrong").Replace(s.render("repo.yaml") + "---\n" + l.database("locked", idle, from("orders"))))
	s.await("database/clone", reason, "Ready")
	assert.ElementsMatch(t, files, s.checksums("clone-0", "/data"))

	for name, text := range map[string]string{"unknown": "there is no snapshot of host statefulset-invoices-0", "locked": "the repository cannot be read"} {
		s.awaitText("database/"+name, message, text)
		assert.Equal(t, "False", s.field("database/"+name, "{.status.conditions[0].status}"))
		assert.Equal(t, "PodInitializing", s.field("pod/"+name+"-0", "{.status.containerStatuses[0].state.waiting.reason}"))
	}
}
