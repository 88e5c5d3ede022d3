package targets_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
)

// movable has a password of one name in the owner's namespace and on the target, and there a Job and a note too.
func movable(op *operator) func(context.Context, *kube.Scope, *owner) (*component.Graph, error) {
	return func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g, target := component.NewGraph(), op.target(s, o)
		if o.Spec["namespace"] == "the owner's" {
			target = s.In("default", kube.Target{KubeconfigSecret: "kubeconfig"})
		}
		login := secret.Values{Name: "login", Generate: []secret.Generator{secret.Password{}}}
		g.Add("here", secret.New(s, login))
		g.Add("there", secret.New(target, login))
		g.Add("job", job.New(target, job.Values{Name: "convert", Pod: fixture.Pod("x:1"), TTL: new(time.Duration(0))}))
		g.Add("a", configMap(target, "a", o.Spec["value"]))
		if note := o.Spec["note"]; note != "" {
			return g, target.SetNote(ctx, "note", note)
		}
		return g, nil
	}
}

func startMovable(t *testing.T, cp *deploytest.ControlPlane, there *fixture.Env) *operator {
	t.Helper()
	op := newOperatorOn(t, cp, there, options{})
	op.opts.Build = movable(op)
	return op.start()
}

func (op *operator) migrate() map[string][]byte {
	op.t.Helper()
	op.annotate(reconciler.OperationAnnotation, "migrate")
	op.await("o", "Migrated")
	return fixture.Get(op.Env, "o-owner-state", &corev1.Secret{}).Data
}

func (op *operator) beginRestore(state map[string][]byte, s spec) {
	op.t.Helper()
	if op.Exists("o", &owner{}) {
		fixture.Edit(op.Env, "o-owner-state", &corev1.Secret{}, func(s *corev1.Secret) { s.Data = state })
		op.annotate(reconciler.OperationAnnotation, "restore")
		return
	}
	op.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "o-owner-state"), Data: state})
	op.create("o", s, reconciler.OperationAnnotation, "restore")
}

func (op *operator) restore(state map[string][]byte, s spec) {
	op.t.Helper()
	op.beginRestore(state, s)
	op.ready("o")
	op.Eventually("the request is consumed", func() bool {
		return fixture.Get(op.Env, "o", &owner{}).Annotations[reconciler.OperationAnnotation] == ""
	})
}

func passwordIn(e *fixture.Env) map[string][]byte {
	return fixture.Get(e, "login", &corev1.Secret{}).Data
}

func TestADestinationContinuesTheSameTarget(t *testing.T) {
	for name, isSourceDeletedFirst := range map[string]bool{"the source goes first": true, "the source goes last": false} {
		t.Run(name, func(t *testing.T) {
			there := fixture.New(t, shoot)
			source, destination := startMovable(t, hub, there), startMovable(t, shoot, there)
			source.deploy(spec{"value": "1"})
			uid, password := fixture.Get(there, "a", &corev1.ConfigMap{}).UID, passwordIn(there)

			state := source.migrate()
			if isSourceDeletedFirst {
				source.Delete("kubeconfig", &corev1.Secret{})
				source.remove("o")
			}
			destination.restore(state, spec{"value": "2"})
			if !isSourceDeletedFirst {
				source.start().await("o", "Migrated")
				source.remove("o")
			}

			destination.start().step()
			live := fixture.Get(there, "a", &corev1.ConfigMap{})
			assert.Equal(t, uid, live.UID)
			assert.Equal(t, "2", live.Data["value"])
			assert.Equal(t, password, passwordIn(there))
			assert.Equal(t, passwordIn(source.Env), passwordIn(destination.Env))
			assert.NotEqual(t, password, passwordIn(destination.Env))
			assert.Empty(t, matching(destination.sent.take(), "PATCH /apis/batch"), "no Job runs again")

			destination.set("name", "renamed")
			destination.ready("o")
			assert.Equal(t, uid, fixture.Get(there, "a", &corev1.ConfigMap{}).UID)

			destination.remove("o")
			assert.Empty(t, destination.onShoot())
		})
	}
}

func TestOnlyOneOwnerHoldsATarget(t *testing.T) {
	there := fixture.New(t, shoot)
	source, first, second := startMovable(t, hub, there), startMovable(t, hub, there), startMovable(t, hub, there)
	source.deploy(spec{"value": "source"})
	state := source.migrate()
	first.restore(state, spec{"value": "first"})

	second.beginRestore(state, spec{"value": "second"})
	second.await("o", "the target shoot is held by", first.Namespace)
	second.remove("o")
	assert.Equal(t, "first", fixture.Get(there, "a", &corev1.ConfigMap{}).Data["value"])

	source.restore(first.migrate(), nil)
	first.remove("o")
	source.step()
	assert.Equal(t, "source", fixture.Get(there, "a", &corev1.ConfigMap{}).Data["value"])
	source.remove("o")
	assert.Empty(t, source.onShoot())
}

