package fields

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pmezard/go-difflib/difflib"
)

// Diff returns one line per field that differs, sorted by path: "+" for added, "-" for removed and "~" for
// changed. A changed text of several lines, or a list that holds one, is shown as an indented line diff below
// its path. The values of the paths for which masked holds are not shown.
func Diff(before, after Map, masked func(path string) bool) string {
	was, is := Map{}, Map{}
	flatten(was, "", "", before)
	flatten(is, "", "", after)
	paths := maps.Clone(was)
	maps.Copy(paths, is)

	var b strings.Builder
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		from, to := asJSON(was[path]), asJSON(is[path])
		if from == to {
			continue
		}
		hidden := masked(path)
		if hidden {
			from, to = "(hidden)", "(hidden)"
		}
		switch {
		case was[path] == nil:
			fmt.Fprintf(&b, "+ %s: %s\n", path, to)
		case is[path] == nil:
			fmt.Fprintf(&b, "- %s: %s\n", path, from)
		case !hidden && (hasLines(was[path]) || hasLines(is[path])):
			fmt.Fprintf(&b, "~ %s:\n%s", path, lineDiff(was[path], is[path]))
		default:
			fmt.Fprintf(&b, "~ %s: %s -> %s\n", path, from, to)
		}
	}
	return b.String()
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was decoded from JSON.
	return strings.TrimSpace(text.String())
}

// hasLines reports whether value is a text of several lines, or a list that holds one.
func hasLines(value any) bool {
	text, _ := value.(string)
	items, _ := value.([]any)
	return strings.Contains(text, "\n") || slices.ContainsFunc(items, hasLines)
}

func lineDiff(before, after any) string {
	// The only errors are those of a writer, and this one writes to memory.
	diff, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: linesOf(before), B: linesOf(after), Context: 1})
	var b strings.Builder
	for line := range strings.Lines(diff) {
		b.WriteString("    " + escapeControls(line))
	}
	return b.String()
}

// linesOf returns the lines of a text as they are. A list has a line of JSON for each item, except that an item of
// several lines follows a "|", as in YAML.
func linesOf(value any) []string {
	switch value := value.(type) {
	case string:
		return difflib.SplitLines(value)
	case []any:
		var lines []string
		for _, item := range value {
			if hasLines(item) {
				lines = append(append(lines, "|\n"), linesOf(item)...)
			} else {
				lines = append(lines, asJSON(item)+"\n")
			}
		}
		return lines
	default:
		return []string{asJSON(value) + "\n"}
	}
}

// escapeControls escapes only what a terminal would act on, so that a Secret's value can still be found in the line.
func escapeControls(line string) string {
	var b strings.Builder
	for _, r := range line {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func flatten(into Map, path, name string, value any) {
	content, isMap := value.(Map)
	items, _ := value.([]any)
	switch {
	case isMap && name != "emptyDir":
		for key, child := range content {
			flatten(into, strings.TrimPrefix(path+"."+key, "."), key, child)
		}
	case slices.ContainsFunc(items, func(item any) bool { _, isMap := item.(Map); return isMap }):
		for i, item := range items {
			label := fmt.Sprintf("[%d]", i)
			if key := KeyOf(name, item); len(key) > 0 && Index(items, key) == i {
				label = Element(key).String()
			}
			flatten(into, path+label, "", item)
		}
	case value != nil:
		into[path] = value
	}
}
