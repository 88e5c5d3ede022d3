package template

import (
	"errors"
	"reflect"
)

// guard returns a function of the same type that charges for its arguments, its estimated work and its result.
// A refusal is a panic, since the type may have no error result; text/template turns it back into an error.
func (r *renderer) guard(name string, function any) any {
	if _, replaced := r.funcs[name]; replaced {
		// Nothing that is known about the name applies.
		name = ""
	}
	f := reflect.ValueOf(function)
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) []reflect.Value {
		if err := r.before(name, args); err != nil {
			panic(err)
		}
		results := call(args)
		if _, err := r.spendOn(results[0]); err != nil {
			panic(err)
		}
		if name == "dict" || name == "pick" || name == "omit" {
			r.remember(results[0])
		}
		return results
	}).Interface()
}

func (r *renderer) before(name string, args []reflect.Value) error {
	if (name == "set" || name == "unset") && !r.dicts[args[0].UnsafePointer()] {
		return errors.New("the data is read-only: only a map from dict, pick or omit can be changed")
	}
	size, err := r.spendOn(args...)
	if err != nil {
		return err
	}
	work, err := estimate(name, args, float64(size))
	if err != nil {
		return err
	}
	if err := r.spendWork(work); err != nil {
		return err
	}
	if printers.Has(name) {
		last := len(args) - 1
		if v := printable(args[last].Interface()); v != nil {
			args[last] = reflect.ValueOf(v)
		}
	}
	return nil
}
