package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// shoot is a control plane's namespace, with a store of its own that has the bucket "backups".
type shoot struct {
	t              *testing.T
	namespace, dir string
	credentials    *corev1.Secret
}

func newShoot(t *testing.T) *shoot {
	dir, endpoint := serveS3(t)
	s := &shoot{t: t, namespace: cp.Namespace(t), dir: filepath.Join(dir, "backups")}
	require.NoError(t, os.Mkdir(s.dir, 0o700))
	s.credentials = &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: "keys"},
		StringData: map[string]string{"endpoint": endpoint, "accessKeyID": "operator", "secretAccessKey": "password"},
	}
	require.NoError(t, cp.Client().Create(t.Context(), s.credentials))
	return s
}

// entry returns one whose verbs wait.
func (s *shoot) entry(name string) component.DeployMigrateWaiter {
	return component.OpWait(backupentry.NewExtension(gardenlet.Scope(s.namespace, "shoot", kube.WithoutRecord()), backupentry.ExtensionValues{
		Name: name, Type: "s3", Region: "eu", BucketName: "backups", SecretRef: corev1.SecretReference{Namespace: s.namespace, Name: "keys"},
	}))
}

func (s *shoot) setCredential(key, value string) {
	patch := fmt.Appendf(nil, `{"stringData":{%q:%q}}`, key, value)
	require.NoError(s.t, cp.Client().Patch(s.t.Context(), s.credentials, client.RawPatch(types.MergePatchType, patch)))
}

func (s *shoot) addSnapshots(entry string, count int) {
	dir := filepath.Join(s.dir, entry, "etcd-main")
	require.NoError(s.t, os.MkdirAll(dir, 0o700))
	for i := range count {
		require.NoError(s.t, os.WriteFile(filepath.Join(dir, fmt.Sprint("Full-", i)), nil, 0o600))
	}
}

func (s *shoot) snapshots(entry string) int {
	files, err := fs.Glob(os.DirFS(s.dir), entry+"/etcd-main/*")
	require.NoError(s.t, err)
	return len(files)
}

func (s *shoot) secret(name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	return secret, cp.Client().Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: name}, secret)
}

func TestDeleteRemovesOnlyItsOwnDirectoryAndSecret(t *testing.T) {
	s, ctx := newShoot(t), t.Context()
	older, newer := s.namespace+"--1", s.namespace+"--12"
	s.addSnapshots(older, 1100)
	s.addSnapshots(newer, 3)
	require.NoError(t, s.entry(older).Deploy(ctx))
	require.NoError(t, s.entry(newer).Deploy(ctx))

	require.NoError(t, s.entry(older).Destroy(ctx))
	assert.Zero(t, s.snapshots(older))
	assert.Equal(t, 3, s.snapshots(newer))
	secret, err := s.secret("etcd-backup")
	require.NoError(t, err)
	assert.Equal(t, "backups", string(secret.Data["bucketName"]))
	assert.Equal(t, "password", string(secret.Data["secretAccessKey"]))

	require.NoError(t, s.entry(newer).Destroy(ctx))
	_, err = s.secret("etcd-backup")
	assert.True(t, apierrors.IsNotFound(err), "%v", err)
}

func TestMigrationRemovesNothing(t *testing.T) {
	s, ctx := newShoot(t), t.Context()
	name := s.namespace + "--1"
	s.addSnapshots(name, 2)
	require.NoError(t, s.entry(name).Deploy(ctx))
	require.NoError(t, s.entry(name).Migrate(ctx))
	require.NoError(t, s.entry(name).Destroy(ctx))
	secret, err := s.secret("etcd-backup")
	require.NoError(t, err)

	require.NoError(t, cp.Client().Delete(ctx, secret))
	require.NoError(t, s.entry(name).Restore(ctx, nil))
	_, err = s.secret("etcd-backup")
	assert.NoError(t, err)
	assert.Equal(t, 2, s.snapshots(name))
}

func TestSourceCopySparesBackupsOfItsOriginal(t *testing.T) {
	s, ctx := newShoot(t), t.Context()
	name := s.namespace + "--1"
	s.addSnapshots(name, 2)
	require.NoError(t, s.entry(name).Deploy(ctx))
	require.NoError(t, s.entry("source-"+name).Deploy(ctx))
	_, err := s.secret("source-etcd-backup")
	require.NoError(t, err)
	require.NoError(t, s.entry("source-"+name).Destroy(ctx))
	assert.Equal(t, 2, s.snapshots(name))
}

func TestEntryOutlivesItsControlPlane(t *testing.T) {
	s := newShoot(t)
	entry := s.entry("gone-" + s.namespace + "--1")
	require.NoError(t, entry.Deploy(t.Context()))
	assert.NoError(t, entry.Destroy(t.Context()))
}

