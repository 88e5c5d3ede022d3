package redact_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/redact"
)

func newRedactor() *redact.Redactor {
	r := &redact.Redactor{Public: func() []string { return []string{"rabbitmq:4.1"} }}
	r.Add(&corev1.Secret{StringData: map[string]string{"type": "rabbitmq", "pin": "42", "word": "hidden"}, Data: map[string][]byte{"k": []byte("p@ss \"word\"\n")}})
	r.Add(&unstructured.Unstructured{Object: map[string]any{"data": map[string]string{"k": "ZW5jb2RlZA=="}}})
	return r
}

func TestText(t *testing.T) {
	r := newRedactor()
	for text, want := range map[string]string{
		`plain p@ss "word"`:        `plain (hidden)`,
		`quoted "p@ss \"word\"\n"`: `quoted "(hidden)"`,
		`encoded, or ZW5jb2RlZA==`: `(hidden), or (hidden)`,
		`"42" in 42 s`:             `(hidden) in 42 s`,
		`rabbitmq in rabbitmq:4.1`: `(hidden) in rabbitmq:4.1`,
		`already (hidden)`:         `already (hidden)`,
	} {
		assert.Equal(t, want, r.Text(text))
	}
}

func redactorOf(values ...string) *redact.Redactor {
	r := &redact.Redactor{}
	r.AddLater(func() []string { return values })
	return r
}

func TestTheUsualSpellingsAreHidden(t *testing.T) {
	const password = `s3c r@t&"X/y'=ü$z?>`
	asJSON, _ := json.Marshal(password)
	for name, spelling := range map[string]string{
		"user in a URL":     url.User(password).String(),
		"query":             url.QueryEscape(password),
		"path":              url.PathEscape(password),
		"JSON":              strings.Trim(string(asJSON), `"`),
		"JSON, quoted":      strings.Trim(strconv.Quote(strings.Trim(string(asJSON), `"`)), `"`),
		"ASCII":             strings.Trim(strconv.QuoteToASCII(password), `"`),
		"YAML":              strings.ReplaceAll(password, "'", "''"),
		"base64 for URLs":   base64.RawURLEncoding.EncodeToString([]byte(password)),
		"hexadecimal":       hex.EncodeToString([]byte(password)),
		"upper case":        fmt.Sprintf("%X", password),
		"with spaces":       fmt.Sprintf("% x", password),
		"a list of numbers": strings.Trim(fmt.Sprintf("%d", []byte(password)), "[]"),
	} {
		assert.Equal(t, "with <(hidden)>", redactorOf(password).Text("with <"+spelling+">"), name)
	}
	for _, user := range []string{"a:", "ab:", "abc:"} {
		header := base64.StdEncoding.EncodeToString([]byte(user + password))
		assert.Regexp(t, `^.{2,6}\(hidden\).{0,3}$`, redactorOf(password).Text(header))
	}
}

func TestPartsOfValuesAndShortValues(t *testing.T) {
	for _, c := range []struct{ value, text, want string }{
		{"postgres://shop:p%40ss-word@db/shop", "shop has no p@ss-word", "shop has no (hidden)"},
		{"shop:pass-word@tcp(db)/shop", "bad pass-word", "bad (hidden)"},
		{"[db]\nuser = reader\npassword = letmein\n", "reader with letmein", "reader with (hidden)"},
		{`{"auths": {"r": {"password": "let\u0026me-in"}}}`, "bad let&me-in", "bad (hidden)"},
		{"first line\nsecond line", "- second line\n+ other", "- (hidden)\n+ other"},
		{"48213", "pin 48213, id 9482130", "pin (hidden), id 9482130"},
		{"x7q", "pin=x7q", "pin=(hidden)"},
		{"not", "not 'not'", "not (hidden)"},
		{"true", "is true", "is true"},
	} {
		assert.Equal(t, c.want, redactorOf(c.value).Text(c.text), c.value)
	}
	assert.Equal(t, "(hidden)", redactorOf("abcdefgh", "efghijkl").Text("abcdefghijkl"), "values that overlap")
}

func TestNothingIsDoneWithoutText(t *testing.T) {
	r := &redact.Redactor{}
	r.AddLater(func() []string { t.Error("the values were asked for"); return nil })
	assert.Empty(t, r.Text(""))
	assert.NoError(t, r.Error(nil))
}

func TestJoinedRedactorsHideEachOthersValues(t *testing.T) {
	lead, first, second := redactorOf("of-lead"), redactorOf("of-first"), redactorOf("of-second")
	first.Join(lead)
	second.Join(lead)
	for _, r := range []*redact.Redactor{lead, first, second} {
		assert.Equal(t, "(hidden) (hidden) (hidden)", r.Text("of-lead of-first of-second"))
	}
}

func TestTheLogIsCleaned(t *testing.T) {
	var lines []string
	ctx := logr.NewContext(t.Context(), funcr.New(func(_, line string) { lines = append(lines, line) }, funcr.Options{}))
	logger := logr.FromContextOrDiscard(redactorOf("letmein").WithLog(ctx)).WithValues("a", "letmein")
	logger.Error(errors.New("no letmein"), "bad letmein", "b", []byte("letmein"), "c", 1)
	assert.Equal(t, []string{`"msg"="bad (hidden)" "error"="no (hidden)" "a"="(hidden)" "b"="[(hidden)]" "c"=1`}, lines)
}

type lazyValue struct{ text func() string }

func (l lazyValue) MarshalLog() any { return l.text() }

func TestALoggedValueIsCleanedAsTheLoggerPrintsIt(t *testing.T) {
	type login struct{ Password *string }
	password := "letmein"
	for name, value := range map[string]any{
		"pointer":          &password,
		"field":            login{&password},
		"within a map":     map[string][]*login{"a": {{&password}}},
		"pointer to bytes": struct{ Data *[]byte }{new([]byte(password))},
		"marshaler":        lazyValue{func() string { return password }},
	} {
		var line string
		ctx := logr.NewContext(t.Context(), funcr.NewJSON(func(text string) { line = text }, funcr.Options{}))
		logr.FromContextOrDiscard(redactorOf(password).WithLog(ctx)).Info("connecting", "value", value, "other", login{new("public")})
		assert.Contains(t, line, redact.Hidden, name)
		assert.NotContains(t, line, password, name)
		assert.Contains(t, line, `"other":{"Password":"public"}`, name)
	}
}

func TestANoteKeepsItsIDs(t *testing.T) {
	r := redactorOf("db-4711")
	assert.Equal(t, "db-4711", r.Note("db-4711"))
	assert.Equal(t, "no (hidden)", r.Note("no db-4711"))
	assert.JSONEq(t, `{"id": "db-4711", "error": "no (hidden)"}`, r.Note(`{"id": "db-4711", "error": "no db-4711"}`))
}

func TestErrorCleansEveryRefusalWithin(t *testing.T) {
	first, second := apierrors.NewBadRequest("not encoded"), apierrors.NewBadRequest("nor rabbitmq")
	err := newRedactor().Error(fmt.Errorf("both: %w", errors.Join(first, second)))
	assert.EqualError(t, err, "both: not (hidden)\nnor (hidden)")
	assert.True(t, apierrors.IsBadRequest(err))
	assert.Equal(t, "nor (hidden)", second.ErrStatus.Message)
}
