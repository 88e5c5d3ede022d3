package restic_test

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{}))
}

func credentials(namespace string) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: fixture.Meta(namespace, "repo"), Data: map[string][]byte{
		"password": []byte("the-password"), "id": []byte("the-key-id"), "key": []byte("the-secret-key"),
	}}
}

func use(e *fixture.Env, path string) *restic.Restic {
	repository := bucket()
	repository.Path = path
	return restic.New(e.Scope(), restic.Values{Name: "Web", Repository: repository})
}

func pathOf(t *testing.T, r *restic.Restic) string {
	t.Helper()
	repository, err := r.Repository(t.Context())
	require.NoError(t, err)
	return repository.Path
}

func TestPathInUseStaysUntilAnotherIsGiven(t *testing.T) {
	e := fixture.New(t, cp)
	for _, step := range []struct{ given, want string }{{"", strings.ToUpper(e.Namespace) + "-web"}, {"mine", "mine"}, {"", "mine"}} {
		require.NoError(t, use(e, step.given).Deploy(t.Context()))
		assert.Equal(t, step.want, pathOf(t, use(e, step.given)))
	}
}

func TestMigrationKeepsThePathInUse(t *testing.T) {
	source, destination, state := fixture.New(t, cp), fixture.NewSerial(t, cp), &component.State{}
	require.NoError(t, use(source, "").Deploy(t.Context()))
	require.NoError(t, use(source, "").Migrate(t.Context()))
	require.NoError(t, use(source, "").Export(t.Context(), state))

	require.NoError(t, use(destination, "").Restore(t.Context(), state))
	destination.Restart()
	require.NoError(t, use(destination, "").Deploy(t.Context()))
	assert.Equal(t, restic.DefaultPath(source.Namespace, "web"), pathOf(t, use(destination, "")))
}

func TestIsReadyOnlyOnceEachSecretHasItsKeyAndNeedsNoMoreThanItLists(t *testing.T) {
	e := fixture.New(t, cp)
	needs, err := use(e, "").Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(cp.User(t, e.Namespace, needs.Rules()...))
	require.NoError(t, use(e, "").Deploy(t.Context()))
	lacks := func(message string) {
		e.Eventually(message, func() bool {
			seen, err := use(e, "").Observe(t.Context(), component.Ready)
			return err == nil && !seen.Done && seen.Message == message
		})
	}
	lacks("Secret repo does not exist")

	secret := credentials("")
	secret.Data["key"] = nil
	e.Create(secret)
	lacks("Secret repo has no value for the key key")

	fixture.Edit(e, "repo", &corev1.Secret{}, func(s *corev1.Secret) { s.Data["key"] = []byte("the-secret-key") })
	assert.NoError(t, use(e, "").Wait(t.Context()))
}

func TestSidecarAndRestoreOfTwoOwnersShareTheRepositorysVolume(t *testing.T) {
	e := fixture.New(t, cp)
	e.Create(fixture.Deployment("", "web"))
	inject := func(owner string, ensurer sidecar.Ensurer) *sidecar.Sidecar {
		return sidecar.New(e.Cluster.Scope(e.Namespace, owner), sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: "web"}, Ensurer: ensurer})
	}
	claims := func() int {
		volumes := fixture.Get(e, "web", &appsv1.Deployment{}).Spec.Template.Spec.Volumes
		return len(slices.DeleteFunc(volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim == nil }))
	}
	agent, restore := restic.Sidecar{Container: onClaim("serve")}, restic.Restore{Container: onClaim(), Snapshot: "latest", Paths: []string{"/data"}}
	e.Deploy(inject("configuration", agent))
	e.Deploy(inject("session", restore))
	assert.Equal(t, 1, claims())
	e.Deploy(inject("session", sidecar.Additions{}))
	assert.Equal(t, 1, claims())
	e.Destroy(inject("configuration", agent))
	assert.Zero(t, claims())
}

func TestRepositoryWithASidecarConforms(t *testing.T) {
	build := func(bucketName string, shareProcesses bool) conformance.Builder {
		return func(s *kube.Scope) component.DeployMigrateWaiter {
			description, g := bucket(), component.NewGraph()
			description.S3.Bucket = bucketName
			storage := restic.New(s, restic.Values{Name: "web", Repository: description})
			g.AddLazy("sidecar", func(ctx context.Context) (_ component.Deployer, err error) {
				agent := restic.Sidecar{Container: container("serve"), ShareProcessNamespace: shareProcesses}
				agent.Repository, err = storage.Repository(ctx)
				return sidecar.New(s, sidecar.Values{Target: sidecar.Workload{Kind: "Deployment", Name: "web"}, Ensurer: agent}), err
			}, g.Add("repository", storage))
			return g
		}
	}
	fixture.Conform(t, cp, conformance.Subject{
		Given: func(namespace string) []client.Object {
			return []client.Object{credentials(namespace), fixture.Deployment(namespace, "web")}
		},
		Build: build("backups", true), Changed: build("other", false),
		Invalid: build("", true), InvalidField: "Repository.S3.Bucket",
	})
}
