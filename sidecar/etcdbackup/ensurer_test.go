package etcdbackup_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/imagevector"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/etcdbackup"
)

var (
	cp       *deploytest.ControlPlane
	mainEtcd = sidecar.Workload{Kind: "StatefulSet", Namespace: "shoot", Name: "etcd-main"}
)

func TestMain(m *testing.M) { os.Exit(deploytest.Main(m, &cp, deploytest.Options{})) }

// secretWith takes keys, each with an optional "=value".
func secretWith(keys ...string) func(context.Context, client.ObjectKey, client.Object) error {
	return func(_ context.Context, _ client.ObjectKey, into client.Object) error {
		data := map[string][]byte{}
		for _, key := range keys {
			key, value, hasValue := strings.Cut(key, "=")
			if !hasValue {
				value = "c2VjcmV0"
			}
			data[key] = []byte(value)
		}
		into.(*corev1.Secret).Data = data
		return nil
	}
}

func returning(value string, err error) func(context.Context, sidecar.Workload) (string, error) {
	return func(context.Context, sidecar.Workload) (string, error) { return value, err }
}

func newEnsurer(t *testing.T) etcdbackup.Ensurer {
	images, err := imagevector.Parse([]byte(`images:
- {name: etcd-backup-restore, ref: "old:1", targetVersion: "< 1.30"}
- {name: etcd-backup-restore, ref: "new:1", targetVersion: ">= 1.30"}`))
	require.NoError(t, err)
	return etcdbackup.Ensurer{
		Provider: etcdbackup.AWS, Images: images, StorePrefix: returning("shoot/etcd-main", nil),
		Get: secretWith("bucketName", "region", "accessKeyID", "secretAccessKey"),
	}
}

func etcdPod() *corev1.PodTemplateSpec {
	return &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "etcd"}},
		Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Name: "etcd", Image: "etcd:3"}},
			Volumes:    []corev1.Volume{{Name: "ca-etcd"}, {Name: "etcd-client-tls"}, {Name: "etcd-config-file"}},
		},
	}
}

// ensure also checks that a second call changes nothing.
func ensure(t *testing.T, e etcdbackup.Ensurer, workload sidecar.Workload) (*corev1.PodTemplateSpec, corev1.Container) {
	t.Helper()
	pod := etcdPod()
	require.NoError(t, e.Ensure(t.Context(), workload, pod))
	again := pod.DeepCopy()
	require.NoError(t, e.Ensure(t.Context(), workload, again))
	require.Equal(t, pod, again)
	return pod, pod.Spec.Containers[1]
}

func variables(c corev1.Container) (all []string) {
	for _, v := range c.Env {
		switch {
		case v.ValueFrom == nil:
			all = append(all, v.Name+"="+v.Value)
		case v.ValueFrom.SecretKeyRef != nil:
			all = append(all, v.Name+"<"+v.ValueFrom.SecretKeyRef.Key)
		}
	}
	return all
}

func TestEachProviderGetsItsCredentials(t *testing.T) {
	for _, c := range []struct {
		provider        etcdbackup.Provider
		legacy          bool
		flag, variables string
	}{
		{etcdbackup.Azure, false, "ABS", "AZURE_APPLICATION_CREDENTIALS=/var/etcd-backup"},
		{etcdbackup.AWS, false, "S3", "AWS_APPLICATION_CREDENTIALS=/var/etcd-backup"},
		{etcdbackup.GCP, false, "GCS", "GOOGLE_APPLICATION_CREDENTIALS=/var/etcd-backup/serviceaccount.json"},
		{etcdbackup.OpenStack, false, "Swift", "OPENSTACK_APPLICATION_CREDENTIALS=/var/etcd-backup"},
		{etcdbackup.Alicloud, false, "OSS", "ALICLOUD_APPLICATION_CREDENTIALS=/var/etcd-backup"},
		{etcdbackup.Azure, true, "ABS", "STORAGE_ACCOUNT<storage-account STORAGE_KEY<storage-key"},
		{etcdbackup.AWS, true, "S3", "AWS_REGION<region AWS_ACCESS_KEY_ID<accessKeyID AWS_SECRET_ACCESS_KEY<secretAccessKey"},
		{etcdbackup.GCP, true, "GCS", "GOOGLE_APPLICATION_CREDENTIALS=/var/etcd-backup/serviceaccount.json"},
	} {
		e := newEnsurer(t)
		e.Provider, e.Legacy = c.provider, c.legacy
		e.Get = secretWith(strings.Fields("bucketName region accessKeyID secretAccessKey accessKeySecret storageEndpoint " +
			"storageAccount storageKey storage-account storage-key authURL tenantName domainName username password")...)
		if c.provider == etcdbackup.GCP {
			e.Get = secretWith("bucketName", serviceAccount)
		}
		pod, container := ensure(t, e, mainEtcd)
		assert.Contains(t, container.Command, "--storage-provider="+c.flag)
		assert.ElementsMatch(t, append(strings.Fields(c.variables), "STORAGE_CONTAINER<bucketName"), variables(container))
		mounted := container.VolumeMounts[len(container.VolumeMounts)-1].MountPath == "/var/etcd-backup" && len(pod.Spec.Volumes) == 4
		assert.Equal(t, strings.Contains(c.variables, "="), mounted, "%+v", c)
	}
}

