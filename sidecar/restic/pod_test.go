package restic_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

func bucket() restic.Repository {
	return restic.Repository{Password: restic.SecretKey{Name: "repo", Key: "password"}, S3: &restic.S3{
		Endpoint: "s3.example.com", Bucket: "backups",
		AccessKeyID: restic.SecretKey{Name: "repo", Key: "id"}, SecretAccessKey: restic.SecretKey{Name: "repo", Key: "key"},
	}}
}

func container(args ...string) restic.Container {
	c := restic.Container{Image: "restic:1", Repository: bucket(), Args: args}
	c.Repository.Path = "SHOP-web"
	return c
}

// ensured returns an application's pod after the ensurers, which a second call must leave as it is.
func ensured(t *testing.T, ensurers ...sidecar.Ensurer) *corev1.PodTemplateSpec {
	t.Helper()
	pod := &fixture.Deployment("", "web").Spec.Template
	pod.Spec.Containers[0].SecurityContext = sidecar.Restricted()
	require.NoError(t, sidecar.Chain(ensurers...).Ensure(t.Context(), sidecar.Workload{}, pod))
	again := pod.DeepCopy()
	require.NoError(t, sidecar.Chain(ensurers...).Ensure(t.Context(), sidecar.Workload{}, again))
	require.Equal(t, pod, again)
	return pod
}

func podOf(t *testing.T, j restic.Job) *corev1.PodTemplateSpec {
	t.Helper()
	pod, err := j.Pod()
	require.NoError(t, err)
	return &pod
}

func envOf(c corev1.Container) map[string]string {
	env := map[string]string{}
	for _, variable := range c.Env {
		env[variable.Name] = variable.Value
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			env[variable.Name] = "Secret " + from.SecretKeyRef.Name + "/" + from.SecretKeyRef.Key
		}
	}
	return env
}

func TestBucketIsDescribedInTheEnvironmentWithCredentialsByReference(t *testing.T) {
	c := container()
	c.Repository.S3.Scheme, c.Repository.S3.Endpoint, c.Repository.S3.Prefix, c.Repository.S3.Region = "http", "[fd00::1]:9000", "/team a/#1/", "north"
	assert.Subset(t, envOf(podOf(t, restic.Job{Container: c}).Spec.Containers[0]), map[string]string{
		"RESTIC_REPOSITORY":     "s3:http://[fd00::1]:9000/backups/team%20a/%231/SHOP-web",
		"RESTIC_PASSWORD":       "Secret repo/password",
		"AWS_ACCESS_KEY_ID":     "Secret repo/id",
		"AWS_SECRET_ACCESS_KEY": "Secret repo/key",
		"AWS_DEFAULT_REGION":    "north",
	})

	c.Repository.S3.AccessKeyID, c.Repository.S3.SecretAccessKey = restic.SecretKey{}, restic.SecretKey{}
	assert.NotContains(t, envOf(podOf(t, restic.Job{Container: c}).Spec.Containers[0]), "AWS_ACCESS_KEY_ID")
}

// onClaim is container with its repository on the claim "backups".
func onClaim(args ...string) restic.Container {
	c := container(args...)
	c.Repository.S3 = nil
	c.Repository.Volume = &corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "backups"}}
	return c
}

func TestClaimThatThePodHasAlreadyIsNotAddedAgain(t *testing.T) {
	own := sidecar.Additions{Volumes: []corev1.Volume{{Name: "own", VolumeSource: *onClaim().Repository.Volume}}}
	pod := ensured(t, own, restic.Sidecar{Container: onClaim("serve")}).Spec
	assert.Contains(t, pod.Containers[1].VolumeMounts, corev1.VolumeMount{Name: "own", MountPath: "/run/restic/repository"})
	assert.Len(t, pod.Volumes, 3, "data, own and scratch")
}

