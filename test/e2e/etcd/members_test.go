package etcd_test

import (
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

// raft is what etcd itself says about its members.
type raft struct {
	members []string
	leader  string
	// term rises with each election.
	term int
}

func (s *site) raft() (r raft) {
	s.t.Helper()
	harness.Eventually(s.t, func(collect *assert.CollectT) {
		var list struct{ Members []struct{ ID, Name string } }
		var status struct{ Leader, RaftTerm string }
		require.NoError(collect, s.call(s.t.Context(), "cluster/member/list", map[string][]byte{}, &list))
		require.NoError(collect, s.call(s.t.Context(), "maintenance/status", map[string][]byte{}, &status))
		r = raft{}
		for _, m := range list.Members {
			if r.members = append(r.members, m.Name); m.ID == status.Leader {
				r.leader = m.Name
			}
		}
		slices.Sort(r.members)
		r.term, _ = strconv.Atoi(status.RaftTerm)
		require.NotEmpty(collect, r.leader)
	})
	return r
}

func (r raft) follower() string {
	return r.members[slices.IndexFunc(r.members, func(name string) bool { return name != r.leader })]
}

func (s *site) pods() map[string]types.UID {
	var pods corev1.PodList
	require.NoError(s.t, s.Client.List(s.t.Context(), &pods, client.InNamespace(s.namespace), client.MatchingLabels{"app.kubernetes.io/name": "etcd"}))
	uids := map[string]types.UID{}
	for i := range pods.Items {
		uids[pods.Items[i].Name] = pods.Items[i].UID
	}
	return uids
}

func (s *site) awaitMessage(part string) {
	s.t.Helper()
	s.AwaitFieldContains(s.t, s.namespace, "etcd/store", "{.status.conditions[0].message}", part)
}

// killWhen kills the operator at the first version of the set that matches, however briefly that lasts.
func (s *site) killWhen(begin func(), matches func(*appsv1.StatefulSet) bool) {
	s.t.Helper()
	sets, err := s.Client.Watch(s.t.Context(), &appsv1.StatefulSetList{}, client.InNamespace(s.namespace))
	require.NoError(s.t, err)
	defer sets.Stop()
	begin()
	harness.AwaitEvent(s.t, sets, func(obj client.Object) bool { return matches(obj.(*appsv1.StatefulSet)) })
	s.restartOperators()
}

func isAt(step string) func(*appsv1.StatefulSet) bool {
	return func(set *appsv1.StatefulSet) bool {
		return strings.Contains(set.Annotations["deploykit.io/member-change"], `"step":"`+step+`"`)
	}
}

func (s *site) growAndShrink() {
	before := s.pods()
	s.killWhen(func() { s.patch(`replicas: 5`) }, isAt("Joining"))
	s.awaitReady()
	assert.Equal(s.t, []string{"store-0", "store-1", "store-2", "store-3", "store-4"}, s.raft().members)

	s.killWhen(func() { s.patch(`replicas: 3`) }, isAt("Leaving"))
	s.awaitReady()
	assert.Equal(s.t, []string{"store-0", "store-1", "store-2"}, s.raft().members)
	assert.Equal(s.t, before, s.pods(), "the members that stay do not restart")
}

func (s *site) rollOutWhileOneIsDown() {
	before, pods := s.raft(), s.pods()
	s.Kubectl(s.t, "--namespace", s.namespace, "set", "image", "pod/"+before.follower(), "etcd=localhost/absent:1")
	s.awaitMessage(before.follower() + " (NotReady)")
	s.killWhen(func() { s.patch(`config: {ETCD_SNAPSHOT_COUNT: "6000"}`) }, func(set *appsv1.StatefulSet) bool { return set.Status.UpdatedReplicas == 1 })
	s.awaitReady()
	for name, uid := range s.pods() {
		assert.NotEqual(s.t, pods[name], uid, name)
	}
	assert.Equal(s.t, before.term+1, s.raft().term, "the leader changes once")
}

// rebuildALostVolume also asks for a rollout, which must wait for the member that is out.
func (s *site) rebuildALostVolume() {
	before, pods := s.raft(), s.pods()
	lost := before.follower()
	s.Volumes(s.t, s.namespace, "data-"+lost)
	s.Kubectl(s.t, "--namespace", s.namespace, "delete", "--wait=false", "pvc/data-"+lost, "pod/"+lost)
	s.patch(`config: {ETCD_SNAPSHOT_COUNT: "7000"}`)
	s.awaitMessage("the rollout waits until " + lost + " is in sync")
	s.awaitMessage("CrashLoopBackOff")
	assert.Equal(s.t, pods[before.leader], s.pods()[before.leader])

	s.Volumes(s.t, s.namespace, "data-"+lost)
	s.killWhen(func() {
		out, err := exec.CommandContext(s.t.Context(), s.plugin, "--kubeconfig", s.Kubeconfig(), "--namespace", s.namespace, "rebuild", "pod/"+lost, "--yes").CombinedOutput()
		require.NoError(s.t, err, "%s", out)
	}, isAt("Left"))
	s.awaitReady()
	after := s.raft()
	assert.Equal(s.t, before.members, after.members)
	assert.Equal(s.t, before.term+1, after.term, "the leader changes once")
}

func (s *site) recoverFromABadImage() {
	before, pods := s.raft(), s.pods()
	s.patch(`overrides: [` + quickStop + `, {patch: "spec: {template: {spec: {containers: [{name: etcd, image: 'localhost/absent:1'}]}}}"}]`)
	s.awaitMessage("localhost/absent:1")
	s.killWhen(func() { s.patch(`overrides: [` + quickStop + `]`) }, func(set *appsv1.StatefulSet) bool { return set.Status.UpdatedReplicas >= 2 })
	s.awaitReady()
	replaced := 0
	for name, uid := range s.pods() {
		if pods[name] != uid {
			replaced++
		}
	}
	assert.Equal(s.t, 1, replaced, "the bad image reaches one pod")
	assert.Equal(s.t, before, s.raft())
}

func (s *site) hibernateAndWake() {
	before := s.raft()
	s.killWhen(func() { s.patch(`hibernated: true`) }, func(set *appsv1.StatefulSet) bool { return *set.Spec.Replicas == 0 })
	s.AwaitField(s.t, s.namespace, "etcd/store", "{.status.conditions[0].reason}", "Hibernated")
	assert.Empty(s.t, s.pods())
	s.killWhen(func() { s.patch(`hibernated: false`) }, func(set *appsv1.StatefulSet) bool { return *set.Spec.Replicas == 3 })
	s.awaitReady()
	assert.Equal(s.t, before.members, s.raft().members)
}
