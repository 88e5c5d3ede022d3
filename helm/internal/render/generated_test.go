package render_test

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/bcrypt"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/helm/internal/generated"
	"github.com/deploykit/deploykit/helm/internal/render"
)

// release renders one version of a chart after another, and stores the result between them as JSON.
type release struct {
	t         *testing.T
	earlier   *render.Manifest
	now       time.Time
	mayChange []string
}

func newRelease(t *testing.T) *release { return &release{t: t, now: time.Now()} }

// try renders a template, and returns the data of its Secrets.
func (r *release) try(template string) (map[string]string, error) {
	source, err := render.FromFS(fstest.MapFS{
		"Chart.yaml":       {Data: []byte("{apiVersion: v2, name: small, version: 1.0.0}")},
		"templates/a.yaml": {Data: []byte(template)},
	})
	require.NoError(r.t, err)
	m, err := render.Render(r.t.Context(), render.Input{
		Source: source, Name: "small", KubeVersion: "v1.34.0", Earlier: r.earlier,
		Lookup: func(_, _, _, _ string) (map[string]any, error) { return map[string]any{}, nil },
		Input: generated.Input{
			Now: r.now, MayChange: r.mayChange, Given: func() []string { return nil }, IsLookedUp: func(*unstructured.Unstructured) bool { return false },
			Live: func(*unstructured.Unstructured) (*unstructured.Unstructured, bool, error) { return nil, false, nil },
		},
	})
	if err != nil {
		return nil, err
	}
	stored, err := json.Marshal(m)
	require.NoError(r.t, err)
	r.earlier = &render.Manifest{}
	require.NoError(r.t, json.Unmarshal(stored, r.earlier))
	data := map[string]string{}
	for _, obj := range m.Objects {
		texts, _, _ := unstructured.NestedStringMap(obj.Object, "stringData")
		encoded, _, _ := unstructured.NestedStringMap(obj.Object, "data")
		maps.Copy(data, texts)
		for key, text := range encoded {
			decoded, _ := base64.StdEncoding.DecodeString(text)
			data[key] = string(decoded)
		}
	}
	return data, nil
}

func (r *release) render(template string) map[string]string {
	r.t.Helper()
	data, err := r.try(template)
	require.NoError(r.t, err, template)
	return data
}

// asHelm leaves only the objects, which is all that Helm keeps. asFormat1 leaves the calls too.
func (r *release) asHelm()    { r.earlier.Generated, r.earlier.Ledger = nil, nil }
func (r *release) asFormat1() { r.earlier.Ledger = nil }

var origins = map[string]func(*release){"ledger": func(*release) {}, "format 1": (*release).asFormat1, "Helm": (*release).asHelm}

func eachOrigin(t *testing.T, test func(t *testing.T, r *release, forget func())) {
	t.Helper()
	for name, forget := range origins {
		t.Run(name, func(t *testing.T) {
			r := newRelease(t)
			test(t, r, func() { forget(r) })
		})
	}
}

// secret returns a Secret whose keys have these expressions. Before the first, a chart may set variables.
func secret(variables string, pairs ...string) string {
	text := variables + "\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\ndata:\n"
	for pair := range slices.Chunk(pairs, 2) {
		text += fmt.Sprintf("  %s: {{ %s | b64enc | quote }}\n", pair[0], pair[1])
	}
	return text
}

const hexDigits = `{{ define "hex" }}{{ range until 32 }}{{ mod (randNumeric 4 | atoi) 16 | printf "%x" }}{{ end }}{{ end }}`

var recipes = []string{
	`randAlphaNum 16`, `randAlphaNum 6`, `randAscii 20`, `uuidv4`, `randBytes 24`, `randBytes 24 | b64dec`, `genPrivateKey "ecdsa"`,
	`randAlphaNum 16 | lower`, `randAlphaNum 16 | sha256sum`, `randAlphaNum 16 | b64enc`, `uuidv4 | replace "-" ""`, `randAlphaNum 30 | trunc 12`,
	`print (randAlpha 1) (randAscii 12) | shuffle`, `randInt 0 1000000000000 | toString`, `include "hex" .`,
	`printf "postgres://app:%s@db/app" (randAlphaNum 12)`, `printf "a=%s\nb=%s" (randAlpha 12) (randAlpha 12 | upper)`,
}

