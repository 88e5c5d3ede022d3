package generated

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"text/template"
	"time"
)

// This file makes up the results for a survey. They are cheap, break no YAML, and are never deployed.

const (
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	digits = "123456789"
)

// MadeUp returns the functions for one pass whose objects are only looked at.
func MadeUp() template.FuncMap { return (&recorder{answer: firstMadeUp}).functions() }

func firstMadeUp(c *call) (json.RawMessage, error) { return madeUp(c, false) }

// madeUp returns one of two results for a call. The two differ in each letter and digit, so that no part of a hole looks constant.
func madeUp(c *call, isOther bool) (json.RawMessage, error) {
	random := rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, c.id, c.Input)))) //nolint:gosec // See above.
	pick := func(count int) int {
		first, step := random.IntN(count), 1+random.IntN(max(count-1, 1))
		if isOther {
			return (first + step) % count
		}
		return first
	}
	token := func(length int, alphabets ...string) string {
		text := make([]byte, max(length, 0))
		for i := range text {
			alphabet := alphabets[i%len(alphabets)]
			text[i] = alphabet[pick(len(alphabet))]
		}
		return string(text)
	}
	number := func(argument int) int { return int(c.args[argument].Int()) }
	hash := func() string { return "$2a$10$" + token(53, upper, lower) }

	switch c.Function {
	case "randAscii":
		text := token(number(0), upper, lower, digits)
		if len(text) >= minUnique { // A chart may call again until it has a symbol.
			text = text[:4] + "-" + text[5:]
		}
		return encoded(text), nil
	case "randAlphaNum":
		return encoded(token(number(0), upper, lower, digits)), nil
	case "randAlpha":
		return encoded(token(number(0), upper, lower)), nil
	case "randNumeric":
		return encoded(token(number(0), digits)), nil
	case "randBytes":
		return encoded(toBase64(token(number(0), upper, lower, digits))), nil
	case "uuidv4":
		hex := token(32, "abcdef", digits)
		return encoded(strings.Join([]string{hex[:8], hex[8:12], hex[12:16], hex[16:20], hex[20:]}, "-")), nil
	case "shuffle":
		return encoded(token(len(c.text(0)), upper, lower, digits)), nil
	case "encryptAES":
		return encoded(token(44, upper, lower, digits)), nil
	case "bcrypt":
		return encoded(hash()), nil
	case "htpasswd":
		return encoded(c.text(0) + ":" + hash()), nil
	case "now":
		return json.Marshal(time.Date(2011+pick(9), time.Month(1+pick(12)), 1+pick(28), pick(24), pick(60), pick(60), pick(1e9), time.UTC))
	case "genPrivateKey":
		return callOriginal(c.Function, reflect.ValueOf("ecdsa"))
	case "randInt":
		if count := number(1) - number(0); count > 0 {
			return json.RawMessage(strconv.Itoa(number(0) + pick(count))), nil
		}
	case "genCA", "genSelfSignedCert", "genSignedCert":
		key, err := madeUp(&call{Call: Call{Result: Result{Function: "genPrivateKey"}}}, false)
		if err != nil {
			return nil, err
		}
		return callWithKey(c, Result{Value: key}.Texts()[""])
	}
	return callOriginal(c.Function, c.args...)
}
