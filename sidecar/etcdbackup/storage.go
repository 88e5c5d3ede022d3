package etcdbackup

import (
	"cmp"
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
	credentialsDir = "/var/etcd-backup"
	// tokenKey holds the token of a workload identity, which Gardener renews and the container reloads.
	tokenKey = "token"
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
	// needs are the keys in that directory.
	needs credentials
	// legacyKeys are the Secret's keys by the variables in which release 0.6 takes them instead.
	legacyKeys map[string]string
}

var stores = map[Provider]store{
	Alicloud: {
		variable: "ALICLOUD_APPLICATION_CREDENTIALS",
		needs:    credentials{always: []string{"accessKeyID", "accessKeySecret", "storageEndpoint"}},
	},
	AWS: {
		variable: "AWS_APPLICATION_CREDENTIALS",
		needs: credentials{
			always: []string{"region"}, ways: [][]string{{"accessKeyID", "secretAccessKey"}, {"roleARN", tokenKey}}, rules: checkAWS,
			inJSON: &credentials{always: []string{"region"}, ways: [][]string{{"accessKeyID", "secretAccessKey"}, {"roleARN", "tokenPath"}}, rules: checkAWS},
		},
		legacyKeys: map[string]string{"AWS_REGION": "region", "AWS_ACCESS_KEY_ID": "accessKeyID", "AWS_SECRET_ACCESS_KEY": "secretAccessKey"},
	},
	Azure: {
		variable:   "AZURE_APPLICATION_CREDENTIALS",
		needs:      credentials{always: []string{"storageAccount", "storageKey"}, rules: checkAzure},
		legacyKeys: map[string]string{"STORAGE_ACCOUNT": "storage-account", "STORAGE_KEY": "storage-key"},
	},
	GCP: {variable: "GOOGLE_APPLICATION_CREDENTIALS", file: gcpFile},
	OpenStack: {
		variable: "OPENSTACK_APPLICATION_CREDENTIALS",
		needs: credentials{
			always: []string{"authURL", "tenantName", "domainName"},
			ways:   [][]string{{"username", "password"}, {"applicationCredentialID", "applicationCredentialName", "applicationCredentialSecret"}},
			rules:  checkSwift,
			inJSON: &credentials{always: []string{"authURL"}, ways: [][]string{{"username", "password"}, {"applicationCredentialSecret"}}, rules: checkSwiftJSON},
		},
	},
}

// addStorage gives the one container in additions its bucket and credentials.
func (e *Ensurer) addStorage(ctx context.Context, namespace string, additions *sidecar.Additions) error {
	secret, key := &corev1.Secret{}, client.ObjectKey{Namespace: namespace, Name: e.Names.Secret}
	if err := e.Get(ctx, key, secret); err != nil {
		return fmt.Errorf("read Secret %s: %w", key, err)
	}
	c, store := &additions.Containers[0], stores[e.Provider]
	c.Command = append(c.Command, "--storage-provider="+string(e.Provider))

	keys := map[string]string{"STORAGE_CONTAINER": "bucketName"}
	if e.Legacy {
		maps.Copy(keys, store.legacyKeys)
	}
	directory, err := e.checkSecret(filesOf(secret.Data), slices.Sorted(maps.Values(keys)))
	if err != nil {
		return fmt.Errorf("the credentials for %s in Secret %s: %w", e.Provider, key, err)
	}
	if directory != "" {
		c.Env = append(c.Env, corev1.EnvVar{Name: store.variable, Value: path.Join(directory, store.file)})
		c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: defaultSecret, MountPath: directory, ReadOnly: true})
		additions.Volumes = []corev1.Volume{{Name: defaultSecret, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: key.Name}}}}
	}
	for _, variable := range slices.Sorted(maps.Keys(keys)) {
		c.Env = append(c.Env, corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: key.Name}, Key: keys[variable],
		}}})
	}

	lasting := maps.Clone(secret.Data)
	delete(lasting, tokenKey)
	data, err := json.Marshal(lasting)
	additions.Annotations = map[string]string{"checksum/secret-" + defaultSecret: names.Digest(string(data))}
	return err
}

// checkSecret returns the directory at which to mount the Secret, or "" if the variables have all of the credentials.
func (e *Ensurer) checkSecret(secret files, keysOfVariables []string) (string, error) {
	store := stores[e.Provider]
	// A pod that refers to a missing key never starts, and takes etcd down with it.
	err := secret.need(keysOfVariables...)
	if store.file != "" {
		err = cmp.Or(err, secret.need(store.file))
	}
	switch {
	case err != nil || e.Legacy && store.legacyKeys != nil:
		return "", err
	case e.Legacy:
		return credentialsDir, nil
	case e.Provider == GCP:
		return gcpDirectory(secret)
	default:
		return credentialsDir, store.needs.check(secret)
	}
}
