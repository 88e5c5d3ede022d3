package kube

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
)

const policyAnnotationPrefix = "policy.deploykit.io/"

// policyAnnotations has, for each annotation, how its value changes a policy.
var policyAnnotations = map[string]func(p *Policy, value string) error{
	"adopt": func(p *Policy, v string) error {
		return choose(&p.Adopt, v, map[string]Adoption{"never": AdoptNever, "unowned": AdoptUnowned})
	},
	"keep": func(p *Policy, v string) error {
		return choose(&p.Keep, v, map[string]Keep{"always": KeepAlways, "data": KeepData, "never": KeepNever})
	},
	"create-only":              func(p *Policy, v string) error { return setFlag(&p.CreateOnly, v) },
	"if-served":                func(p *Policy, v string) error { return setFlag(&p.IfServed, v) },
	"replace":                  func(p *Policy, v string) error { return setFlag(&p.Replace, v) },
	"restart-on-config-change": func(p *Policy, v string) error { return setFlag(&p.RestartOnConfigChange, v) },
	"shared":                   func(p *Policy, v string) error { return setFlag(&p.Shared, v) },
	"skip-wait":                func(p *Policy, v string) error { return setFlag(&p.SkipWait, v) },
	"create-only-fields": func(p *Policy, v string) error {
		p.CreateOnlyFields = slices.Concat(p.CreateOnlyFields, strings.Fields(strings.ReplaceAll(v, ",", " ")))
		return nil
	},
}

// Annotated returns the policy as changed by the annotations of obj that begin with "policy.deploykit.io/":
//
//   - create-only, if-served, replace, restart-on-config-change, shared and skip-wait are "true" or "false".
//   - keep is Always, Data or Never.
//   - adopt is Never or Unowned. Only code can take an object from another owner.
//   - create-only-fields adds paths, separated by commas or white space.
//
// Any other annotation with that prefix, and any other value, is a terminal error.
func (p Policy) Annotated(obj client.Object) (Policy, error) {
	if object.IsNil(obj) {
		return p, nil
	}
	for name, value := range object.Annotations(obj) {
		setting, isPolicy := strings.CutPrefix(name, policyAnnotationPrefix)
		if !isPolicy {
			continue
		}
		changed, err := p.with(setting, value)
		if err != nil {
			return p, component.Invalid("annotation "+name+" of "+strings.TrimSpace(obj.GetObjectKind().GroupVersionKind().Kind+" "+obj.GetName()), "%w", err)
		}
		p = changed
	}
	return p, nil
}

func (p Policy) with(setting, value string) (Policy, error) {
	change := policyAnnotations[setting]
	if change == nil {
		return p, fmt.Errorf("the name is none of %s", keysOf(policyAnnotations))
	}
	err := change(&p, strings.TrimSpace(value))
	return p, err
}

func choose[T any](field *T, value string, choices map[string]T) error {
	choice, known := choices[strings.ToLower(value)]
	if !known {
		return fmt.Errorf("%q is none of %s", value, keysOf(choices))
	}
	*field = choice
	return nil
}

func setFlag(field *bool, value string) (err error) {
	if *field, err = strconv.ParseBool(value); err != nil {
		return fmt.Errorf(`%q is neither "true" nor "false"`, value)
	}
	return nil
}

func keysOf[T any](choices map[string]T) string {
	return strings.Join(slices.Sorted(maps.Keys(choices)), ", ")
}
