package reconciler_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

func configMap(s *kube.Scope, name, value string) *resources.Resources {
	return resources.New(s, resources.Values{Name: name, Objects: []client.Object{fixture.ConfigMap(name, "value", value)}})
}

func (op *operator) value(name string) string {
	if found := (&corev1.ConfigMap{}); op.Exists(name, found) {
		return found.Data["value"]
	}
	return ""
}

func TestNotesOutliveStepsAndTravelInAMigration(t *testing.T) {
	firstVersion := options{Build: func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		first, err := s.Note(ctx, "first")
		if err == nil && first == "" {
			first, err = o.Spec["version"], s.SetNote(ctx, "first", o.Spec["version"])
		}
		g := component.NewGraph()
		g.Add("first", configMap(s, "first", first))
		return g, err
	}}
	source := startOperator(t, firstVersion)
	source.create("db", map[string]string{"version": "1"})
	source.ready("db")
	source.edit("db", func(o *owner) { o.Spec["version"] = "2" })
	source.ready("db")
	assert.Equal(t, "1", source.value("first"))
	source.annotate("db", reconciler.OperationAnnotation, "migrate")
	source.await("db", "Migrated")

	destination := newOperator(t, fixture.NewSerial(t, cp), firstVersion)
	destination.start(cp.Config())
	state := fixture.Get(source.Env, "db-owner-state", &corev1.Secret{})
	destination.Create(&corev1.Secret{ObjectMeta: fixture.Meta("", state.Name), Data: state.Data})
	destination.create("db", map[string]string{"version": "3"}, reconciler.OperationAnnotation, "restore")
	destination.ready("db")
	assert.Equal(t, "1", destination.value("first"))
	destination.remove("db")
	assert.Empty(t, destination.Records())
}

func TestAnInitialDependencyDoesNotStopARepair(t *testing.T) {
	op := startOperator(t, options{Build: func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		database := g.Add("database", component.Funcs{DeployFunc: func(context.Context) error {
			if o.Spec["database"] == "sick" {
				return component.Terminal(errors.New("sick"))
			}
			return nil
		}})
		g.Add("app", configMap(s, "app", "on"), database.Initially())
		return g, nil
	}})
	op.create("shop", map[string]string{"database": "sick"})
	assert.Equal(t, "Blocked", op.await("shop", "sick").Status.Nodes[1].Phase)
	op.edit("shop", func(o *owner) { o.Spec["database"] = "well" })
	op.ready("shop")
	op.edit("shop", func(o *owner) { o.Spec["database"] = "sick" })
	op.await("shop", "sick")
	op.Delete("app", &corev1.ConfigMap{})
	op.Eventually("the app is repaired", func() bool { return op.value("app") == "on" })
}

func TestAStatusOfItsOwnDesign(t *testing.T) {
	op := newOperator(t, fixture.New(t, cp), options{Build: configMaps, ConditionType: "Available", PausedAnnotation: "example.com/hold"})
	// The nodes stand in for a condition type without a generation, whose setter notes each call.
	op.opts.Conditions, op.opts.Nodes = nil, nil
	op.opts.GetCondition = func(o *owner, _ string) *metav1.Condition {
		if len(o.Status.Nodes) == 0 {
			return nil
		}
		last := o.Status.Nodes[len(o.Status.Nodes)-1]
		return &metav1.Condition{Status: metav1.ConditionStatus(last.Phase), Reason: last.Reason, Message: last.Message}
	}
	op.opts.SetCondition = func(o *owner, c metav1.Condition) {
		o.Status.Nodes = append(o.Status.Nodes, reconciler.NodeStatus{Name: c.Type + strconv.Itoa(len(o.Status.Nodes)), Phase: string(c.Status), Reason: c.Reason, Message: c.Message})
	}
	var seen atomic.Value
	op.opts.UpdateStatus = func(ctx context.Context, _ *owner, result reconciler.Result) error {
		theirs := &corev1.ConfigMap{}
		err := result.Scope.Get(ctx, client.ObjectKey{Name: "theirs"}, theirs)
		seen.Store(theirs.Data["value"])
		return client.IgnoreNotFound(err)
	}
	op.start(cp.Config())
	history := func() []reconciler.NodeStatus { return fixture.Get(op.Env, "a", &owner{}).Status.Nodes }
	op.create("a", map[string]string{"key": "value"})
	op.Eventually("the owner is available", func() bool { return len(history()) == 1 })

	op.Create(fixture.ConfigMap("theirs", "value", "1"))
	op.Eventually("what UpdateStatus reads enqueues the owner", func() bool { return seen.Load() == "1" })
	op.Tap.Reset()
	fixture.Edit(op.Env, "theirs", &corev1.ConfigMap{}, func(c *corev1.ConfigMap) { c.Data["value"] = "2" })
	op.Eventually("it does so again", func() bool { return seen.Load() == "2" })
	assert.Empty(t, slices.DeleteFunc(op.Tap.Requests(), func(r deploytest.Request) bool { return strings.Contains(r.Path, "events") }))

	op.annotate("a", "example.com/hold", "true")
	op.Eventually("the owner is paused", func() bool { return len(history()) > 1 })
	require.Len(t, history(), 2)
	assert.Equal(t, reconciler.NodeStatus{Name: "Available1", Phase: "Unknown", Reason: "Paused", Message: "nothing is repaired, and the rest of this status is stale: remove the annotation example.com/hold to go on"}, history()[1])
}