func TestAKeyKeepsItsValueWhileOthersComeGoAndMove(t *testing.T) {
	eachOrigin(t, func(t *testing.T, r *release, forget func()) {
		random, known := rand.New(rand.NewPCG(1, 2)), map[string]string{}
		var keys []int
		for round := range 12 {
			// Format 1 has no places, so its first upgrade only moves the calls.
			if slices.Reverse(keys); round != 1 {
				keys = random.Perm(2 * len(recipes))[:len(recipes)]
			}
			var pairs []string
			for _, i := range keys {
				pairs = append(pairs, fmt.Sprint("key", i), recipes[i/2])
			}
			for key, value := range r.render(secret(hexDigits, pairs...)) {
				if known[key] == "" {
					require.NotContains(t, slices.Collect(maps.Values(known)), value, "round %d: %s is new", round, key)
					known[key] = value
				}
				require.Equal(t, known[key], value, "round %d: %s", round, key)
			}
			if round == 0 {
				forget()
			}
		}
	})
}

func TestWhatIsDerivedFitsTheValueThatStays(t *testing.T) {
	for _, recipe := range []string{`randAlphaNum 16`, `randAlphaNum 16 | sha256sum`} {
		eachOrigin(t, func(t *testing.T, r *release, forget func()) {
			chart := func(host string, more ...string) string {
				return secret(`{{ $p := `+recipe+` }}`, append(more, "password", "$p", "url", `printf "db://app:%s@`+host+`" $p`)...)
			}
			password := r.render(chart("old"))["password"]
			forget()
			assert.Equal(t, map[string]string{"password": password, "url": "db://app:" + password + "@new", "copy": password}, r.render(chart("new", "copy", "$p")))
		})
	}
}

func TestAHashFollowsItsInput(t *testing.T) {
	eachOrigin(t, func(t *testing.T, r *release, forget func()) {
		chart := func(user string) string {
			return secret(`{{ $p := randAlphaNum 16 }}`, "password", "$p", "login", `htpasswd "`+user+`" $p`, "auth", `print "`+user+`:" $p | b64enc`)
		}
		first := r.render(chart("admin"))
		forget()
		assert.Equal(t, first, r.render(chart("admin")))
		second := r.render(chart("root"))
		assert.Equal(t, base64.StdEncoding.EncodeToString([]byte("root:"+first["password"])), second["auth"])
		assert.NoError(t, bcrypt.CompareHashAndPassword([]byte(strings.TrimPrefix(second["login"], "root:")), []byte(first["password"])))
	})
}

func TestAValueOutlivesAnotherRecipe(t *testing.T) {
	for _, next := range []string{`randAlphaNum 8`, `uuidv4`, `randAlphaNum 16 | lower`, `randAlphaNum 16 | shuffle`, `randAlphaNum 16 | b64enc`} {
		eachOrigin(t, func(t *testing.T, r *release, forget func()) {
			first := r.render(secret("", "password", `randAlphaNum 16`))
			forget()
			for range 2 {
				assert.Equal(t, first, r.render(secret("", "password", next)), next)
			}
		})
	}
}

func users(names ...string) string {
	return secret(`{{ define "users" }}{{ range . }}{{ . }}={{ randAlphaNum 12 }};{{ end }}{{ end }}`, "users", `include "users" (list "`+strings.Join(names, `" "`)+`")`)
}

func TestAValueInALongerTextStaysWithItsLabel(t *testing.T) {
	eachOrigin(t, func(t *testing.T, r *release, forget func()) {
		before := strings.Split(r.render(users("admin", "reader"))["users"], ";")
		forget()
		after := strings.Split(r.render(users("admin", "guest", "reader"))["users"], ";")
		assert.Equal(t, before, slices.Delete(slices.Clone(after), 1, 2))
		assert.NotContains(t, strings.Join(before, ""), strings.TrimPrefix(after[1], "guest="))
	})
}

func TestANewAccountInAnOldURLGetsItsOwnPassword(t *testing.T) {
	eachOrigin(t, func(t *testing.T, r *release, forget func()) {
		first := r.render(secret(`{{ $p := randAlphaNum 16 }}`, "admin", "$p", "url", `printf "db://admin:%s@db" $p`))
		forget()
		second := r.render(secret(`{{ $p := randAlphaNum 16 }}`, "admin", "randAlphaNum 16", "app", "$p", "url", `printf "db://app:%s@db" $p`))
		assert.Equal(t, first["admin"], second["admin"])
		assert.NotEqual(t, first["admin"], second["app"])
		assert.Equal(t, "db://app:"+second["app"]+"@db", second["url"])
	})
}

