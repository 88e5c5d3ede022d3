package judge

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// Install is what a spec gives in an empty namespace.
type Install struct {
	// Objects has those that the operator's code is about, and the claims of its StatefulSets, by their steady names.
	Objects witness.World
	// Images has those of all pods that have run, except the pods of what was given.
	Images sets.Set[string]

	fields map[witness.Key]fields
	// generated has the fields that differ between two installs.
	generated map[witness.Key]sets.Set[string]
	// marks has deploykit's annotations, as far as both installs agree on them.
	marks map[witness.Key]map[string]string
	// written has what was written at any time, also if it has gone since.
	written witness.World
}

// steadyKey is the same in each run, also for a name with random text.
func (op *Operator) steadyKey(o *witness.Object) witness.Key {
	key := o.Key()
	if prefix := o.GetGenerateName(); prefix != "" && o.GetKind() != "Pod" {
		key.Name = prefix + "*"
	}
	key.Name = objects.Steady(key.Name, op.Volatile)
	return key
}

// comparable leaves out what is derived, and numbers the objects that have one steady name.
func (op *Operator) comparable(world witness.World) witness.World {
	steady := witness.World{}
	for _, o := range world.Sorted() {
		if !op.isDeclared(o) && (o.GetKind() != claimKind || len(o.GetOwnerReferences()) > 0 && o.GetOwnerReferences()[0].Kind == "Pod") {
			continue
		}
		key := op.steadyKey(o)
		for name, n := key.Name, 2; steady[key] != nil; n++ {
			key.Name = fmt.Sprintf("%s (%d)", name, n)
		}
		steady[key] = o
	}
	return steady
}

// Learn adds the next spec, from the ends of two installs and the changes during them.
func (op *Operator) Learn(first, second witness.World, changes []witness.Change) (findings []Finding) {
	in := &Install{
		Objects: op.comparable(second), Images: sets.New[string](),
		fields: map[witness.Key]fields{}, generated: map[witness.Key]sets.Set[string]{}, written: witness.World{}, marks: map[witness.Key]map[string]string{},
	}
	op.Installs = append(op.Installs, in)
	earlier := op.comparable(first)
	for _, key := range slices.SortedFunc(maps.Keys(in.Objects), witness.Key.Compare) {
		in.fields[key] = op.fieldsOf(in.Objects[key])
		if twin := earlier[key]; twin != nil {
			in.generated[key] = sets.New(in.fields[key].differences(op.fieldsOf(twin))...)
			in.marks[key] = in.Objects[key].GetAnnotations()
			maps.DeleteFunc(in.marks[key], func(name, value string) bool {
				return !strings.HasPrefix(name, "deploykit.io/") || twin.GetAnnotations()[name] != value || name == "deploykit.io/not-after" || name == "deploykit.io/handed-out-at"
			})
		} else if !IsRun(in.Objects[key]) {
			findings = append(findings, find(SameAsFresh, key, "is in one fresh install and not in the other; if its name is random, set Subject.Volatile"))
		}
	}
	for _, c := range changes {
		in.written[op.steadyKey(c.Latest())] = c.Latest()
		if pod := asPod(c.Latest()); pod != nil {
			for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
				if !strings.Contains(textOf(op.Given), fmt.Sprintf("%q", container.Image)) {
					in.Images.Insert(container.Image)
				}
			}
		}
	}
	return findings
}

// textOf returns the JSON of all objects but Secrets.
func textOf(world witness.World) string {
	var b strings.Builder
	for _, o := range world {
		if o.GetKind() != "Secret" {
			b.WriteString(o.Text())
		}
	}
	return b.String()
}

// IsGenerated reports whether installs of one spec differ in a key of an object's data.
func (op *Operator) IsGenerated(o *witness.Object, key string) bool {
	return op.varies(op.steadyKey(o), pathTo("data", key))
}

func (op *Operator) varies(key witness.Key, path string) bool {
	return slices.ContainsFunc(op.Installs, func(in *Install) bool { return in.generated[key].Has(path) })
}

// HasGenerated reports whether an object has a value that would not come back.
func (op *Operator) HasGenerated(o *witness.Object) bool {
	return slices.ContainsFunc(op.Installs, func(in *Install) bool { return in.generated[op.steadyKey(o)].Len() > 0 })
}

