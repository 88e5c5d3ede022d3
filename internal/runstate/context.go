package runstate

import "context"

// values is a context with both the mode and the position. The engine asks for them at every turn, and so finds them in
// the nearest of its contexts.
type values struct {
	context.Context
	mode     Mode
	position Position
}

type valuesKey struct{}

var none = &values{}

func (v *values) Value(key any) any {
	if key == (valuesKey{}) {
		return v
	}
	return v.Context.Value(key)
}

func valuesOf(ctx context.Context) *values {
	if found, ok := ctx.Value(valuesKey{}).(*values); ok {
		return found
	}
	return none
}

func derive(ctx context.Context) *values {
	next := *valuesOf(ctx)
	next.Context = ctx
	return &next
}