func TestADestinationWithAnotherTargetGetsTheValuesAndNotes(t *testing.T) {
	from, to := fixture.New(t, shoot), fixture.NewSerial(t, shoot)
	source, destination := startMovable(t, hub, from), startMovable(t, hub, to)
	source.deploy(spec{"note": "travels"})

	destination.restore(source.migrate(), spec{})

	assert.Equal(t, passwordIn(from), passwordIn(to))
	assert.Contains(t, to.Records()[0].Data["record.json"], "travels")
	assert.Empty(t, matching(destination.sent.take(), "PATCH /apis/batch"), "no Job runs again")
}

func TestATargetInTheOwnersNamespaceGoesWithTheSource(t *testing.T) {
	source := startMovable(t, hub, fixture.New(t, shoot))
	require.NoError(t, shoot.Client().Create(t.Context(), &corev1.Namespace{ObjectMeta: fixture.Meta("", source.Namespace)}))
	source.deploy(spec{"namespace": "the owner's"})
	source.migrate()

	source.remove("o")

	assert.Empty(t, configMaps(t, shoot, source.Namespace))
}

// Each teardown is repeated, as it is if the finalizer cannot be removed.
func TestASourceUnderAnyControllerLeavesAnOfferedTarget(t *testing.T) {
	for name, isCalledOff := range map[string]bool{"offered": false, "restored at the source": true} {
		t.Run(name, func(t *testing.T) {
			e, there := fixture.New(t, hub), fixture.NewSerial(t, shoot)
			build := func() (*kube.Scope, *resources.Resources) {
				s := e.Scope()
				return s, configMap(s.In("shoot", kube.Target{Config: shoot.Config(), Namespace: there.Namespace}), "a", "")
			}
			s, c := build()
			e.Deploy(c)
			state := e.Move(c)
			require.NoError(t, s.ExportNotes(t.Context(), state))
			if isCalledOff {
				require.NoError(t, c.Restore(t.Context(), state))
			}

			for range 2 {
				s, c = build()
				e.Destroy(c)
				seen, err := s.Destroy(t.Context())
				require.NoError(t, err)
				require.True(t, seen.Done)
			}

			assert.Equal(t, !isCalledOff, there.Exists("a", &corev1.ConfigMap{}))
			assert.Empty(t, e.Records())
		})
	}
}

func startWithLogin(t *testing.T, there *fixture.Env) *operator {
	t.Helper()
	op := newOperatorOn(t, hub, there, options{})
	op.opts.Build = func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		if o.Spec["off"] != "pruned" {
			g.Add("login", component.When(o.Spec["off"] == "", secret.New(op.target(s, o), secret.Values{Name: "login", Generate: []secret.Generator{secret.Password{}}})))
		}
		return g, nil
	}
	return op.start()
}

func TestADestinationThatRestoresNothingOnATargetLeavesNoRecord(t *testing.T) {
	there := fixture.New(t, shoot)
	source, destination := startWithLogin(t, there), startWithLogin(t, there)
	source.deploy(spec{})

	destination.restore(source.migrate(), spec{"off": "true"})
	destination.remove("o")
	source.remove("o")

	assert.Empty(t, source.onShoot())
}

func TestTheOwnersScopeFindsWhatItsTargetHasKept(t *testing.T) {
	op := startWithLogin(t, fixture.New(t, shoot))
	op.deploy(spec{"where": "hub"})
	password := passwordIn(op.Env)
	op.set("off", "pruned")
	op.ready("o")

	op.set("off", "", "where", "own")
	op.ready("o")

	assert.Equal(t, password, passwordIn(op.Env))
}

func TestKeptDataOnATargetFollowsAMigration(t *testing.T) {
	there := fixture.New(t, shoot)
	source, destination := startWithLogin(t, there), startWithLogin(t, there)
	source.deploy(spec{"off": ""})
	password := passwordIn(there)
	source.set("off", "true")
	source.ready("o")

	destination.restore(source.migrate(), spec{"off": "true"})
	source.remove("o")
	destination.set("off", "")
	destination.ready("o")
	assert.Equal(t, password, passwordIn(there), "switched on")

	destination.remove("o")
	destination.deploy(spec{})
	assert.Equal(t, password, passwordIn(there), "installed again")
}

func TestANewOwnerCanRemoveWhatNoDestinationHasContinued(t *testing.T) {
	op := newOperator(t, options{}).start()
	op.deploy(spec{"objects": "a"})
	op.migrate()
	op.remove("o")
	require.Equal(t, []string{"a", "record"}, op.onShoot())

	op.create("o", spec{"objects": "a"})
	op.await("o", "passive objects of a migration")
	op.remove("o")

	assert.Empty(t, op.onShoot())
}

func TestAMigrationFinishesAMoveThatIsPending(t *testing.T) {
	there := fixture.New(t, shoot)
	source, destination := startWithLogin(t, there), startWithLogin(t, there)
	source.deploy(spec{"where": "own"})
	source.stop()
	source.set("where", "hub")
	source.annotate(reconciler.OperationAnnotation, "migrate")

	destination.restore(source.start().migrate(), spec{"where": "hub"})

	assert.Equal(t, passwordIn(source.Env), passwordIn(destination.Env))
}
