package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/imagevector"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/etcdbackup"
	"github.com/deploykit/deploykit/sidecar/webhook"
)

func etcdWebhook(reader client.Reader, images imagevector.Vector, schedule string) *admission.Webhook {
	seed := seedReader{reader}
	return &admission.Webhook{Handler: webhook.Handler{
		Match: func(w sidecar.Workload, object metav1.Object) bool {
			// etcd-druid makes the container itself, and needs only the Secret from a provider.
			byDruid := slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
				return strings.HasPrefix(owner.APIVersion, "druid.gardener.cloud/")
			})
			return !byDruid && (w.Name == constants.ETCDMain || w.Name == constants.ETCDEvents)
		},
		Ensurer: etcdbackup.Ensurer{
			Provider:          etcdbackup.AWS,
			Images:            images,
			Schedule:          schedule,
			KubernetesVersion: seed.shootVersion,
			StorePrefix:       seed.storePrefix,
			Get: func(ctx context.Context, key client.ObjectKey, into client.Object) error {
				return reader.Get(ctx, key, into)
			},
		},
	}}
}

type seedReader struct{ client.Reader }

// shootVersion reads the Cluster that has the name of the control plane's namespace.
func (r seedReader) shootVersion(ctx context.Context, etcd sidecar.Workload) (string, error) {
	var cluster v1alpha1.Cluster
	if err := r.Get(ctx, client.ObjectKey{Name: etcd.Namespace}, &cluster); err != nil {
		return "", err
	}
	var shoot v1beta1.Shoot
	if err := json.Unmarshal(cluster.Spec.Shoot.Raw, &shoot); err != nil {
		return "", fmt.Errorf("spec.shoot of Cluster %s: %w", cluster.Name, err)
	}
	if shoot.Spec.Kubernetes.Version == "" {
		return "", fmt.Errorf("spec.shoot of Cluster %s has no Kubernetes version", cluster.Name)
	}
	return shoot.Spec.Kubernetes.Version, nil
}

// storePrefix puts the snapshots in the directory that Delete removes.
func (r seedReader) storePrefix(ctx context.Context, etcd sidecar.Workload) (string, error) {
	var secret corev1.Secret
	key := client.ObjectKey{Namespace: etcd.Namespace, Name: constants.BackupSecretName}
	if err := r.Get(ctx, key, &secret); err != nil {
		return "", err
	}
	if secret.Annotations[createdBy] == "" {
		return "", fmt.Errorf("no BackupEntry has written Secret %s", key)
	}
	return secret.Annotations[createdBy] + "/" + etcd.Name, nil
}
