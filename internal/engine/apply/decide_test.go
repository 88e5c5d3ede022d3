package apply_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/managedfields/managedfieldstest"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/objecttest"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
)

// widget is one object, with the API server's own tracking of field managers but without a server.
type widget struct {
	t *testing.T
	managedfieldstest.TestFieldManager
	exists bool
}

func newWidget(t *testing.T) *widget {
	t.Helper()
	kind := desired(t, "").Ref.GroupVersionKind
	return &widget{t: t, TestFieldManager: managedfieldstest.NewTestFieldManager(managedfields.NewDeducedTypeConverter(), kind)}
}

func desired(t *testing.T, spec string) *apply.Object {
	t.Helper()
	u := objecttest.Parse(t, "{apiVersion: example.com/v1, kind: Widget, metadata: {namespace: ns, name: w}, spec: {"+spec+"}}")
	return &apply.Object{Ref: objecttest.Ref(u), Content: u, Policy: ownership.Policy{Keep: true}}
}

func (w *widget) content() *unstructured.Unstructured { return w.Live().(*unstructured.Unstructured) }

func (w *widget) decide(owner string, o *apply.Object) *apply.Write {
	w.t.Helper()
	var live *object.Live
	if w.exists {
		live = object.NewLive(w.content())
	}
	write, err := apply.Decide(objecttest.Identity(owner), o, live, apiclient.Capabilities{ManagedFields: true})
	require.NoError(w.t, err)
	return write
}

func (w *widget) deploy(owner string, o *apply.Object) {
	w.t.Helper()
	write := w.decide(owner, o)
	require.NotNil(w.t, write)
	if write.TakeOver != nil {
		u := w.content()
		u.SetManagedFields(write.TakeOver)
		require.NoError(w.t, w.Update(u, "deploykit:op"))
	}
	require.NoError(w.t, w.Apply(write.Body, write.Manager, true))
	w.exists = true
}

// edit sets a field of the spec as another manager.
func (w *widget) edit(manager, field string, value any) {
	w.t.Helper()
	u := desired(w.t, "").Ref.Empty()
	if w.exists {
		u = w.content()
	}
	require.NoError(w.t, unstructured.SetNestedField(u.Object, value, "spec", field))
	require.NoError(w.t, w.Update(u, manager))
	w.exists = true
}

func (w *widget) spec() fields.Map { return object.MapAt(w.content().Object, "spec") }

func TestDecideWritesOnlyWhatDiffers(t *testing.T) {
	const spec = "size: 1, hosts: [a]"
	for reason, c := range map[string]struct {
		field  string
		value  any
		spec   string
		writes bool
	}{
		"nothing has changed":                 {spec: spec},
		"someone has set another field":       {field: "theirs", value: "x", spec: spec},
		"someone has edited a value":          {field: "size", value: int64(2), spec: spec, writes: true},
		"someone has added to an atomic list": {field: "hosts", value: []any{"a", "b"}, spec: spec, writes: true},
		"a value has changed":                 {spec: "size: 2, hosts: [a]", writes: true},
		"a field was dropped":                 {spec: "size: 1", writes: true},
	} {
		t.Run(reason, func(t *testing.T) {
			w := newWidget(t)
			w.deploy("db", desired(t, spec))
			if c.field != "" {
				w.edit("someone", c.field, c.value)
			}
			assert.Equal(t, c.writes, w.decide("db", desired(t, c.spec)) != nil)
		})
	}
}

func TestDecideKeepsSendingReplicasUntilSomeoneElseSetsThem(t *testing.T) {
	w := newWidget(t)
	w.deploy("db", desired(t, "replicas: 3"))
	assert.Equal(t, fields.Map{"replicas": int64(3)}, w.decide("db", desired(t, "")).Body.Object["spec"])
	w.edit("autoscaler", "replicas", int64(7))
	assert.Empty(t, w.decide("db", desired(t, "")).Body.Object["spec"])
}

func TestDecideTakesOverOnlyTheNamedManagersFields(t *testing.T) {
	w := newWidget(t)
	w.edit("old-operator", "old", "x")
	w.edit("someone", "theirs", "x")
	adopting := desired(t, "size: 1")
	adopting.Policy.AdoptUnowned, adopting.PreviousManagers = true, []string{"old-operator"}
	w.deploy("db", adopting)
	assert.Equal(t, fields.Map{"size": int64(1), "theirs": "x"}, w.spec())
}

func shared(t *testing.T, spec string) *apply.Object {
	t.Helper()
	o := desired(t, spec)
	o.Policy.Shared = true
	return o
}

