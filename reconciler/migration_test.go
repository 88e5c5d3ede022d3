package reconciler_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/secret"
)

// movable has a node whose Deploy or migration waits while the spec says so, a password behind it, a Job for each
// version, and a CronJob. The spec can also set a note.
var movable = options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
	waitIf := func(verb string) kube.Hook {
		return func(context.Context, *kube.Handle) error {
			if o.Spec["waits"] == verb {
				return component.Pending("Held", "the spec holds "+verb)
			}
			return nil
		}
	}
	g := component.NewGraph()
	first := g.Add("first", s.Declare(kube.Definition{Name: "first", Deploy: waitIf("deploy"), Migrated: waitIf("migrate")}))
	g.Add("password", secret.New(s, secret.Values{Name: s.Name("login"), Generate: []secret.Generator{secret.Password{}}}), first)
	g.Add("convert", job.New(s, job.Values{Name: s.Name("convert"), RunKey: o.Spec["version"], Pod: fixture.Pod("x:1"), TTL: new(time.Duration(0))}), first)
	g.Add("nightly", cronjob.New(s, cronjob.Values{Name: s.Name("nightly"), Schedule: "0 2 29 2 *", Pod: fixture.Pod("x:1")}))
	if note, isSet := o.Spec["note"]; isSet {
		return g, s.SetNote(ctx, "note", note)
	}
	return g, nil
}}

func (op *operator) set(key, value string) {
	op.edit("o", func(o *owner) { o.Spec[key] = value })
}

func (op *operator) ask(operation string) {
	op.annotate("o", reconciler.OperationAnnotation, operation)
}

func (op *operator) isSuspended() bool {
	suspend := fixture.Get(op.Env, "o-nightly", &batchv1.CronJob{}).Spec.Suspend
	return suspend != nil && *suspend
}

// awaitActive waits until the owner is ready, and has no request left.
func (op *operator) awaitActive() {
	op.t.Helper()
	op.Eventually("the request is consumed", func() bool { return op.ready("o").Annotations[reconciler.OperationAnnotation] == "" })
}

func startSource(t *testing.T) *operator {
	t.Helper()
	source := startOperator(t, movable)
	source.create("o", map[string]string{"version": "1"})
	source.ready("o")
	return source
}

// moveOn migrates the owner, and creates it with that spec in a new namespace.
func (op *operator) moveOn(spec map[string]string) *operator {
	op.t.Helper()
	op.ask("migrate")
	op.await("o", "Migrated")
	destination := newOperator(op.t, fixture.NewSerial(op.t, cp), movable)
	destination.start(cp.Config())
	destination.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "o-owner-state"), Data: fixture.Get(op.Env, "o-owner-state", &corev1.Secret{}).Data})
	destination.create("o", spec, reconciler.OperationAnnotation, "restore")
	return destination
}

func TestAnUnfinishedMigrationIsCalledOffWithoutAnEarlierState(t *testing.T) {
	op := startSource(t).moveOn(map[string]string{"version": "1"})
	op.awaitActive()
	op.set("version", "2")
	op.set("waits", "migrate")
	op.ready("o")
	for _, wayBack := range []string{"", "restore"} {
		op.ask("migrate")
		op.await("o", "the spec holds migrate")
		assert.True(t, op.isSuspended())
		op.ask(wayBack)
		op.awaitActive()
		assert.False(t, op.isSuspended())
	}
	assert.Equal(t, 1, cp.Runs(op.Namespace, "o-convert"))
}

func TestOnlyARestoreUndoesAFinishedMigration(t *testing.T) {
	op := startSource(t)
	op.set("note", "upgrading")
	op.ready("o")
	op.ask("migrate")
	op.await("o", "Migrated")
	op.ask("")
	op.await("o", "migrated away")
	op.ask("restore")
	op.awaitActive()

	op.set("note", "")
	op.ready("o")
	destination := op.moveOn(map[string]string{"version": "1"})
	destination.awaitActive()
	assert.NotContains(t, destination.Records()[0].Data["record.json"], "upgrading")
}

func TestARestoreGoesOnWithoutItsAnnotation(t *testing.T) {
	source := startSource(t)
	destination := source.moveOn(map[string]string{"version": "1", "waits": "deploy"})
	destination.await("o", "the spec holds deploy")
	destination.ask("")
	destination.set("waits", "")
	destination.ready("o")
	assert.Equal(t, fixture.Get(source.Env, "o-login", &corev1.Secret{}).Data, fixture.Get(destination.Env, "o-login", &corev1.Secret{}).Data)
	assert.Zero(t, cp.Runs(destination.Namespace, "o-convert"))
}

func TestALostPasswordStaysLostAtTheDestination(t *testing.T) {
	source := startSource(t)
	source.Delete("o-login", &corev1.Secret{})
	source.await("o", "has lost the key")
	destination := source.moveOn(map[string]string{"version": "1"})
	destination.await("o", "has lost the key")
	assert.False(t, destination.Exists("o-login", &corev1.Secret{}))
}

func TestAnOwnerUsesNoSecretOfAnother(t *testing.T) {
	op := startSource(t)
	op.ask("migrate")
	op.await("o", "Migrated")
	state := fixture.Get(op.Env, "o-owner-state", &corev1.Secret{})
	op.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", "copy"), Data: state.Data})

	for name, c := range map[string]struct{ operation, secret, want string }{
		"overwrites":        {"migrate", state.Name, "NotOurs"},
		"reads":             {"restore", state.Name, "NotOurs"},
		"overwrites-a-copy": {"migrate", "copy", "NotOurs"},
		"reads-a-password":  {"restore", "o-login", "NotOurs"},
		"leaves":            {"restore", "../other/secrets/x", reconciler.StateAnnotation},
	} {
		op.create(name, nil, reconciler.OperationAnnotation, c.operation, reconciler.StateAnnotation, c.secret)
		op.await(name, c.want)
	}
	require.Equal(t, state.ResourceVersion, fixture.Get(op.Env, state.Name, &corev1.Secret{}).ResourceVersion)
	assert.Equal(t, state.Data, fixture.Get(op.Env, "copy", &corev1.Secret{}).Data)

	op.create("renamed", nil, reconciler.OperationAnnotation, "restore", reconciler.StateAnnotation, "copy")
	op.Eventually("the request is consumed", func() bool { return len(op.ready("renamed").Annotations) == 1 })
	op.annotate("renamed", reconciler.OperationAnnotation, "migrate")
	op.await("renamed", "the state is in Secret copy")
}

// foreign migrates in a way of its own, as Gardener's components do.
type foreign struct{ component.Deployer }

func (foreign) Migrate(context.Context) error { return nil }

func TestAMigrationThatCannotSucceedIsCalledOff(t *testing.T) {
	for failure, build := range map[string]func(*kube.Scope) component.Deployer{
		"Restore": func(*kube.Scope) component.Deployer { return foreign{component.NoOp()} },
		"cannot export": func(s *kube.Scope) component.Deployer {
			return s.Declare(kube.Definition{
				Name:    "broken",
				Export:  func(context.Context, *kube.Handle) (kube.Data, error) { return nil, errors.New("cannot export") },
				Restore: func(context.Context, *kube.Handle, kube.Data) error { return errors.New("no data") },
			})
		},
	} {
		t.Run(failure, func(t *testing.T) {
			op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
				g := component.NewGraph()
				g.Add("node", build(s))
				return g, nil
			}})
			op.create("o", nil)
			op.ready("o")
			for _, wayBack := range []string{"", "restore"} {
				op.ask("migrate")
				op.await("o", failure)
				op.ask(wayBack)
				op.awaitActive()
			}
		})
	}
}
