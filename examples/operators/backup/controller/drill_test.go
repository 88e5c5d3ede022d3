package controller

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
)

func drillOf(target v1alpha1.Target) *v1alpha1.Drill {
	return &v1alpha1.Drill{
		Schedule: "@yearly", Target: target.TargetRef, Claim: gigabyte,
		Program: v1alpha1.Program{Image: "check:1", Command: []string{"check", "$(HOME)"}},
	}
}

// addDrill returns the drill's CronJob.
func (w *world) addDrill(cfg *v1alpha1.BackupConfiguration, drill *v1alpha1.Drill) *batchv1.CronJob {
	w.Helper()
	w.edit(cfg, func() { cfg.Spec.Drill = drill })
	w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
	schedule := &batchv1.CronJob{}
	require.True(w, w.has("shop-drill", schedule))
	return schedule
}

var drillCases = []testCase{
	{"a drill restores one of the targets, and its check has no rights", func(w *world) {
		cfg, drill := w.configure(db, uploads), drillOf(db)
		w.edit(cfg, func() { cfg.Spec.RunAsUser = new(int64(0)) })
		drill.Ordinal = 1
		pod := w.addDrill(cfg, drill).Spec.JobTemplate.Spec.Template.Spec
		assert.Contains(w, pod.InitContainers[0].Command, "statefulset-db-1")
		assert.Equal(w, new(false), pod.AutomountServiceAccountToken)
		check := pod.Containers[0]
		assert.Equal(w, []string{"check", "$$(HOME)"}, check.Command)
		assert.Equal(w, restricted(imageUser), check.SecurityContext)
		assert.Empty(w, check.Env)
		assert.Equal(w, []corev1.VolumeMount{{Name: "drill", MountPath: "/data"}}, check.VolumeMounts)

		w.edit(cfg, func() { cfg.Spec.Drill = drillOf(web) })
		w.awaitCondition(cfg, &cfg.Status.Progress, "has no target Deployment web")
	}},

	{"the status has the last drill's verdict, and a failed drill holds no backup up", func(w *world) {
		cfg := w.configure(uploads)
		schedule := w.addDrill(cfg, drillOf(uploads))
		assert.Nil(w, cfg.Status.LastDrill)

		passed := metav1.NewTime(time.Now().Add(-time.Hour).Truncate(time.Second))
		schedule.Status = batchv1.CronJobStatus{LastScheduleTime: &passed, LastSuccessfulTime: &passed}
		require.NoError(w, cp.Client().Status().Update(w.Context(), schedule))
		w.await(cfg, func(c *assert.CollectT) {
			assert.Equal(c, &v1alpha1.Verdict{Passed: true, Time: passed}, cfg.Status.LastDrill)
		})

		failed := metav1.NewTime(passed.Add(time.Minute))
		schedule.Status.LastScheduleTime = &failed
		require.NoError(w, cp.Client().Status().Update(w.Context(), schedule))
		w.awaitCondition(cfg, &cfg.Status.Progress, "DrillFailed")
		assert.Equal(w, &v1alpha1.Verdict{Time: failed, Message: "the run has failed"}, cfg.Status.LastDrill)
		session := backupSession(w.namespace)
		w.create(session)
		w.awaitPhase(session, &session.Status.Phase, v1alpha1.Succeeded)

		w.edit(cfg, func() { cfg.Spec.Drill = nil })
		w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
		assert.Nil(w, cfg.Status.LastDrill)
	}},
}
