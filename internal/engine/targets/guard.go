package targets

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/guard"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// Admit implements [scope.Targets]. It holds the deletion of what the operator needs to empty a target: its
// kubeconfig, and the account and its rights. Unlike a pod, a target refers to no role, so all that can apply
// wait unless the target is known to stay.
func (*Feature) Admit(ctx context.Context, s *scope.Scope, w gate.Write) error {
	kind := w.Ref.GroupKind()
	givesRights := kind.Group == rbacv1.GroupName || kind == object.ServiceAccount || kind == object.Namespace
	if kind != object.Secret && !givesRights || w.DryRun || guard.Stays(w) || w.Removal == 0 || s.Settings().AbandonTargets {
		return nil
	}
	all, err := Of(ctx, s.Root())
	if err != nil {
		return err
	}
	for _, target := range all {
		listed, err := linkOf(target).listed(ctx)
		if err != nil {
			return err
		}
		if target == s || listed.RecordUID == "" || listed.HeldBy != "" || linkOf(target).target.Gone {
			continue
		}
		if kind == object.Secret && s.Key().Target.Hub == "" && w.Ref == linkOf(target).secretRef(listed.KubeconfigSecret) ||
			givesRights && !hasDeployed(target) && grants(s, w.Ref, listed, target.Key().Namespace) {
			return gate.InUseBy(w.Ref, "the target "+listed.Name, 0)
		}
	}
	return nil
}

func hasDeployed(s *scope.Scope) bool {
	return slices.ContainsFunc(s.Components(), (*scope.Component).HasDeployed)
}

// grants reports whether an object of a scope can give rights to a target's account.
func grants(s *scope.Scope, ref object.Ref, target stored.Target, namespace string) bool {
	own := entryOf(s)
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
