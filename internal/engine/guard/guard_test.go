package guard

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/manifest"
)

const (
	ours  = "deploykit.io/owner: op//Shop/ns/shop/"
	owned = "ownerReferences: [{apiVersion: v1, kind: Shop, name: shop, uid: current}]"
)

var origin = &gate.Origin{Identity: ownership.Identity{Scope: ownership.NewScope(
	ownership.ScopeKey{Operator: "op", OwnerKind: schema.GroupKind{Kind: "Shop"}, NamespacedName: types.NamespacedName{Namespace: "ns", Name: "shop"}},
	&metav1.OwnerReference{APIVersion: "v1", Kind: "Shop", Name: "shop", UID: "current"},
)}}

// parse takes an object's version and kind, more of its metadata, and more of its fields.
func parse(t *testing.T, kind, metadata, rest string) *object.Live {
	t.Helper()
	parsed, err := manifest.Parse("test", []byte("{"+kind+", metadata: {name: x, namespace: ns, "+metadata+"}, "+rest+"}"))
	require.NoError(t, err)
	return object.NewLive(parsed[0])
}

const (
	claim      = "apiVersion: v1, kind: PersistentVolumeClaim"
	configMap  = "apiVersion: v1, kind: ConfigMap"
	pod        = "apiVersion: v1, kind: Pod"
	database   = "apiVersion: example.com/v1, kind: Database"
	job        = "apiVersion: batch/v1, kind: Job"
	set        = "apiVersion: apps/v1, kind: StatefulSet"
	replicaSet = "apiVersion: apps/v1, kind: ReplicaSet"
)

func TestWhichDeletionsLoseData(t *testing.T) {
	marked := func(value string) string { return "annotations: {deploykit.io/keep: " + value + "}" }
	byRecord, byDestroy := gate.Write{Recorded: true, Removal: gate.Pruned}, gate.Write{Removal: gate.Destroyed}
	for name, c := range map[string]struct {
		kind, metadata, rest string
		write                gate.Write
		want                 verdict
	}{
		"the record cannot delete what is marked":      {configMap, marked("always"), "", byRecord, stays},
		"nor data without a mark":                      {claim, "", "", byRecord, stays},
		"nor a snapshot":                               {"apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot", "", "", byRecord, stays},
		"nor a backup":                                 {"apiVersion: core.gardener.cloud/v1beta1, kind: BackupEntry", "", "", byRecord, stays},
		"but data that is marked to go":                {claim, marked("never"), "", byRecord, mayGo},
		"or that version 1 has given an owner":         {claim, owned, "", byRecord, mayGo},
		"a newer policy counts more than the mark":     {configMap, marked("always"), "", byDestroy, dependsOnDependants},
		"a guard's decision stands":                    {database, marked("needed"), "", byDestroy, stays},
		"until the policy keeps nothing":               {database, marked("needed"), "", gate.Write{Removal: gate.Destroyed, WithData: true}, mayGo},
		"a hook gets a new look":                       {database, marked("needed"), "", gate.Write{}, dependsOnDependants},
		"an orphaning deletion takes nothing":          {database, "", "", gate.Write{Orphan: true}, mayGo},
		"a pod's volumes are ephemeral":                {pod, "", "", gate.Write{}, mayGo},
		"a set that asks for its claims to be deleted": {set, "", "spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}", byRecord, mayGo},
		"one that someone else has made ask": {set, `managedFields: [{manager: kubectl, operation: Update, fieldsType: FieldsV1,
			fieldsV1: {"f:spec": {"f:persistentVolumeClaimRetentionPolicy": {"f:whenDeleted": {}}}}}]`,
			"spec: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}", byRecord, dependsOnDependants},
		"any other set": {set, "", "", byRecord, dependsOnDependants},
	} {
		t.Run(name, func(t *testing.T) {
			w := c.write
			w.Origin, w.Live = origin, parse(t, c.kind, c.metadata, c.rest)
			w.Ref = refOf(w.Live)
			assert.Equal(t, c.want, judge(w))
		})
	}
}