func TestWhatCannotBeToldIsRefusedByName(t *testing.T) {
	const digest = `{{ $r := randAlphaNum 16 }}`
	for name, c := range map[string]struct {
		before, after, origin, key string
	}{
		"a user replaced or renamed": {users("admin", "leaver"), users("admin", "newcomer"), "ledger", "users"},
		"two values become one":      {secret("", "a", "uuidv4", "b", "uuidv4"), secret("{{ $p := uuidv4 }}", "a", "$p", "b", "$p"), "ledger", "b"},
		"another hash":               {secret(digest, "a", "sha256sum $r"), secret(digest, "a", "sha1sum $r"), "ledger", "a"},
		"the origin of a hash":       {secret(digest, "a", "sha256sum $r"), secret(digest, "a", "sha256sum $r", "b", "$r"), "Helm", "b"},
		"another text around it":     {secret(digest, "a", `print "one:" $r`), secret(digest, "a", `print "two:" $r`), "Helm", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRelease(t)
			r.render(c.before)
			origins[c.origin](r)
			_, err := r.try(c.after)
			var refusal generated.RefusalError
			require.ErrorAs(t, err, &refusal)
			require.Equal(t, []generated.Place{generated.Place("Secret/db:data." + c.key)}, slices.Collect(maps.Keys(refusal)))

			r.mayChange = []string{"Secret/db:data." + c.key}
			changed := r.render(c.after)
			r.mayChange = nil
			assert.Equal(t, changed, r.render(c.after))
		})
	}
}

func TestFormat1MayHaveAValueForAFeatureThatIsOff(t *testing.T) {
	r, on := newRelease(t), secret("", "cookie", "uuidv4", "database", "randAlphaNum 16")
	r.render(on)
	calls := r.earlier.Generated
	r.render(secret("", "cookie", "uuidv4"))
	r.earlier.Generated, r.earlier.Ledger = calls, nil
	r.render(secret("", "cookie", "uuidv4", "mode", `"other"`))
	_, err := r.try(on)
	assert.ErrorContains(t, err, `"Secret/db:data.database", since the chart's Secret has a value`)
}

func TestAGeneratedNameAndWhatIsInItsObjectStay(t *testing.T) {
	eachOrigin(t, func(t *testing.T, r *release, forget func()) {
		const named = `{{ $n := randAlphaNum 5 | lower }}{apiVersion: v1, kind: Secret, metadata: {name: "db-{{ $n }}"}, stringData: {name: "db-{{ $n }}", key: {{ uuidv4 }} }}`
		first := r.render(named)
		forget()
		assert.Equal(t, first, r.render("{{ $_ := randAlphaNum 5 }}{{ $_ := uuidv4 }}"+named))
		assert.Equal(t, first["name"], r.earlier.Objects[0].GetName())
	})
}

func parse(t *testing.T, text string) *x509.Certificate {
	t.Helper()
	block, _ := pem.Decode([]byte(text))
	require.NotNil(t, block)
	parsed, err := x509.ParseCertificate(block.Bytes)
	require.NoError(t, err)
	return parsed
}

func TestACertificateStaysUntilItIsDueOrHasOtherNames(t *testing.T) {
	chart := func(host string) string {
		return secret(`{{ $ca := genCA "ca" 90 }}{{ $c := genSignedCert "web" nil (list "`+host+`") 30 $ca }}`, "ca", "$ca.Cert", "crt", "$c.Cert", "key", "$c.Key")
	}
	eachOrigin(t, func(t *testing.T, r *release, forget func()) {
		t.Parallel()
		verify := func(data map[string]string, ca, host string) error {
			roots := x509.NewCertPool()
			roots.AddCert(parse(t, ca))
			_, err := parse(t, data["crt"]).Verify(x509.VerifyOptions{Roots: roots, DNSName: host, CurrentTime: r.now})
			return err
		}
		first := r.render(chart("a"))
		forget()
		r.now = r.now.AddDate(0, 0, 19)
		assert.Equal(t, first, r.render(chart("a")))

		second := r.render(chart("b"))
		assert.NoError(t, verify(second, second["ca"], "b"))
		r.now = r.now.AddDate(0, 0, 65)
		third := r.render(chart("b"))
		assert.NotEqual(t, second["ca"], third["ca"])
		assert.NoError(t, verify(third, third["ca"], "b"))
		assert.NoError(t, verify(third, second["ca"], "b"), "a pod that has the old CA trusts the new certificate")
	})
}

func TestAnEditedLedgerPinsNothingElse(t *testing.T) {
	const pod = `{apiVersion: v1, kind: ReplicationController, metadata: {name: web}, spec: {command: "echo {{ randAlpha 8 | lower }}", image: app}}`
	r := newRelease(t)
	r.render(pod)
	forged := generated.Entry{Slots: []generated.Slot{{Text: []byte("a; id")}}}
	r.earlier.Ledger.Places["ReplicationController/web:spec.image"] = forged
	r.render(pod)
	assert.Equal(t, "app", r.earlier.Objects[0].Object["spec"].(map[string]any)["image"])

	r.earlier.Ledger.Places["ReplicationController/web:spec.command"] = forged
	_, err := r.try(pod)
	assert.ErrorContains(t, err, "cannot be put back")
}
