package generated

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"golang.org/x/crypto/bcrypt"
)

// isRemadeOnChange holds for the functions whose result must fit their arguments.
func isRemadeOnChange(function string) bool {
	return slices.Contains(certificateFunctions, function) || slices.Contains([]string{"bcrypt", "htpasswd", "encryptAES", "randInt"}, function)
}

// renderFinal renders with the assigned results. A CA that has to sign, but whose key is not known, is replaced.
func (r *resolver) renderFinal() (*pass, error) {
	for {
		var keyless callID
		final, err := run(r.survey.render, r.survey.base.sharesIncluded, func(c *call) (json.RawMessage, error) {
			value, err := r.answer(c)
			if ca, _ := c.issuer(); errors.Is(err, errNoKey) {
				for id, result := range r.results {
					if certificateIn(result) == ca {
						keyless = id
					}
				}
			}
			return value, err
		})
		if r.results[keyless] == nil {
			return final, err
		}
		delete(r.results, keyless)
	}
}

func (r *resolver) answer(c *call) (json.RawMessage, error) {
	old := r.results[c.id]
	if !r.hasHole[c.id] { // It leads nowhere, and need not be made again.
		old = r.stored.of(c)
	}
	switch {
	case c.makesCertificate():
		return r.keepOrIssue(c, certificateIn(old))
	case old != nil && r.stillFits(c, old):
		return old, nil
	case c.Function == "now":
		return json.Marshal(r.Now)
	default:
		return callOriginal(c.Function, c.args...)
	}
}

// stillFits reports whether a call with these arguments could return an old result.
func (r *resolver) stillFits(c *call, value json.RawMessage) bool {
	old, isInputHidden := Result{Value: value}.Texts()[""], r.hasHiddenInput(c)
	if c.Function == "randInt" {
		return isInRange(c, value)
	}
	if string(r.stored.of(c)) == string(value) {
		return true
	}
	isHashOf := func(hash, password string) bool {
		cost, err := bcrypt.Cost([]byte(hash))
		return err == nil && cost <= maxBcryptCost && (isInputHidden || bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) == nil)
	}
	switch c.Function {
	case "bcrypt":
		return isHashOf(old, c.text(0))
	case "htpasswd":
		hash, isForUser := strings.CutPrefix(old, c.text(0)+":")
		return isForUser && isHashOf(hash, c.text(1))
	case "encryptAES":
		return isInputHidden || decrypts(c.text(0), old) == c.text(1)
	case "shuffle":
		return len(r.survey.inputs[c.id]) > 0 || isShuffled(old, c.text(0))
	default:
		return true
	}
}

// hasHiddenInput reports whether an argument is a random text that no place shows. It may be a stand-in, and says nothing.
func (r *resolver) hasHiddenInput(c *call) bool {
	return slices.ContainsFunc(r.survey.inputs[c.id], func(input *call) bool { return !input.makesCertificate() && !r.survey.isShown([]*call{input}) })
}

func isInRange(c *call, value json.RawMessage) bool {
	var number int64
	return json.Unmarshal(value, &number) == nil && c.args[0].Int() <= number && number < c.args[1].Int()
}

// maxBcryptCost keeps an edited hash from taking hours to check.
const maxBcryptCost = 12

// decrypts returns "" for a text that the password does not open.
func decrypts(password, text string) (plain string) {
	defer func() { _ = recover() }() // Sprig panics on bad padding.
	decrypt, _ := originals["decryptAES"].(func(string, string) (string, error))
	plain, _ = decrypt(password, text)
	return plain
}

func isShuffled(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
