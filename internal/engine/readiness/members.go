package readiness

import (
	"fmt"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

// Check is [health.Check], but knows that a StatefulSet with members has someone who deletes its outdated pods. So
// whoever waits for the set waits for that too.
func Check(live *object.Live) health.Status {
	status := health.Check(live.Unstructured())
	if status.State != health.Healthy || live.Annotation(stored.MembersAnnotation) == "" || live.Unstructured().GetKind() != object.StatefulSet.Kind {
		return status
	}
	counts := object.MapAt(live.Content(), "status")
	pods, _ := counts["replicas"].(int64)
	switch updated, _ := counts["updatedReplicas"].(int64); {
	case updated < pods:
		return health.Status{State: health.Progressing, Reason: "Updating", Message: fmt.Sprintf("%d of %d replicas are updated", updated, pods)}
	case pods > 0 && live.Annotation(stored.MemberChangeAnnotation) != "":
		return health.Status{State: health.Progressing, Reason: "ChangingMembers", Message: "a member is joining or leaving"}
	default:
		return status
	}
}
