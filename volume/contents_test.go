package volume_test

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/volume"
)

// site has a claim and an application, which does not depend on the claim's node.
type site struct {
	*fixture.Env
	t      *testing.T
	values volume.Values
}

func newSite(t *testing.T, e *fixture.Env, from *restic.Source) *site {
	s := &site{Env: e, t: t, values: sized("1Gi")}
	s.values.FromBackup, s.values.MigrateVia = from, fixture.Restic()
	return s
}

func (s *site) graph() *component.Graph {
	g, scope := component.NewGraph(), s.Scope()
	g.Add("web", resources.New(scope, resources.Values{Name: "web", Objects: []client.Object{fixture.DeploymentOn("data", "web")}}))
	g.Add("data", volume.New(scope, s.values))
	return g
}

func (s *site) deployUntil(says string) component.Report {
	s.t.Helper()
	return s.StepUntil(says, func() (component.Report, error) { return s.graph().Step(s.t.Context()) })
}

func (s *site) migrateUntil(says string) {
	s.t.Helper()
	s.StepUntil(says, func() (component.Report, error) { return s.graph().StepMigrate(s.t.Context()) })
}

func (s *site) restoreUntil(state *component.State, says string) {
	s.t.Helper()
	s.StepUntil(says, func() (component.Report, error) { return s.graph().StepRestore(s.t.Context(), state) })
}

func (s *site) script(b deploytest.Behavior) { cp.ScriptImage(s.Namespace, fixture.ResticImage, b) }

func (s *site) isRunning() bool {
	return s.Exists("web", &appsv1.Deployment{}) && *fixture.Get(s.Env, "web", &appsv1.Deployment{}).Spec.Replicas > 0
}

var tagPattern = regexp.MustCompile(`(?:migration-|id\\":\\")([0-9a-f]{32})`)

// tag returns that of the one Job.
func (s *site) tag() string {
	s.t.Helper()
	jobs := s.Jobs()
	require.Len(s.t, jobs, 1)
	return tagIn(s.t, jobs[0].Spec.Template.Spec.Containers)
}

func tagIn[T *component.State | []corev1.Container](t *testing.T, value T) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	require.Regexp(t, tagPattern, string(text))
	return string(tagPattern.FindSubmatch(text)[1])
}

func (s *site) mark(value string) {
	fixture.Edit(s.Env, "data", &corev1.PersistentVolumeClaim{}, func(c *corev1.PersistentVolumeClaim) {
		metav1.SetMetaDataAnnotation(&c.ObjectMeta, stored.ContentsAnnotation, value)
	})
}

func TestANewClaimIsFilledOnceBeforeItsFirstPod(t *testing.T) {
	s := newSite(t, fixture.New(t, cp), fixture.Source())
	s.script(deploytest.Behavior{Running: true})
	s.deployUntil("data: claim data: Job")
	s.Restart()
	assert.Contains(t, s.deployUntil("data: claim data: Job").Message, "Deployment web waits for the files of claim data")
	assert.False(t, s.isRunning())
	job := s.Jobs()[0].Name

	s.script(deploytest.Behavior{})
	s.deployUntil("done")
	assert.NotContains(t, live(s.Env).Annotations, stored.ContentsAnnotation)
	s.Eventually("the Job has gone", func() bool { return s.deployUntil("done").Done && len(s.Jobs()) == 0 })
	s.values.FromBackup = restic.Source{Container: fixture.Source().Container, Snapshot: "0123abcd"}
	s.Tap.Reset()
	s.deployUntil("done")
	assert.Empty(t, s.Tap.Writes())
	assert.Equal(t, 1, cp.Runs(s.Namespace, job))
}

