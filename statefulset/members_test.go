package statefulset_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fakedb"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/statefulset"
)

// database is a set with members, and the application in it.
type database struct {
	*fixture.Env
	*fakedb.Database
	t   *testing.T
	set *appsv1.StatefulSet
}

func newDatabase(t *testing.T, count int32, leader string) *database {
	t.Helper()
	e := fixture.New(t, cp)
	d := &database{Env: e, Database: fakedb.New(t, cp, e.Namespace, int(count), leader), t: t, set: fakedb.Set(count, "db:1")}
	needs, err := d.component().Permissions(t.Context())
	require.NoError(t, err)
	e.RestartAs(d.Judging(cp.User(t, "", needs.Rules()...)))
	return d
}

func (d *database) component() *statefulset.StatefulSet {
	return statefulset.New(d.Scope(), statefulset.Values{StatefulSet: d.set, Members: d.Hooks()})
}

func (d *database) want(replicas int32, image string) {
	d.set.Spec.Replicas, d.set.Spec.Template.Spec.Containers[0].Image = &replicas, image
}

func (d *database) step() (component.Report, error) {
	g := component.NewGraph()
	g.Add("db", d.component())
	return g.Step(d.t.Context())
}

// settle takes steps until the set is ready, and returns what the database has been through.
func (d *database) settle() []string {
	d.t.Helper()
	d.EventuallyWithT(func(t *assert.CollectT) {
		report, err := d.step()
		require.NoError(t, err)
		require.True(t, report.Done, report.Message)
	})
	return d.Log()
}

func (d *database) until(says string) component.Report {
	d.t.Helper()
	return d.StepUntil(says, d.step)
}

func (d *database) askToRebuild(pods string) {
	fixture.Edit(d.Env, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) {
		metav1.SetMetaDataAnnotation(&s.ObjectMeta, statefulset.RebuildAnnotation, pods)
	})
}

func (d *database) claim(pod string) *corev1.PersistentVolumeClaim {
	return fixture.Get(d.Env, "data-"+pod, &corev1.PersistentVolumeClaim{})
}

func TestMembersTakeOverARunningSetAndRollItWithTheLeaderLast(t *testing.T) {
	d := newDatabase(t, 3, "db-1")
	d.Deploy(build(d.Scope(), d.set))
	before := podUIDs(t, d.Env)
	fixture.Edit(d.Env, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) { s.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled = "Delete" })
	d.Eventually("the set is taken over", func() bool {
		d.Deploy(d.component())
		return fixture.Get(d.Env, "db", &appsv1.StatefulSet{}).Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled == "Retain"
	})
	assert.Equal(t, before, podUIDs(t, d.Env))

	d.want(3, "db:2")
	calls := d.Calls()
	_, err := d.component().Plan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, calls, d.Calls(), "a plan calls no hook")
	d.Deploy(d.component())
	assert.Equal(t, []string{"Delete db-2", "Delete db-0", "StepDown db-1", "Delete db-1"}, d.Log())

	d.settle()
	d.Tap.Reset()
	calls = d.Calls()
	report, err := d.step()
	require.NoError(t, err)
	assert.Equal(t, "db: db-0 (Leader, InSync), db-1 (Follower, InSync), db-2 (Follower, InSync)", report.Message)
	assert.Zero(t, report.RetryAfter)
	assert.Empty(t, d.Tap.Requests())
	assert.Equal(t, calls, d.Calls())
	members, err := d.component().Members(t.Context())
	require.NoError(t, err)
	assert.Equal(t, kube.MemberStatus{Name: "db-0", Role: "Leader", State: "InSync"}, members[0])

	before = podUIDs(t, d.Env)
	d.Deploy(build(d.Scope(), d.set))
	assert.Equal(t, before, podUIDs(t, d.Env), "turning them off restarts none either")
	assert.NotContains(t, fixture.Get(d.Env, "db", &appsv1.StatefulSet{}).Annotations, "deploykit.io/members")
}

