package controller

import (
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/sidecar/restic"
)

var configurationCases = []testCase{
	{"a workload gets a sidecar and rights, and is left as it was", func(w *world) {
		w.create(given(w.namespace)...)
		before := w.webPod()
		cfg := configuration(w.namespace, web, db, uploads)
		w.create(cfg)
		w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
		assert.Equal(w, restic.DefaultPath(w.namespace, "shop"), cfg.Status.RepositoryPath)

		pod := w.webPod()
		require.Len(w, pod.Containers, 2)
		assert.Equal(w, new(true), pod.ShareProcessNamespace)
		assert.Contains(w, pod.Containers[1].VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/data", ReadOnly: true})
		binding := &rbacv1.RoleBinding{}
		require.True(w, w.has("shop-deployment-web", binding))
		assert.Equal(w, "shop", binding.Subjects[0].Name)

		w.remove(cfg)
		assert.Equal(w, before, w.webPod())
		assert.False(w, w.has("shop-deployment-web", binding))
		assert.False(w, w.has("shop-backup", &batchv1.CronJob{}))
	}},

	{"a dropped target loses its sidecar, and the schedule follows", func(w *world) {
		cfg := w.configure(web, db)
		w.edit(cfg, func() { cfg.Spec.Targets, cfg.Spec.Suspend = []v1alpha1.Target{db}, true })
		w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
		assert.Len(w, w.webPod().Containers, 1)
		schedule := &batchv1.CronJob{}
		require.True(w, w.has("shop-backup", schedule))
		assert.Equal(w, new(true), schedule.Spec.Suspend)
	}},

	{"a check gets a schedule of its own, and a dump runs in the application's image", func(w *world) {
		dumped := web
		dumped.Dump = &v1alpha1.Dump{Command: []string{"dump", "$(RESTIC_PASSWORD)"}, File: "/data/dump"}
		cfg := w.configure(dumped)
		assert.Equal(w, "app:1", w.webPod().Containers[1].Image)
		assert.Contains(w, w.webPod().Containers[1].Args, `--commands={"dump":{"command":["dump","$$(RESTIC_PASSWORD)"],"file":"/data/dump"}}`)

		w.edit(cfg, func() { cfg.Spec.Check = &v1alpha1.Check{Schedule: "@weekly"} })
		w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
		assert.True(w, w.has("shop-check", &batchv1.CronJob{}))

		w.edit(cfg, func() { cfg.Spec.Targets[0].Dump.File = "/elsewhere/dump" })
		w.awaitCondition(cfg, &cfg.Status.Progress, "dump.file")
	}},

	{"bad input is named, and the other targets go on", func(w *world) {
		unknown := v1alpha1.Target{TargetRef: v1alpha1.TargetRef{Kind: "Pizza", Name: "large"}}
		missing, offVolume := web, db
		missing.Name, offVolume.Paths = "absent", []string{"/etc"}
		cfg := configuration(w.namespace, unknown, missing, offVolume, web)
		cfg.Spec.Schedule = "sometimes"
		w.create(append(given(w.namespace), cfg)...)
		w.await(cfg, func(c *assert.CollectT) {
			nodes := map[string]string{}
			for _, node := range cfg.Status.Nodes {
				nodes[node.Name] = node.Phase + ": " + node.Message
			}
			assert.Contains(c, nodes["check/pizza-large"], `"Pizza" is not Deployment`)
			assert.Contains(c, nodes["check/deployment-absent"], "not found")
			assert.Contains(c, nodes["statefulset-db"], `"/etc" is on no volume`)
			assert.Contains(c, nodes["schedule"], `"sometimes"`)
			assert.Contains(c, nodes["deployment-web"], "Done")
		})
		w.awaitCondition(cfg, &cfg.Status.Progress, "Pizza")
	}},

	{"a missing Repo, Secret or key is named, and no workload changes until it is there", func(w *world) {
		objects, cfg := given(w.namespace), configuration(w.namespace, web)
		w.create(objects[2], cfg)
		w.awaitCondition(cfg, &cfg.Status.Progress, "Repo offsite does not exist")
		w.create(objects[0])
		w.awaitCondition(cfg, &cfg.Status.Progress, "Secret offsite does not exist")
		secret := objects[1].(*corev1.Secret)
		delete(secret.Data, "AWS_ACCESS_KEY_ID")
		w.create(secret)
		w.awaitCondition(cfg, &cfg.Status.Progress, "no value for the key AWS_ACCESS_KEY_ID")
		assert.Len(w, w.webPod().Containers, 1)
		w.edit(secret, func() { secret.Data["AWS_ACCESS_KEY_ID"] = []byte("the-key-id") })
		w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")

		w.remove(objects[0])
		w.remove(cfg)
		assert.Len(w, w.webPod().Containers, 1, "teardown needs no Repo")
	}},

	{"a repository that does not open is tried again on request", func(w *world) {
		cp.Script(w.namespace, "shop-init", deploytest.Behavior{ExitCode: 1, Message: "wrong password"})
		cfg := configuration(w.namespace, uploads)
		w.create(append(given(w.namespace), cfg)...)
		w.awaitCondition(cfg, &cfg.Status.Progress, "has failed: container restic ended with exit code 1: wrong password")
		assert.Empty(w, cfg.Status.RepositoryPath)

		cp.Script(w.namespace, "shop-init", deploytest.Behavior{})
		w.edit(cfg, func() { cfg.Annotations = map[string]string{retryAnnotation: "1"} })
		w.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
	}},

	{"a migration passes over a missing target and keeps the path, and the source refuses sessions", func(w *world) {
		old := w.configure(web, db)
		w.remove(&appsv1.StatefulSet{ObjectMeta: named(w.namespace, "db")})
		there := w.migrate(old, &old.Status.Progress, "shop-backupconfiguration-state")
		assert.Len(w, w.webPod().Containers, 1)
		late := backupSession(w.namespace)
		w.create(late)
		w.awaitCondition(late, &late.Status.Progress, "takes no more backups")
		assert.Equal(w, v1alpha1.Failed, late.Status.Phase)

		cfg := configuration(there.namespace, web)
		there.restore(cfg)
		there.awaitCondition(cfg, &cfg.Status.Progress, "Ready: all nodes")
		assert.Equal(w, old.Status.RepositoryPath, cfg.Status.RepositoryPath)
		assert.Equal(w, "s3:https://s3.example.com/backups/"+old.Status.RepositoryPath, there.webPod().Containers[1].Env[0].Value)
	}},

	{"someone else's container called backup is left alone", func(w *world) {
		objects, cfg := given(w.namespace), configuration(w.namespace, web)
		pod := &objects[2].(*appsv1.Deployment).Spec.Template.Spec
		pod.Containers = append(pod.Containers, corev1.Container{Name: "backup", Image: "theirs:1"})
		w.create(append(objects, cfg)...)
		w.awaitCondition(cfg, &cfg.Status.Progress, "not ours")
		w.remove(cfg)
		assert.Equal(w, "theirs:1", w.webPod().Containers[1].Image)
	}},
}