func TestAFailedFillSaysWhyAndStartsNothing(t *testing.T) {
	s := newSite(t, fixture.New(t, cp), fixture.Source())
	s.script(deploytest.Behavior{ExitCode: restic.ExitNoSnapshot})
	s.deployUntil("NoSnapshot")
	s.script(deploytest.Behavior{ExitCode: restic.ExitRepositoryUnreadable})
	require.NoError(t, s.Scope().Retry(t.Context()))
	s.deployUntil("RepositoryUnreadable")
	s.script(deploytest.Behavior{ExitCode: 1})
	s.DeleteJobs()
	s.deployUntil("RestoreFailed")
	s.script(deploytest.Behavior{ExitCode: restic.ExitVolumeNotEmpty})
	s.Delete("data", &corev1.PersistentVolumeClaim{})
	s.deployUntil("VolumeNotEmpty")
	s.values.FromBackup = nil
	s.deployUntil("claim data has not been filled")
	assert.False(t, s.isRunning())

	s.mark(stored.ContentsCurrent)
	s.deployUntil("done")
}

func TestASetWaitsForAClaimThatItsTemplateNames(t *testing.T) {
	s, web := newSite(t, fixture.New(t, cp), fixture.Source()), fixture.Deployment("", "db").Spec
	s.values.Name, web.Template.Spec.Volumes = "data-db-0", nil
	scope := s.Scope()
	volume.New(scope, s.values)
	err := resources.New(scope, resources.Values{Name: "db", Objects: []client.Object{&appsv1.StatefulSet{ObjectMeta: fixture.Meta("", "db"), Spec: appsv1.StatefulSetSpec{
		Selector: web.Selector, Template: web.Template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*fixture.Claim("data")},
	}}}}).Deploy(component.NonBlocking(t.Context()))
	assert.ErrorContains(t, err, "waits for the files of claim data-db-0")
}

func TestALostClaimIsFilledAgainWhileItsApplicationWaits(t *testing.T) {
	s := newSite(t, fixture.New(t, cp), fixture.Source())
	s.deployUntil("done")
	s.script(deploytest.Behavior{Running: true})
	s.Delete("data", &corev1.PersistentVolumeClaim{})
	require.NoError(t, cp.Client().DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace(s.Namespace)))
	s.deployUntil("data: claim data: Job")
	assert.False(t, s.isRunning())
	s.script(deploytest.Behavior{})
	s.deployUntil("done")
	assert.True(t, s.isRunning())
}

func TestAMigrationCarriesExactlyItsLastBackup(t *testing.T) {
	source, destination := newSite(t, fixture.New(t, cp), nil), newSite(t, fixture.NewSerial(t, cp), fixture.Source())
	source.deployUntil("done")
	writer := &corev1.Pod{ObjectMeta: fixture.Meta("", "writer"), Spec: fixture.DeploymentOn("data", "").Spec.Template.Spec}
	source.script(deploytest.Behavior{Running: true})
	source.migrateUntil("BackingUp")
	assert.False(t, source.isRunning())
	overtaken := source.tag()

	// A pod that starts during the backup may have changed the files.
	source.Create(writer)
	source.script(deploytest.Behavior{})
	source.migrateUntil("waits until pod writer has stopped")
	assert.ErrorContains(t, source.graph().Export(t.Context(), &component.State{}), "not passive")
	source.Delete("writer", &corev1.Pod{})
	state := source.Move(source.graph())
	assert.NotEqual(t, overtaken, tagIn(t, state))
	source.Tap.Reset()
	source.migrateUntil("done")
	assert.Empty(t, source.Tap.Requests(), "a source that has migrated is idle")

	destination.script(deploytest.Behavior{Running: true})
	destination.restoreUntil(state, "data: claim data: Job")
	assert.Equal(t, tagIn(t, state), destination.tag())
	assert.Contains(t, destination.Jobs()[0].Spec.Template.Spec.Containers[0].Env[0].Value, restic.DefaultPath(source.Namespace, "data"))
	assert.False(t, destination.isRunning())
	destination.script(deploytest.Behavior{})
	destination.restoreUntil(state, "done")

	// On the way back, the first claim has outdated files.
	state = destination.Move(destination.graph())
	source.restoreUntil(state, "ClaimExists")
	assert.False(t, source.isRunning())
	source.Delete("data", &corev1.PersistentVolumeClaim{})
	source.restoreUntil(state, "done")
	assert.True(t, source.isRunning())
}

