package permissions

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// ToStop returns what it takes to see that a workload's pods have gone, for the kinds that [ToDiagnose] leaves out.
func ToStop(ref object.Ref, obj client.Object) component.Permissions {
	if object.IsBuiltIn(ref.Group) && ref.Kind != "ReplicationController" {
		return nil
	}
	content, _ := fields.Encode(obj) // Deploy reports an object that does not encode.
	if spec := object.MapAt(content, "spec"); spec["template"] == nil || spec["selector"] == nil {
		return nil
	}
	return component.Permissions{component.Allow(ref.Namespace, "", "pods", "list")}
}