func TestWhatPodsNeed(t *testing.T) {
	const spec = "{containers: [{envFrom: [{secretRef: {name: a}}]}]}"
	for name, c := range map[string]struct {
		kind, metadata, rest string
		want                 []string
	}{
		"every kind of reference": {pod, "", `spec: {serviceAccountName: account, imagePullSecrets: [{name: pull}],
			containers: [{env: [{valueFrom: {configMapKeyRef: {name: env}}}]}],
			volumes: [{persistentVolumeClaim: {claimName: data}}, {csi: {nodePublishSecretRef: {name: csi}}}, {projected: {sources: [{secret: {name: tls}}]}}]}`,
			[]string{"ServiceAccount/account", "Secret/pull", "ConfigMap/env", "PersistentVolumeClaim/data", "Secret/csi", "Secret/tls"}},
		"not what is optional":         {pod, "", "spec: {containers: [{envFrom: [{secretRef: {name: a, optional: true}}]}]}", nil},
		"a pod that is terminating":    {pod, `deletionTimestamp: "2030-01-01T00:00:00Z"`, "spec: " + spec, []string{"Secret/a"}},
		"not one that has ended":       {pod, "", "spec: " + spec + ", status: {phase: Failed}", nil},
		"a set without replicas":       {set, "", "spec: {replicas: 0, template: {spec: " + spec + "}}", []string{"Secret/a"}},
		"not one that is terminating":  {set, `deletionTimestamp: "2030-01-01T00:00:00Z"`, "spec: {template: {spec: " + spec + "}}", nil},
		"not an earlier ReplicaSet":    {replicaSet, "", "spec: {replicas: 0, template: {spec: " + spec + "}}", nil},
		"a suspended Job":              {job, "", "spec: {suspend: true, template: {spec: " + spec + "}}", []string{"Secret/a"}},
		"not a finished one":           {job, "", "spec: {template: {spec: " + spec + `}}, status: {conditions: [{type: Complete, status: "True"}]}`, nil},
		"any place in a custom object": {database, "", "spec: {pools: [{pod: " + spec + "}]}", []string{"Secret/a"}},
	} {
		t.Run(name, func(t *testing.T) {
			got := sets.New[string]()
			for source := range needsOf(parse(t, c.kind, c.metadata, c.rest)).Set {
				got.Insert(source.String())
			}
			assert.Equal(t, sets.New(c.want...), got)
		})
	}
}

func TestReach(t *testing.T) {
	reach := Reach{Namespaces: []string{"here"}, Option: "ClusterWide"}
	for name, c := range map[string]struct {
		namespace, metadata string
		action              component.Action
		isAllowed           bool
	}{
		"within":                          {"here", "", component.Configured, true},
		"another namespace":               {"ns", "annotations: {" + ours + "}", component.Configured, false},
		"the whole cluster":               {"", "", component.Configured, false},
		"deleting someone else's outside": {"ns", "", component.Deleted, false},
		"deleting its own outside":        {"ns", "annotations: {" + ours + "}", component.Deleted, true},
	} {
		t.Run(name, func(t *testing.T) {
			w := gate.Write{Origin: origin, Action: c.action, Live: parse(t, configMap, c.metadata, "")}
			w.Ref.Namespace = c.namespace
			assert.NoError(t, Reach{}.Admit(t.Context(), w))
			if err := reach.Admit(t.Context(), w); c.isAllowed {
				assert.NoError(t, err)
			} else {
				assert.ErrorIs(t, err, ErrOutOfReach)
				assert.ErrorContains(t, err, "set ClusterWide")
			}
		})
	}
}

func TestAReferenceIsAddedOnlyForAnOwnerThatStays(t *testing.T) {
	orphan := gate.Write{Origin: origin, Live: parse(t, configMap, "annotations: {"+ours+"}", ""), Body: parse(t, configMap, owned, "").Content()}
	require.True(t, AddsOwner(orphan))
	assert.NoError(t, AdmitOwner(orphan, ownership.OwnerLives))
	for _, state := range []ownership.OwnerState{ownership.OwnerDeleting, ownership.OwnerOrphans, ownership.OwnerGone, ownership.OwnerReplaced} {
		assert.ErrorContains(t, AdmitOwner(orphan, state), string(state))
		assert.ErrorContains(t, AdmitOwner(gate.Write{Origin: origin, Action: component.Created}, state), string(state))
	}
	orphan.Live = parse(t, configMap, owned, "")
	assert.False(t, AddsOwner(orphan))
}
