package controller

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/sidecar/restic"
)

var gigabyte = v1alpha1.Claim{Size: resource.MustParse("1Gi")}

func storage(from *v1alpha1.Backup) v1alpha1.Storage {
	return v1alpha1.Storage{Claim: gigabyte, RunAsUser: 1000, Repository: "offsite", From: from}
}

func database(namespace string, from *v1alpha1.Backup) *v1alpha1.Database {
	return &v1alpha1.Database{ObjectMeta: named(namespace, "orders"), Spec: v1alpha1.DatabaseSpec{
		Program: v1alpha1.Program{Image: "db:1", Command: []string{"serve", "$(HOME)"}}, Storage: storage(from),
	}}
}

func photos(namespace string, from *v1alpha1.Backup) *v1alpha1.Volume {
	return &v1alpha1.Volume{ObjectMeta: named(namespace, "photos"), Spec: storage(from)}
}

// awaitOnlyJob returns the namespace's one Job.
func (w *world) awaitOnlyJob() *batchv1.Job {
	w.Helper()
	var jobs batchv1.JobList
	w.await(&corev1.Namespace{ObjectMeta: named("", w.namespace)}, func(c *assert.CollectT) {
		require.NoError(c, cp.Client().List(w.Context(), &jobs, client.InNamespace(w.namespace)))
		assert.Len(c, jobs.Items, 1)
	})
	return &jobs.Items[0]
}

var storageCases = []testCase{
	{"a database starts from a backup, and only restic gets the credentials", func(w *world) {
		clone := database(w.namespace, &v1alpha1.Backup{RepositoryPath: "LOST-shop", Name: "$(RESTIC_PASSWORD)"})
		w.create(append(given(w.namespace), clone)...)
		w.awaitCondition(clone, &clone.Status, "Ready: all nodes")
		set := &appsv1.StatefulSet{}
		require.True(w, w.has("orders", set))
		pod := set.Spec.Template.Spec
		assert.Equal(w, "s3:https://s3.example.com/backups/LOST-shop", pod.InitContainers[0].Env[0].Value)
		assert.Contains(w, pod.InitContainers[0].Command, "statefulset-$$(RESTIC_PASSWORD)-$(POD_INDEX)")
		assert.Equal(w, []string{"serve", "$$(HOME)"}, pod.Containers[0].Command)
		assert.Empty(w, pod.Containers[0].Env)
	}},

	{"a database runs neither as root nor with someone else's account", func(w *world) {
		orders := database(w.namespace, nil)
		orders.Spec.RunAsUser = 0
		require.ErrorContains(w, cp.Client().Create(w.Context(), orders), "spec.runAsUser")

		orders.Spec.RunAsUser = 1000
		w.create(append(given(w.namespace), &corev1.ServiceAccount{ObjectMeta: named(w.namespace, "orders-database")}, orders)...)
		w.awaitCondition(orders, &orders.Status, "NotOurs")
		assert.False(w, w.has("orders", &appsv1.StatefulSet{}))
	}},

	{"a volume is not ready until a Job has filled it, and its claim outlives it", func(w *world) {
		cp.ScriptImage(w.namespace, operator.Image, deploytest.Behavior{Running: true})
		volume := photos(w.namespace, &v1alpha1.Backup{RepositoryPath: "LOST-shop", Name: "uploads"})
		w.create(append(given(w.namespace), volume)...)
		w.awaitCondition(volume, &volume.Status, "Filling")
		pod := w.awaitOnlyJob().Spec.Template.Spec
		assert.Contains(w, pod.Containers[0].Command, "persistentvolumeclaim-uploads")
		assert.Equal(w, new(false), pod.AutomountServiceAccountToken)

		cp.ScriptImage(w.namespace, operator.Image, deploytest.Behavior{})
		w.awaitCondition(volume, &volume.Status, "Ready: all nodes")

		w.remove(volume)
		kept := &corev1.PersistentVolumeClaim{}
		require.True(w, w.has("photos", kept))
		assert.Nil(w, kept.DeletionTimestamp)
	}},

	{"a migrated volume is filled from the source's last backup, not from the one it has started from", func(w *world) {
		from := &v1alpha1.Backup{RepositoryPath: "LOST-shop", Name: "uploads"}
		old := photos(w.namespace, from)
		w.create(append(given(w.namespace), old)...)
		w.awaitCondition(old, &old.Status, "Ready: all nodes")
		there := w.migrate(old, &old.Status, "photos-volume-state")

		cp.ScriptImage(there.namespace, operator.Image, deploytest.Behavior{Running: true})
		there.restore(photos(there.namespace, from))
		fill := there.awaitOnlyJob().Spec.Template.Spec.Containers[0]
		assert.Equal(w, "s3:https://s3.example.com/backups/"+restic.DefaultPath(w.namespace, "photos"), fill.Env[0].Value)
	}},
}
