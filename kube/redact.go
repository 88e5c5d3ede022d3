package kube

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/watch"
)

const (
	redacted = "(hidden)"
	// A shorter value, such as a port or "true", is hidden only where it stands in quotes.
	// Hiding it inside other words would garble the message, and give the value away.
	minBareSecretLength = 6
)

// noteSecret remembers obj if it is a Secret. Its values are only looked at once there is text to clean.
func (s *Scope) noteSecret(ref watch.Ref, obj runtime.Object) {
	if ref.GroupKind() != secretKind {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.secrets == nil {
		s.secrets = map[runtime.Object]struct{}{}
	}
	s.secrets[obj] = struct{}{}
}

// Redact hides in text the values of all Secrets that this scope has read or written.
// What a [Component] returns has been through it already.
func (s *Scope) Redact(text string) string {
	if text == "" {
		return ""
	}
	s.mu.Lock()
	secrets := slices.Collect(maps.Keys(s.secrets))
	s.mu.Unlock()

	var forms []string
	for _, secret := range secrets {
		for _, value := range secretValues(secret) {
			// A user name is often the owner's. That is public, and a gap in its place would tell as much.
			if value != s.key.Name && value != s.key.Namespace {
				forms = append(forms, spellings(value)...)
			}
		}
	}
	if len(forms) == 0 {
		return text
	}
	// Longest first, so that a value within another does not leave the rest of that one showing.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pairs := make([]string, 0, 2*len(forms))
	for _, form := range forms {
		pairs = append(pairs, form, redacted)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func secretValues(secret runtime.Object) []string {
	content, err := fields.Encode(secret)
	if err != nil {
		return nil
	}
	var values []string
	for _, field := range []string{"data", "stringData"} {
		data, _ := content[field].(fields.Map)
		for _, value := range data {
			text, _ := value.(string)
			if plain, err := base64.StdEncoding.DecodeString(text); field == "data" && err == nil {
				text = string(plain)
			}
			if text != "" {
				values = append(values, text)
			}
		}
	}
	return values
}

// spellings returns the ways in which a message may quote value.
func spellings(value string) []string {
	asJSON, _ := json.Marshal(value) // A string always encodes.
	quoted := []string{strconv.Quote(value), string(asJSON), `"` + base64.StdEncoding.EncodeToString([]byte(value)) + `"`}
	trimmed := strings.TrimSpace(value)
	if len(trimmed) < minBareSecretLength {
		return quoted
	}
	bare := []string{trimmed}
	for _, form := range quoted {
		bare = append(bare, form[1:len(form)-1])
	}
	return bare
}

func (s *Scope) redactStatus(status *metav1.Status) {
	status.Message = s.Redact(status.Message)
	if status.Details != nil {
		for i := range status.Details.Causes {
			status.Details.Causes[i].Message = s.Redact(status.Details.Causes[i].Message)
		}
	}
}

// RedactError is Redact for an error. The result still answers [errors.Is] and [errors.As].
func (s *Scope) RedactError(err error) error {
	if err == nil {
		return nil
	}
	if pending, ok := errors.AsType[*component.PendingError](err); ok {
		pending.Message = s.Redact(pending.Message)
	}
	if clean := s.Redact(err.Error()); clean != err.Error() {
		return &redactedError{message: clean, cause: err}
	}
	return err
}

type redactedError struct {
	message string
	cause   error
}

func (e *redactedError) Error() string { return e.message }
func (e *redactedError) Unwrap() error { return e.cause }
