package operatortest

import (
	"slices"
	"strings"
	"time"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/reconciler"
)

// maxOutage ends an outage that no owner has reported, since a step need not touch a target.
const maxOutage = 2 * time.Second

// outageReasons are those of an owner that cannot reach a target.
var outageReasons = []string{"TargetUnreachable", "AwaitingKubeconfig"}

// beginOutage takes the other clusters away from the operator, if the step's fault asks for that.
func (r *run) beginOutage() {
	switch {
	case r.step.fault == unreachable && r.hasRemoteTarget():
		r.operator.network.cutOffTargets(true)
	case r.step.fault == noKubeconfig && len(r.provided.kubeconfigs) > 0 && r.step.action != deleteNamespace && !r.needsFurniture:
		for _, secret := range r.provided.kubeconfigs {
			r.removeByForce(r.witness.World()[witness.Key{Kind: "Secret", Namespace: secret.Namespace, Name: secret.Name}])
		}
	default:
		return
	}
	r.outage = r.step.fault
	r.faults++
}

func (r *run) endOutage() {
	switch r.outage {
	case unreachable:
		r.tell("(at first with the other clusters unreachable)")
		r.operator.network.cutOffTargets(false)
	case noKubeconfig:
		r.tell("(at first without the kubeconfig Secrets)")
		for _, secret := range r.provided.kubeconfigs {
			r.createTyped(secret)
		}
	default:
	}
	r.outage = ""
}

// isOutageOver reports whether the operator has had the time to do harm.
func (w *waiter) isOutageOver(isBusy bool) bool {
	isReported := func(v ownerView) bool { return v.isCurrent() && slices.Contains(outageReasons, v.condition.Reason) }
	return time.Since(w.began) > maxOutage || !isBusy && time.Since(w.activeAt) > lull && slices.ContainsFunc(w.views(w.witness.World()), isReported)
}

// abandonTargets does what the status advises when a target's Secret or rights have gone with the owners' namespace.
// It reports whether there was anything to do.
func (r *run) abandonTargets(world witness.World) bool {
	dependsOnHome := func(t target) bool {
		return t.KubeconfigSecret != "" || t.ServiceAccount != "" && t.id.Namespace == r.home
	}
	if r.episode.Empties == "" || !slices.ContainsFunc(r.targets, dependsOnHome) {
		return false
	}
	for _, v := range r.views(world) {
		if v.owner.IsDeleted() && v.owner.GetAnnotations()[reconciler.AbandonAnnotation] == "" && strings.Contains(v.condition.Message, reconciler.AbandonAnnotation) {
			r.annotate(v.owner.Key(), reconciler.AbandonAnnotation, "true")
			r.hasAbandoned = true
			return true
		}
	}
	return false
}
