package judge

import (
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// rotationType is that of the Secret with the old and the new values of a rotation.
const rotationType = "deploykit.io/rotation"

// isRotation reports whether a key's change was stored beforehand, with both values, as a rotation does.
func isRotation(at valueKey, before, after string, world witness.World) bool {
	for _, o := range world {
		if o.Field("type") == rotationType && o.GetNamespace() == at.secret.Namespace {
			if values := objects.SecretValues(o.Unstructured); values["old."+at.key] == before && values["new."+at.key] == after {
				return true
			}
		}
	}
	return false
}
