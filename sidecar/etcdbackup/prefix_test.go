package etcdbackup_test

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/etcdbackup"
	"github.com/deploykit/deploykit/sidecar/internal/current"
	"github.com/deploykit/deploykit/sidecar/webhook"
)

func prefixOf(pod *corev1.PodTemplateSpec) string {
	command := pod.Spec.Containers[len(pod.Spec.Containers)-1].Command
	i := slices.IndexFunc(command, func(word string) bool { return strings.HasPrefix(word, "--store-prefix=") })
	return strings.TrimPrefix(command[i], "--store-prefix=")
}

// finds says whether etcd-backup-restore, given one prefix, restores a snapshot that was written with another.
func finds(prefix, writtenWith string) bool {
	key := path.Join(writtenWith, "v2", "Full-00000000-00000001-1")
	return strings.HasPrefix(key, path.Clean(prefix)) && !strings.Contains(key, "v1/")
}

func TestEachAcceptedDirectoryFindsItsOwnBackupsAndNoOthers(t *testing.T) {
	accepted := map[string]string{}
	for directory, cause := range map[string]string{
		"shoot-a": "", "shoot-ab/": "", "shoot-a/etcd-main": "", "shoot-ab/etcd-main": "", "shoot-a/etcd": "", "shoot-a/vault": "",
		"etcd-main": "", "etcd": "", "v2": "", "dev10": "",
		"shoot-a/etcd-main-2": "would also read", "etcd-main/a": "would also read", "shoot-a/v2": "would also read", "shoot-a/v2beta/etcd-main": "would also read",
		"dev1": "ends in v1", "shoot--shop--dev1/etcd-main": "ends in v1",
		"": "no directory", "/": "no directory", "a/..": "no directory", "../a": "no directory",
	} {
		byField, byFlag := newEnsurer(t), newEnsurer(t)
		byField.StorePrefix, byFlag.Flags = returning(directory, nil), []string{"--store-prefix=" + directory}
		for _, e := range []etcdbackup.Ensurer{byField, byFlag} {
			if cause != "" {
				assert.ErrorContains(t, e.Ensure(t.Context(), mainEtcd, etcdPod()), cause, directory)
				continue
			}
			pod, _ := ensure(t, e, mainEtcd)
			accepted[directory] = prefixOf(pod)
		}
	}
	for directory, prefix := range accepted {
		for other, otherPrefix := range accepted {
			assert.Equal(t, directory == other, finds(prefix, otherPrefix), "%s and %s", prefix, otherPrefix)
			assert.Equal(t, directory == other, finds(prefix, other), "%s and the bare %s", prefix, other)
		}
	}

	e := newEnsurer(t)
	e.Flags = []string{"--store-prefix=$(POD_NAMESPACE)/etcd-main"}
	assert.ErrorContains(t, e.Ensure(t.Context(), sidecar.Workload{Kind: "StatefulSet", Namespace: "dev1", Name: "etcd-main"}, etcdPod()), "ends in v1")
}

func runningWith(flags ...string) *corev1.PodTemplateSpec {
	pod := etcdPod()
	pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{
		Name: "backup-restore", Image: "old", Command: append([]string{"/etcdbrctl", "server", "--storage-provider=S3"}, flags...),
	})
	return pod
}

