package restic_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

func TestNoTwoOwnersHaveOneDefaultPath(t *testing.T) {
	assert.Equal(t, "TEAM-2-db", restic.DefaultPath("team-2", "db"))
	taken, parts := map[string]string{}, []string{"a", "2", "a-2", "2-a", "2-2", "a--2", "2--a", "a-2-2", "2-2-a"}
	for _, namespace := range parts {
		for _, name := range parts {
			path := restic.DefaultPath(namespace, name)
			assert.Empty(t, taken[path], "%s/%s has the path %s too", namespace, name, path)
			taken[path] = namespace + "/" + name
		}
	}
}

func TestOnlyWhatBacksUpGetsAStableHost(t *testing.T) {
	ofJob := func(j restic.Job) string { return envOf(podOf(t, j).Spec.Containers[0])["RESTIC_HOST"] }
	assert.Equal(t, "uploads", ofJob(restic.Job{Container: container("backup", "/data"), Claim: "uploads"}))
	assert.Empty(t, ofJob(restic.Job{Container: container("backup", "--host=mine", "/data"), Claim: "uploads"}))
	assert.Empty(t, ofJob(restic.Job{Container: container(), Claim: "uploads", RestoreSnapshot: "latest"}))
	assert.Empty(t, ofJob(restic.Job{Container: container("forget", "--keep-last=1")}))
	dump := func(database string) string {
		return ofJob(restic.Job{Container: container("backup", "--stdin-from-command", "pg_dump", database)})
	}
	assert.Regexp(t, `^job-[0-9a-f]{8}$`, dump("shop"))
	assert.NotEqual(t, dump("shop"), dump("wiki"))

	for kind, want := range map[string]string{"Deployment": "web", "DaemonSet": "web-$(RESTIC_NODE_NAME)", "StatefulSet": "", "Pod": ""} {
		pod := ensured(t)
		require.NoError(t, restic.Sidecar{Container: container("serve")}.Ensure(t.Context(), sidecar.Workload{Kind: kind, Name: "web"}, pod))
		assert.Equal(t, want, envOf(pod.Spec.Containers[1])["RESTIC_HOST"], kind)
	}
}

func TestARestoreIsOneRequestUntilItIsWithdrawn(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.Deployment("", "web"))
	restore := restic.Restore{Container: container(), Snapshot: "latest", Paths: []string{"/data"}}
	with := func(ensurer sidecar.Ensurer) *sidecar.Sidecar {
		return sidecar.New(e.Scope(), sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: "web"}, Ensurer: ensurer})
	}
	request := func() string {
		e.Deploy(with(restore))
		return envOf(fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Spec.InitContainers[0])[stored.InjectionVariable]
	}
	first := request()
	e.Restart()
	fixture.Edit(e, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Replicas = new(int32(2)) })
	assert.Equal(t, first, request())
	require.NoError(t, with(restore).Restore(t.Context(), e.Move(with(restore))))
	assert.Equal(t, first, request())

	e.Delete(e.Records()[0].Name, &corev1.ConfigMap{})
	e.Restart()
	assert.Equal(t, first, request())

	e.Deploy(with(sidecar.Additions{}))
	second := request()
	e.Destroy(with(restore))
	assert.NotContains(t, []string{first, second}, request())
	assert.NotEqual(t, first, second)
}

func TestASourceRestoresToWhereTheApplicationLooks(t *testing.T) {
	pod, source := &fixture.DeploymentOn("files", "web").Spec.Template.Spec, fixture.Source()
	pod.InitContainers = []corev1.Container{{Name: "initdb"}}
	pod.Containers[0].VolumeMounts[0].SubPath, source.Directory, source.Host = "site", "/data/uploads", ""
	require.NoError(t, source.AddTo("web", pod, "data"))
	fill := pod.InitContainers[0]
	assert.Contains(t, fill.VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/run/restic/volume", SubPath: "site"})
	assert.Subset(t, fill.Command, []string{"/run/restic/volume/uploads", "/data/uploads", "files"})
}

func TestBadSourceIsRefusedNamingTheField(t *testing.T) {
	for field, spoil := range map[string]func(*restic.Source){
		"SecurityContext":    func(s *restic.Source) { s.SecurityContext = nil },
		"Command":            func(s *restic.Source) { s.Command = []string{"agent"} },
		"Tag":                func(s *restic.Source) { s.Tag = "a,b" },
		"Directory":          func(s *restic.Source) { s.Directory = "data" },
		"hexadecimal":        func(s *restic.Source) { s.Snapshot = "latest0123abcd" },
		"names one snapshot": func(s *restic.Source) { s.Snapshot, s.AllowEmpty = "0123abcd", true },
		"to be filled":       func(s *restic.Source) { s.Repository = onClaim().Repository },
	} {
		source := fixture.Source()
		spoil(source)
		_, err := source.Pod("backups")
		requireInvalid(t, err, field)
	}
}
