package template

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// indirect follows pointers. The result is invalid if it meets nil.
func indirect(v any) reflect.Value {
	value := reflect.ValueOf(v)
	for i := 0; i < maxDepth && (value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface); i++ {
		value = value.Elem()
	}
	return value
}

func textOf(v any) (string, error) {
	if s, ok := v.(string); ok {
		return s, nil
	}
	if kind := indirect(v).Kind(); kind == reflect.Func || kind == reflect.Chan {
		return "", fmt.Errorf("cannot print a %s", kind)
	}
	return fmt.Sprint(printable(v)), nil
}

// hasOwnText reports whether v's type says how to print it, as a Quantity or a Duration does.
func hasOwnText(v reflect.Value) bool {
	t := reflect.PointerTo(v.Type())
	return t.Implements(reflect.TypeFor[fmt.Stringer]()) || t.Implements(reflect.TypeFor[error]())
}

// printable returns what fmt should be given for v: no address, and no exponent on a whole number.
func printable(v any) any {
	value := indirect(v)
	switch {
	case !value.IsValid():
		return v
	case hasOwnText(value):
		switch own := value.Interface().(type) {
		case fmt.Stringer, error:
			return own
		default:
			return copyOf(value).Addr().Interface()
		}
	case value.Kind() == reflect.Float64 && value.Float() == math.Trunc(value.Float()) && math.Abs(value.Float()) < 1e21:
		return wholeFloat(value.Float())
	}
	if list, ok := v.([]any); ok {
		out := make([]any, len(list))
		for i, item := range list {
			out[i] = printable(item)
		}
		return out
	}
	return value.Interface()
}

// wholeFloat is an integer that went through a JSON decoder. Left to fmt, 3000000 would print as 3e+06.
type wholeFloat float64

// Format implements [fmt.Formatter].
func (w wholeFloat) Format(state fmt.State, verb rune) {
	format, arg := fmt.FormatString(state, verb), any(float64(w))
	if verb == 'v' || verb == 'd' || verb == 's' {
		format, arg = fmt.FormatString(state, 's'), strconv.FormatFloat(float64(w), 'f', -1, 64)
	}
	_, _ = fmt.Fprintf(state, format, arg)
}

// shellQuote returns its arguments as words of a POSIX shell, one each.
func shellQuote(values ...any) (string, error) {
	words := make([]string, len(values))
	for i, v := range values {
		text, err := textOf(v)
		if err != nil {
			return "", err
		}
		if strings.ContainsRune(text, 0) {
			return "", fmt.Errorf("argument %d holds a NUL byte, which no shell word can", i+1)
		}
		words[i] = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return strings.Join(words, " "), nil
}
