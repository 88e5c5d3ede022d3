package template

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"text/template/parse"
)

// This file keeps values from the kubelet, which replaces $(NAME) by a variable and $$ by $ in some of a
// container's fields. The template's own $(NAME) is meant for it.

// output is rendered text that knows which of its bytes come from values.
type output struct {
	text string
	// values are in order, and do not overlap.
	values []span
}

type span struct{ start, end int }

func (o output) shiftedBy(offset int) []span {
	shifted := make([]span, len(o.values))
	for i, s := range o.values {
		shifted[i] = span{s.start + offset, s.end + offset}
	}
	return shifted
}

func (o output) isValue(position int) bool {
	i, _ := slices.BinarySearchFunc(o.values, position+1, func(s span, end int) int { return s.end - end })
	return i < len(o.values) && o.values[i].start <= position
}

// forKubelet returns the text from which the kubelet gets each value as it is. It doubles a $ only where that is
// needed, so that other text stays the same and replaces no pod.
func (o output) forKubelet() string {
	if !strings.Contains(o.text, "$") {
		return o.text
	}
	var escaped strings.Builder
	lastCloser := strings.LastIndexByte(o.text, ')')
	for i := 0; i < len(o.text); {
		length := 1
		switch rest := o.text[i:]; {
		case !strings.HasPrefix(rest, "$$") && !strings.HasPrefix(rest, "$("):
		case o.isValue(i) || o.isValue(i+1):
			escaped.WriteByte('$')
		case rest[1] == '(' && i < lastCloser:
			// The kubelet looks no further into a reference, such as the shell's $(cat file).
			length = strings.IndexByte(rest, ')') + 1
		default:
			length = 2
		}
		escaped.WriteString(o.text[i : i+length])
		i += length
	}
	return escaped.String()
}

// ownText says which parts of an action's result are the template's own.
type ownText struct {
	// dollar stands for the $ of a $( or $$ in a string literal, until the action is printed. It is random, so that
	// no value holds it, and empty if there is no such literal.
	dollar string
	// isEscaped says that the action escapes its result itself.
	isEscaped bool
}

// markOwnText must see the action's pipeline before it is instrumented.
func markOwnText(pipe *parse.PipeNode) ownText {
	own := ownText{isEscaped: escapesItself(pipe)}
	own.markLiterals(pipe, 0)
	return own
}

// carriers return the text of their arguments whole, if at all.
var carriers = nameSet(`default coalesce ternary and or print printf cat quote squote shellQuote toString trim`)

// markLiterals marks the literals that reach the pipeline's result through carriers alone.
func (own *ownText) markLiterals(pipe *parse.PipeNode, depth int) {
	if depth > maxNesting || len(pipe.Decl) > 0 {
		return
	}
	for _, cmd := range slices.Backward(pipe.Cmds) {
		args, name := cmd.Args, ""
		if function, isCall := args[0].(*parse.IdentifierNode); isCall {
			args, name = args[1:], function.Ident
		}
		if name == "printf" {
			args = args[:min(1, len(args))] // A format can cut or encode the other arguments.
		}
		if !carriers.Has(name) && (name != "" || len(args) > 1) {
			return
		}
		for _, arg := range args {
			switch arg := arg.(type) {
			case *parse.StringNode:
				if strings.Contains(arg.Text, "$") {
					own.dollar = cmp.Or(own.dollar, "y"+rand.Text()[:16])
					arg.Text = strings.NewReplacer("$$", own.dollar+"$", "$(", own.dollar+"(").Replace(arg.Text)
				}
			case *parse.PipeNode:
				own.markLiterals(arg, depth+1)
			}
		}
		if name == "printf" {
			return
		}
	}
}

// escapesItself reports whether the pipeline ends with `replace "$" "$$"`, or only quotes the result of that.
func escapesItself(pipe *parse.PipeNode) bool {
	for _, cmd := range slices.Backward(pipe.Cmds) {
		function, isCall := cmd.Args[0].(*parse.IdentifierNode)
		if !isCall {
			return false
		}
		if len(cmd.Args) > 1 || !quoters.Has(function.Ident) {
			return function.Ident == "replace" && len(cmd.Args) >= 3 && isString(cmd.Args[1], "$") && isString(cmd.Args[2], "$$")
		}
	}
	return false
}

var quoters = nameSet(`quote squote shellQuote`)

func isString(node parse.Node, text string) bool {
	literal, ok := node.(*parse.StringNode)
	return ok && literal.Text == text
}

// printed returns what an action has printed. All of it is a value, except for the marked parts of literals.
func (own *ownText) printed(text string) output {
	switch {
	case own.isEscaped:
		return output{text: text}
	case own.dollar == "":
		return output{text, []span{{0, len(text)}}}
	}
	parts := strings.Split(text, own.dollar)
	o, end := output{text: strings.Join(parts, "$"), values: []span{{0, len(parts[0])}}}, len(parts[0])
	for _, part := range parts[1:] {
		o.values = append(o.values, span{end + len("$("), end + len("$") + len(part)})
		end += len("$") + len(part)
	}
	return o
}
