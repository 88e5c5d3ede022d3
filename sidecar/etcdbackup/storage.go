package etcdbackup

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/sidecar"
)

const (
	secretName         = "etcd-backup"
	credentialsDir     = "/var/etcd-backup"
	checksumAnnotation = "checksum/secret-" + secretName
)

// Provider is a kind of storage, by etcd-backup-restore's name for it.
type Provider string

// The providers.
const (
	Alicloud  Provider = "OSS"
	AWS       Provider = "S3"
	Azure     Provider = "ABS"
	GCP       Provider = "GCS"
	OpenStack Provider = "Swift"
)

// store says how a provider gets its credentials.
type store struct {
	// variable names the directory of the mounted Secret or, if set, file in it.
	variable, file string
	// legacyKeys are the Secret's keys by the variables in which release 0.6 takes them instead.
	legacyKeys map[string]string
}

var stores = map[Provider]store{
	Alicloud: {variable: "ALICLOUD_APPLICATION_CREDENTIALS"},
	AWS: {variable: "AWS_APPLICATION_CREDENTIALS", legacyKeys: map[string]string{
		"AWS_REGION": "region", "AWS_ACCESS_KEY_ID": "accessKeyID", "AWS_SECRET_ACCESS_KEY": "secretAccessKey",
	}},
	Azure: {variable: "AZURE_APPLICATION_CREDENTIALS", legacyKeys: map[string]string{
		"STORAGE_ACCOUNT": "storage-account", "STORAGE_KEY": "storage-key",
	}},
	GCP:       {variable: "GOOGLE_APPLICATION_CREDENTIALS", file: "serviceaccount.json"},
	OpenStack: {variable: "OPENSTACK_APPLICATION_CREDENTIALS"},
}

// addStorage gives the one container in additions its bucket and credentials.
func (e *Ensurer) addStorage(ctx context.Context, namespace string, additions *sidecar.Additions) error {
	secret, key := &corev1.Secret{}, client.ObjectKey{Namespace: namespace, Name: secretName}
	if err := e.Get(ctx, key, secret); err != nil {
		return fmt.Errorf("read Secret %s: %w", key, err)
	}
	c, store := &additions.Containers[0], stores[e.Provider]
	c.Command = append(c.Command, "--storage-provider="+string(e.Provider))

	keys := map[string]string{"STORAGE_CONTAINER": "bucketName"}
	if e.Legacy && store.legacyKeys != nil {
		maps.Copy(keys, store.legacyKeys)
	} else {
		c.Env = append(c.Env, corev1.EnvVar{Name: store.variable, Value: path.Join(credentialsDir, store.file)})
		c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: secretName, MountPath: credentialsDir, ReadOnly: true})
		additions.Volumes = []corev1.Volume{{Name: secretName, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secretName}}}}
	}
	needed := []string{store.file}
	for _, variable := range slices.Sorted(maps.Keys(keys)) {
		needed = append(needed, keys[variable])
		c.Env = append(c.Env, corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: secretName}, Key: keys[variable],
		}}})
	}
	// A pod that refers to a missing key never starts, and takes etcd down with it.
	for _, name := range needed {
		if name != "" && len(secret.Data[name]) == 0 {
			return fmt.Errorf("the key %s is missing from Secret %s", name, key)
		}
	}

	data, err := json.Marshal(secret.Data)
	additions.Annotations = map[string]string{checksumAnnotation: names.Digest(string(data))}
	return err
}
