package main

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/resources"
)

func claimVolume(name string) corev1.VolumeSource {
	return corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}
}

func configVolume(name string) corev1.VolumeSource {
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
}

func podWith(name string, volume corev1.VolumeSource) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: fixture.Meta("", name), Spec: fixture.Pod("app:1").Spec}
	pod.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: volume}}
	return pod
}

func TestWhatPodsAndWorkloadsReferTo(t *testing.T) {
	named := corev1.LocalObjectReference{Name: "x"}
	claim, secret := reference{Kind: claimKind, Name: "x"}, reference{Kind: "Secret", Name: "x"}
	template := corev1.PodTemplateSpec{Spec: podWith("", claimVolume("x")).Spec}
	pod := func(spec corev1.PodSpec) *corev1.Pod { return &corev1.Pod{Spec: spec} }
	job := func(condition batchv1.JobConditionType) *batchv1.Job {
		return &batchv1.Job{Spec: batchv1.JobSpec{Template: template}, Status: batchv1.JobStatus{Conditions: []batchv1.JobCondition{{Type: condition, Status: corev1.ConditionTrue}}}}
	}
	revision := func(replicas int32) *appsv1.ReplicaSet {
		return &appsv1.ReplicaSet{
			ObjectMeta: metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{Controller: new(true)}}},
			Spec:       appsv1.ReplicaSetSpec{Replicas: &replicas, Template: template},
		}
	}
	set := &appsv1.StatefulSet{ObjectMeta: fixture.Meta("", "db"), Spec: appsv1.StatefulSetSpec{VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*fixture.Claim("data")}}}
	set.Spec.VolumeClaimTemplates[0].Spec.DataSource = &corev1.TypedLocalObjectReference{APIGroup: new("snapshots"), Kind: "VolumeSnapshot", Name: "x"}

	for name, c := range map[string]struct {
		obj    client.Object
		target reference
		want   bool
	}{
		"a mounted claim":            {pod(template.Spec), claim, true},
		"another kind of that name":  {pod(template.Spec), secret, false},
		"another namespace":          {pod(template.Spec), reference{Kind: claimKind, Namespace: "other", Name: "x"}, false},
		"a pod that has ended":       {&corev1.Pod{Spec: template.Spec, Status: corev1.PodStatus{Phase: corev1.PodFailed}}, claim, false},
		"an ephemeral claim":         {podWith("p", corev1.VolumeSource{Ephemeral: &corev1.EphemeralVolumeSource{}}), reference{Kind: claimKind, Name: "p-data"}, true},
		"a pull secret":              {pod(corev1.PodSpec{ImagePullSecrets: []corev1.LocalObjectReference{named}}), secret, true},
		"a driver's secret":          {podWith("p", corev1.VolumeSource{CSI: &corev1.CSIVolumeSource{NodePublishSecretRef: &named}}), secret, true},
		"a projected secret":         {podWith("p", corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{Secret: &corev1.SecretProjection{LocalObjectReference: named}}}}}), secret, true},
		"an init container's env":    {pod(corev1.PodSpec{InitContainers: []corev1.Container{{EnvFrom: []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: named}}}}}}), secret, true},
		"a ServiceAccount":           {pod(corev1.PodSpec{ServiceAccountName: "x"}), reference{Kind: "ServiceAccount", Name: "x"}, true},
		"a Deployment at zero":       {&appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: new(int32(0)), Template: template}}, claim, true},
		"a revision with replicas":   {revision(1), claim, true},
		"an old revision":            {revision(0), claim, false},
		"a DaemonSet":                {&appsv1.DaemonSet{Spec: appsv1.DaemonSetSpec{Template: template}}, claim, true},
		"a suspended Job":            {job(batchv1.JobSuspended), claim, true},
		"a finished Job":             {job(batchv1.JobComplete), claim, false},
		"a CronJob":                  {&batchv1.CronJob{Spec: batchv1.CronJobSpec{JobTemplate: batchv1.JobTemplateSpec{Spec: batchv1.JobSpec{Template: template}}}}, claim, true},
		"a set's claim, any ordinal": {set, reference{Kind: claimKind, Name: "data-db-7"}, true},
		"another set's claim":        {set, reference{Kind: claimKind, Name: "data-db-old-0"}, false},
		"a claim template's source":  {set, reference{Group: "snapshots", Kind: "VolumeSnapshot", Name: "x"}, true},
	} {
		uses := referencesOf(c.obj)
		assert.Equal(t, c.want, uses.has(c.target), name)
	}
}