func TestAMigrationThatIsCalledOffRestoresNothingAndTheNextBacksUpAnew(t *testing.T) {
	s := newSite(t, fixture.New(t, cp), nil)
	s.deployUntil("done")
	state := s.Move(s.graph())
	first := tagIn(t, state)
	s.script(deploytest.Behavior{ExitCode: 3})
	s.restoreUntil(state, "done")
	assert.True(t, s.isRunning())

	s.migrateUntil("BackupFailed")
	assert.NotEqual(t, first, s.tag())
}

func TestAWorkloadThatIsStartedAfterTheLastBackupHasItTakenAgain(t *testing.T) {
	s := newSite(t, fixture.New(t, cp), nil)
	s.deployUntil("done")
	first := tagIn(t, s.Move(s.graph()))
	for _, replicas := range []int32{1, 0} {
		fixture.Edit(s.Env, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Replicas = &replicas })
	}
	s.Restart()
	assert.NotEqual(t, first, tagIn(t, s.Move(s.graph())))
}

func TestAPodThatHasComeAndGoneDuringTheLastBackupHasItTakenAgain(t *testing.T) {
	s := newSite(t, fixture.New(t, cp), nil)
	s.deployUntil("done")
	s.script(deploytest.Behavior{Running: true})
	s.migrateUntil("BackingUp")
	overtaken := s.tag()
	writer := &corev1.Pod{ObjectMeta: fixture.Meta("", "writer"), Spec: fixture.DeploymentOn("data", "").Spec.Template.Spec}
	writer.Spec.RestartPolicy = corev1.RestartPolicyNever
	s.Create(writer)
	s.Eventually("the pod has ended", func() bool { return fixture.Get(s.Env, "writer", writer).Status.Phase == corev1.PodSucceeded })
	s.script(deploytest.Behavior{})
	assert.NotEqual(t, overtaken, tagIn(t, s.Move(s.graph())))
}

func TestADestinationThatMovesOnUnfilledPassesTheSnapshotOn(t *testing.T) {
	first, second, third := newSite(t, fixture.New(t, cp), nil), newSite(t, fixture.NewSerial(t, cp), nil), newSite(t, fixture.NewSerial(t, cp), nil)
	first.deployUntil("done")
	second.script(deploytest.Behavior{ExitCode: 1})
	exported := first.Move(first.graph())
	second.restoreUntil(exported, "RestoreFailed")
	state := second.Move(second.graph())

	third.values.MigrateVia = nil
	third.restoreUntil(state, "MigrateVia: must be set")
	third.values.MigrateVia = fixture.Restic()
	third.script(deploytest.Behavior{ExitCode: 1})
	third.restoreUntil(state, "RestoreFailed")
	assert.Equal(t, tagIn(t, exported), third.tag())
}

func TestBadContentsAreRefusedNamingTheField(t *testing.T) {
	e := fixture.New(t, cp)
	for refusal, spoil := range map[string]func(*volume.Values){
		"FromBackup.Repository.Path": func(v *volume.Values) { v.FromBackup = restic.Source{Container: restic.Container(fixture.Restic())} },
		"MigrateVia.SecurityContext": func(v *volume.Values) {
			v.MigrateVia = restic.Carrier{Image: "restic", Repository: fixture.Restic().Repository}
		},
		"beside FromSnapshot": func(v *volume.Values) { v.FromSnapshot = "before" },
		"Policy.Shared":       func(v *volume.Values) { v.Policy.Shared = true },
		"a block device":      func(v *volume.Values) { v.VolumeMode = corev1.PersistentVolumeBlock },
	} {
		v := newSite(t, e, fixture.Source()).values
		spoil(&v)
		assert.ErrorContains(t, volume.New(e.Scope(), v).Deploy(t.Context()), refusal)
	}
	assert.Empty(t, e.Tap.Writes())
}
