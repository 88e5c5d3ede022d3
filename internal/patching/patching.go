// Package patching applies users' patches to objects. It talks to no server.
package patching

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/rights"
	"github.com/deploykit/deploykit/patch"
)

// maxCopiedBytes bounds the copy operations of a JSON patch, each of which can double an object.
const maxCopiedBytes = 1 << 20

// Name is what a patch selects an object by.
type Name struct {
	Kind schema.GroupVersionKind
	Name string
}

// Set is a list of patches that are well-formed.
type Set []parsed

type parsed struct {
	parsedText
	position int
	given    patch.Patch
	target   patch.Target
	// home is the namespace of the patch's author, or "".
	home string
}

// parsedText has either merge or operations. It is shared, and must not be modified.
type parsedText struct {
	merge      fields.Map
	operations jsonpatch.Patch
	// stated is the target that a merge patch names itself.
	stated patch.Target
}

// Parse refuses a malformed patch.
func Parse(patches []patch.Patch) (set Set, err error) {
	set = slices.Grow(set, len(patches))
	for i, given := range patches {
		p := parsed{position: i, given: given}
		if p.parsedText, err = parseCached(given.Patch); err != nil {
			return nil, p.refuse(err)
		}
		p.target = cmp.Or(given.Target, p.stated)
		set = append(set, p)
	}
	return set, nil
}

// From returns the set for an author who may read the Secrets of that namespace, and of no other.
func (s Set) From(namespace string) Set {
	s = slices.Clone(s)
	for i := range s {
		s[i].home = namespace
	}
	return s
}

func parseText(text string) (p parsedText, _ error) {
	content, err := manifest.Value("patch", []byte(text))
	if err != nil {
		return p, err
	}
	switch content := content.(type) {
	case []any:
		data, err := json.Marshal(content)
		if err == nil {
			p.operations, err = jsonpatch.DecodePatch(data)
		}
		return p, err
	case fields.Map:
		stated := unstructured.Unstructured{Object: content}
		return parsedText{merge: content, stated: patch.Target{Group: stated.GroupVersionKind().Group, Kind: stated.GetKind(), Name: stated.GetName()}}, nil
	default:
		return p, errors.New("a patch must be a map, for a merge patch, or a list, for a JSON patch")
	}
}

func (p *parsed) refuse(cause error) error {
	return component.Invalid(fmt.Sprintf("Patches[%d]", p.position), "%w", cause)
}

func (p *parsed) selects(n Name) bool {
	t := p.target
	return cmp.Or(t.Group, n.Kind.Group) == n.Kind.Group && cmp.Or(t.Kind, n.Kind.Kind) == n.Kind.Kind && cmp.Or(t.Name, n.Name) == n.Name
}

// Selects reports whether any patch is for the object.
func (s Set) Selects(n Name) bool {
	return slices.ContainsFunc(s, func(p parsed) bool { return p.selects(n) })
}

// CheckTargets refuses a patch that selects none of a component's objects.
func (s Set) CheckTargets(objects ...Name) error {
	for _, p := range s {
		if slices.ContainsFunc(objects, p.selects) {
			continue
		}
		var known []string
		for _, n := range objects {
			known = append(known, n.Kind.Kind+" "+n.Name)
		}
		target := strings.Join(strings.Fields(p.target.Group+" "+p.target.Kind+" "+p.target.Name), " ")
		return p.refuse(fmt.Errorf("the target %q matches no object; there are: %.300s", target, strings.Join(known, ", ")))
	}
	return nil
}

// Shared is [Set.Apply] for a caller that does not modify the result. It patches the same object only once.
func (s Set) Shared(n Name, obj runtime.Object) (*unstructured.Unstructured, error) {
	return patchCached(s, n, obj, func() (*unstructured.Unstructured, error) { return s.Apply(n, obj) })
}

