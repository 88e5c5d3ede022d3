package scope

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/guard"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/stored"
)

// admitForTargets holds the deletion of what the operator needs to empty a target: its kubeconfig, and the account and
// its rights. Unlike a pod, a target refers to no role, so all that can apply wait unless the target is known to stay.
func admitForTargets(ctx context.Context, s *Scope, w gate.Write) error {
	kind := w.Ref.GroupKind()
	givesRights := kind.Group == rbacv1.GroupName || kind == object.ServiceAccount || kind == object.Namespace
	if kind != object.Secret && !givesRights || w.DryRun || guard.Stays(w) || w.Removal == 0 || s.settings.AbandonTargets {
		return nil
	}
	all, err := Targets(ctx, s.Root())
	if err != nil {
		return err
	}
	for _, target := range all {
		listed, err := target.link.listed(ctx)
		if err != nil {
			return err
		}
		if target == s || listed.RecordUID == "" || listed.HeldBy != "" || target.link.target.Gone {
			continue
		}
		if kind == object.Secret && s.key.Target.Hub == "" && w.Ref == target.link.secretRef(listed.KubeconfigSecret) ||
			givesRights && !hasDeployed(target) && grants(s, w.Ref, listed, target.key.Namespace) {
			return gate.InUseBy(w.Ref, "the target "+listed.Name, 0)
		}
	}
	return nil
}

func hasDeployed(s *Scope) bool {
	return slices.ContainsFunc(s.Components(), func(c *Component) bool { return c.progress.deployed.Load() != nil })
}

// grants reports whether an object of a scope can give rights to a target's account.
func grants(s *Scope, ref object.Ref, target stored.Target, namespace string) bool {
	var own stored.Target
	if s.link != nil {
		if o := s.link.opened.Load(); o != nil {
			own = o.entry
		}
	}
	// Two accounts that waited for each other would wait for ever.
	if target.ServiceAccount == "" || own.ServiceAccount != "" || own.Endpoint != target.Endpoint {
		return false
	}
	switch ref.GroupKind() {
	case object.Namespace:
		return ref.Name == namespace
	case object.ServiceAccount:
		return ref.Namespace == namespace && ref.Name == target.ServiceAccount
	default:
		return ref.Namespace == namespace || ref.Namespace == ""
	}
}