func TestDecideNamesTheCoOwnersThatWantOtherContent(t *testing.T) {
	w := newWidget(t)
	w.deploy("a", shared(t, "size: 1"))
	assert.Empty(t, w.decide("b", shared(t, "size: 1")).Disagreeing)
	assert.Equal(t, []string{objecttest.Identity("a").ID()}, w.decide("b", shared(t, "size: 2")).Disagreeing)
	assert.Empty(t, w.decide("a", shared(t, "size: 2")).Disagreeing)
}

func TestDecideLeavesFilledInPlaceholdersAlone(t *testing.T) {
	for empty, filled := range map[string]any{`""`: "ca", "null": fields.Map{"k": "v"}} {
		w := newWidget(t)
		w.deploy("db", desired(t, "size: 1, place: "+empty))
		w.edit("injector", "place", filled)
		assert.Nil(t, w.decide("db", desired(t, "size: 1, place: "+empty)), empty)
		w.deploy("db", desired(t, "size: 2, place: "+empty))
		assert.Equal(t, fields.Map{"size": int64(2), "place": filled}, w.spec(), empty)
	}

	w := newWidget(t)
	w.deploy("db", desired(t, "place: ours"))
	w.deploy("db", desired(t, `place: ""`))
	assert.Equal(t, fields.Map{"place": ""}, w.spec(), "an empty value still empties what was applied before")

	w.deploy("db", desired(t, `hooks: [{name: a, ca: ""}]`))
	w.edit("injector", "hooks", []any{fields.Map{"name": "a", "ca": "ca"}})
	w.deploy("db", desired(t, `hooks: [{name: new}, {name: a, ca: ""}]`))
	assert.Equal(t, []any{fields.Map{"name": "new"}, fields.Map{"name": "a", "ca": "ca"}}, w.spec()["hooks"], "in an atomic list")
}

func TestDecideEmptiesAListThatIsMeantToBeEmpty(t *testing.T) {
	w := newWidget(t)
	w.deploy("db", desired(t, "users: []"))
	assert.Nil(t, w.decide("db", desired(t, "users: []")))
	w.edit("someone", "users", []any{"root"})

	leftToOthers := desired(t, "users: []")
	leftToOthers.CreateOnlyFields = []string{"spec.users"}
	w.deploy("db", leftToOthers)
	assert.Equal(t, fields.Map{"users": []any{"root"}}, w.spec())

	w.deploy("db", desired(t, "users: []"))
	w.edit("someone", "users", []any{"admin"})
	w.deploy("db", desired(t, "users: []"))
	assert.Equal(t, fields.Map{"users": []any{}}, w.spec())
}

func TestDecideAdoptsFromAManagerOnce(t *testing.T) {
	for reason, adopted := range map[string]bool{"an adopted object": true, "the scope's own object": false} {
		w := newWidget(t)
		if adopted {
			w.edit("manager", "old", "x")
		}
		adopting := desired(t, "size: 1")
		adopting.Policy.AdoptUnowned, adopting.PreviousManagers = true, []string{"manager"}
		w.deploy("db", adopting)
		w.edit("manager", "later", "x")
		assert.Nil(t, w.decide("db", adopting), reason)
		assert.Equal(t, fields.Map{"size": int64(1), "later": "x"}, w.spec(), reason)
	}
}

func TestDependants(t *testing.T) {
	workload := func(app, more string) fields.Map {
		return objecttest.Parse(t, "spec: {selector: {matchLabels: {app: "+app+"}}, template: {metadata: {labels: {app: "+app+"}}}, "+more+"}").Object
	}
	const deletesClaims = "volumeClaimTemplates: [{}], persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"
	statefulSet := schema.GroupKind{Group: "apps", Kind: "StatefulSet"}
	for reason, c := range map[string]struct {
		kind            schema.GroupKind
		more, app       string
		orphan, refused bool
	}{
		"the new set adopts the pods":      {kind: statefulSet, more: deletesClaims, app: "db", orphan: true},
		"it does not, and the claims go":   {kind: statefulSet, more: deletesClaims, app: "other", refused: true},
		"it does not, and the claims stay": {kind: statefulSet, more: "volumeClaimTemplates: [{}]", app: "other"},
		"a Job's pods are its run":         {kind: object.Job, app: "db"},
		"a claim is data":                  {kind: object.PersistentVolumeClaim, app: "db", refused: true},
	} {
		orphan, err := apply.Dependants(c.kind, workload("db", c.more), workload(c.app, ""))
		assert.Equal(t, c.orphan, orphan, reason)
		assert.Equal(t, c.refused, err != nil, reason)
	}
}
