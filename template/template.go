// Package template fills in Go templates, in the strings of an object or in YAML manifests.
//
// Testing for a missing value is allowed; printing one is an error. What a value holds is never evaluated as a
// template or parsed as YAML, nor expanded by the kubelet as $(NAME).
//
// Templates need not be trusted: they cannot reach the environment, the network, the clock
// or randomness, and one call's output and work are limited. They can read all of the data and call its methods.
//
// Every error has a method Terminal() bool that returns true, since the same input would fail again.
package template

import "maps"

// Option changes how [Render] and [Manifests] evaluate templates.
type Option func(*renderer)

// Lenient makes a missing or null value count as the empty string where it would be an error.
func Lenient() Option {
	return func(r *renderer) { r.lenient = true }
}

// KeepUnrendered makes [Render] leave a string as it is if its template fails, such as a "{{ .ID }}" that is
// meant for another program. It hides misspellings too. Exceeding a limit is still an error, and [Manifests]
// ignores the option.
func KeepUnrendered() Option {
	return func(r *renderer) { r.keepUnrendered = true }
}

// AllowEmpty lets [Manifests] take a file that has nothing but white space. Without it that is an error, since
// a component that gets no objects removes those that it had.
func AllowEmpty() Option {
	return func(r *renderer) { r.allowEmpty = true }
}

// Funcs adds functions, which replace built-in ones of the same name. Each returns a value, or a value and an error.
// Their arguments and results count towards the limits; what they do in between is up to them.
func Funcs(funcs map[string]any) Option {
	return func(r *renderer) {
		if r.funcs == nil {
			r.funcs = map[string]any{}
		}
		maps.Copy(r.funcs, funcs)
	}
}

type renderError struct {
	// where is a field's path or a file's name.
	where string
	cause error
}

func (e *renderError) Error() string {
	if e.where == "" {
		return "template: " + e.cause.Error()
	}
	return "template in " + e.where + ": " + e.cause.Error()
}

func (e *renderError) Unwrap() error  { return e.cause }
func (e *renderError) Terminal() bool { return true }