func TestRunningEtcdKeepsItsBackups(t *testing.T) {
	const legacy = " --delta-snapshot-period-seconds=300"
	for reason, c := range map[string]struct {
		running, directory, prefix, cause string
		allowNew, legacy                  bool
	}{
		"a new etcd has no default":                         {cause: "StorePrefix: must be set"},
		"the directory in use is the default":               {running: "=etcd-main", prefix: "etcd-main"},
		"a flag in two words":                               {running: " a/etcd-main", prefix: "a/etcd-main"},
		"a directory that reads its neighbours is narrowed": {running: "=shoot-a", directory: "shoot-a", prefix: "shoot-a/v2"},
		"and only once":                                     {running: "=shoot-a/v2", prefix: "shoot-a/v2"},
		"a directory that a new etcd would not get":         {running: "=a/etcd-main-2/v2", directory: "a/etcd-main-2", prefix: "a/etcd-main-2/v2"},
		"a move is refused":                                 {running: "=etcd-main", directory: "a/etcd-main", cause: "set AllowNewStorePrefix"},
		"unless it is allowed":                              {running: "=etcd-main", directory: "a/etcd-main", allowNew: true, prefix: "a/etcd-main"},
		"a misread directory is refused":                    {running: "=dev1/etcd-main", cause: "ends in v1"},
		"and can be left":                                   {running: "=dev1/etcd-main", directory: "a/etcd-main", prefix: "a/etcd-main"},
		"release 0.6 reads any directory":                   {running: "=dev1" + legacy, legacy: true, prefix: "dev1"},
		"its snapshots are found later":                     {running: "=a/etcd-main" + legacy, prefix: "a/etcd-main"},
		"or the change is refused":                          {running: "=a" + legacy, cause: "set AllowNewStorePrefix"},
	} {
		ctx, e, pod := t.Context(), newEnsurer(t), etcdPod()
		e.StorePrefix, e.AllowNewStorePrefix, e.Legacy = nil, c.allowNew, c.legacy
		if c.directory != "" {
			e.StorePrefix = returning(c.directory, nil)
		}
		if c.running != "" {
			ctx = current.WithTemplate(ctx, runningWith(strings.Fields("--store-prefix"+c.running)...))
		}
		if err := e.Ensure(ctx, mainEtcd, pod); c.cause != "" {
			assert.ErrorContains(t, err, c.cause, reason)
		} else if assert.NoError(t, err, reason) {
			assert.Equal(t, c.prefix, prefixOf(pod), reason)
		}
	}
}

func statefulSet(pod *corev1.PodTemplateSpec) *appsv1.StatefulSet {
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "etcd-main"})
	return &appsv1.StatefulSet{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"},
		ObjectMeta: fixture.Meta("", "etcd-main"),
		Spec:       appsv1.StatefulSetSpec{Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: *pod},
	}
}

func TestAsComponentTheDirectoryInUseIsKept(t *testing.T) {
	env, e := fixture.New(t, cp), newEnsurer(t)
	env.Create(statefulSet(etcdPod()))
	deploy := func() error {
		return sidecar.New(env.Scope(), sidecar.Values{Target: sidecar.Workload{Kind: "StatefulSet", Name: "etcd-main"}, Ensurer: sidecar.Chain(e)}).Deploy(t.Context())
	}
	e.StorePrefix = returning("etcd-main", nil)
	require.NoError(t, deploy())
	env.Tap.Reset()

	e.StorePrefix = nil
	require.NoError(t, deploy())
	e.StorePrefix = returning("shoot/etcd-main", nil)
	require.ErrorContains(t, deploy(), `has its backups in "etcd-main"`)
	assert.Empty(t, env.Tap.Writes())
}

func TestAtAdmissionTheDirectoryInUseSurvivesAReplace(t *testing.T) {
	var request admission.Request
	request.Operation, request.Kind = "UPDATE", metav1.GroupVersionKind{Group: "apps", Version: "v1", Kind: "StatefulSet"}
	var err error
	request.OldObject.Raw, err = json.Marshal(statefulSet(runningWith("--store-prefix=old/etcd-main")))
	require.NoError(t, err)
	request.Object.Raw, err = json.Marshal(statefulSet(etcdPod()))
	require.NoError(t, err)

	e := newEnsurer(t)
	assert.Contains(t, webhook.Handler{Ensurer: e}.Handle(t.Context(), request).Result.Message, `has its backups in "old/etcd-main"`)
	e.StorePrefix = nil
	patches, err := json.Marshal(webhook.Handler{Ensurer: e}.Handle(t.Context(), request).Patches)
	require.NoError(t, err)
	assert.Contains(t, string(patches), "--store-prefix=old/etcd-main")
}
