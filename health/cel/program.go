package cel

import (
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/ext"
)

const (
	// costLimit is what Kubernetes allows one validation rule.
	costLimit = 1_000_000
	// maxValueSize bounds what a value holds at any depth, in items, or for a text in bytes. It leaves room for
	// the largest object that a server stores.
	maxValueSize = 4 << 20
	bytesPerCost = 10
)

var environment = sync.OnceValues(func() (*cel.Env, error) {
	text, texts := cel.StringType, cel.ListType(cel.StringType)
	return cel.NewEnv(
		cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true), cel.DefaultUTCTimeZone(true),
		ext.Strings(), ext.Sets(), ext.Encoders(),
		// A cost is counted after the call, which is too late for those whose result is a product of two sizes.
		cel.Function("replace",
			cel.MemberOverload("string_replace_string_string", []*cel.Type{text, text, text}, text, cel.FunctionBinding(replace)),
			cel.MemberOverload("string_replace_string_string_int", []*cel.Type{text, text, text, cel.IntType}, text, cel.FunctionBinding(replace))),
		cel.Function("join", cel.MemberOverload("list_join_string", []*cel.Type{texts, text}, text, cel.BinaryBinding(join))),
	)
})

// compile checks no types, since the variables differ from object to object.
func compile(source string) (cel.Program, error) {
	env, err := environment()
	if err != nil {
		return nil, err
	}
	parsed, issues := env.Parse(source)
	if problems := issues.Errors(); len(problems) > 0 {
		at := problems[0].Location
		if at.Line() < 1 {
			return nil, fmt.Errorf("%.300s", problems[0].Message)
		}
		return nil, fmt.Errorf("line %d, column %d: %.300s", at.Line(), at.Column()+1, problems[0].Message)
	}
	return env.Program(parsed, cel.CostTracking(sizeCost{}), cel.CostLimit(costLimit), cel.MemoryLimit(maxValueSize))
}

// sizeCost prices a call by the size of its values. Without a type check, cel-go would count each call as one.
type sizeCost struct{}

func (sizeCost) CallCost(function, _ string, args []ref.Val, result ref.Val) *uint64 {
	cost := 1 + size(result)
	switch {
	case function == "size", function == "_+_" && result.Type() == types.ListType: // Neither walks its list.
		return new(uint64(1))
	case len(args) == 2 && (function == "matches" || strings.HasPrefix(function, "sets.")):
		cost += (1 + size(args[0])) * (1 + size(args[1]))
	default:
		for _, arg := range args {
			cost += size(arg)
		}
	}
	return &cost
}

func size(value ref.Val) uint64 {
	switch v := value.(type) {
	case types.String:
		return uint64(len(v)) / bytesPerCost
	case types.Bytes:
		return uint64(len(v)) / bytesPerCost
	case traits.Sizer:
		items, _ := v.Size().(types.Int)
		return uint64(max(items, 0))
	default:
		return 0
	}
}

func replace(args ...ref.Val) ref.Val {
	text, old, replacement := asText(args[0]), asText(args[1]), asText(args[2])
	count := strings.Count(text, old)
	if limit, given := args[len(args)-1].(types.Int); given && limit >= 0 {
		count = min(count, int(limit))
	}
	if count*len(replacement) > maxValueSize {
		return types.NewErr("the result of replace exceeds the limit of %d bytes", maxValueSize)
	}
	return types.String(strings.Replace(text, old, replacement, count))
}

func join(list, separator ref.Val) ref.Val {
	var joined strings.Builder
	items, _ := list.(traits.Lister)
	for i, it := 0, items.Iterator(); it.HasNext() == types.True; i++ {
		item, isText := it.Next().(types.String)
		if !isText {
			return types.NewErr("join takes a list of strings")
		}
		if i > 0 {
			joined.WriteString(asText(separator))
		}
		if joined.WriteString(string(item)); joined.Len() > maxValueSize {
			return types.NewErr("the result of join exceeds the limit of %d bytes", maxValueSize)
		}
	}
	return types.String(joined.String())
}

func asText(value ref.Val) string {
	text, _ := value.(types.String)
	return string(text)
}
