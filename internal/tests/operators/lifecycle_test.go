package operators_test

import (
	"maps"
	"math/rand/v2"

	"github.com/deploykit/deploykit/reconciler"
)

// drawLifecycle gives every third operator a hibernated copy of one of its specs, and every second one protected specs.
func (op *operator) drawLifecycle() {
	r := rand.New(rand.NewPCG(op.seed, 2))
	if op.seed%3 == 2 {
		op.code["hibernates"] = "true"
		spec := maps.Clone(op.specs[r.IntN(len(op.specs))].Spec)
		spec["hibernated"] = "true"
		op.specs = append(op.specs, &owner{Spec: spec})
	}
	if op.seed%4 >= 2 {
		op.code["protects"] = "true"
		for _, spec := range op.specs {
			spec.Spec["protected"] = []string{"", "production", "production"}[r.IntN(3)]
		}
	}
}

// addLifecycle lets only the first controller protect, which must hold for the second too.
func (op *operator) addLifecycle(opts *reconciler.Options[*owner], controller int) {
	if op.code["hibernates"] != "" {
		opts.Hibernated = func(o *owner) bool { return o.Spec["hibernated"] != "" }
	}
	if op.code["protects"] != "" && controller == 0 {
		opts.DeletionProtection = func(o *owner) string { return o.Spec["protected"] }
	}
}