func TestMissingBucketIsReportedAndDoesNotBlockDeletion(t *testing.T) {
	s := newShoot(t)
	require.NoError(t, os.Remove(s.dir))
	entry := s.entry(s.namespace + "--1")
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.ErrorContains(c, entry.Deploy(component.NonBlocking(t.Context())), "bucket does not exist")
	}, patience, patience/1000)
	assert.NoError(t, entry.Destroy(t.Context()))
}

func TestBadCredentialsAreReportedWithCode(t *testing.T) {
	// The right ones are at hand, and must not be used.
	t.Setenv("AWS_ACCESS_KEY_ID", "operator")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "password")
	for _, c := range []struct {
		key, value string
		code       v1beta1.ErrorCode
	}{
		{"secretAccessKey", "hunter2", v1beta1.ErrorInfraUnauthenticated},
		{"accessKeyID", "", v1beta1.ErrorConfigurationProblem},
		{"endpoint", "hunter2", v1beta1.ErrorConfigurationProblem},
	} {
		s := newShoot(t)
		s.setCredential(c.key, c.value)
		var coded *backupentry.Error
		require.ErrorAs(t, s.entry(s.namespace+"--1").Deploy(t.Context()), &coded, c.key)
		assert.Equal(t, []v1beta1.ErrorCode{c.code}, coded.Codes(), c.key)
		assert.NotContains(t, coded.Error(), "hunter2")
	}
}

func TestDeleteThatCannotListDoesNotSucceed(t *testing.T) {
	s := newShoot(t)
	entry := s.entry(s.namespace + "--1")
	require.NoError(t, entry.Deploy(t.Context()))
	s.setCredential("secretAccessKey", "expired")
	assert.ErrorContains(t, entry.Destroy(t.Context()), "ERR_INFRA_UNAUTHENTICATED")
}

func TestEtcdGetsBackupContainerAtAdmission(t *testing.T) {
	s, ctx := newShoot(t), t.Context()
	require.NoError(t, cp.Client().Patch(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.namespace}},
		client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"backup.gardener.cloud/provider":"s3"}}}`))))
	require.NoError(t, cp.Client().Create(ctx, &v1alpha1.Cluster{
		ObjectMeta: metav1.ObjectMeta{Name: s.namespace},
		Spec:       v1alpha1.ClusterSpec{Shoot: runtime.RawExtension{Raw: []byte(`{"spec":{"kubernetes":{"version":"1.33.2"}}}`)}},
	}))
	statefulSet := func(name string) *appsv1.StatefulSet {
		labels := map[string]string{"app": name}
		return &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, Name: name}, Spec: appsv1.StatefulSetSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
				Containers: []corev1.Container{{Name: "etcd", Image: "etcd:3"}},
				Volumes:    []corev1.Volume{{Name: name}, {Name: "ca-etcd"}, {Name: "etcd-client-tls"}, {Name: "etcd-config-file"}},
			}},
		}}
	}
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		assert.ErrorContains(t, cp.Client().Create(ctx, statefulSet("etcd-main"), client.DryRunAll), `"etcd-backup" not found`)
	}, patience, patience/1000)

	byDruid := statefulSet("etcd-main")
	byDruid.OwnerReferences = []metav1.OwnerReference{{APIVersion: "druid.gardener.cloud/v1alpha1", Kind: "Etcd", Name: "etcd-main", UID: "1"}}
	require.NoError(t, cp.Client().Create(ctx, byDruid, client.DryRunAll))
	assert.Len(t, byDruid.Spec.Template.Spec.Containers, 1)

	require.NoError(t, s.entry(s.namespace+"--1").Deploy(ctx))
	main, events, other := statefulSet("etcd-main"), statefulSet("etcd-events"), statefulSet("prometheus")
	for _, object := range []client.Object{main, events, other} {
		require.NoError(t, cp.Client().Create(ctx, object))
	}
	assert.Len(t, other.Spec.Template.Spec.Containers, 1)
	require.Len(t, events.Spec.Template.Spec.Containers, 2)
	require.Len(t, main.Spec.Template.Spec.Containers, 2)
	backup := main.Spec.Template.Spec.Containers[1]
	assert.Equal(t, "mirror/etcdbrctl:for-1.33", backup.Image)
	assert.Subset(t, backup.Command, []string{"--schedule=" + schedule, "--storage-provider=S3", "--store-prefix=" + s.namespace + "--1/etcd-main"})

	generationAfterWrite := func() int64 {
		require.NoError(t, cp.Client().Patch(ctx, main, client.RawPatch(types.MergePatchType, []byte(`{}`))))
		return main.Generation
	}
	assert.EqualValues(t, 1, generationAfterWrite())
	s.setCredential("s3ForcePathStyle", "false")
	require.NoError(t, s.entry(s.namespace+"--1").Restore(ctx, nil))
	assert.EqualValues(t, 2, generationAfterWrite())
}
