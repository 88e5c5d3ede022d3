package render_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestAValueInAFileOutlivesAChangeOfTheRest(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{
		"escaped for a URL": `printf "db://app:%s@%s" (randBytes 96 | urlquery) $host`,
		"escaped for JSON":  `dict "host" $host "key" (randAscii 200) | toJson`,
		"an indented key":   `dict "host" $host "key" (genPrivateKey "ecdsa") | toYaml`,
		"a key in JSON":     `dict "host" $host "key" (genPrivateKey "ed25519") | toJson`,
		"a bundle":          `print $host "\n" $ca.Key $ca.Cert`,
		"a CA in YAML":      `dict "host" $host "crt" (trim $ca.Cert) "key" $ca.Key | toYaml`,
		"a time":            `print (now | date "2006-01-02 15:04:05") " " $host`,
		"arguments":         `list "--password" (randAlpha 12) $host "--token" (randAlpha 12) | join "\n"`,
	} {
		t.Run(name, func(t *testing.T) {
			eachOrigin(t, func(t *testing.T, r *release, forget func()) {
				chart := func(host string) string {
					return secret(`{{ $host := "`+host+`" }}{{ $ca := genCAWithKey "ca" 90 (genPrivateKey "ecdsa") }}`, "file", file)
				}
				first := r.render(chart("old.example"))["file"]
				forget()
				r.now = r.now.Add(time.Hour)
				require.Equal(t, first, r.render(chart("old.example"))["file"])
				assert.Equal(t, strings.Replace(first, "old.example", "new.example", 1), r.render(chart("new.example"))["file"])
			})
		})
	}
}

func TestAPasswordInAListStaysWithItsUser(t *testing.T) {
	for _, format := range []string{"toJson", "toYaml"} {
		eachOrigin(t, func(t *testing.T, r *release, forget func()) {
			passwords := func(users ...string) map[string]string {
				items := ""
				for i, user := range users {
					items += fmt.Sprintf(` (dict "username" %q "role" "role%d" "password" (randAlpha 12))`, user, i)
				}
				var list []map[string]string
				require.NoError(t, yaml.Unmarshal([]byte(r.render(secret("", "users", "list"+items+" | "+format))["users"]), &list))
				byUser := map[string]string{}
				for _, item := range list {
					byUser[item["username"]] = item["password"]
				}
				return byUser
			}
			bob := passwords("bob")["bob"]
			forget()
			both := passwords("alice", "bob")
			assert.Equal(t, bob, both["bob"])
			assert.NotEqual(t, bob, both["alice"])
			assert.Equal(t, both, passwords("bob", "alice"))
			assert.Equal(t, bob, passwords("bob")["bob"])
			assert.Equal(t, both, passwords("alice", "bob"), "she has only been switched off")
		})
	}
}

func TestShortValuesOfOneLoopAreNotOne(t *testing.T) {
	r := newRelease(t)
	pins := func(count int) map[string]string {
		return r.render(fmt.Sprintf(`{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: { {{ range until %d }}user{{ . }}: "{{ randNumeric 4 }}", {{ end }} } }`, count))
	}
	first := pins(8)
	assert.Subset(t, pins(9), first)
}

func TestANumberFollowsItsRange(t *testing.T) {
	r := newRelease(t)
	r.render(secret("", "port", "randInt 1000 2000 | toString"))
	assert.Equal(t, "3000", r.render(secret("", "port", "randInt 3000 3001 | toString"))["port"])
}

func TestObjectsWithGeneratedNamesAreToldApartByTheirLabels(t *testing.T) {
	eachOrigin(t, func(t *testing.T, r *release, forget func()) {
		tokens := func(users string) map[string]string {
			return r.render(`{{ range splitList " " "` + users + `" }}
---
{apiVersion: v1, kind: Secret, metadata: {name: "token-{{ randAlpha 6 | lower }}", labels: {user: {{ . }} } }, stringData: { {{ . }}: {{ uuidv4 }} } }{{ end }}`)
		}
		first := tokens("bob")
		forget()
		assert.Subset(t, tokens("alice bob"), first)
	})
}
