package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

const (
	// createdBy names the entry that an etcd-backup Secret is for, as in Gardener's own providers.
	createdBy = "backup.gardener.cloud/created-by"
	// sourcePrefix marks the copy of an entry that stands for its old bucket during a migration.
	sourcePrefix = constants.BackupSourcePrefix + "-"
)

type actuator struct {
	reader client.Reader
	seed   *kube.Cluster
}

// Reconcile checks the credentials, and hands them to the control plane's etcd.
func (a *actuator) Reconcile(ctx context.Context, log logr.Logger, entry *v1alpha1.BackupEntry) error {
	credentials, bucket, err := a.open(ctx, entry)
	if err != nil {
		return err
	}
	if err := bucket.check(ctx); err != nil {
		return err
	}
	var namespace corev1.Namespace
	err = a.reader.Get(ctx, client.ObjectKey{Name: controlPlane(entry)}, &namespace)
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	// An entry outlives its shoot by a grace period.
	if err != nil || namespace.DeletionTimestamp != nil {
		log.Info("Writing no Secret, as the control plane is gone", "namespace", controlPlane(entry))
		return nil
	}
	// etcd-backup-restore trims no value, and by default dials <bucket>.<endpoint>, which the check above has not.
	data := map[string][]byte{"region": []byte(entry.Spec.Region), "s3ForcePathStyle": []byte("true")}
	for key, value := range credentials {
		data[key] = bytes.TrimSpace(value)
	}
	data[constants.DataKeyBackupBucketName] = []byte(entry.Spec.BucketName)
	return a.etcdSecret(entry, data).Deploy(ctx)
}

// Restore has nothing to do beyond Reconcile: the backups are where the old seed left them.
func (a *actuator) Restore(ctx context.Context, log logr.Logger, entry *v1alpha1.BackupEntry) error {
	return a.Reconcile(ctx, log, entry)
}

// Migrate removes nothing. The old etcd needs its Secret for the last snapshot.
func (*actuator) Migrate(context.Context, logr.Logger, *v1alpha1.BackupEntry) error { return nil }

// Delete removes the Secret, unless a newer entry has taken it over, and the entry's directory in the bucket.
func (a *actuator) Delete(ctx context.Context, log logr.Logger, entry *v1alpha1.BackupEntry) error {
	if err := a.etcdSecret(entry, nil).Destroy(ctx); err != nil {
		return err
	}
	directory, isCopy := strings.CutPrefix(entry.Name, sourcePrefix)
	if isCopy {
		var original v1alpha1.BackupEntry
		if err := a.reader.Get(ctx, client.ObjectKey{Name: directory}, &original); client.IgnoreNotFound(err) != nil {
			return err
		}
		if original.Spec.BucketName == entry.Spec.BucketName {
			log.Info("Leaving the backups, which the original entry still uses")
			return nil
		}
	}
	_, bucket, err := a.open(ctx, entry)
	if err != nil {
		return err
	}
	return bucket.removeDirectory(ctx, directory)
}

func (a *actuator) open(ctx context.Context, entry *v1alpha1.BackupEntry) (map[string][]byte, *bucket, error) {
	var secret corev1.Secret
	key := client.ObjectKey{Namespace: entry.Spec.SecretRef.Namespace, Name: entry.Spec.SecretRef.Name}
	if err := a.reader.Get(ctx, key, &secret); err != nil {
		return nil, nil, err
	}
	b, err := openBucket(entry.Spec.BucketName, entry.Spec.Region, secret.Data)
	if err != nil {
		return nil, nil, fmt.Errorf("credentials in Secret %s: %w", key, err)
	}
	return secret.Data, b, nil
}

func (a *actuator) etcdSecret(entry *v1alpha1.BackupEntry, data map[string][]byte) component.Deployer {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: constants.BackupSecretName, Annotations: map[string]string{createdBy: entry.Name}},
		Data:       data,
	}
	if strings.HasPrefix(entry.Name, sourcePrefix) {
		secret.Name = sourcePrefix + secret.Name
	}
	return resources.New(a.seed.Scope(controlPlane(entry), entry.Name, kube.WithoutRecord()), resources.Values{
		Name: "etcd-secret", Objects: []client.Object{secret}, Policy: kube.Policy{Adopt: kube.AdoptAlways},
	})
}

// controlPlane returns the namespace in an entry's name, which is "<namespace>--<shoot uid>".
func controlPlane(entry *v1alpha1.BackupEntry) string {
	name := strings.TrimPrefix(entry.Name, sourcePrefix)
	if i := strings.LastIndex(name, "--"); i > 0 {
		return name[:i]
	}
	return name
}