func TestVolumeIsMountedAndItsPathIsNotExpanded(t *testing.T) {
	c := onClaim()
	c.Repository.Path = "$(RESTIC_PASSWORD)"
	pod := podOf(t, restic.Job{Container: c}).Spec
	assert.Equal(t, "/run/restic/repository/$$(RESTIC_PASSWORD)", envOf(pod.Containers[0])["RESTIC_REPOSITORY"])
	assert.Contains(t, pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: pod.Volumes[1].Name, MountPath: "/run/restic/repository"})
	assert.Equal(t, *c.Repository.Volume, pod.Volumes[1].VolumeSource)
}

func TestRestoreHasAWritingInitContainerForEachPath(t *testing.T) {
	restore := restic.Restore{Container: container("--delete"), Snapshot: "latest", Paths: []string{"/data/a b/", "/data/$(x)"}}
	containers := ensured(t, restore).Spec.InitContainers
	require.Len(t, containers, 2)
	assert.Equal(t, []string{"restore", "latest:/data/a b", "--target=/data/a b", "--delete"}, containers[0].Args[:4])
	assert.Equal(t, []string{"restore", "latest:/data/$$(x)", "--target=/data/$$(x)", "--delete"}, containers[1].Args[:4])
	assert.Contains(t, containers[1].VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/data"})
}

func TestJobMayWriteToItsClaimOnlyToRestoreIt(t *testing.T) {
	backup := podOf(t, restic.Job{Container: container("backup", "/data"), Claim: "uploads"}).Spec.Containers[0]
	assert.Contains(t, backup.VolumeMounts, corev1.VolumeMount{Name: "restic-data", MountPath: "/data", ReadOnly: true})

	restore := podOf(t, restic.Job{Container: container(), Claim: "uploads", MountPath: "/srv", RestoreSnapshot: "0123abcd"}).Spec.Containers[0]
	assert.Contains(t, restore.VolumeMounts, corev1.VolumeMount{Name: "restic-data", MountPath: "/srv"})
	assert.Equal(t, []string{"restore", "0123abcd:/srv", "--target=/srv"}, restore.Args)
}

func TestPodsAreRestrictedByDefault(t *testing.T) {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	require.NoError(t, err)
	for _, pod := range []*corev1.PodTemplateSpec{
		podOf(t, restic.Job{Container: container("check"), Claim: "uploads"}),
		ensured(t,
			restic.Sidecar{Container: container("serve"), ShareProcessNamespace: true, Tools: []string{"/bin/restic"}},
			restic.Restore{Container: container(), Snapshot: "latest", Paths: []string{"/data"}},
		),
	} {
		results := evaluator.EvaluatePod(api.LevelVersion{Level: api.LevelRestricted, Version: api.LatestVersion()}, &pod.ObjectMeta, &pod.Spec)
		assert.Empty(t, policy.AggregateCheckResults(results).ForbiddenDetails)
	}
}

func requireInvalid(t *testing.T, err error, field string) {
	t.Helper()
	require.ErrorContains(t, err, field)
	require.True(t, component.IsTerminal(err), "%v is terminal", err)
}

func TestBadJobIsRefusedNamingTheField(t *testing.T) {
	for field, spoil := range map[string]func(*restic.Job){
		"Name":                          func(j *restic.Job) { j.Name = "Restic" },
		"Image":                         func(j *restic.Job) { j.Image = "" },
		"Env[0]":                        func(j *restic.Job) { j.Env = []corev1.EnvVar{{Name: "RESTIC_PASSWORD", Value: "hunter2"}} },
		"either S3 or Volume":           func(j *restic.Job) { j.Repository.S3 = nil },
		"Repository.Volume":             func(j *restic.Job) { j.Repository.S3, j.Repository.Volume = nil, &corev1.VolumeSource{} },
		"Repository.Path":               func(j *restic.Job) { j.Repository.Path = "" },
		"Repository.Password.Key":       func(j *restic.Job) { j.Repository.Password.Key = "" },
		"Repository.S3.Scheme":          func(j *restic.Job) { j.Repository.S3.Scheme = "ftp" },
		"Repository.S3.Endpoint":        func(j *restic.Job) { j.Repository.S3.Endpoint = "me:hunter2@s3.example.com" },
		"with no scheme":                func(j *restic.Job) { j.Repository.S3.Endpoint = "https://s3.example.com" },
		"Repository.S3.Bucket":          func(j *restic.Job) { j.Repository.S3.Bucket = "backups/team" },
		"Repository.S3.Prefix":          func(j *restic.Job) { j.Repository.S3.Prefix = "../other" },
		"Repository.S3.SecretAccessKey": func(j *restic.Job) { j.Repository.S3.SecretAccessKey = restic.SecretKey{} },
		"the repository itself":         func(j *restic.Job) { j.Container, j.Claim = onClaim(), "backups" },
		"must start with":               func(j *restic.Job) { j.Repository.S3, j.Repository.Backend = nil, &restic.Backend{URL: "/srv/backups"} },
		"not hold a password": func(j *restic.Job) {
			j.Repository.S3, j.Repository.Backend = nil, &restic.Backend{URL: "rest:https://me:hunter2@example.com"}
		},
		"RESTIC_PASSWORD is set already": func(j *restic.Job) {
			j.Repository.S3, j.Repository.Backend = nil, &restic.Backend{URL: "b2:x", Env: map[string]restic.SecretKey{"RESTIC_PASSWORD": {}}}
		},
		"Repository.CA.Key": func(j *restic.Job) { j.Repository.CA.Name = "ca" },
		"MountPath":         func(j *restic.Job) { j.MountPath = "data" },
		"Claim":             func(j *restic.Job) { j.RestoreSnapshot = "latest" },
		"RestoreSnapshot":   func(j *restic.Job) { j.Claim, j.RestoreSnapshot = "uploads", "--delete" },
	} {
		j := restic.Job{Container: container()}
		spoil(&j)
		_, err := j.Pod()
		requireInvalid(t, err, field)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestBadEnsurerIsRefusedNamingTheField(t *testing.T) {
	for field, ensurer := range map[string]sidecar.Ensurer{
		"Command":          restic.Sidecar{Container: container()},
		"not an absolute":  restic.Sidecar{Container: container("serve"), Paths: []string{"data"}},
		"is on no volume":  restic.Sidecar{Container: container("serve"), Paths: []string{"/etc"}},
		"has no container": restic.Sidecar{Container: container("serve"), From: "other"},
		"Snapshot":         restic.Restore{Container: container(), Paths: []string{"/data"}},
		"Paths":            restic.Restore{Container: container(), Snapshot: "latest"},
	} {
		requireInvalid(t, ensurer.Ensure(t.Context(), sidecar.Workload{}, ensured(t)), field)
	}
}

func TestKeepThatIsEmptyOrNegativeIsRefused(t *testing.T) {
	_, err := restic.Keep{}.ForgetArgs()
	requireInvalid(t, err, "Keep")
	_, err = restic.Keep{Last: 1, Daily: -1}.ForgetArgs()
	requireInvalid(t, err, "Keep.Daily")
}

func TestPathIsAppendedAsEachBackendWantsIt(t *testing.T) {
	for url, want := range map[string]string{
		"rest:https://example.com:8000/": "rest:https://example.com:8000/p",
		"gs:bucket":                      "gs:bucket:/p",
		"azure:container:/":              "azure:container:/p",
		"b2:bucket:team":                 "b2:bucket:team/p",
		"rclone:remote":                  "rclone:remote:p",
		"sftp:me@host:":                  "sftp:me@host:p",
		"sftp:me@host:/":                 "sftp:me@host:/p",
		"sftp://me@host:2222//srv":       "sftp://me@host:2222//srv/p",
	} {
		c := container()
		c.Repository.S3, c.Repository.Backend, c.Repository.Path = nil, &restic.Backend{URL: url}, "p"
		assert.Equal(t, want, envOf(podOf(t, restic.Job{Container: c}).Spec.Containers[0])["RESTIC_REPOSITORY"])
	}
}

func TestBackendCredentialsAndCAAreReferences(t *testing.T) {
	c := container("check")
	c.Repository.S3, c.Repository.CA, c.Repository.Backend = nil, restic.SecretKey{Name: "ca", Key: "ca.crt"}, &restic.Backend{
		URL: "gs:bucket:/", Env: map[string]restic.SecretKey{"GOOGLE_PROJECT_ID": {Name: "gcp", Key: "project"}},
		Files: map[string]restic.SecretKey{"GOOGLE_APPLICATION_CREDENTIALS": {Name: "gcp", Key: "key.json"}},
	}
	pod := podOf(t, restic.Job{Container: c}).Spec
	assert.Subset(t, envOf(pod.Containers[0]), map[string]string{
		"GOOGLE_PROJECT_ID":              "Secret gcp/project",
		"GOOGLE_APPLICATION_CREDENTIALS": "/run/restic/credentials/GOOGLE_APPLICATION_CREDENTIALS",
		"RESTIC_CACERT":                  "/run/restic/credentials/RESTIC_CACERT",
	})
	assert.Equal(t, []corev1.KeyToPath{{Key: "ca.crt", Path: "RESTIC_CACERT"}}, pod.Volumes[1].Projected.Sources[1].Secret.Items)
}

func TestJobGetsAnFSGroupOnlyWhereItWritesAndNeverForTheClaimThatItBacksUp(t *testing.T) {
	asRoot, asApplication := onClaim("init"), onClaim("init")
	asRoot.SecurityContext, asApplication.SecurityContext = &corev1.SecurityContext{}, &corev1.SecurityContext{RunAsUser: new(int64(999))}
	for name, c := range map[string]struct {
		job           restic.Job
		user, fsGroup int64
		readOnly      bool
	}{
		"backup to a bucket": {restic.Job{Container: container("backup", "/data"), Claim: "db"}, 65532, 0, false},
		"backup to a claim":  {restic.Job{Container: onClaim("backup", "/data"), Claim: "db"}, 65532, 65532, true},
		"restore":            {restic.Job{Container: container(), Claim: "db", RestoreSnapshot: "latest"}, 65532, 65532, false},
		"as root":            {restic.Job{Container: asRoot}, 0, 0, false},
		"as a given user":    {restic.Job{Container: asApplication}, 0, 999, false},
	} {
		pod := podOf(t, c.job).Spec
		security := ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{})
		assert.Equal(t, []int64{c.user, c.fsGroup}, []int64{ptr.Deref(security.RunAsUser, 0), ptr.Deref(security.FSGroup, 0)}, name)
		assert.Equal(t, c.readOnly, pod.Volumes[len(pod.Volumes)-1].PersistentVolumeClaim.ReadOnly, name)
	}
}

func TestSidecarRunsAsTheApplicationAndWithToolsInItsImage(t *testing.T) {
	assert.EqualValues(t, 65532, *ensured(t, restic.Sidecar{Container: container("serve")}).Spec.Containers[1].SecurityContext.RunAsUser)

	database := sidecar.EnsurerFunc(func(_ context.Context, _ sidecar.Workload, pod *corev1.PodTemplateSpec) error {
		application := &pod.Spec.Containers[0]
		application.Image, application.SecurityContext.RunAsUser = "postgres:17", new(int64(999))
		application.Env = []corev1.EnvVar{{Name: "PGUSER", Value: "shop"}, {Name: "TMPDIR", Value: "/data/tmp"}}
		return nil
	})
	pod := ensured(t, database, restic.Sidecar{Container: container("serve"), Tools: []string{"/usr/bin/restic"}}).Spec
	added, copier := pod.Containers[1], pod.InitContainers[0]
	assert.EqualValues(t, 999, *added.SecurityContext.RunAsUser)
	assert.Equal(t, []string{"postgres:17", "restic:1"}, []string{added.Image, copier.Image})
	assert.Subset(t, envOf(added), map[string]string{"PGUSER": "shop", "TMPDIR": "/run/restic/scratch"})
	assert.Equal(t, []string{"/usr/bin/restic", restic.ToolsDirectory}, copier.Args)
}

func TestCheckReadsAPartOfTheData(t *testing.T) {
	args, err := restic.Check{ReadDataPercent: 5}.Args()
	require.NoError(t, err)
	assert.Contains(t, args, "--read-data-subset=5%")
	_, err = restic.Check{ReadDataPercent: 101}.Args()
	requireInvalid(t, err, "ReadDataPercent")
}
