// Package pullsecrets reads pull secrets, and finds their entries for a repository. It imports no registry client,
// so that package app links none.
package pullsecrets

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// Read returns the Docker configuration in each of the named Secrets. It is pending while one does not exist.
// An empty namespace is the scope's.
func Read(ctx context.Context, s *kube.Scope, namespace string, names []string) (configs [][]byte, _ error) {
	for _, name := range names {
		var secret corev1.Secret
		if err := s.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, &secret); apierrors.IsNotFound(err) {
			return nil, component.Pending("PullSecretNotFound", "the pull secret "+name+" does not exist")
		} else if err != nil {
			return nil, err
		}
		content := secret.Data[corev1.DockerConfigJsonKey]
		if content == nil {
			content = secret.Data[corev1.DockerConfigKey]
		}
		if content == nil {
			return nil, component.Invalid("PullSecrets", "Secret %s has no key %s", name, corev1.DockerConfigJsonKey)
		}
		configs = append(configs, content)
	}
	return configs, nil
}
