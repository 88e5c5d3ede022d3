// Package annotated reads the annotations by which an object changes its own policy.
package annotated

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// policyAnnotations has, for each annotation, how its value changes a policy.
var policyAnnotations = map[string]func(p *kube.Policy, value string) error{
	"adopt": func(p *kube.Policy, v string) error {
		return choose(&p.Adopt, v, map[string]kube.Adoption{"never": kube.AdoptNever, "unowned": kube.AdoptUnowned})
	},
	"keep": func(p *kube.Policy, v string) error {
		return choose(&p.Keep, v, map[string]kube.Keep{"always": kube.KeepAlways, "data": kube.KeepData, "never": kube.KeepNever})
	},
	"create-only":              func(p *kube.Policy, v string) error { return setFlag(&p.CreateOnly, v) },
	"if-served":                func(p *kube.Policy, v string) error { return setFlag(&p.IfServed, v) },
	"replace":                  func(p *kube.Policy, v string) error { return setFlag(&p.Replace, v) },
	"restart-on-config-change": func(p *kube.Policy, v string) error { return setFlag(&p.RestartOnConfigChange, v) },
	"shared":                   func(p *kube.Policy, v string) error { return setFlag(&p.Shared, v) },
	"skip-wait":                func(p *kube.Policy, v string) error { return setFlag(&p.SkipWait, v) },
	"create-only-fields": func(p *kube.Policy, v string) error {
		p.CreateOnlyFields = slices.Concat(p.CreateOnlyFields, strings.Fields(strings.ReplaceAll(v, ",", " ")))
		return nil
	},
}

// Policy returns the policy as changed by the annotations of obj. Package resources describes them.
func Policy(p kube.Policy, obj client.Object) (kube.Policy, error) {
	if object.IsNil(obj) {
		return p, nil
	}
	for name, value := range object.Annotations(obj) {
		setting, isPolicy := strings.CutPrefix(name, stored.PolicyAnnotationPrefix)
		if !isPolicy {
			continue
		}
		changed, err := with(p, setting, value)
		if err != nil {
			return p, component.Invalid("annotation "+name+" of "+strings.TrimSpace(obj.GetObjectKind().GroupVersionKind().Kind+" "+obj.GetName()), "%w", err)
		}
		p = changed
	}
	return p, nil
}

func with(p kube.Policy, setting, value string) (kube.Policy, error) {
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