func TestARolloutStopsAtABadImageAndGoesOnWithAGoodOne(t *testing.T) {
	d := newDatabase(t, 3, "db-0")
	d.set.Spec.PodManagementPolicy = appsv1.OrderedReadyPodManagement
	d.settle()
	cp.ScriptImage(d.Namespace, "typo", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	d.want(3, "typo")
	assert.True(t, d.until("ImagePullBackOff").Warning)
	assert.Equal(t, []string{"Delete db-2"}, d.Log())

	d.Trouble("Inspect db-0", errors.New("refused"))
	d.Trouble("Inspect db-1", errors.New("refused"))
	d.want(3, "db:2")
	d.until("db-2 (InSync)")
	assert.Positive(t, d.until("waits until db-0 is in sync; Inspect: refused").RetryAfter)
	assert.Equal(t, []string{"Delete db-2"}, d.Log(), "only the broken pod goes")

	d.Trouble("Inspect db-0", nil)
	d.Trouble("Inspect db-1", fakedb.ErrLagging)
	d.until("db-1 (Follower, NotInSync), db-2")
	assert.Equal(t, []string{"Delete db-1"}, d.Log())
	d.Trouble("Inspect db-1", nil)
	assert.Equal(t, []string{"StepDown db-0", "Delete db-0"}, d.settle())
}

func TestAMemberThatHasLeftNeverComesBackWithItsData(t *testing.T) {
	d := newDatabase(t, 3, "db-2")
	assert.Empty(t, d.settle())

	d.want(1, "db:1")
	d.Trouble("Leave db-2", component.Pending("Draining", "7 shards left"))
	d.until("Leave of db-2: Draining: 7 shards left")
	assert.True(t, d.Exists("db-2", &corev1.Pod{}))
	d.Trouble("Leave db-2", nil)
	assert.Equal(t, []string{"StepDown db-2", "Leave db-2", "Leave db-1"}, d.settle())
	assert.Len(t, podUIDs(t, d.Env), 1)

	// Neither a set that is made anew nor a growth takes the claims.
	d.Destroy(d.component())
	d.want(3, "db:1")
	d.until("the claim data-db-1 has old data")
	assert.False(t, d.Exists("db-1", &corev1.Pod{}))
	d.Delete("data-db-1", &corev1.PersistentVolumeClaim{})
	d.until("the claim data-db-2 has old data")

	d.set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
	assert.Equal(t, []string{"Join db-1", "Join db-2"}, d.settle())

	kept := d.claim("db-2").UID
	fixture.Edit(d.Env, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) { s.Spec.Replicas = new(int32(1)) })
	d.Eventually("the pod has gone", func() bool { return !d.Exists("db-2", &corev1.Pod{}) })
	d.Deploy(d.component())
	d.want(0, "db:1")
	d.settle()
	d.want(3, "db:1")
	assert.Empty(t, d.settle(), "neither someone's scaling nor a pause changes the members")
	assert.Equal(t, kept, d.claim("db-2").UID)
}

func TestAChangeThatTheDatabaseRefusesCanBeTakenBack(t *testing.T) {
	d := newDatabase(t, 2, "db-0")
	d.settle()
	d.Trouble("Join db-2", errors.New("no licence"))
	d.Trouble("Leave db-1", errors.New("too few"))
	for replicas, refusal := range map[int32]string{3: "Join of db-2: no licence", 1: "Leave of db-1: too few"} {
		d.want(replicas, "db:1")
		assert.True(t, d.until(refusal).Warning)
		d.want(2, "db:1")
		assert.Empty(t, d.settle())
	}
	d.askToRebuild("db-1")
	d.until("too few; to call the rebuild off")
	d.askToRebuild("")
	assert.Empty(t, d.settle())
}

