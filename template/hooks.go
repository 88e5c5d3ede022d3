package template

import (
	"fmt"
	"reflect"
	"strings"
)

// Hooks are the functions that instrument adds to a template. Templates and callers cannot use their prefix.
const (
	hookPrefix  = "_"
	hookPrint   = "_print"
	hookNeed    = "_need"
	hookPass    = "_pass"
	hookCompare = "_compare"
	hookRange   = "_range"
	hookEnter   = "_enter"
	hookLeave   = "_leave"
	hookIndex   = "_index"
)

// hook returns the named hook, or nil.
func (r *renderer) hook(name string) any {
	switch name {
	case hookPrint:
		return r.located(r.print)
	case hookNeed:
		return r.located(r.need)
	case hookPass:
		return r.located(r.pass)
	case hookCompare:
		return r.located(r.compare)
	case hookRange:
		return r.located(r.loop)
	case hookEnter:
		return r.located(r.enter)
	case hookLeave:
		return func(int) bool { r.calls--; return false }
	case hookIndex:
		if replacement, ok := r.funcs["index"]; ok {
			return r.guard("index", replacement)
		}
		return func(v any, keys ...any) (any, error) { return r.index(v, keys, false) }
	default:
		return nil
	}
}

// siteError is a hook's error, whose message needs none of the context that text/template adds.
type siteError struct{ error }

func (e siteError) Unwrap() error { return e.error }

func (r *renderer) located(hook func(*site, any) (any, error)) func(int, any) (any, error) {
	return func(index int, v any) (any, error) {
		s := &r.program.sites[index]
		v, err := hook(s, v)
		if err != nil {
			line := 1 + strings.Count(r.source[:s.pos], "\n")
			return nil, siteError{fmt.Errorf("line %d: %w", line, err)}
		}
		return v, nil
	}
}

// need stands before a function that would make something up for a missing value.
func (r *renderer) need(s *site, v any) (any, error) {
	switch {
	case indirect(v).IsValid():
		return v, nil
	case r.lenient:
		return "", nil
	default:
		return nil, fmt.Errorf("%s has no value: check the spelling, or give it a default", s.expression)
	}
}

// pass stands before a method or function from the data, which has no guard to charge for its arguments.
func (r *renderer) pass(s *site, v any) (any, error) {
	if _, err := r.spendOn(reflect.ValueOf(v)); err != nil {
		return nil, err
	}
	return r.need(s, v)
}

// compare charges for comparing strings, which takes as long as they are.
func (r *renderer) compare(_ *site, v any) (any, error) {
	if value := reflect.ValueOf(v); value.Kind() == reflect.String {
		return v, r.spendWork(float64(value.Len()))
	}
	return v, nil
}

func (r *renderer) print(s *site, v any) (any, error) {
	v, err := r.pass(s, v)
	if err != nil {
		return nil, err
	}
	text, err := textOf(v)
	if err != nil {
		return nil, err
	}
	if r.holes == nil {
		o := s.own.printed(text)
		r.values = append(r.values, o.shiftedBy(r.out.Len())...)
		return o.text, nil
	}
	if err := r.spendOutput(len(text)); err != nil {
		return nil, err
	}
	last := s.last
	if _, replaced := r.funcs[last.name]; replaced {
		last = lastCall{}
	}
	return r.holes.add(indirect(v), text, last, s.own)
}

// loop charges for all rounds before the first, so that a hopeless loop is refused at once.
func (r *renderer) loop(s *site, v any) (any, error) {
	var rounds uint64
	switch value := indirect(v); {
	case !value.IsValid():
		return nil, nil // A missing list is an empty one.
	case value.CanInt():
		rounds = uint64(max(value.Int(), 0))
	case value.CanUint():
		rounds = value.Uint()
	case value.Kind() == reflect.Slice || value.Kind() == reflect.Array:
		rounds = uint64(value.Len()) // A length is not negative.
	case value.Kind() == reflect.Map:
		// The keys get sorted.
		keys := value.MapKeys()
		if _, err := r.spendOn(keys...); err != nil {
			return nil, err
		}
		rounds = uint64(len(keys))
	default:
		return nil, fmt.Errorf("cannot range over %s, which is a %s", s.expression, value.Kind())
	}
	if rounds > uint64(maxSteps/max(s.steps, 1)) { // Both are positive.
		return nil, errTooManySteps
	}
	return v, r.spendSteps(int(rounds) * s.steps) // Checked above.
}

func (r *renderer) enter(s *site, v any) (any, error) {
	if r.calls++; r.calls > maxNesting {
		return nil, errTooNested
	}
	return v, r.spendSteps(s.steps)
}
