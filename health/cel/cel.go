// Package cel makes health rules from CEL expressions, so that an operator's users can supply them as data.
//
// The contract is that of Flux's healthCheckExprs: an expression's variables are the object's top-level fields, as in
// status.readyToUse. Unlike in Flux, the cost of an expression is limited, and an expression learns of a Secret's
// values only whether they are empty. To judge a Secret by its values, write a [health.Func].
package cel

import (
	"errors"
	"fmt"
	"strings"

	"cel.dev/cel-go/cel"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/health"
)

// Expressions judge an object. The first that is true decides, in the order InProgress, Failed, Current. The object
// is Progressing if none is, if one reads a field that is missing, or if status.observedGeneration is not current.
type Expressions struct {
	// Current is true for an object that is Healthy. It is required.
	Current string `json:"current"`
	// InProgress is true for an object that is Progressing.
	InProgress string `json:"inProgress,omitempty"`
	// Failed is true for an object that has Failed, which ends a wait.
	Failed string `json:"failed,omitempty"`
}

// Rule is the expressions for a kind. It can be a field of a custom resource.
type Rule struct {
	// APIVersion names the group. The rule holds for all of its versions.
	APIVersion string `json:"apiVersion"`
	// Kind may be empty, for all kinds of the group that have no rule of their own.
	Kind        string `json:"kind,omitempty"`
	Expressions `json:",inline"`
}

// Checks compiles the rules. It refuses two rules for one kind. The error for bad syntax has its line and column.
// The result is safe for concurrent use.
func Checks(rules ...Rule) (health.Checks, error) {
	checks := health.Checks{}
	for i, rule := range rules {
		version, err := schema.ParseGroupVersion(rule.APIVersion)
		if err != nil || version.Version == "" || strings.Contains(version.Version, ".") {
			return nil, fmt.Errorf("health rule %d: apiVersion %q is not of the form group/version", i+1, rule.APIVersion)
		}
		kind, name := version.WithKind(rule.Kind).GroupKind(), strings.TrimSpace(rule.APIVersion+" "+rule.Kind)
		if checks[kind] != nil {
			return nil, fmt.Errorf("health rule %d: an earlier rule is for %s too", i+1, name)
		}
		if checks[kind], err = newCheck(rule.Expressions); err != nil {
			return nil, fmt.Errorf("health rule %d, for %s: %w", i+1, name, err)
		}
	}
	return checks, nil
}

// newCheck compiles one rule's expressions.
func newCheck(e Expressions) (health.Func, error) {
	if strings.TrimSpace(e.Current) == "" {
		return nil, errors.New("current must not be empty")
	}
	var tests []test
	for _, t := range [...]test{
		{name: "inProgress", source: e.InProgress, state: health.Progressing},
		{name: "failed", source: e.Failed, state: health.Failed},
		{name: "current", source: e.Current, state: health.Healthy},
	} {
		if t.source = strings.TrimRight(t.source, " \t\r\n"); t.source == "" {
			continue
		}
		var err error
		if t.program, err = compile(t.source); err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
		tests = append(tests, t)
	}
	return func(obj *unstructured.Unstructured) health.Status { return judge(obj, tests) }, nil
}

// test is one expression, and the state of an object for which it is true.
type test struct {
	name, source string
	state        health.State
	program      cel.Program
}

func (t test) status(state health.State, reason, outcome string) health.Status {
	source := strings.Join(strings.Fields(t.source), " ")
	return health.Status{State: state, Reason: reason, Message: fmt.Sprintf("the rule %s (%.200s) %s", t.name, source, outcome)}
}

func judge(obj *unstructured.Unstructured, tests []test) health.Status {
	if observed, found, _ := unstructured.NestedInt64(obj.Object, "status", "observedGeneration"); found && observed != obj.GetGeneration() {
		return health.Status{State: health.Progressing, Reason: "NotObserved", Message: "the controller has not seen the current spec"}
	}
	variables := variablesOf(obj)
	for _, t := range tests {
		result, _, err := t.program.Eval(variables)
		if isMissingField(err) {
			return t.status(health.Progressing, "FieldMissing", "reads what is not there yet: "+t.describe(err))
		} else if err != nil {
			return t.status(health.Degraded, "RuleError", "cannot be evaluated: "+t.describe(err))
		}
		switch holds, isBool := result.Value().(bool); {
		case !isBool:
			return t.status(health.Degraded, "RuleError", "gives a "+result.Type().TypeName()+", not a bool")
		case holds && t.state == health.Healthy:
			return health.Status{State: health.Healthy}
		case holds:
			return t.status(t.state, string(t.state), "is true")
		}
	}
	return tests[len(tests)-1].status(health.Progressing, "NotCurrent", "is false")
}

// isMissingField goes by the text, since cel-go has no types for these errors.
func isMissingField(err error) bool {
	for _, text := range [...]string{"no such key", "no such attribute", "index out of bounds", "out of range"} {
		if err != nil && strings.Contains(err.Error(), text) {
			return true
		}
	}
	return false
}
