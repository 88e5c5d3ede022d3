package conformance_test

import (
	"fmt"
	"testing"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
)

func Example() {
	subject := conformance.Subject{
		Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			return rbac.New(s, rbac.Values{Name: s.Name("backup")})
		},
	}
	// In a test, with the control plane that deploytest.Main has started:
	_ = func(t *testing.T) { conformance.Run(t, cp, subject) }

	fmt.Println(conformance.Violation{Promise: conformance.IdleIsFree, Detail: "a second Deploy: it sent [PATCH /api/v1/...]"})
	// Output: promise "idle is free" is broken: a second Deploy: it sent [PATCH /api/v1/...]
}
