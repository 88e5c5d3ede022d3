package operators_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/kube"
)

// place is a kind of target.
type place struct {
	// suffix is added to the owner's namespace. Without one, the target has the default namespace.
	suffix, account, secret string
	hasConfig               bool
}

// places has the values of a feature's setting "target", which are the names of the targets too.
var places = map[string]place{
	"beside":  {suffix: "-beside"},
	"tenant":  {suffix: "-tenant", account: "deployer"},
	"account": {account: "deployer"},
	"shoot":   {suffix: "-shoot", secret: "shoot"},
	"guest":   {suffix: "-guest", secret: "shoot", account: "deployer"},
	"twin":    {secret: "twin"},
	"direct":  {suffix: "-direct", hasConfig: true},
}

var adminConfig = sync.OnceValue(func() *rest.Config { return cp.Config() })

func (p place) target(ownerNamespace string) kube.Target {
	t := kube.Target{KubeconfigSecret: p.secret, ServiceAccount: p.account}
	if p.suffix != "" {
		t.Namespace = ownerNamespace + p.suffix
	}
	if p.hasConfig {
		t.Config = adminConfig()
	}
	return t
}

// isBeyondState holds for a target whose data the readers of the owner's namespace cannot reach.
func (p place) isBeyondState() bool { return p.suffix != "" && p.secret == "" }

// drawTargets gives every second operator two places. A feature stays in one of them, or moves between specs.
func (op *operator) drawTargets() {
	if op.seed%2 == 1 {
		return
	}
	r, names := rand.New(rand.NewPCG(op.seed, 1)), slices.Sorted(maps.Keys(places))
	// The seed chooses the first place, so that a few operators in a row have all.
	chosen := []string{names[op.seed/2%uint64(len(names))], names[r.IntN(len(names))], ""}
	// All clusters are one control plane, so a move to another cluster needs another namespace.
	apart := slices.DeleteFunc(slices.Clone(chosen), func(name string) bool { return places[name].secret != "" && places[name].suffix == "" })
	for i, f := range op.features {
		if i == 0 || f.hasDestroy || f.staysInPlace || r.IntN(3) == 0 {
			op.code[f.name+".target"] = chosen[i*r.IntN(len(chosen))%len(chosen)]
			continue
		}
		for _, spec := range op.specs {
			spec.Spec[f.name+".target"] = apart[r.IntN(len(apart))]
		}
	}
}

// placesOf returns those in which a feature is under some spec, with "" for the owner's own scope.
func (op *operator) placesOf(f feature) sets.Set[string] {
	names := sets.New[string]()
	for _, spec := range op.specs {
		names.Insert(cmp.Or(op.code[f.name+".target"], spec.Spec[f.name+".target"]))
	}
	return names
}

func (op *operator) hasPlace(matches func(place) bool) bool {
	return slices.ContainsFunc(op.features, func(f feature) bool {
		return slices.ContainsFunc(op.placesOf(f).UnsortedList(), func(name string) bool { return matches(places[name]) })
	})
}

// nameConfigTargets names them also when they have no components. A record cannot hold a Config, so nothing else empties them.
func (op *operator) nameConfigTargets(s *kube.Scope) {
	for _, f := range op.features {
		for name := range op.placesOf(f) {
			if places[name].hasConfig {
				s.In(name, places[name].target(s.Namespace()))
			}
		}
	}
}
