package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
)

// report does what a sidecar does once the session has asked for its snapshot.
func (w *world) report(session *v1alpha1.BackupSession, snapshot v1alpha1.Snapshot) {
	w.Helper()
	w.await(session, func(c *assert.CollectT) {
		entry := session.Status.Snapshot(snapshot.Host)
		require.NotNil(c, entry)
		*entry = snapshot
		assert.NoError(c, cp.Client().Status().Update(w.Context(), session))
	})
}

func (w *world) awaitPhase(obj client.Object, phase *v1alpha1.Phase, want v1alpha1.Phase) {
	w.Helper()
	w.await(obj, func(c *assert.CollectT) { assert.Equal(c, want, *phase) })
}

func (w *world) argsOfJob(name string) []string {
	w.Helper()
	run := &batchv1.Job{}
	require.True(w, w.has(name, run), "Job %s exists", name)
	return run.Spec.Template.Spec.Containers[0].Args
}

var sessionCases = []testCase{
	{"a backup collects each snapshot, and then forgets old ones", func(w *world) {
		cfg := w.configure(web, db, uploads)
		w.edit(cfg, func() { cfg.Spec.Keep.Daily = 7 })
		cp.Script(w.namespace, "now-persistentvolumeclaim-uploads", deploytest.Behavior{Message: `{"id": "0123abcd", "duration": "2s"}`})
		session := backupSession(w.namespace)
		w.create(session)
		for _, host := range []string{"deployment-web", "statefulset-db-0", "statefulset-db-1"} {
			assert.False(w, w.has("now-forget", &batchv1.Job{}))
			w.report(session, v1alpha1.Snapshot{Host: host, Phase: v1alpha1.Succeeded, ID: "feed"})
		}
		w.awaitPhase(session, &session.Status.Phase, v1alpha1.Succeeded)
		assert.Len(w, session.Status.Snapshots, 4)
		assert.Contains(w, session.Status.Snapshots, v1alpha1.Snapshot{Host: "persistentvolumeclaim-uploads", Phase: v1alpha1.Succeeded, ID: "0123abcd", Duration: "2s"})
		assert.Equal(w, []string{"forget", "--prune", "--keep-daily=7", "--retry-lock=30m"}, w.argsOfJob("now-forget"))
	}},

	{"a backup with a bad target fails only once the others are done, and forgets nothing", func(w *world) {
		cfg, missing := w.configure(web), uploads
		missing.Name = "absent"
		w.edit(cfg, func() { cfg.Spec.Keep.Last, cfg.Spec.Targets = 1, []v1alpha1.Target{missing, web} })
		w.awaitCondition(cfg, &cfg.Status.Progress, "not found")
		session := backupSession(w.namespace)
		w.create(session)
		w.awaitCondition(session, &session.Status.Progress, "not found")
		assert.Equal(w, v1alpha1.Running, session.Status.Phase)
		w.report(session, v1alpha1.Snapshot{Host: "deployment-web", Phase: v1alpha1.Succeeded, ID: "feed"})
		w.awaitPhase(session, &session.Status.Phase, v1alpha1.Failed)
		assert.Equal(w, v1alpha1.Failed, session.Status.Snapshot("persistentvolumeclaim-absent").Phase)
		assert.False(w, w.has("now-forget", &batchv1.Job{}))
	}},

	{"a workload's pods can write the status of their own session only", func(w *world) {
		w.configure(web)
		session := backupSession(w.namespace)
		w.create(session)
		may := func(verb, resource, name string) bool {
			review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
				User: "system:serviceaccount:" + w.namespace + ":shop",
				ResourceAttributes: &authorizationv1.ResourceAttributes{
					Namespace: w.namespace, Verb: verb, Group: v1alpha1.GroupVersion.Group, Resource: resource, Subresource: "status", Name: name,
				},
			}}
			w.create(review)
			return review.Status.Allowed
		}
		w.await(session, func(c *assert.CollectT) { assert.True(c, may("patch", "backupsessions", session.Name)) })
		for _, verb := range []string{"patch", "update"} {
			assert.False(w, may(verb, "backupsessions", "another"))
			assert.False(w, may(verb, "restoresessions", session.Name))
		}
	}},

	{"a backup waits for its configuration, and can be deleted half-way", func(w *world) {
		session := backupSession(w.namespace)
		w.create(session)
		w.awaitCondition(session, &session.Status.Progress, "BackupConfiguration shop does not exist")
		w.configure(web)
		w.awaitCondition(session, &session.Status.Progress, "AwaitingSidecar")
		w.remove(session)
	}},

	{"a restore adds init containers, and takes them out when they have run", func(w *world) {
		w.configure(web)
		before := w.webPod()
		cp.Script(w.namespace, "undo-find-deployment-web", deploytest.Behavior{Running: true})
		cp.Script(w.namespace, "web", deploytest.Behavior{Running: true})
		session := restoreSession(w.namespace, web, "0123abcd")
		w.create(session)
		w.awaitPhase(session, &session.Status.Phase, v1alpha1.Running)
		assert.Equal(w, before, w.webPod(), "the snapshot is not found yet")

		cp.Script(w.namespace, "undo-find-deployment-web", deploytest.Behavior{})
		workload := &appsv1.Deployment{ObjectMeta: named(w.namespace, "web")}
		w.await(workload, func(c *assert.CollectT) { assert.Len(c, workload.Spec.Template.Spec.InitContainers, 1) })
		assert.Contains(w, w.webPod().InitContainers[0].Args, "0123abcd:/data")

		cp.Script(w.namespace, "web", deploytest.Behavior{})
		w.awaitPhase(session, &session.Status.Phase, v1alpha1.Succeeded)
		assert.Equal(w, before, w.webPod())
		assert.NotEmpty(w, session.Status.Duration)
	}},

	{"a restore of an unknown snapshot fails before the workload changes", func(w *world) {
		w.configure(web)
		cp.Script(w.namespace, "undo-find-deployment-web", deploytest.Behavior{ExitCode: 1, Message: "no matching ID found"})
		session := restoreSession(w.namespace, web, "0123abcd")
		w.create(session)
		w.awaitPhase(session, &session.Status.Phase, v1alpha1.Failed)
		w.awaitCondition(session, &session.Status.Progress, "no matching ID found")
		assert.Empty(w, w.webPod().InitContainers)
	}},

	{"a restore into an emptyDir is refused", func(w *world) {
		cache := web
		cache.Paths = []string{"/data", "/cache"}
		w.configure(cache)
		session := restoreSession(w.namespace, cache, "latest")
		w.create(session)
		w.awaitCondition(session, &session.Status.Progress, "/cache is on a volume that goes with its pod")
		assert.Empty(w, w.webPod().InitContainers)
	}},

	{"one snapshot is not restored into several pods of a StatefulSet", func(w *world) {
		w.configure(db)
		session := restoreSession(w.namespace, db, "0123abcd")
		w.create(session)
		w.awaitCondition(session, &session.Status.Progress, `must be "latest"`)
		assert.Equal(w, v1alpha1.Failed, session.Status.Phase)
	}},

	{"a claim is restored by a Job", func(w *world) {
		w.configure(uploads)
		session := restoreSession(w.namespace, uploads, "latest")
		w.create(session)
		w.awaitPhase(session, &session.Status.Phase, v1alpha1.Succeeded)
		assert.Subset(w, w.argsOfJob("undo-restore"), []string{"restore", "latest:/data", "--host=persistentvolumeclaim-uploads"})
	}},
}

func TestSnapshotThatNoSidecarFinishesTimesOut(t *testing.T) {
	running := &v1alpha1.Snapshot{Phase: v1alpha1.Running, Pod: "web-1"}
	assert.Equal(t, time.Minute, component.StatusOf(bySidecar(nil, startTimeout-time.Minute, false)).RetryAfter)
	assert.True(t, component.IsTerminal(bySidecar(nil, startTimeout, false)))
	assert.False(t, component.IsTerminal(bySidecar(running, startTimeout, false)))
	assert.True(t, component.IsTerminal(bySidecar(running, timeout, false)))
	assert.ErrorIs(t, bySidecar(running, 0, true), errMigrating)
}
