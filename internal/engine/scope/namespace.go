package scope

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
)

// IsNamespaceDeleted reports whether the scope's namespace is being deleted. It costs a request.
func IsNamespaceDeleted(ctx context.Context, s *Scope) bool {
	return s.ID().Namespace != "" && IsDeleted(ctx, s, s.ID().Namespace)
}

// IsDeleted asks with the dry run of a create, since an operator need not have rights on namespaces.
func IsDeleted(ctx context.Context, s *Scope, namespace string) bool {
	return apierrors.HasStatusCause(tryCreate(ctx, s, namespace), corev1.NamespaceTerminatingCause)
}

// IsGoneOrDeleted also holds for a namespace that does not exist.
func IsGoneOrDeleted(ctx context.Context, s *Scope, namespace string) bool {
	return apiclient.IsNamespaceGone(tryCreate(ctx, s, namespace))
}

func tryCreate(ctx context.Context, s *Scope, namespace string) error {
	probe := s.record.Config().Ref()
	probe.Namespace = namespace
	return s.Cluster().DryRunner.DryRunCreate(ctx, probe.Empty())
}
