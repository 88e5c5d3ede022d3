// Package etcd_test takes a real etcd through the changes of its life, under writes and with its operator killed.
package etcd_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/test/e2e/harness"
)

const (
	source                 = "../../../examples/operators/etcd"
	oldVersion, newVersion = "3.3.15", "3.4.16"
	quickStop              = `{patch: "spec: {template: {spec: {terminationGracePeriodSeconds: 10}}}"}`
)

// site is a namespace with the cluster "store", and two processes of the operator, of which the first leads.
type site struct {
	*harness.Cluster
	t         *testing.T
	namespace string
	operators []*harness.Operator
	plugin    string
}

func newSite(t *testing.T) *site {
	t.Helper()
	c := harness.Connect(t)
	s := &site{Cluster: c, t: t, namespace: c.Namespace(t), plugin: harness.Build(t, "../../../cmd/kubectl-deploykit")}
	c.InstallCRDs(t, source+"/config/crds")
	c.Volumes(t, s.namespace, "data-store-0", "data-store-1", "data-store-2", "data-store-3", "data-store-4", "store-backups")
	command := []string{harness.Build(t, source), "--lease-namespace=" + s.namespace}
	for _, version := range []string{oldVersion, newVersion} {
		bin := filepath.Join(os.Getenv("E2E_ETCD_RELEASES"), version, "bin")
		command = append(command, "--release="+version+"="+c.Image(t, filepath.Join(bin, "etcd"), filepath.Join(bin, "etcdctl")))
	}
	rules := append(harness.Rules(t, source+"/config/role.yaml"),
		rbacv1.PolicyRule{APIGroups: []string{coordinationv1.GroupName}, Resources: []string{"leases"}, Verbs: []string{"get", "create", "update"}})
	s.operators = append(s.operators, c.StartOperator(t, rules, command...))
	s.awaitLeaderOtherThan("")
	s.operators = append(s.operators, c.StartOperator(t, rules, command...))
	return s
}

func (s *site) get(name string, obj client.Object) error {
	return s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: s.namespace, Name: name}, obj)
}

func (s *site) awaitLeaderOtherThan(former string) (leader string) {
	harness.Eventually(s.t, func(collect *assert.CollectT) {
		var lease coordinationv1.Lease
		require.NoError(collect, s.get("etcd-operator", &lease))
		leader = ptr.Deref(lease.Spec.HolderIdentity, "")
		assert.NotContains(collect, []string{"", former}, leader)
	})
	return leader
}

func (s *site) patch(spec string) {
	s.Kubectl(s.t, "--namespace", s.namespace, "patch", "etcd/store", "--type=merge", "--patch=spec: {"+spec+"}")
}

func (s *site) awaitReady() {
	s.t.Helper()
	s.AwaitField(s.t, s.namespace, "etcd/store", "{.status.conditions[0].observedGeneration} {.status.conditions[0].status}",
		s.Field(s.t, s.namespace, "etcd/store", "{.metadata.generation}")+" True")
}

func (s *site) data(name, key string) []byte {
	var secret corev1.Secret
	require.NoError(s.t, s.get(name, &secret))
	return secret.Data[key]
}

// restartOperators kills both processes. It deletes their lease, which would take time to expire.
func (s *site) restartOperators() {
	for _, operator := range s.operators {
		operator.Kill()
	}
	s.Kubectl(s.t, "--namespace", s.namespace, "delete", "lease/etcd-operator")
	s.operators[0].Start()
	s.awaitLeaderOtherThan("")
	s.operators[1].Start()
}

// change patches the spec, kills the operator once the members have begun to roll, and waits for the end.
func (s *site) change(spec string, kill func()) {
	s.t.Helper()
	var before appsv1.StatefulSet
	require.NoError(s.t, s.get("store", &before))
	s.patch(spec)
	harness.Eventually(s.t, func(collect *assert.CollectT) {
		var now appsv1.StatefulSet
		require.NoError(collect, s.get("store", &now))
		assert.NotEqual(collect, before.Status.UpdateRevision, now.Status.UpdateRevision)
	})
	kill()
	s.awaitReady()
}

func TestEtcdKeepsItsWritesAndItsQuorum(t *testing.T) {
	s := newSite(t)
	s.Apply(t, s.namespace, `{apiVersion: etcd.examples.deploykit.io/v1alpha1, kind: Etcd, metadata: {name: store}, spec: {version: `+oldVersion+`, storage: 1Gi,
		overrides: [`+quickStop+`]}}`)
	s.awaitReady()
	stopWriting, stopWatching := s.startWriter(), s.watchQuorum()

	// The certificates are now due a minute after they were issued, and only until they have been renewed.
	certificate := s.data("store-tls", "tls.crt")
	s.change(`renewBefore: 2159h59m`, func() {
		// This once, the other process takes over.
		leader := s.awaitLeaderOtherThan("")
		s.operators[0].Kill()
		s.patch(`renewBefore: null`)
		s.awaitLeaderOtherThan(leader)
	})
	assert.NotEqual(t, certificate, s.data("store-tls", "tls.crt"))

	ca := s.data("store-tls", "ca.crt")
	s.change(`caRotation: first`, s.restartOperators)
	harness.Eventually(t, func(collect *assert.CollectT) {
		assert.False(collect, bytes.Contains(s.data("store-tls", "ca.crt"), ca))
	})
	s.AwaitField(t, s.namespace, "statefulset/store", "{.status.updatedReplicas} {.status.readyReplicas}", "3 3")
	s.awaitReady()

	s.change(`version: `+newVersion, s.restartOperators)
	assert.Equal(t, newVersion, s.Field(t, s.namespace, "etcd/store", "{.status.version}"))
	assert.Contains(t, s.Kubectl(t, "--namespace", s.namespace, "logs", "store-0"), newVersion)

	s.growAndShrink()
	s.rollOutWhileOneIsDown()
	assert.Contains(t, s.Kubectl(t, "--namespace", s.namespace, "logs", "store-0"), "ETCD_SNAPSHOT_COUNT=6000")
	s.rebuildALostVolume()
	s.recoverFromABadImage()
	stopWatching()
	s.hibernateAndWake()
	stopWriting()
	s.Kubectl(t, "--namespace", s.namespace, "delete", "etcd/store")
}