func TestFlagsAreCurrentUnlessLegacyIsAskedFor(t *testing.T) {
	e := newEnsurer(t)
	_, current := ensure(t, e, mainEtcd)
	assert.Subset(t, current.Command, []string{
		"/etcdbrctl", "--schedule=0 */24 * * *", "--store-prefix=shoot/etcd-main", "--endpoints=https://$(POD_NAME):2379", "--delta-snapshot-period=5m",
		"--restoration-temp-snapshots-dir=/var/etcd/data/restoration.temp",
	})
	assert.NotContains(t, strings.Join(current.Command, " "), "-seconds")
	assert.Equal(t, sidecar.Restricted(), current.SecurityContext)

	e.Legacy = true
	_, legacy := ensure(t, e, mainEtcd)
	assert.Subset(t, legacy.Command, []string{"etcdbrctl", "--delta-snapshot-period-seconds=300", "--etcd-connection-timeout=300"})
	assert.NotContains(t, strings.Join(legacy.Command, " "), "--restoration", "release 0.6 exits on a flag that it does not know")
}

func TestConfiguredScheduleImageAndPrefixAreUsed(t *testing.T) {
	e := newEnsurer(t)
	e.Schedule, e.KubernetesVersion, e.StorePrefix = "15 3 * * *", returning("1.33.1", nil), returning("shop/etcd-main", nil)
	_, container := ensure(t, e, mainEtcd)
	assert.Subset(t, container.Command, []string{"--schedule=15 3 * * *", "--store-prefix=shop/etcd-main"})
	assert.Equal(t, "new:1", container.Image)
}

func TestOnlyMainEtcdGetsStorage(t *testing.T) {
	e := newEnsurer(t)
	e.Get = secretWith()
	pod, container := ensure(t, e, sidecar.Workload{Kind: "StatefulSet", Name: "etcd-events"})
	assert.NotContains(t, strings.Join(container.Command, " "), "--storage-provider")
	assert.Empty(t, variables(container))
	assert.Empty(t, pod.Annotations)
	assert.Equal(t, "etcd-events", container.VolumeMounts[0].Name)
}

func TestBadInputIsRefusedWithItsCause(t *testing.T) {
	for cause, spoil := range map[string]func(*etcdbackup.Ensurer, *corev1.PodTemplateSpec){
		"Provider": func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.Provider = "" },
		"Legacy": func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) {
			e.Provider, e.Legacy = etcdbackup.OpenStack, true
		},
		"Get":                   func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.Get = nil },
		"Schedule":              func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.Schedule = "daily" },
		"only a time zone":      func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.Schedule = "TZ=UTC" },
		`"etcd-backup-restore"`: func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.Images = imagevector.Vector{} },
		"KubernetesVersion: away": func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) {
			e.KubernetesVersion = returning("", errors.New("away"))
		},
		"StorePrefix":               func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.StorePrefix = returning("", nil) },
		"key bucketName is missing": func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.Get = secretWith("region") },
		"Flags":                     func(e *etcdbackup.Ensurer, _ *corev1.PodTemplateSpec) { e.Flags = []string{"--schedule 1"} },
		"no volume ca-etcd":         func(_ *etcdbackup.Ensurer, pod *corev1.PodTemplateSpec) { pod.Spec.Volumes = nil },
	} {
		e, pod := newEnsurer(t), etcdPod()
		spoil(&e, pod)
		assert.ErrorContains(t, e.Ensure(t.Context(), mainEtcd, pod), cause)
		assert.Len(t, pod.Spec.Containers, 1, cause)
	}
	assert.ErrorContains(t, newEnsurer(t).Ensure(t.Context(), sidecar.Workload{Kind: "Pod"}, etcdPod()), "StatefulSet")
}

func TestAsComponentOnlyNewCredentialsRollThePod(t *testing.T) {
	ctx, namespace := t.Context(), cp.Namespace(t)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "etcd-backup"}, StringData: map[string]string{
		"bucketName": "b", "region": "r", "roleARN": "a", "token": "1",
	}}
	etcd := statefulSet(etcdPod())
	etcd.Namespace = namespace
	require.NoError(t, cp.Client().Create(ctx, secret))
	require.NoError(t, cp.Client().Create(ctx, etcd))
	cluster, err := kube.FromClient(cp.Client(), kube.Options{Name: "test"})
	require.NoError(t, err)
	generationAfterDeploy := func() int64 {
		scope, e := cluster.Scope(namespace, "backup"), newEnsurer(t)
		e.Get = scope.Get
		require.NoError(t, sidecar.New(scope, sidecar.Values{Target: sidecar.Workload{Kind: "StatefulSet", Name: etcd.Name}, Ensurer: e}).Deploy(ctx))
		require.NoError(t, cp.Client().Get(ctx, client.ObjectKeyFromObject(etcd), etcd))
		return etcd.Generation
	}

	assert.EqualValues(t, 2, generationAfterDeploy())
	assert.EqualValues(t, 2, generationAfterDeploy())
	secret.Data["token"] = []byte("2")
	require.NoError(t, cp.Client().Update(ctx, secret))
	assert.EqualValues(t, 2, generationAfterDeploy())
	secret.Data["roleARN"] = []byte("new")
	require.NoError(t, cp.Client().Update(ctx, secret))
	assert.EqualValues(t, 3, generationAfterDeploy())
}