// Compare returns how the world differs from a fresh install of a spec.
func (op *Operator) Compare(spec int, world witness.World) (findings []Finding) {
	in, now := op.Installs[spec], op.comparable(world)
	for _, key := range slices.SortedFunc(maps.Keys(in.Objects), witness.Key.Compare) {
		switch fresh, o := in.Objects[key], now[key]; {
		case IsRun(fresh):
		case o == nil:
			findings = append(findings, find(SameAsFresh, key, "is missing"))
		case key.Kind == claimKind:
			if size, least := sizeOf(o.Object), sizeOf(fresh.Object); size.Cmp(least) < 0 {
				findings = append(findings, find(SameAsFresh, key, "has %s, where a fresh install has %s", &size, &least))
			}
		default:
			differences := op.compareFields(SameAsFresh, key, op.fieldsOf(o), in.fields[key], "a fresh install has")
			findings = append(findings, slices.DeleteFunc(differences, func(f Finding) bool { return f.Field == "spec.replicas" && isAutoscaled(o, world) })...)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(now), witness.Key.Compare) {
		if o := now[key]; in.Objects[key] == nil && !IsRun(o) && !IsData(o) && !IsKept(o) && op.Given[o.Key()] == nil {
			findings = append(findings, find(SameAsFresh, key, "is there, but not in a fresh install"))
		}
	}
	return findings
}

func isAutoscaled(o *witness.Object, world witness.World) bool {
	return slices.ContainsFunc(world.Sorted(), func(scaler *witness.Object) bool {
		return scaler.Field("spec", "scaleTargetRef", "kind") == o.GetKind() && scaler.Field("spec", "scaleTargetRef", "name") == o.GetName()
	})
}

func (op *Operator) compareFields(promise string, key witness.Key, got, want fields, source string) (findings []Finding) {
	for _, path := range got.differences(want) {
		_, isWanted := want[path]
		if _, has := got[path]; op.varies(key, path) && (has || !isWanted) { // A generated value outlives its generator.
			continue
		}
		finding := find(promise, key, "has %s at %s, where %s %s", got.show(path), path, source, want.show(path))
		finding.Field = path
		findings = append(findings, finding)
	}
	return findings
}

func sizeOf(claim objects.Map) resource.Quantity {
	f := fields{}
	f.add("", claim)
	size, _ := resource.ParseQuantity(f["spec.resources.requests.storage"]) // The server has checked it.
	return size
}

// Differ reports whether fresh installs of two specs can be told apart.
func (op *Operator) Differ(one, other int) bool {
	a, b := op.Installs[one], op.Installs[other]
	for key := range sets.KeySet(a.written).Union(sets.KeySet(b.written)).Union(sets.KeySet(a.Objects)).Union(sets.KeySet(b.Objects)) {
		x, y := a.lastVersion(key), b.lastVersion(key)
		switch {
		case x != nil && !op.isDeclared(x), y != nil && !op.isDeclared(y):
		case x == nil || y == nil, marksDiffer(a.marks[key], y), marksDiffer(b.marks[key], x):
			return true
		case slices.ContainsFunc(op.fieldsOf(x).differences(op.fieldsOf(y)), func(path string) bool { return !op.varies(key, path) }):
			return true
		}
	}
	return false
}

// marksDiffer sees what only deploykit's annotations show, such as a policy, or the key of a run or a rotation.
func marksDiffer(marks map[string]string, o *witness.Object) bool {
	for name, value := range marks {
		if o.GetAnnotations()[name] != value {
			return true
		}
	}
	return false
}

func (in *Install) lastVersion(key witness.Key) *witness.Object {
	if o := in.Objects[key]; o != nil {
		return o
	}
	return in.written[key]
}

// Shrinks reports whether going from one spec to another makes a StatefulSet's claims smaller, which Kubernetes cannot do.
func (op *Operator) Shrinks(from, to int) bool {
	for key, before := range op.Installs[from].fields {
		for path, was := range before {
			is, has := op.Installs[to].fields[key][path]
			if has && strings.HasPrefix(path, "spec.volumeClaimTemplates[") && strings.HasSuffix(path, ".requests.storage") {
				if size := resource.MustParse(is); size.Cmp(resource.MustParse(was)) < 0 {
					return true
				}
			}
		}
	}
	return false
}

// Leaks returns what should have gone with the last owner.
func (op *Operator) Leaks(world witness.World) (findings []Finding) {
	for _, o := range world.Sorted() {
		if given := op.Given[o.Key()]; given != nil {
			findings = append(findings, op.compareFields(NothingLeaks, o.Key(), op.fieldsOf(o), op.fieldsOf(given), "it had")...)
		} else if !op.mayStay(o, world) {
			findings = append(findings, find(NothingLeaks, o.Key(), "is still there"))
		}
	}
	return findings
}

func (op *Operator) mayStay(o *witness.Object, world witness.World) bool {
	switch {
	case o.IsDeleted():
		return false
	case op.Given[o.Key()] != nil, IsKept(o), IsData(o) && !isGivenUp(o), o.Field("type") == StateType:
		return true
	case o.GetKind() == "ServiceAccount" && o.GetName() == "default", strings.HasPrefix(o.GetName(), "deploykit-turns-"):
		return true
	default:
		return slices.ContainsFunc(ownersOf(o, world), func(owner *witness.Object) bool { return op.mayStay(owner, world) })
	}
}