// Apply returns a patched copy of a typed or unstructured object.
func (s Set) Apply(n Name, obj runtime.Object) (*unstructured.Unstructured, error) {
	content, err := fields.Encode(obj)
	if err != nil {
		return nil, component.Terminal(err)
	}
	u := &unstructured.Unstructured{Object: content}
	u.SetGroupVersionKind(n.Kind)
	// granted is the object as the code wants it, with the patches that may widen rights.
	granted := u.Object
	for _, p := range s {
		if !p.selects(n) {
			continue
		}
		next, err := p.apply(n.Kind, u.Object)
		if err == nil {
			err = cmp.Or(checkProtected(u.Object, next), checkSchema(n.Kind, u.Object, next))
		}
		if p.given.Allow.WiderRights {
			granted = next
		} else if err == nil {
			err = checkRights(rights.Change{
				Kind: n.Kind.GroupKind(), Before: granted, After: next, Elsewhere: p.home != "" && cmp.Or(u.GetNamespace(), p.home) != p.home,
			})
		}
		if err != nil {
			return nil, p.refuse(fmt.Errorf("on %s %s: %w", n.Kind.Kind, n.Name, err))
		}
		u.Object = next
	}
	return u, nil
}

// Typed returns a component's only object with its patches. The kind is built in, and the result must not be modified.
func Typed[T any, P interface {
	*T
	runtime.Object
	GetName() string
}](patches []patch.Patch, obj P) (P, error) {
	return Workload(patches, "", obj)
}

// Workload is [Typed] for an object with pods. Home is the scope's namespace.
func Workload[T any, P interface {
	*T
	runtime.Object
	GetName() string
}](patches []patch.Patch, home string, obj P) (P, error) {
	if len(patches) == 0 {
		return obj, nil
	}
	kinds, _, err := scheme.Scheme.ObjectKinds(obj)
	if err != nil {
		return obj, err
	}
	n := Name{kinds[0], obj.GetName()}
	set, err := Parse(patches)
	if err = cmp.Or(err, set.CheckTargets(n)); err != nil {
		return obj, err
	}
	set = set.From(home)
	shared, err := patchCached(set, n, obj, func() (P, error) {
		u, err := set.Apply(n, obj)
		if err != nil {
			return nil, err
		}
		patched := P(new(T))
		return patched, component.Terminal(runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, patched))
	})
	if err != nil {
		return obj, err
	}
	return shared, nil
}

// PodTemplate patches the pod template of a workload of which nothing else may change. Home is the scope's namespace.
func PodTemplate(patches []patch.Patch, home, namespace string, workload Name, pod *corev1.PodTemplateSpec) error {
	if len(patches) == 0 {
		return nil
	}
	set, err := Parse(patches)
	if err = cmp.Or(err, set.CheckTargets(workload)); err != nil {
		return err
	}
	template, err := fields.Encode(pod)
	if err != nil {
		return err
	}
	metadata := fields.Map{"namespace": namespace, "name": workload.Name}
	u, err := set.From(home).Shared(workload, &unstructured.Unstructured{Object: fields.Map{"metadata": metadata, "spec": fields.Map{"template": template}}})
	if err != nil {
		return err
	}
	spec, _ := u.Object["spec"].(fields.Map)
	if template, _ = spec["template"].(fields.Map); len(spec) != 1 || !reflect.DeepEqual(u.Object["metadata"], metadata) {
		return component.Invalid("Patches", "a patch may change only spec.template of someone else's workload")
	}
	*pod = corev1.PodTemplateSpec{}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(template, pod)
}

func (p *parsed) apply(kind schema.GroupVersionKind, content fields.Map) (result fields.Map, err error) {
	defer func() {
		// strategicpatch panics on some patches, such as one whose merge key is a map.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the patch does not fit the object: %v", cause)
		}
	}()
	if typed := builtIn(kind); typed != nil && p.merge != nil {
		return strategicpatch.StrategicMergeMapPatch(runtime.DeepCopyJSON(content), runtime.DeepCopyJSON(p.merge), typed)
	}
	data, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	if p.merge == nil {
		data, err = p.operations.ApplyWithOptions(data, &jsonpatch.ApplyOptions{AccumulatedCopySizeLimit: maxCopiedBytes})
	} else {
		merge, _ := json.Marshal(p.merge) // It was decoded from YAML.
		data, err = jsonpatch.MergePatch(data, merge)
	}
	if err != nil {
		return nil, err
	}
	err = utiljson.Unmarshal(data, &result)
	return result, err
}
