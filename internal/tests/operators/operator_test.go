package operators_test

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

type owner = fixture.Owner

// choices has the values that each setting can take.
type choices map[string][]string

// feature is a part of a graph.
type feature struct {
	name string
	// code has the settings that the operator's author chooses once, and spec those that differ between specs.
	code, spec choices
	// rises names the settings of the spec that can only go up.
	rises []string
	// hasDestroy says that the feature cannot just leave the graph.
	hasDestroy bool
	// staysInPlace says that the feature cannot move to another target.
	staysInPlace bool
	// invalid has settings that a hostile or careless tenant may choose.
	invalid choices
	given   func(namespace string) []client.Object
	except  []operatortest.Exception
	add     func(p *part)
}

// operator is one that has been drawn.
type operator struct {
	seed     uint64
	features []feature
	// code has the settings of the reconciler and of the features, the latter as "feature.setting".
	code           map[string]string
	specs, invalid []*owner

	mu sync.Mutex
	// buckets is what the operator has made outside Kubernetes.
	buckets sets.Set[string]
}

var (
	onceIn3 = []string{"", "", "true"}
	onceIn4 = []string{"", "", "", "true"}
	onceIn2 = []string{"", "true"}

	reconcilerChoices = choices{
		"approval": onceIn3, "window": onceIn4, "turns": onceIn3, "sharded": {"", "", "", "", "", "true"}, "controllers": {"1", "1", "1", "2"},
		"owners": {"1", "1", "2"}, "workers": {"1", "4"},
	}
	// Every feature has these in its spec.
	nodeChoices = choices{"state": {"on", "on", "on", "on", "off", "absent"}, "form": {"plain", "plain", "plain", "lazy", "nested", "wrapped"}}
)

func draw(seed uint64) *operator {
	r := rand.New(rand.NewPCG(seed, 0))
	op := &operator{seed: seed, code: map[string]string{}, buckets: sets.New[string]()}
	fill := func(into map[string]string, prefix string, from choices, chance float64) {
		for _, name := range slices.Sorted(maps.Keys(from)) {
			if r.Float64() < chance {
				into[prefix+name] = from[name][r.IntN(len(from[name]))]
			}
		}
	}
	fill(op.code, "", reconcilerChoices, 1)
	// The seed chooses the first feature, so that a few operators in a row have all.
	op.features = []feature{features[seed%uint64(len(features))]}
	for _, i := range r.Perm(len(features))[:1+r.IntN(3)] {
		if features[i].name != op.features[0].name {
			op.features = append(op.features, features[i])
		}
	}
	for _, f := range op.features {
		fill(op.code, f.name+".", f.code, 1)
	}

	spec, chance := map[string]string{}, 1.0
	for i := range 2 + r.IntN(2) {
		before := spec
		spec = maps.Clone(before)
		spec["revision"] = fmt.Sprint(i)
		for _, f := range op.features {
			fill(spec, f.name+".", f.spec, chance)
			fill(spec, f.name+".", nodeChoices, chance)
			for _, name := range f.rises {
				spec[f.name+"."+name] = max(spec[f.name+"."+name], before[f.name+"."+name])
			}
		}
		op.specs, chance = append(op.specs, &owner{Spec: spec}), 0.6
	}
	op.drawTargets()
	op.drawLifecycle()
	for _, f := range op.features {
		if f.invalid != nil {
			hostile := maps.Clone(op.specs[0].Spec)
			fill(hostile, f.name+".", f.invalid, 1)
			hostile[f.name+".state"] = "on"
			op.invalid = append(op.invalid, &owner{Spec: hostile})
		}
	}
	return op
}

func (op *operator) String() string {
	show := func(settings map[string]string) string {
		var texts []string
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			if settings[name] != "" {
				texts = append(texts, name+"="+settings[name])
			}
		}
		return strings.Join(texts, " ")
	}
	text := "The operator: " + show(op.code)
	for i, spec := range op.specs {
		text += fmt.Sprintf("\nSpecs[%d]: %s", i, show(spec.Spec))
	}
	return text
}

func (op *operator) subject() operatortest.Subject[*owner] {
	s := operatortest.Subject[*owner]{
		Options: func() reconciler.Options[*owner] { return op.options(0) },
		Specs:   op.specs, Invalid: op.invalid, Allows: op.allows,
		Owners: len(op.owners()), Sharded: op.code["sharded"] != "",
		Seed: op.seed, Random: 1,
		External: func() []string {
			op.mu.Lock()
			defer op.mu.Unlock()
			return sets.List(op.buckets)
		},
		ClearExternal: func() { op.withBuckets(func(b sets.Set[string]) { b.Clear() }) },
		Given: func(namespace string) (given []client.Object) {
			for _, f := range op.features {
				if f.given == nil {
					continue
				}
				for _, name := range sets.List(op.placesOf(f)) {
					given = append(given, f.given(namespace+places[name].suffix)...)
				}
			}
			return given
		},
	}
	if op.code["controllers"] == "2" {
		s.Others = func() []reconciler.Options[*owner] { return []reconciler.Options[*owner]{op.options(1)} }
	}
	for _, f := range op.features {
		s.Except = append(s.Except, f.except...)
	}
	return s
}

func (op *operator) owners() []string {
	if op.code["owners"] == "2" {
		return []string{"owner1", "owner2"}
	}
	return []string{"owner1"}
}

func (op *operator) withBuckets(change func(sets.Set[string])) {
	op.mu.Lock()
	defer op.mu.Unlock()
	change(op.buckets)
}

