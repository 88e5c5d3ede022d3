package agent_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/operators/backup/agent"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
)

const patience = 2 * time.Minute

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	scheme := runtime.NewScheme()
	_ = v1alpha1.AddToScheme(scheme) // It cannot fail.
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{Scheme: scheme, CRDPaths: []string{"../config/crds"}}))
}

// repository points real restic at a new repository, and returns a source with one file.
func repository(t *testing.T) agent.Source {
	t.Helper()
	find := exec.CommandContext(t.Context(), "../../../../hack/restic.sh")
	restic, err := find.Output()
	if find.ProcessState.ExitCode() == 3 {
		t.Skip("needs restic, or micromamba to fetch it")
	}
	require.NoError(t, err, "fetch restic")
	t.Setenv("PATH", filepath.Dir(strings.TrimSpace(string(restic)))+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("RESTIC_REPOSITORY", filepath.Join(t.TempDir(), "repository"))
	t.Setenv("RESTIC_CACHE_DIR", t.TempDir())
	t.Setenv("RESTIC_PASSWORD", "the password")
	require.NoError(t, agent.Init(t.Context()))

	directory := filepath.Join(t.TempDir(), "$(my) files; 'all'")
	require.NoError(t, os.Mkdir(directory, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(directory, "file"), []byte("content"), 0o600))
	return agent.Source{Host: "deployment-web", Paths: []string{directory}}
}

func snapshotIDs(t *testing.T) (ids []string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "restic", "snapshots", "--json").Output()
	require.NoError(t, err)
	var snapshots []v1alpha1.Snapshot
	require.NoError(t, json.Unmarshal(out, &snapshots))
	for _, snapshot := range snapshots {
		ids = append(ids, snapshot.ID)
	}
	return ids
}

func TestRepositoryIsCreatedOnceAndKeepsOnlyWhatThePolicySays(t *testing.T) {
	source := repository(t)
	_, err := source.Snapshot(t.Context())
	require.NoError(t, err)
	require.NoError(t, agent.Init(t.Context()))
	newer, err := source.Snapshot(t.Context())
	require.NoError(t, err)
	require.Len(t, snapshotIDs(t), 2)

	require.NoError(t, agent.Forget(t.Context(), []string{"--prune", "--keep-last=1"}))
	assert.Equal(t, []string{newer.ID}, snapshotIDs(t))

	t.Setenv("RESTIC_PASSWORD", "another password")
	assert.ErrorContains(t, agent.Init(t.Context()), "wrong password")
}

func TestOnePodOfADeploymentTakesTheSnapshotAndAFailureIsReported(t *testing.T) {
	source, namespace := repository(t), cp.Namespace(t)
	broken := agent.Source{Host: "deployment-broken", Paths: []string{filepath.Join(t.TempDir(), "absent")}}
	ctx, stop := context.WithCancel(t.Context())
	var pods sync.WaitGroup
	defer pods.Wait()
	defer stop()
	for pod, source := range map[string]agent.Source{"web-1": source, "web-2": source, "broken-1": broken} {
		pods.Go(func() {
			agent.Sidecar{Client: cp.Client(), Namespace: namespace, Pod: pod, Configuration: "shop", Source: source}.Run(ctx)
		})
	}

	ask := func(configuration string) *v1alpha1.BackupSession {
		session := &v1alpha1.BackupSession{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: configuration}}
		session.Spec.Configuration = configuration
		require.NoError(t, cp.Client().Create(ctx, session))
		session.Status.Snapshots = []v1alpha1.Snapshot{{Host: source.Host, Phase: v1alpha1.Pending}, {Host: broken.Host, Phase: v1alpha1.Pending}}
		require.NoError(t, cp.Client().Status().Update(ctx, session))
		return session
	}
	ask("another")
	session := ask("shop")
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		require.NoError(c, cp.Client().Get(ctx, client.ObjectKeyFromObject(session), session))
		assert.Equal(c, v1alpha1.Succeeded, session.Status.Snapshot(source.Host).Phase)
		assert.Equal(c, v1alpha1.Failed, session.Status.Snapshot(broken.Host).Phase)
	}, patience, 50*time.Millisecond)
	assert.Equal(t, []string{session.Status.Snapshot(source.Host).ID}, snapshotIDs(t))
	assert.NotEmpty(t, session.Status.Snapshot(source.Host).Duration)
	assert.Contains(t, session.Status.Snapshot(broken.Host).Message, "not exist")
}

func TestTriggerEndsAsItsSessionDoes(t *testing.T) {
	run := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: cp.Namespace(t), Name: "shop-backup-1"}}
	run.Spec.Template.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "trigger", Image: "backup:1"}}}
	require.NoError(t, cp.Client().Create(t.Context(), run))
	trigger := agent.Trigger{Client: cp.Client(), Namespace: run.Namespace, Configuration: "shop", Job: run.Name, JobUID: string(run.UID)}
	ended := make(chan error, 1)
	go func() { ended <- trigger.Run(t.Context()) }()

	session := &v1alpha1.BackupSession{}
	require.Eventually(t, func() bool { return cp.Client().Get(t.Context(), client.ObjectKeyFromObject(run), session) == nil }, patience, 50*time.Millisecond)
	session.Status.Phase = v1alpha1.Failed
	require.NoError(t, cp.Client().Status().Update(t.Context(), session))
	assert.ErrorContains(t, <-ended, "shop-backup-1 has failed")

	session.Status.Phase = v1alpha1.Succeeded
	require.NoError(t, cp.Client().Status().Update(t.Context(), session))
	assert.NoError(t, trigger.Run(t.Context()), "a second pod of the Job joins the same session")
}