func TestASetThatIsMadeAnewHasTheMembersThatItsClaimsName(t *testing.T) {
	d := newDatabase(t, 3, "db-0")
	d.set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
	d.settle()
	d.Create(fixture.Claim("data-db-3"))
	d.Destroy(d.component())
	d.Delete("data-db-1", &corev1.PersistentVolumeClaim{})
	d.Eventually("the pods and the claim have gone", func() bool {
		return len(podUIDs(t, d.Env)) == 0 && !d.Exists("data-db-1", &corev1.PersistentVolumeClaim{})
	})
	last := d.claim("db-2").UID
	assert.Empty(t, d.settle())
	assert.Equal(t, last, d.claim("db-2").UID)

	d.want(4, "db:1")
	d.until("the claim data-db-3 has old data") // No member has left it, so nobody has asked for it to go.
}

func TestMembersThatAreTurnedOnDuringAPauseAreThoseWithClaims(t *testing.T) {
	d := newDatabase(t, 1, "db-0")
	d.Deploy(build(d.Scope(), d.set))
	d.want(0, "db:1")
	d.Deploy(build(d.Scope(), d.set))
	d.want(2, "db:1")
	assert.Equal(t, []string{"Join db-1"}, d.settle())
}

func TestTheClaimOfAMemberThatHasLeftStaysWhileItMayBeTheLastCopy(t *testing.T) {
	d := newDatabase(t, 2, "db-0")
	d.set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
	d.settle()
	d.want(1, "db:1")
	d.until("db-1 (Follower, Left)")
	d.Trouble("Inspect db-0", errors.New("refused"))
	d.until("the claim data-db-1 stays until db-0 is in sync")
	assert.False(t, d.Exists("db-1", &corev1.Pod{}))
	assert.Nil(t, d.claim("db-1").DeletionTimestamp)
}

func TestNoMemberJoinsWhileALeaveMayStillLand(t *testing.T) {
	d := newDatabase(t, 2, "db-0")
	d.settle()
	hooks, release := d.Hooks(), make(chan struct{})
	hooks.Timeout, hooks.Leave = time.Second, func(context.Context, string) error { <-release; return errors.New("too late") }
	step := func() (component.Report, error) {
		g := component.NewGraph()
		g.Add("db", statefulset.New(d.Scope(), statefulset.Values{StatefulSet: d.set, Members: hooks}))
		return g.Step(t.Context())
	}
	d.want(1, "db:1")
	d.StepUntil("Leave of db-1: no answer", step)
	d.want(2, "db:1")
	d.StepUntil("Join of db-1: an earlier call", step)
	close(release)
	assert.Empty(t, d.settle())
}

func TestRebuildsMoveASetToAnotherClassAndASmallerDisk(t *testing.T) {
	d := newDatabase(t, 2, "db-1")
	d.settle()
	class := &storagev1.StorageClass{ObjectMeta: fixture.Meta("", d.Namespace), Provisioner: "example.com/disks"}
	require.NoError(t, cp.Client().Create(t.Context(), class))
	template := &d.set.Spec.VolumeClaimTemplates[0].Spec
	template.StorageClassName, template.Resources.Requests[corev1.ResourceStorage] = &class.Name, resource.MustParse("500Mi")
	before := podUIDs(t, d.Env)
	assert.Empty(t, d.settle())
	d.until("db-1 (Leader, InSync, on old storage until it is rebuilt)")
	assert.Equal(t, before, podUIDs(t, d.Env))

	d.askToRebuild("db-7")
	d.until(`cannot rebuild "db-7"`)
	d.askToRebuild("db-1, db-0")
	d.Eventually("a plan shows the rebuilds", func() bool {
		plan, err := d.component().Plan(t.Context())
		return err == nil && strings.Contains(plan.Summary(), "4 deleted")
	})
	assert.Equal(t, []string{"Leave db-0", "Join db-0", "StepDown db-1", "Leave db-1", "Join db-1"}, d.settle())
	for _, pod := range []string{"db-0", "db-1"} {
		assert.Equal(t, class.Name, *d.claim(pod).Spec.StorageClassName)
		assert.Equal(t, "500Mi", size(d.Env, "data-"+pod))
	}
}