// deployFor deploys objects for an owner, which need not exist.
func (term *terminal) deployFor(name string, objects ...client.Object) {
	owner := &fixture.Owner{ObjectMeta: fixture.Meta(term.Namespace, name)}
	term.Deploy(resources.New(term.Cluster.ScopeFor(owner, fixture.WithRecordFinalizer), resources.Values{Name: "all", Objects: objects}))
}

// leaveClaims makes claims that are kept, and that their owner's record no longer lists.
func (term *terminal) leaveClaims(names ...string) {
	term.Create(&fixture.Owner{ObjectMeta: fixture.Meta("", "alive")})
	for _, name := range names {
		term.deployFor("alive", fixture.Claim(name))
	}
	term.deployFor("alive", fixture.ConfigMap("other"))
}

func (term *terminal) hasClaim(name string) bool {
	claim := &corev1.PersistentVolumeClaim{}
	return term.Exists(name, claim) && claim.DeletionTimestamp == nil
}

// readerFunc lets a test act while the command waits for its confirmation.
type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestLeftoversSparesWhatIsInUse(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	term.leaveClaims("mounted", "late", "unused")
	term.deployFor("gone", fixture.ConfigMap("late-settings"))
	term.Create(podWith("first", claimVolume("mounted")))
	assert.NotContains(t, term.run("leftovers", 0), "mounted")

	var out bytes.Buffer
	confirm := readerFunc(func(p []byte) (int, error) {
		term.Create(podWith("second", claimVolume("late")))
		term.Create(podWith("third", configVolume("late-settings")))
		return copy(p, "yes\n"), io.EOF
	})
	require.Zero(t, run(t.Context(), []string{"leftovers", "--destroy", "--kubeconfig", term.kubeconfig}, confirm, &out, &out), out.String())
	assert.Regexp(t, `(?s)would be deleted: ConfigMap \S+/late-settings.*would go: \S+ \S+/late `, out.String())
	assert.Equal(t, []bool{true, true, false}, []bool{term.hasClaim("mounted"), term.hasClaim("late"), term.hasClaim("unused")})
	assert.True(t, term.Exists("late-settings", &corev1.ConfigMap{}))
}

func TestARecordStaysOnlyForPodsThatOutliveIt(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	web := fixture.Deployment("", "web")
	web.Spec.Template.Spec.Volumes[0].VolumeSource = configVolume("settings")
	term.deployFor("gone", fixture.ConfigMap("settings"), web)
	ownedByWeb := []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: "web", UID: fixture.Get(term.Env, "web", &appsv1.Deployment{}).UID}}
	own, derived := podWith("own", configVolume("settings")), fixture.ConfigMap("derived")
	own.OwnerReferences, derived.OwnerReferences = ownedByWeb, ownedByWeb
	term.Create(own)
	term.Create(derived)

	for _, used := range []string{"settings", "derived"} {
		term.Create(podWith("foreign", configVolume(used)))
		out := term.run("leftovers --destroy --yes", 0)
		assert.Regexp(t, used+` is in use by Pod \S+/foreign`, out)
		assert.NotContains(t, out, "would")
		term.Delete("foreign", &corev1.Pod{})
		term.Eventually("the pod is gone", func() bool { return !term.Exists("foreign", &corev1.Pod{}) })
	}
	term.run("leftovers --destroy --yes", 0)
	assert.False(t, term.Exists("settings", &corev1.ConfigMap{}))
}

func TestLeftoversDeletesNothingIfItCannotListPods(t *testing.T) {
	term := newTerminal(t, fixture.New(t, cp))
	term.leaveClaims("unused")
	term.deployFor("gone", fixture.ConfigMap("settings"))
	term.logIn(cp.User(t, term.Namespace,
		fixture.Rule("", "configmaps", "*"), fixture.Rule("", "persistentvolumeclaims", "*"), fixture.Rule("", "serviceaccounts", "*"),
		fixture.Rule("", "replicationcontrollers", "*"), fixture.Rule("apps", "*", "*"), fixture.Rule("batch", "*", "*"), fixture.Rule("*", "owners", "*")))

	out := term.run("leftovers --destroy --yes", 0)
	assert.Equal(t, 2, strings.Count(out, "pods is forbidden"), out)
	assert.True(t, term.hasClaim("unused"))
	assert.True(t, term.Exists("settings", &corev1.ConfigMap{}))
}
