package template

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// instrumenter adds calls of hooks to a program's trees. text/template has no limits of its own, and its missingkey
// option cannot tell testing a value from printing it; the hooks supply both.
type instrumenter struct {
	*program
	depth int
	err   error
	// callers lists the sites that call each template, whose size may not be known yet.
	callers map[string][]int
}

func instrument(p *program) error {
	in := instrumenter{program: p, callers: map[string][]int{}}
	sizes := map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(p.trees)) {
		before := p.steps
		in.list(p.trees[name].Root)
		sizes[name] = p.steps - before
	}
	for name, sites := range in.callers {
		for _, i := range sites {
			p.sites[i].steps = sizes[name]
		}
	}
	return in.err
}

// enter counts a node, and reports whether to go on into it. Each call is paired with one of leave.
func (in *instrumenter) enter() bool {
	in.steps++
	if in.depth++; in.depth > maxNesting {
		in.err = errTooNested
	}
	if in.steps > maxSteps {
		in.err = errTooManySteps
	}
	return in.err == nil
}

func (in *instrumenter) leave() { in.depth-- }

func (in *instrumenter) list(list *parse.ListNode) {
	defer in.leave()
	if !in.enter() || list == nil {
		return
	}
	nodes := make([]parse.Node, 0, len(list.Nodes))
	for _, node := range list.Nodes {
		in.steps++
		nodes = append(nodes, node)
		switch n := node.(type) {
		case *parse.ActionNode:
			in.action(n.Pipe)
		case *parse.IfNode:
			in.branch(&n.BranchNode)
		case *parse.WithNode:
			in.branch(&n.BranchNode)
		case *parse.RangeNode:
			s := siteOf(n.Pipe)
			s.steps = in.branch(&n.BranchNode)
			n.Pipe.Cmds = append(n.Pipe.Cmds, in.hook(hookRange, s))
		case *parse.TemplateNode:
			nodes = append(nodes, in.call(n))
		}
	}
	list.Nodes = nodes
}

func (in *instrumenter) action(pipe *parse.PipeNode) {
	if len(pipe.Decl) > 0 {
		in.pipe(pipe, false)
		return
	}
	s := siteOf(pipe)
	s.last, s.own = lastCallOf(pipe), markOwnText(pipe)
	in.pipe(pipe, true)
	pipe.Cmds = append(pipe.Cmds, in.hook(hookPrint, s))
}

// branch returns the steps in the body.
func (in *instrumenter) branch(n *parse.BranchNode) int {
	in.pipe(n.Pipe, false)
	before := in.steps
	in.list(n.List)
	body := in.steps - before
	in.list(n.ElseList)
	return body
}

// call hooks the start of a template call, and returns the node that marks its end.
func (in *instrumenter) call(n *parse.TemplateNode) parse.Node {
	s := site{pos: n.Pos}
	in.steps += len(n.Name) / bytesPerStep
	if n.Pipe == nil {
		n.Pipe = pipeOf(in.hook(hookEnter, s, &parse.NilNode{NodeType: parse.NodeNil}))
	} else {
		in.pipe(n.Pipe, false)
		n.Pipe.Cmds = append(n.Pipe.Cmds, in.hook(hookEnter, s))
	}
	in.callers[n.Name] = append(in.callers[n.Name], len(in.sites)-1)
	return &parse.IfNode{BranchNode: parse.BranchNode{
		NodeType: parse.NodeIf,
		Pipe:     pipeOf(in.hook(hookLeave, s)),
		List:     &parse.ListNode{NodeType: parse.NodeList},
	}}
}

// pipe checks each value on its way into a function. Needed says that the result must not be missing.
func (in *instrumenter) pipe(pipe *parse.PipeNode, needed bool) {
	defer in.leave()
	if !in.enter() {
		return
	}
	for _, variable := range pipe.Decl {
		in.steps += len(variable.Ident[0]) / bytesPerStep
	}
	var cmds []*parse.CommandNode
	for i, cmd := range pipe.Cmds {
		if in.err != nil {
			return
		}
		cmds = append(cmds, cmd)
		if i == len(pipe.Cmds)-1 {
			in.command(cmd, needed)
			break
		}
		hook := hookBefore(pipe.Cmds[i+1])
		if hook != "" {
			cmds = append(cmds, in.hook(hook, siteOf(cmd)))
		}
		in.command(cmd, hook == hookNeed || hook == hookPass)
	}
	pipe.Cmds = cmds
}

