package scope

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// IsNamespaceDeleted reports whether the scope's namespace is being deleted. It costs a request.
func IsNamespaceDeleted(ctx context.Context, s *Scope) bool {
	return s.id.Namespace != "" && isDeleted(ctx, s, s.id.Namespace)
}

// isDeleted asks with the dry run of a create, since an operator need not have rights on namespaces.
func isDeleted(ctx context.Context, s *Scope, namespace string) bool {
	probe := s.record.Config().Ref()
	probe.Namespace = namespace
	return apierrors.HasStatusCause(s.cluster.DryRunner.DryRunCreate(ctx, probe.Empty()), corev1.NamespaceTerminatingCause)
}
