package generated

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/names"
)

// recorder sees the calls of one pass.
type recorder struct {
	answer func(*call) (json.RawMessage, error)
	// sharesIncluded makes a file that is included for a checksum give what it gives as an object.
	sharesIncluded bool

	calls      []*call
	byID       map[callID]*call
	files      []*frame
	inclusions map[string]int
	loop       loop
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
		"until":       func(count int) []int { r.loop = loop{r.loop.nth + 1, count}; return until(count) },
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
	c := &call{id: callID{file.name, function, file.inclusion, file.count(function)}, args: args, loop: r.loop}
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

// pass is one run of the templates.
type pass struct {
	recorder
	objects []*unstructured.Unstructured
	leaves  []map[string]leaf
}

func run(render Templates, sharesIncluded bool, answer func(*call) (json.RawMessage, error)) (p *pass, err error) {
	p = &pass{recorder: recorder{answer: answer, sharesIncluded: sharesIncluded}}
	p.objects, err = render(p.functions())
	return p, err
}

// leavesAt returns nothing for an object that the pass lacks.
func (p *pass) leavesAt(object int) map[string]leaf {
	for i := len(p.leaves); i < len(p.objects); i++ {
		p.leaves = append(p.leaves, leavesOf(p.objects[i]))
	}
	if object < 0 || object >= len(p.leaves) {
		return nil
	}
	return p.leaves[object]
}

// The functions with which a template says when it begins and ends.
const (
	enterFunction = "deploykitEnter"
	leaveFunction = "deploykitLeave"
)

// Mark returns a template file that says when it is executed. It adds no line.
func Mark(file string, text []byte) []byte {
	body, endsInBrace := strings.CutSuffix(string(text), "{")
	if endsInBrace { // It would join the braces of the mark.
		body += `{{"{"}}`
	}
	return fmt.Appendf(nil, "{{%s %s}}%s{{%s}}", enterFunction, strconv.Quote(file), body, leaveFunction)
}
