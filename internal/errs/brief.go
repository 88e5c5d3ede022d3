package errs

import (
	"fmt"
	"strings"
)

const (
	// A terminal has 24 lines of 80 characters.
	maxLines     = 20
	maxBytes     = 1800
	maxLineBytes = 600
	// maxValueBytes is the longest object or list that a refusal may quote.
	maxValueBytes = 120
	valuePrefix   = "Invalid value: "
)

// Brief returns err with a message that is abridged, if need be. The result still answers errors.Is and
// errors.As, which lead to the whole message. Redact an error first: half a value would not be found.
func Brief(err error) error {
	if err == nil {
		return nil
	}
	whole := err.Error()
	if short := BriefText(whole); short != whole {
		return &abridgedError{message: short, cause: err}
	}
	return err
}

// BriefText is Brief for a message.
func BriefText(text string) string {
	lines, size := strings.Split(text, "\n"), 0
	for i, line := range lines {
		lines[i] = withoutMiddle(withoutValues(line))
		size += len(lines[i]) + 1
		if isSummary := i == len(lines)-1 && strings.HasPrefix(line, "(and "); (i >= maxLines || size > maxBytes) && !isSummary {
			lines = append(lines[:i], fmt.Sprintf("(and %d more lines)", len(lines)-i))
			break
		}
	}
	return strings.Join(lines, "\n")
}

// withoutValues drops the large values that the API server quotes between a field and what is wrong with it.
func withoutValues(line string) string {
	before, rest, found := strings.Cut(line, valuePrefix)
	if !found {
		return line
	}
	if end := valueEnd(rest); end > maxValueBytes {
		return before + withoutValues(strings.TrimPrefix(rest[end:], ": "))
	}
	return before + valuePrefix + withoutValues(rest)
}

// valueEnd returns the length of the value that text starts with, which is JSON or Go syntax.
func valueEnd(text string) int {
	depth, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ':' && depth == 0:
			return i
		}
	}
	return 0
}

// withoutMiddle keeps the start, which names the object, and the end, which usually names the cause.
func withoutMiddle(line string) string {
	if len(line) <= maxLineBytes {
		return line
	}
	const gap = " … "
	const part = (maxLineBytes - len(gap)) / 2
	return strings.ToValidUTF8(line[:part], "") + gap + strings.ToValidUTF8(line[len(line)-part:], "")
}

type abridgedError struct {
	message string
	cause   error
}

func (e *abridgedError) Error() string { return e.message }
func (e *abridgedError) Unwrap() error { return e.cause }
