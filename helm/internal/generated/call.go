package generated

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/deploykit/deploykit/internal/names"
)

// The functions with which a template says when it begins and ends.
const (
	enterFunction = "deploykitEnter"
	leaveFunction = "deploykitLeave"
)

var (
	originals = sprig.TxtFuncMap()
	// tokenFunctions give a random text, which stays good whatever their arguments become.
	tokenFunctions = []string{"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "uuidv4"}
	otherFunctions = []string{"randInt", "shuffle", "now", "bcrypt", "htpasswd", "encryptAES", "genPrivateKey"}
)

// Mark returns a template file that says when it is executed. It adds no line.
func Mark(file string, text []byte) []byte {
	body, endsInBrace := strings.CutSuffix(string(text), "{")
	if endsInBrace { // It would join the braces of the mark.
		body += `{{"{"}}`
	}
	return fmt.Appendf(nil, "{{%s %s}}%s{{%s}}", enterFunction, strconv.Quote(file), body, leaveFunction)
}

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

func encoded[T string | int | certificate](value T) json.RawMessage {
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
	// loop counts the loops that have begun before the call.
	loop int
}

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

// recorder sees the calls of one pass.
type recorder struct {
	answer func(*call) (json.RawMessage, error)
	// sharesIncluded makes a file that is included for a checksum give what it gives as an object.
	sharesIncluded bool

	calls      []*call
	byID       map[callID]*call
	files      []*frame
	inclusions map[string]int
	loops      int
}

// frame is a file that is being executed.
type frame struct {
	name      string
	inclusion int
	counts    map[string]int
}

func (f *frame) count(what string) int {
	f.counts[what]++
	return f.counts[what] - 1
}

func (r *recorder) functions() template.FuncMap {
	r.byID, r.inclusions, r.files = map[callID]*call{}, map[string]int{}, []*frame{{counts: map[string]int{}}}
	until, _ := originals["until"].(func(int) []int)
	functions := template.FuncMap{
		enterFunction: r.enter,
		leaveFunction: func() string { r.files = r.files[:max(len(r.files)-1, 1)]; return "" },
		"until":       func(count int) []int { r.loops++; return until(count) },
	}
	for _, name := range slices.Concat(tokenFunctions, otherFunctions, certificateFunctions) {
		// The function keeps its types, since a certificate is passed on to other functions.
		signature := reflect.TypeOf(originals[name])
		functions[name] = reflect.MakeFunc(signature, func(args []reflect.Value) []reflect.Value {
			result := reflect.New(signature.Out(0))
			value, err := r.record(name, args)
			if err == nil {
				err = json.Unmarshal(value, result.Interface())
			}
			if err != nil {
				panic(err) // Not all of the functions can return an error. The template turns this into one.
			}
			return []reflect.Value{result.Elem(), reflect.Zero(reflect.TypeFor[error]())}[:signature.NumOut()]
		}).Interface()
	}
	return functions
}

func (r *recorder) enter(file string) string {
	f := &frame{name: file, counts: map[string]int{}}
	if len(r.files) > 1 && !r.sharesIncluded {
		r.inclusions[file]++
		f.inclusion = r.inclusions[file]
	}
	r.files = append(r.files, f)
	return ""
}

func (r *recorder) record(function string, args []reflect.Value) (_ json.RawMessage, err error) {
	file, input := r.files[len(r.files)-1], make([]string, len(args))
	for i, arg := range args {
		input[i] = fmt.Sprint(arg.Interface())
	}
	c := &call{id: callID{file.name, function, file.inclusion, file.count(function)}, args: args, loop: r.loops}
	c.Function, c.Position = function, Position{File: file.name, Inclusion: file.inclusion, Input: names.Digest(input...)[:16]}
	c.Nth = file.count(function + c.Input)
	// An included file can go another way than the file itself, and then has other calls.
	for r.byID[c.id] != nil && r.byID[c.id].Input != c.Input {
		c.id.inclusion--
	}
	if same := r.byID[c.id]; same != nil {
		return same.Value, nil
	}
	if c.Value, err = r.answer(c); err == nil {
		r.calls, r.byID[c.id] = append(r.calls, c), c
	}
	return c.Value, err
}

// shownTexts returns the texts that the call has made, by their fields.
func (c *call) shownTexts() map[string]string {
	texts := c.Texts()
	if strings.HasSuffix(c.Function, withKey) {
		delete(texts, "Key")
	}
	return texts
}
