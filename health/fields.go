package health

import (
	"cmp"
	"reflect"
	"strconv"
)

// fields reads unstructured content without copying it. What is absent, or of the wrong type, reads as zero.
type fields map[string]any

func (f fields) at(key string) fields {
	m, _ := f[key].(map[string]any)
	return m
}

func (f fields) text(key string) string {
	s, _ := f[key].(string)
	return s
}

func (f fields) flag(key string) bool {
	b, _ := f[key].(bool)
	return b
}

// number also takes what plain JSON decoders and Go literals leave in a map.
func (f fields) number(key string) int64 {
	switch v := reflect.ValueOf(f[key]); {
	case v.CanInt():
		return v.Int()
	case v.CanFloat():
		return int64(v.Float())
	default:
		return 0
	}
}

func (f fields) isNumber(key string) bool {
	v := reflect.ValueOf(f[key])
	return v.CanInt() || v.CanFloat()
}

func (f fields) list(key string) []any {
	l, _ := f[key].([]any)
	return l
}

func (f fields) items(key string) []fields {
	var items []fields
	for _, item := range f.list(key) {
		if m, ok := item.(map[string]any); ok {
			items = append(items, m)
		}
	}
	return items
}

// behind reports whether the status describes an earlier spec.
func (f fields) behind() bool {
	return f.at("status").number("observedGeneration") < f.at("metadata").number("generation")
}

// outdated is behind for a status or condition that need not report a generation. Zero counts as no report, since
// a typed object cannot tell the two apart.
func (f fields) outdated(report fields) bool {
	observed := report.number("observedGeneration")
	if parsed, err := strconv.ParseInt(report.text("observedGeneration"), 10, 64); err == nil {
		observed = parsed
	}
	return observed != 0 && observed < f.at("metadata").number("generation")
}

func (f fields) isScaledToZero() bool {
	return f.at("spec")["replicas"] != nil && f.at("spec").number("replicas") == 0 && f.at("status").number("replicas") == 0
}

// condition is an entry of status.conditions, or nil for an absent one.
type condition fields

func (f fields) condition(conditionType string) condition {
	return f.at("status").ownCondition(conditionType)
}

// ownCondition is condition for a status, or a part of one.
func (f fields) ownCondition(conditionType string) condition {
	for _, item := range f.list("conditions") {
		if c, _ := item.(map[string]any); c["type"] == conditionType {
			return c
		}
	}
	return nil
}

func (c condition) status() string  { return fields(c).text("status") }
func (c condition) isTrue() bool    { return c["status"] == "True" }
func (c condition) isFalse() bool   { return c["status"] == "False" }
func (c condition) reason() string  { return fields(c).text("reason") }
func (c condition) message() string { return fields(c).text("message") }

// as returns the state with the condition's own explanation.
func (c condition) as(state State) Status {
	name := fields(c).text("type")
	reason := name
	if !c.isTrue() {
		reason = "Not" + name
	}
	return Status{state, cmp.Or(c.reason(), reason), cmp.Or(c.message(), name+" is "+fields(c).text("status"))}
}

// isBlank reports whether v holds only zero values, which is how a typed object spells an absent status.
func isBlank(v any) bool {
	switch v := v.(type) {
	case nil:
		return true
	case []any:
		return len(v) == 0
	case map[string]any:
		for _, field := range v {
			if !isBlank(field) {
				return false
			}
		}
		return true
	default:
		return reflect.ValueOf(v).IsZero()
	}
}
