package template

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"unsafe"
)

// renderer is the state of one call of Render or Manifests.
type renderer struct {
	budget
	data                    map[string]any
	lenient, keepUnrendered bool
	allowEmpty              bool
	funcs                   map[string]any
	// holes is nil except for manifests.
	holes *holes
	// dicts are the maps that templates made, and so may change.
	dicts map[unsafe.Pointer]bool

	// set holds the functions bound so far. Binding only those that are used is most of what makes a call fast.
	set   *template.Template
	bound map[string]bool

	// These describe the template that is running.
	source  string
	program *program
	calls   int
	out     strings.Builder
	// values are the parts of out that actions have printed.
	values []span
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)

func newRenderer(data map[string]any, opts []Option) (*renderer, error) {
	r := &renderer{data: data}
	for _, opt := range opts {
		opt(r)
	}
	for _, name := range slices.Sorted(maps.Keys(r.funcs)) {
		if err := validateFunc(name, r.funcs[name]); err != nil {
			return nil, &renderError{cause: fmt.Errorf("function %q: %w", name, err)}
		}
	}
	return r, nil
}

// validateFunc refuses what text/template would panic on.
func validateFunc(name string, function any) error {
	if !identifier.MatchString(name) {
		return errors.New("a name is a letter followed by letters, digits and underscores")
	}
	v := reflect.ValueOf(function)
	if v.Kind() != reflect.Func || v.IsNil() {
		return errors.New("not a function")
	}
	if t := v.Type(); t.NumOut() != 1 && (t.NumOut() != 2 || t.Out(1) != reflect.TypeFor[error]()) {
		return errors.New("must return a value, or a value and an error")
	}
	return nil
}

func (r *renderer) evaluate(source string, at place) (string, error) {
	p, err := programs.get(source)
	if err != nil {
		return "", err
	}
	if err := r.spendSteps(p.steps); err != nil {
		return "", err
	}
	if text, ok := r.interpolate(p); ok && (at != expanded || !strings.Contains(text, "$")) {
		return text, r.spendOutput(len(text))
	}
	t, err := r.prepare(p)
	if err != nil {
		return "", err
	}
	r.source, r.program, r.values = source, p, r.values[:0]
	r.out.Reset()
	if err := t.Execute(r, r.data); err != nil {
		return "", reword(err)
	}
	if at == expanded {
		return output{r.out.String(), r.values}.forKubelet(), nil
	}
	return r.out.String(), nil
}

// evaluateOrKeep is evaluate for one of an object's strings.
func (r *renderer) evaluateOrKeep(source string, at place) (string, error) {
	text, err := r.evaluate(source, at)
	if _, overLimit := errors.AsType[limitError](err); err == nil || overLimit || !r.keepUnrendered {
		return text, err
	}
	r.set, r.calls = nil, 0 // The next string starts afresh.
	return source, nil
}

// Write takes a template's output.
func (r *renderer) Write(text []byte) (int, error) {
	if err := r.spendOutput(len(text)); err != nil {
		return 0, err
	}
	return r.out.Write(text)
}

// interpolate is the short cut for text with fields that lead through plain maps to strings.
// It reports false for everything else, errors included.
func (r *renderer) interpolate(p *program) (string, bool) {
	if p.parts == nil || r.holes != nil {
		return "", false
	}
	var out strings.Builder
	for _, part := range p.parts {
		text, ok := part.text, true
		if part.path != nil {
			var v any = r.data
			for _, key := range part.path {
				m, _ := v.(map[string]any)
				v = m[key]
			}
			text, ok = v.(string)
		}
		if !ok || out.Len()+len(text) > maxOutput {
			return "", false
		}
		out.WriteString(text)
	}
	return out.String(), true
}

// prepare returns p as a template that is bound to this renderer.
func (r *renderer) prepare(p *program) (*template.Template, error) {
	if r.set == nil || len(p.trees) > 1 || len(r.program.trees) > 1 {
		// What one string defines is not for the next.
		r.set, r.bound = template.New(mainTree), map[string]bool{}
	}
	var undefined []string
	funcs := template.FuncMap{}
	for name := range p.funcs {
		if r.bound[name] {
			continue
		}
		r.bound[name] = true
		if function := r.function(name); function != nil {
			funcs[name] = function
		} else if !natives.Has(name) {
			undefined = append(undefined, name)
		}
	}
	if len(undefined) > 0 {
		return nil, undefinedFunction(slices.Min(undefined))
	}
	r.set.Funcs(funcs)
	for name, tree := range p.trees {
		if name == mainTree {
			r.set.Tree = tree
		} else if _, err := r.set.AddParseTree(name, tree); err != nil {
			return nil, err
		}
	}
	return r.set, nil
}
