package template

import (
	"strings"
	"text/template/parse"
)

// mainTree names the template proper, among those that it defines.
const mainTree = "<main>"

// program is a parsed template with hooks in its trees. It is shared between calls, and never changes.
type program struct {
	trees map[string]*parse.Tree
	// sites are the places that hooks report about, by index.
	sites []site
	// funcs are the names that the trees call, hooks included.
	funcs map[string]bool
	// steps is the size of all trees.
	steps int
	// parts is set if the template is only text and fields, as most are.
	parts []part
}

// site is what a hook knows about its place in the source.
type site struct {
	pos parse.Pos
	// expression is the source of the value in question.
	expression string
	// steps is the size of the loop body or template that is about to run.
	steps int
	last  lastCall
	own   ownText
}

// lastCall is the function that an action ends with.
type lastCall struct {
	name string
	// width is its first argument if that is a literal count, or else negative.
	width int
}

// part is literal text, or a field's path.
type part struct {
	text string
	path []string
}

func compile(source string) (*program, error) {
	if len(source) > maxSource {
		return nil, errSourceTooLong
	}
	if strings.Count(source, "{{") > maxActions {
		return nil, errTooManyActions
	}
	if strings.Count(source, ":=") > maxDeclarations || strings.Count(source, "$") > maxVariableUses {
		return nil, errTooManyVariables
	}
	p := &program{trees: map[string]*parse.Tree{}, funcs: map[string]bool{}}
	tree := parse.New(mainTree)
	// Functions differ from call to call, so they are looked up when the program runs.
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(source, "", "", p.trees); err != nil {
		return nil, reword(err)
	}
	if len(p.trees) == 1 {
		p.parts = partsOf(p.trees[mainTree].Root)
	}
	if err := instrument(p); err != nil {
		return nil, err
	}
	return p, nil
}

func partsOf(root *parse.ListNode) []part {
	var parts []part
	for _, node := range root.Nodes {
		if text, ok := node.(*parse.TextNode); ok {
			parts = append(parts, part{text: string(text.Text)})
			continue
		}
		action, ok := node.(*parse.ActionNode)
		if !ok || len(action.Pipe.Decl) > 0 || len(action.Pipe.Cmds) > 1 || len(action.Pipe.Cmds[0].Args) > 1 {
			return nil
		}
		field, ok := action.Pipe.Cmds[0].Args[0].(*parse.FieldNode)
		if !ok {
			return nil
		}
		parts = append(parts, part{path: field.Ident})
	}
	return parts
}
