// Package policies refuses the fields of a [kube.Policy] that a component cannot honour.
package policies

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/kube"
)

// Honoured has true for each field of [kube.Policy] that a component obeys in full, or that has nothing to act on
// there, such as RestartOnConfigChange on a ConfigMap. A field that a component does not name is refused, and so
// is one that this type lacks.
type Honoured struct {
	Adopt, AdoptFrom, Keep, Shared, Replace bool
	RestartOnConfigChange, IfServed         bool
	CreateOnly, CreateOnlyFields            bool
	Health, SkipWait                        bool
}

// Check returns a terminal error for the first field that is set but not honoured. Subject names the component,
// such as "a cronjob".
func (h Honoured) Check(subject string, p kube.Policy) error {
	policy, honoured := reflect.ValueOf(p), reflect.ValueOf(h)
	for i := range policy.NumField() {
		name := policy.Type().Field(i).Name
		// TrustAnnotations has nothing to act on in a component that reads no annotations.
		if !isSet(policy.Field(i)) || name == "TrustAnnotations" {
			continue
		}
		if flag := honoured.FieldByName(name); !flag.IsValid() || !flag.Bool() {
			return component.Invalid("Policy."+name, "%s cannot honour this value: unset the field", subject)
		}
	}
	return nil
}

func isSet(field reflect.Value) bool {
	if field.Kind() == reflect.Slice || field.Kind() == reflect.Map {
		return field.Len() > 0
	}
	return !field.IsZero()
}

// HealthRule returns the policy's rule for the kind, or else that for its group, or nil.
func HealthRule(p kube.Policy, kind schema.GroupKind) health.Func {
	if rule := p.Health[kind]; rule != nil {
		return rule
	}
	return p.Health[schema.GroupKind{Group: kind.Group}]
}

// FreezesData reports whether one of the policy's CreateOnlyFields is a Secret's data, or in it.
func FreezesData(p kube.Policy) bool { return len(dataPatterns(p)) > 0 }

// FreezesKey reports whether only the creation of a Secret writes this key.
func FreezesKey(p kube.Policy, key string) bool {
	return p.CreateOnly || slices.ContainsFunc(dataPatterns(p), func(in fields.Pattern) bool { return len(in) == 1 || in[1].Field == key })
}

func dataPatterns(p kube.Policy) (patterns []fields.Pattern) {
	for _, path := range p.CreateOnlyFields {
		// The apply refuses a bad path.
		if pattern, err := fields.ParsePattern(path); err == nil && (pattern[0].Field == "data" || pattern[0].Field == "stringData") {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}