func TestHibernationLetsNoMemberLeaveAndFinishesARebuild(t *testing.T) {
	d := newDatabase(t, 2, "db-1")
	d.set.Spec.PodManagementPolicy = appsv1.OrderedReadyPodManagement
	d.settle()
	d.Trouble("Join db-0", component.Pending("Busy", ""))
	d.askToRebuild("db-0")
	d.until("Join of db-0")
	hibernate := func() (component.Report, error) {
		g := component.NewGraph()
		g.Add("db", d.component())
		return g.StepHibernate(t.Context())
	}
	d.StepUntil("the hibernation waits until the rebuild has ended", hibernate)
	d.Trouble("Join db-0", nil)
	d.Eventually("the set has stopped", func() bool { report, _ := hibernate(); return report.Done })
	assert.Empty(t, podUIDs(t, d.Env))
	assert.Equal(t, []string{"Leave db-0", "Join db-0"}, d.settle())
}

// Each process dies at its first write, in turn before and after it. So every hook is repeated too.
func TestMembersSurviveACrashAtEveryWrite(t *testing.T) {
	d := newDatabase(t, 2, "db-1")
	d.set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenScaled: "Delete"}
	crashes := 0
	restart := func() {
		d.RestartAs(d.Judging(cp.Config()))
		[]func(int){d.Tap.CrashBefore, d.Tap.CrashAfter}[crashes%2](1)
	}
	settle := func() []string {
		restart()
		d.Eventually("the set is ready", func() bool {
			report, err := d.step()
			if d.Tap.Crashed() {
				crashes++
				restart()
				return false
			}
			require.NoError(t, err)
			return report.Done
		})
		return d.Log()
	}
	assert.Empty(t, settle())
	d.want(3, "db:2")
	assert.Equal(t, []string{"Delete db-0", "StepDown db-1", "Delete db-1", "Join db-2"}, settle())
	d.askToRebuild("db-0")
	assert.Equal(t, []string{"StepDown db-0", "Leave db-0", "Join db-0"}, settle())
	d.want(2, "db:2")
	assert.Equal(t, []string{"Leave db-2"}, settle())
	d.Eventually("the claim has gone", func() bool { return !d.Exists("data-db-2", &corev1.PersistentVolumeClaim{}) })
	assert.Greater(t, crashes, 40)
}

func TestAnInspectThatHangsEndsNoStep(t *testing.T) {
	d := newDatabase(t, 1, "")
	members := &statefulset.Members{Timeout: time.Millisecond, Inspect: func(context.Context, *corev1.Pod) (statefulset.Member, error) {
		<-t.Context().Done()
		return statefulset.Member{InSync: true}, nil
	}}
	d.StepUntil("db-0 is not in sync; Inspect: no answer within the Timeout of 1ms", func() (component.Report, error) {
		g := component.NewGraph()
		g.Add("db", statefulset.New(d.Scope(), statefulset.Values{StatefulSet: d.set, Members: members}))
		return g.Step(t.Context())
	})
}

func TestMembersRefuseWhatWouldTakePodsOutOfTheirHands(t *testing.T) {
	d := newDatabase(t, 1, "")
	scaled := fakedb.Set(1, "db:1")
	scaled.Spec.Replicas = nil
	for says, v := range map[string]statefulset.Values{
		"Members.Inspect":  {StatefulSet: d.set, Members: &statefulset.Members{}},
		"Spec.Replicas":    {StatefulSet: scaled, Members: d.Hooks()},
		"Replace":          {StatefulSet: d.set, Members: d.Hooks(), Policy: kube.Policy{Replace: true}},
		"CreateOnlyFields": {StatefulSet: d.set, Members: d.Hooks(), Policy: kube.Policy{CreateOnlyFields: []string{"spec.replicas"}}},
	} {
		assert.ErrorContains(t, statefulset.New(d.Scope(), v).Deploy(t.Context()), says)
	}
}
