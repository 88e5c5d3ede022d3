package generated

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/Masterminds/sprig/v3"
)

var (
	originals = sprig.TxtFuncMap()
	// tokenFunctions give a random text, which stays good whatever their arguments become.
	tokenFunctions = []string{"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "uuidv4"}
	otherFunctions = []string{"randInt", "shuffle", "now", "bcrypt", "htpasswd", "encryptAES", "genPrivateKey"}
)

// Result is what a function has returned.
type Result struct {
	Function string          `json:"function"`
	Value    json.RawMessage `json:"value"`
}

// Texts returns the texts in the result, by their fields. A result that is a text has the field "".
func (r Result) Texts() map[string]string {
	var text string
	var fields map[string]string
	if r.Function == "now" {
		return nil
	}
	if json.Unmarshal(r.Value, &text) == nil {
		return map[string]string{"": text}
	}
	_ = json.Unmarshal(r.Value, &fields) // A number has none.
	return fields
}

// isLasting holds for a password or a key, which is never made anew.
func (r Result) isLasting() bool {
	return slices.Contains(tokenFunctions, r.Function) || r.Function == "genPrivateKey"
}

func encoded[T string | certificate](value T) json.RawMessage {
	data, _ := json.Marshal(value) // These types have no bad values.
	return data
}

// Position finds a call again in a second render of the same chart and values. In any other render it proves nothing.
type Position struct {
	File string `json:"file"`
	// Inclusion counts how often other files have included File.
	Inclusion int `json:"inclusion,omitempty"`
	// Input is a digest of the arguments. Nth counts the calls in File that have the same function and input.
	Input string `json:"input"`
	Nth   int    `json:"nth,omitempty"`
}

// Call is a call and its result, as they are stored.
type Call struct {
	Position
	Result
}

// callID identifies a call in all passes of one render, although the results of other calls change its arguments.
type callID struct {
	file, function string
	inclusion, nth int
}

// call is a call in one pass.
type call struct {
	Call
	id   callID
	args []reflect.Value
	// loop is the last that has begun before the call.
	loop loop
}

type loop struct{ nth, length int }

func (c *call) isToken() bool { return slices.Contains(tokenFunctions, c.Function) }

func (c *call) text(argument int) string { return c.args[argument].String() }

// callOriginal calls one of Sprig's functions.
func callOriginal(function string, args ...reflect.Value) (json.RawMessage, error) {
	results := reflect.ValueOf(originals[function]).Call(args)
	if len(results) > 1 && !results[1].IsNil() {
		err, _ := reflect.TypeAssert[error](results[1])
		return nil, err
	}
	return json.Marshal(results[0].Interface())
}

// canReturn reports whether the call's function has results of that type.
func (c *call) canReturn(value json.RawMessage) bool {
	return value != nil && json.Unmarshal(value, reflect.New(reflect.TypeOf(originals[c.Function]).Out(0)).Interface()) == nil
}

// storedResults has results by function and position.
type storedResults map[string]map[Position]json.RawMessage

func byPosition(calls []Call) storedResults {
	results := storedResults{}
	for _, c := range calls {
		if results[c.Function] == nil {
			results[c.Function] = map[Position]json.RawMessage{}
		}
		results[c.Function][c.Position] = c.Value
	}
	return results
}

// of returns nil for a call without a result. An included file has the results of the file itself, unless it has its own.
func (s storedResults) of(c *call) json.RawMessage {
	position := c.Position
	if s[c.Function][position] == nil {
		position.Inclusion = 0
	}
	if value := s[c.Function][position]; c.canReturn(value) {
		return value
	}
	return nil
}

// shownTexts returns the texts that the call has made, by their fields.
func (c *call) shownTexts() map[string]string {
	texts := c.Texts()
	if strings.HasSuffix(c.Function, withKey) {
		delete(texts, "Key")
	}
	return texts
}
