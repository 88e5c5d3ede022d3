package cel_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/health/cel"
)

func ExampleChecks() {
	checks, err := cel.Checks(cel.Rule{APIVersion: "example.com/v1", Kind: "Database", Expressions: cel.Expressions{
		Current: "status.members >= spec.members",
		Failed:  "status.?phase.orValue('') == 'Lost'",
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(checks.Check(&unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Database", "spec": map[string]any{"members": 3}, "status": map[string]any{"members": 2},
	}}))
	// Output: {Progressing NotCurrent the rule current (status.members >= spec.members) is false}
}