func (op *operator) allows(earlier, later *owner) bool {
	return !slices.ContainsFunc(op.features, func(f feature) bool {
		// A migration refuses to carry the claim of a component that is switched off.
		isCarried := op.code[f.name+".carried"] != "" || op.code[f.name+".claim"] != ""
		if state := later.Spec[f.name+".state"]; isCarried && earlier.Spec[f.name+".state"] == "on" && (state == "off" || state == "absent" && f.hasDestroy) {
			return true
		}
		return slices.ContainsFunc(f.rises, func(name string) bool { return later.Spec[f.name+"."+name] < earlier.Spec[f.name+"."+name] })
	})
}

// options returns those of the nth controller. Two controllers take the features in turn.
func (op *operator) options(n int) reconciler.Options[*owner] {
	opts := reconciler.Options[*owner]{
		For: &owner{}, Conditions: func(o *owner) *[]metav1.Condition { return &o.Status.Conditions },
		// An extension's BackupEntry has no namespace.
		ClusterWideState: op.code["backups.kind"] == "extension" || op.hasPlace(place.isBeyondState),
		Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
			op.nameConfigTargets(s)
			g := component.NewGraph()
			if n == 0 {
				g.Add("revision", resources.New(s, resources.Values{Name: "revision", Objects: []client.Object{fixture.ConfigMap(s.Name("revision"), "n", o.Spec["revision"])}}))
			}
			for i, f := range op.features {
				if op.code["controllers"] == "1" || i%2 == n {
					(&part{ctx: ctx, op: op, feature: f, scope: s, owner: o, graph: g}).build()
				}
			}
			return g, nil
		},
	}
	if n == 0 {
		opts.Nodes = func(o *owner) *[]reconciler.NodeStatus { return &o.Status.Nodes }
	} else {
		opts.Name, opts.Finalizer, opts.ConditionType, opts.Scope = "second", "example.com/second", "SecondReady", []kube.ScopeOption{kube.WithName("second")}
	}
	if op.code["workers"] == "4" {
		opts.Controller.MaxConcurrentReconciles = 4
	}
	if op.code["approval"] != "" {
		opts.Restarts.NeedsApproval = func(*owner) bool { return true }
	}
	if op.code["window"] != "" {
		opts.Restarts.Window = func(*owner) *reconciler.Window {
			return &reconciler.Window{Schedule: "0 3 * * *", TimeZone: "Asia/Tokyo", Duration: metav1.Duration{Duration: 20 * time.Minute}}
		}
	}
	if op.code["turns"] != "" {
		opts.Restarts.MaxConcurrent = 1
	}
	op.addLifecycle(&opts, n)
	return opts
}

// part is one feature in one reconcile.
type part struct {
	ctx     context.Context // A part lives for one call of Build.
	op      *operator
	feature feature
	scope   *kube.Scope
	owner   *owner
	graph   *component.Graph
}

// get returns a setting of the code or of the spec.
func (p *part) get(setting string) string {
	name := p.feature.name + "." + setting
	return p.op.code[name] + p.owner.Spec[name]
}

func (p *part) is(setting string) bool { return p.get(setting) != "" }

func (p *part) number(setting string) int32 { return int32(p.get(setting)[0] - '0') }

// name returns one for an object of the feature.
func (p *part) name(suffix string) string {
	return p.scope.Name(strings.TrimSuffix(p.feature.name+"-"+suffix, "-"))
}

// image differs between features, so that one can break alone.
func (p *part) image() string { return p.feature.name + ":" + p.get("image") }

func (p *part) build() {
	if p.get("state") == "absent" && !p.feature.hasDestroy {
		return
	}
	if name := p.get("target"); name != "" {
		p.scope = p.scope.In(name, places[name].target(p.owner.Namespace))
	}
	if p.get("form") == "nested" {
		outer := p.graph
		p.graph = component.NewGraph()
		defer outer.Add(p.feature.name, p.graph)
	}
	p.feature.add(p)
}

// traced is a wrapper as an author writes one.
type traced struct{ component.Wrapper }

func (w traced) Deploy(ctx context.Context) error {
	logr.FromContextOrDiscard(ctx).V(1).Info("Deploying")
	return w.Wrapper.Deploy(ctx)
}

func (w traced) Restore(ctx context.Context, state *component.State) error {
	logr.FromContextOrDiscard(ctx).V(1).Info("Restoring")
	return w.Wrapper.Restore(ctx, state)
}

// add adds a node in the form and the state that the spec has chosen.
func (p *part) add(name string, build func() component.Deployer, after ...component.Dependency) *component.Node {
	switched := func() component.Deployer {
		c := build()
		if p.get("form") == "wrapped" {
			c = traced{component.Wrapper{Inner: c}}
		}
		if p.get("state") != "on" {
			c = component.When(false, c)
		}
		return c
	}
	if name = p.feature.name + "-" + name; p.get("form") == "lazy" {
		return p.graph.AddLazy(name, func(context.Context) (component.Deployer, error) { return switched(), nil }, after...)
	}
	return p.graph.Add(name, switched(), after...)
}

// addObjects adds a node of package resources.
func (p *part) addObjects(name string, policy kube.Policy, objects []client.Object, after ...component.Dependency) *component.Node {
	return p.add(name, func() component.Deployer {
		return resources.New(p.scope, resources.Values{Name: p.feature.name + "-" + name, Objects: objects, Policy: policy})
	}, after...)
}
