package template

import (
	"fmt"
	"reflect"
)

// Limits on one template.
const (
	maxSource       = 1 << 20
	maxActions      = 10_000
	maxDeclarations = 1_000 // Each use of a variable searches through all of them.
	maxVariableUses = 20_000
	maxNesting      = 50 // Of blocks and parentheses, and of calls between templates.
)

// Limits on one call of Render or Manifests.
const (
	maxOutput = 4 << 20
	maxValue  = 4 << 20
	maxSteps  = 500_000
	maxWork   = 64 << 20
	maxDepth  = 100
)

// elementSize is what a value weighs apart from its text.
const elementSize = 16

// limitError says that a template has asked for too much.
type limitError string

func (e limitError) Error() string { return string(e) }

func overLimit(format string, args ...any) error { return limitError(fmt.Sprintf(format, args...)) }

var (
	errSourceTooLong    = overLimit("longer than the limit of %d MiB", maxSource>>20)
	errTooManyActions   = overLimit("more than the limit of %d actions", maxActions)
	errTooManyVariables = overLimit("more than the limit of %d variables or %d uses of them", maxDeclarations, maxVariableUses)
	errTooNested        = overLimit("blocks, parentheses or template calls nest beyond the limit of %d", maxNesting)
	errTooMuchOutput    = overLimit("the output exceeds the limit of %d MiB", maxOutput>>20)
	errValueTooLarge    = overLimit("a value exceeds the limit of %d MiB", maxValue>>20)
	errTooManySteps     = overLimit("evaluation exceeds the limit of %d steps", maxSteps)
	errTooMuchWork      = overLimit("functions would handle more than the limit of %d MiB", maxWork>>20)
	errTooDeep          = overLimit("a value contains itself, or nests beyond the limit of %d levels", maxDepth)
)

// budget counts what one call has used. It counts no time, so that a template passes or fails on every machine alike.
type budget struct {
	output, steps int
	work          float64
}

func (b *budget) spendOutput(bytes int) error {
	if b.output += bytes; b.output > maxOutput {
		return errTooMuchOutput
	}
	return nil
}

func (b *budget) spendSteps(steps int) error {
	if b.steps += steps; b.steps > maxSteps {
		return errTooManySteps
	}
	return nil
}

// spendWork takes a float, since estimates multiply numbers that a template chooses.
func (b *budget) spendWork(bytes float64) error {
	if b.work += max(bytes, 0); b.work > maxWork {
		return errTooMuchWork
	}
	return nil
}

// spendOn charges for handling the values once, and returns their size.
func (b *budget) spendOn(values ...reflect.Value) (int, error) {
	var size int
	for _, v := range values {
		if err := measure(v, 0, &size); err != nil {
			return 0, err
		}
	}
	return size, b.spendWork(float64(size))
}

// measure adds the size of v as it would be printed: a part that occurs twice counts twice.
func measure(v reflect.Value, depth int, size *int) (err error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if depth > maxDepth {
		return errTooDeep
	}
	*size += elementSize
	switch v.Kind() {
	case reflect.String:
		*size += v.Len()
	case reflect.Pointer:
		err = measure(v.Elem(), depth+1, size)
	case reflect.Slice, reflect.Array:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			*size += v.Len()
			break
		}
		for i := 0; i < v.Len() && err == nil; i++ {
			err = measure(v.Index(i), depth+1, size)
		}
	case reflect.Map:
		for entries := v.MapRange(); err == nil && entries.Next(); {
			if err = measure(entries.Key(), depth+1, size); err == nil {
				err = measure(entries.Value(), depth+1, size)
			}
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			err = measure(v.Field(i), depth+1, size)
		}
	default:
	}
	if err == nil && *size > maxValue {
		return errValueTooLarge
	}
	return err
}
