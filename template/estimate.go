package template

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode"
)

// estimate bounds the bytes that a function will produce or read, where that can be far more than the size of its
// arguments. Measuring the result would come too late for these.
func estimate(name string, args []reflect.Value, size float64) (float64, error) {
	number := func(i int) float64 { return float64(args[i].Int()) }
	length := func(i int) float64 { return lengthOf(args[i]) }
	count := func(i int, part string) float64 { return float64(strings.Count(args[i].String(), part) + 1) }
	switch name {
	case "repeat":
		return number(0) * length(1), nil
	case "indent", "nindent":
		return number(0) * count(1, "\n"), nil
	case "replace":
		return count(2, args[0].String()) * length(1), nil
	case "join":
		return length(0) * length(1), nil
	case "split", "splitList", "splitn":
		return count(len(args)-1, args[0].String()) * 4 * elementSize, nil
	case "trimAll", "trimall":
		return length(0) * length(1), nil
	case "until":
		return sequence(0, number(0), 1), nil
	case "untilStep":
		return sequence(number(0), number(1), number(2)), nil
	case "seq":
		params, _ := reflect.TypeAssert[[]int](args[0])
		return seq(params), nil
	case "chunk", "mustChunk":
		if number(0) < 1 {
			return 0, errors.New("the size must be at least 1")
		}
		return number(0) * elementSize, nil
	case "uniq", "mustUniq":
		return length(0) * size, nil
	case "without", "mustWithout", "pluck":
		return length(1) * size, nil
	case "printf":
		return formatting(args[0].String(), args[1], size), nil
	}
	if operation, ok := strings.CutPrefix(strings.Replace(name, "mustRegex", "regex", 1), "regex"); ok && operation != "QuoteMeta" {
		return matching(operation, args)
	}
	return 0, nil
}

func lengthOf(v reflect.Value) float64 {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if k := v.Kind(); k == reflect.String || k == reflect.Slice || k == reflect.Array {
		return float64(v.Len())
	}
	return 1
}

func sequence(start, stop, step float64) float64 {
	// Near the end of the integers, sprig's counter wraps around and never reaches stop.
	if max(math.Abs(start), math.Abs(stop), math.Abs(step)) > 1<<53 {
		return math.Inf(1)
	}
	return math.Abs(stop-start) / max(math.Abs(step), 1) * 4 * elementSize
}

// seq takes (last), (first, last) or (first, step, last).
func seq(params []int) float64 {
	switch len(params) {
	case 1:
		return sequence(1, float64(params[0]), 1)
	case 2:
		return sequence(float64(params[0]), float64(params[1]), 1)
	case 3:
		return sequence(float64(params[0]), float64(params[2]), float64(params[1]))
	default:
		return 0
	}
}

// maxWidth is above the largest width that fmt accepts.
const maxWidth = 1e7

func formatting(format string, operands reflect.Value, size float64) float64 {
	// A width pads each element of a list or map, and a star takes it from an operand.
	elements, star := 1.0, 0.0
	for i := range operands.Len() {
		switch v := operands.Index(i).Elem(); {
		case v.CanInt():
			star = max(star, math.Abs(float64(v.Int())))
		case v.CanUint():
			star = max(star, float64(v.Uint()))
		case v.Kind() != reflect.String && v.Kind() != reflect.Bool && !v.CanFloat():
			// The elements may be single bytes.
			elements = size
		}
	}
	var total float64
	_, directives, _ := strings.Cut(format, "%")
	for directive := range strings.SplitSeq(directives, "%") {
		flags := directive
		if verb := strings.IndexFunc(directive, unicode.IsLetter); verb >= 0 {
			flags = directive[:verb]
		}
		if strings.Contains(flags, "[") {
			// An explicit index can print the same operand again.
			total += size
		}
		total += float64(strings.Count(flags, "*")) * min(star, maxWidth) * elements
		for digits := range strings.FieldsFuncSeq(flags, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.ParseFloat(digits, 64)
			total += min(width, maxWidth) * elements
		}
	}
	return total
}

const maxPattern = 1 << 10

var (
	foldsCase = regexp.MustCompile(`\(\?[-msU]*i`)
	wideRange = regexp.MustCompile(`-(?:\\x|[^[:ascii:]])`)
)

// matching estimates a regex function, whose arguments start with the pattern and the text.
func matching(operation string, args []reflect.Value) (float64, error) {
	pattern, text := args[0].String(), float64(args[1].Len()+1)
	if len(pattern) > maxPattern {
		return 0, overLimit("the pattern exceeds the limit of %d bytes", maxPattern)
	}
	// The parser goes through a Unicode class, or a wide range whose case is folded, one character at a time.
	classes := float64(strings.Count(strings.ToLower(pattern), `\p`) << 16)
	if foldsCase.MatchString(pattern) {
		classes += float64(len(wideRange.FindAllString(pattern, -1)) << 20)
	}
	if classes > maxWork {
		return classes, nil
	}
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		// The whole message would quote the pattern, which may come from the data.
		if invalid, ok := errors.AsType[*syntax.Error](err); ok {
			return 0, fmt.Errorf("invalid pattern: %s", invalid.Code)
		}
		return 0, err
	}
	states := statesOf(re)
	total := 16*elementSize*(states+float64(len(pattern))) + classes
	scan := states * text * (1 + float64(re.MaxCap())/8)
	if operation == "Match" || operation == "Find" {
		return total + scan, nil
	}
	// Each search for a further match may read the text to its end.
	total += scan * (1 + text/elementSize)
	if strings.HasPrefix(operation, "Replace") {
		total += text * float64(args[2].Len())
	}
	return total, nil
}

// statesOf bounds the size of the compiled pattern, in which a counted repeat is written out.
func statesOf(re *syntax.Regexp) float64 {
	states := 1.0
	if re.Op == syntax.OpLiteral {
		states = float64(len(re.Rune))
	}
	for _, sub := range re.Sub {
		states += statesOf(sub)
	}
	return states * float64(max(re.Min, re.Max, 1))
}
