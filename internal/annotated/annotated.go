// Package annotated reads the annotations by which an object changes its own policy.
package annotated

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// policyAnnotations has, for each annotation, how its value changes a policy.
var policyAnnotations = map[string]func(p *kube.Policy, value string) error{
	"adopt": func(p *kube.Policy, v string) error {
		err := choose(&p.Adopt, v, map[string]kube.Adoption{"never": kube.AdoptNever, "unowned": kube.AdoptUnowned})
		if p.Adopt == kube.AdoptNever {
			p.AdoptFrom = nil // It implies AdoptUnowned.
		}
		return err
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
// With an error it returns the policy as it was given.
func Policy(given kube.Policy, obj client.Object) (kube.Policy, error) {
	if object.IsNil(obj) {
		return given, nil
	}
	settings := map[string]string{}
	for name, value := range object.Annotations(obj) {
		if setting, isPolicy := strings.CutPrefix(name, stored.PolicyAnnotationPrefix); isPolicy {
			settings[setting] = value
		}
	}
	if len(settings) == 0 {
		return given, nil
	}
	p := given
	for _, setting := range slices.Sorted(maps.Keys(settings)) {
		changed, err := with(p, setting, settings[setting])
		if err == nil && !given.TrustAnnotations && loosens(p, changed, isJob(obj)) {
			err = errors.New("it loosens the component's policy: to allow that, the operator must set Policy.TrustAnnotations")
		}
		if err != nil {
			subject := strings.TrimSpace(obj.GetObjectKind().GroupVersionKind().Kind + " " + obj.GetName())
			return given, component.Invalid("annotation "+stored.PolicyAnnotationPrefix+setting+" of "+subject, "%w", err)
		}
		p = changed
	}
	return p, nil
}

// keeps orders the values of Keep by how much stays.
var keeps = []kube.Keep{kube.KeepNever, kube.KeepData, kube.KeepAlways}

// loosens reports whether the second policy takes over, overwrites or deletes more than the first, or leaves out
// a wait or a restart that the first asks for. A Job cannot be CreateOnly, so it may always drop that.
func loosens(from, to kube.Policy, isJob bool) bool {
	adopts := func(p kube.Policy) bool { return p.Adopt != kube.AdoptNever || len(p.AdoptFrom) > 0 }
	return adopts(to) && !adopts(from) ||
		slices.Index(keeps, to.Keep) < slices.Index(keeps, from.Keep) ||
		to.Shared && !from.Shared ||
		to.Replace && !from.Replace ||
		to.SkipWait && !from.SkipWait ||
		from.CreateOnly && !to.CreateOnly && !isJob ||
		from.RestartOnConfigChange && !to.RestartOnConfigChange
}

func isJob(obj client.Object) bool {
	_, isTyped := obj.(*batchv1.Job)
	return isTyped || obj.GetObjectKind().GroupVersionKind().GroupKind() == batchv1.SchemeGroupVersion.WithKind("Job").GroupKind()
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
