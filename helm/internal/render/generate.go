package render

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/deploykit/deploykit/internal/names"
)

// This file makes the functions whose results differ from call to call give the same again.

// maxUnused is how many values stay that the chart does not use now, as while a feature is off.
const maxUnused = 100

var (
	// tokenFunctions are cheap, and their calls look alike. Their values are told apart by where they end up.
	tokenFunctions = []string{"randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes", "uuidv4"}
	otherFunctions = []string{
		"randInt", "shuffle", "now", "bcrypt", "htpasswd", "encryptAES", "genPrivateKey", "genCA", "genCAWithKey",
		"genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey",
	}
)

// Generated is the result of one call.
type Generated struct {
	File     string `json:"file"`
	Function string `json:"function"`
	// Input is a digest of the arguments. Nth counts the calls in File that have the same function and input.
	Input string          `json:"input"`
	Nth   int             `json:"nth,omitempty"`
	Value json.RawMessage `json:"value"`

	site site
}

// site is a call's place in its file, whatever its arguments.
type site struct {
	file, function string
	nth            int
}

func (g Generated) isToken() bool { return slices.Contains(tokenFunctions, g.Function) }

func (g Generated) isSameCall(other Generated) bool {
	return g.File == other.File && g.Function == other.Function && g.Input == other.Input && g.Nth == other.Nth
}

// Secrets returns the texts in the value, by their fields.
func (g Generated) Secrets() map[string]string {
	var text string
	var fields map[string]string
	if g.Function == "now" {
		return nil
	}
	if json.Unmarshal(g.Value, &text) == nil {
		return map[string]string{"": text}
	}
	_ = json.Unmarshal(g.Value, &fields) // A number has none.
	return fields
}

// generator answers the calls of one pass.
type generator struct {
	known []Generated
	// placed come before known. One with an empty Input fits any arguments.
	placed map[site]Generated
	used   []Generated
	// hasGenerated says that a call had no value to recall. Doubt is the greatest about one that was recalled.
	hasGenerated bool
	doubt        doubt
	// replacesDoubtful gives a call a harmless value in place of a doubtful one.
	replacesDoubtful bool
	// files are the templates that are being executed. A file that is included for a checksum counts its calls
	// anew, and so gives what it gives as an object.
	files []*frame
}

type frame struct {
	name  string
	calls map[string]int
}

func (f *frame) count(call string) int {
	f.calls[call]++
	return f.calls[call] - 1
}

func newGenerator(known []Generated, placed map[site]Generated) *generator {
	return &generator{known: known, placed: placed, files: []*frame{{calls: map[string]int{}}}}
}

// markTemplates has each file say when it is executed. It adds no line.
func markTemplates(c *chart.Chart) error {
	c.Templates = slices.Clone(c.Templates) // Aliases of a subchart share them.
	for i, file := range c.Templates {
		if !strings.HasPrefix(path.Base(file.Name), "_") {
			marked := "{{deploykitEnter " + strconv.Quote(path.Join(c.ChartFullPath(), file.Name)) + "}}" + string(file.Data) + "{{deploykitLeave}}"
			c.Templates[i] = &common.File{Name: file.Name, Data: []byte(marked)}
		}
	}
	return nil
}

func (g *generator) functions() template.FuncMap {
	functions := template.FuncMap{
		"deploykitEnter": func(name string) string { g.files = append(g.files, &frame{name, map[string]int{}}); return "" },
		"deploykitLeave": func() string { g.files = g.files[:max(len(g.files)-1, 1)]; return "" },
		// Sprig's two go by Go's order of a map.
		"keys": func(dicts ...map[string]any) []string {
			keys := []string{}
			for _, dict := range dicts {
				keys = append(keys, slices.Sorted(maps.Keys(dict))...)
			}
			return keys
		},
		"values": func(dict map[string]any) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(dict)) {
				values = append(values, dict[key])
			}
			return values
		},
	}
	originals := sprig.TxtFuncMap()
	for _, name := range slices.Concat(tokenFunctions, otherFunctions) {
		original := reflect.ValueOf(originals[name])
		functions[name] = reflect.MakeFunc(original.Type(), func(args []reflect.Value) []reflect.Value { return g.call(name, original, args) }).Interface()
	}
	return functions
}

// call keeps the function's own types, since a certificate is passed on to other functions.
func (g *generator) call(function string, original reflect.Value, args []reflect.Value) []reflect.Value {
	file, input := g.files[len(g.files)-1], make([]string, len(args))
	for i, arg := range args {
		input[i] = fmt.Sprint(arg.Interface())
	}
	call := Generated{File: file.name, Function: function, Input: names.Digest(input...)[:16], site: site{file.name, function, file.count(function)}}
	call.Nth = file.count(function + call.Input)

	results := []reflect.Value{reflect.New(original.Type().Out(0)), reflect.Zero(reflect.TypeFor[error]())}[:original.Type().NumOut()]
	call.Value = g.recall(call)
	isRecalled := call.Value != nil && json.Unmarshal(call.Value, results[0].Interface()) == nil
	// A second call that is the same has the value of the first, which has been judged.
	if isRecalled && !slices.ContainsFunc(g.used, call.isSameCall) {
		level := doubtAbout(call, args)
		g.doubt, isRecalled = max(g.doubt, level), level == noDoubt || !g.replacesDoubtful
	}
	if !isRecalled {
		g.hasGenerated = true
		fresh := original.Call(args)
		if function == "randAscii" && g.replacesDoubtful {
			fresh[0] = reflect.ValueOf(strings.Repeat("x", fresh[0].Len()))
		}
		if len(fresh) > 1 && !fresh[1].IsNil() {
			return fresh
		}
		call.Value, _ = json.Marshal(fresh[0].Interface()) // It is a text, a number, a time or a certificate.
		_ = json.Unmarshal(call.Value, results[0].Interface())
	}
	if !slices.ContainsFunc(g.used, call.isSameCall) {
		g.used = append(g.used, call)
	}
	results[0] = results[0].Elem()
	return results
}

func (g *generator) recall(call Generated) json.RawMessage {
	if i := slices.IndexFunc(g.used, call.isSameCall); i >= 0 {
		return g.used[i].Value
	}
	if placed, found := g.placed[call.site]; found && (placed.Input == "" || placed.Input == call.Input) {
		return placed.Value
	}
	if i := slices.IndexFunc(g.known, call.isSameCall); i >= 0 {
		return g.known[i].Value
	}
	return nil
}

// retain adds to the values in use those of earlier renders that no call has now.
func retain(used, earlier []Generated) []Generated {
	all := slices.Clone(used)
	for _, old := range earlier {
		if len(all) < len(used)+maxUnused && !slices.ContainsFunc(used, func(g Generated) bool { return g.isSameCall(old) || string(g.Value) == string(old.Value) }) {
			all = append(all, old)
		}
	}
	return all
}
