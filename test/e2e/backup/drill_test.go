package backup_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func drillFindsDamage(t *testing.T, l *lab) {
	const passed, when = "{.status.lastDrill.passed}", "{.status.lastDrill.time}"
	s := l.webSite(t)
	class := l.Class(t, 5)
	s.fill(web, webData)
	s.inDirectory(web, webData, "sha256sum large >sums")
	s.configure(never, webTarget)
	s.backUp("now", "Succeeded")

	s.apply(configuration("", fmt.Sprintf(`%s, drill: {schedule: "* * * * *", target: {kind: Deployment, name: web},
  size: 1Gi, storageClassName: %s, image: %q, command: [sha256sum, --check, sums]}`, never, class, l.image), webTarget))
	s.awaitText(config, when, "Z")
	require.Equal(t, "true", s.field(config, passed), s.field(config, "{.status.lastDrill}"))
	passedAt := s.field(config, when)
	scratch, _, _ := strings.Cut(s.field("persistentvolumes", `{.items[?(@.spec.storageClassName=="`+class+`")].spec.claimRef.name}`), " ")
	require.Regexp(t, `^shop-drill-\S+$`, scratch)

	// The snapshot is still listed, and only reading its data shows the damage.
	l.Kubectl(t, "--namespace", l.storeNamespace, "exec", "s3", "--", "find", s.storedPath()+"/data", "-type", "f", "-size", "+1M",
		"-exec", "sh", "-c", `head -c 1000 /dev/zero 1<>"$1"`, "sh", "{}", ";")
	s.kubectl("wait", "--for=delete", "--timeout=5m", "pvc/"+scratch)

	s.await(config, passed+" "+reason+" {.status.conditions[0].status}", "false DrillFailed True")
	assert.Greater(t, s.field(config, when), passedAt)
	assert.Contains(t, s.field(config, "{.status.lastDrill.message}"), "decrypting blob")
	s.awaitText("events", `{.items[?(@.reason=="DrillFailed")].type}`, "Warning")
}