func (in *instrumenter) command(cmd *parse.CommandNode, needed bool) {
	hook := hookBefore(cmd)
	for i, arg := range cmd.Args {
		switch {
		case in.err != nil:
			return
		case i == 0:
			cmd.Args[i] = in.operand(arg, needed)
		case isLiteral(arg):
			cmd.Args[i] = in.operand(arg, false)
		case hook == "":
			// Parentheses turn null into missing, which fits a parameter of a map type.
			cmd.Args[i] = pipeOf(commandOf(in.operand(arg, false)))
		default:
			s := siteOf(arg)
			cmd.Args[i] = pipeOf(in.hook(hook, s, in.operand(arg, hook != hookCompare)))
		}
	}
}

// bytesPerStep makes long names and literals count, since they are hashed or compared at each use.
const bytesPerStep = 64

func (in *instrumenter) operand(node parse.Node, needed bool) parse.Node {
	if in.steps++; in.steps > maxSteps {
		in.err = errTooManySteps
	}
	switch n := node.(type) {
	case *parse.StringNode:
		in.steps += len(n.Text) / bytesPerStep
	case *parse.PipeNode:
		in.pipe(n, needed)
	case *parse.IdentifierNode:
		if strings.HasPrefix(n.Ident, hookPrefix) {
			in.err = undefinedFunction(n.Ident)
		}
		if n.Ident == "index" && needed {
			n.Ident = hookIndex
		}
		in.funcs[n.Ident] = true
	case *parse.FieldNode:
		path := n.Ident[1:]
		n.Ident = n.Ident[:1]
		in.steps += len(n.Ident[0]) / bytesPerStep
		return in.chain(n, path)
	case *parse.VariableNode:
		path := n.Ident[1:]
		n.Ident = n.Ident[:1]
		in.steps += len(n.Ident[0]) / bytesPerStep
		return in.chain(n, path)
	case *parse.ChainNode:
		return in.chain(in.operand(n.Node, false), n.Field)
	}
	return node
}

// chain rewrites .a.b as (.a).b. In that form a null .a gives a missing .b, as an absent .a does, and not an error.
func (in *instrumenter) chain(node parse.Node, path []string) parse.Node {
	if len(path) > maxNesting {
		in.err = errTooNested
		return node
	}
	for _, name := range path {
		in.steps += 1 + len(name)/bytesPerStep
		if node.Type() != parse.NodePipe {
			node = pipeOf(commandOf(node))
		}
		node = &parse.ChainNode{NodeType: parse.NodeChain, Pos: node.Position(), Node: node, Field: []string{name}}
	}
	return node
}

// hook returns a call of the named hook, with the site's index as its first argument.
func (in *instrumenter) hook(name string, s site, args ...parse.Node) *parse.CommandNode {
	in.funcs[name] = true
	index := len(in.sites)
	in.sites = append(in.sites, s)
	return commandOf(append([]parse.Node{
		parse.NewIdentifier(name).SetPos(s.pos),
		&parse.NumberNode{NodeType: parse.NodeNumber, Pos: s.pos, IsInt: true, Int64: int64(index), Text: strconv.Itoa(index)},
	}, args...)...)
}

// hookBefore names the hook, if any, that the arguments of cmd pass through.
func hookBefore(cmd *parse.CommandNode) string {
	function, ok := cmd.Args[0].(*parse.IdentifierNode)
	switch {
	case !ok || function.Ident == "call":
		return hookPass
	case comparisons.Has(function.Ident):
		return hookCompare
	case testers.Has(function.Ident):
		return ""
	default:
		return hookNeed
	}
}

func lastCallOf(pipe *parse.PipeNode) lastCall {
	args := pipe.Cmds[len(pipe.Cmds)-1].Args
	last := lastCall{width: -1}
	switch head := args[0].(type) {
	case *parse.PipeNode:
		return lastCallOf(head)
	case *parse.IdentifierNode:
		last.name = head.Ident
	}
	if len(args) > 1 {
		if n, ok := args[1].(*parse.NumberNode); ok && n.IsInt {
			last.width = int(n.Int64)
		}
	}
	return last
}

// siteOf must see the node before it is instrumented.
func siteOf(node parse.Node) site {
	return site{pos: node.Position(), expression: fmt.Sprintf("%.100s", node)}
}

func isLiteral(node parse.Node) bool {
	t := node.Type()
	return t == parse.NodeString || t == parse.NodeNumber || t == parse.NodeBool || t == parse.NodeNil
}

func commandOf(args ...parse.Node) *parse.CommandNode {
	return &parse.CommandNode{NodeType: parse.NodeCommand, Pos: args[0].Position(), Args: args}
}

func pipeOf(cmd *parse.CommandNode) *parse.PipeNode {
	return &parse.PipeNode{NodeType: parse.NodePipe, Pos: cmd.Pos, Cmds: []*parse.CommandNode{cmd}}
}
