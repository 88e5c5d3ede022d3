package reconciler_test

import (
	"context"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fakedb"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/statefulset"
)

// startDatabase runs the owner "shop", whose spec has the keys replicas, image and sidecar.
func startDatabase(t *testing.T, opts options) (*operator, *fakedb.Database) {
	t.Helper()
	e := fixture.New(t, cp)
	db := fakedb.New(t, cp, e.Namespace, 2, "db-1")
	opts.Build = func(_ context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		replicas, _ := strconv.Atoi(o.Spec["replicas"])
		g := component.NewGraph()
		set := g.Add("db", statefulset.New(s, statefulset.Values{StatefulSet: fakedb.Set(int32(replicas), o.Spec["image"]), Members: db.Hooks()}))
		g.Add("sidecar", component.When(o.Spec["sidecar"] != "", sidecar.New(s, sidecar.Values{
			Target:  sidecar.Workload{Kind: "StatefulSet", Name: "db"},
			Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "side", Image: o.Spec["sidecar"]}}},
		})), set.Initially())
		return g, nil
	}
	op := newOperator(t, e, opts)
	op.start(db.Judging(cp.Config()))
	op.create("shop", map[string]string{"replicas": "2", "image": "db:1"})
	op.ready("shop")
	return op, db
}

func (op *operator) readyAndSpent(name string) {
	op.Eventually("the approval is spent", func() bool { return op.ready(name).Annotations[reconciler.ApproveAnnotation] == "" })
}

func TestOneApprovalCoversTheRolloutOfAllMembers(t *testing.T) {
	op, db := startDatabase(t, options{Restarts: byApproval})
	op.edit("shop", func(o *owner) { o.Spec["image"], o.Spec["replicas"] = "db:2", "3" })
	op.Eventually("the growth is not held", func() bool { return fixture.Get(op.Env, "db", &appsv1.StatefulSet{}).Status.ReadyReplicas == 3 })
	assert.Equal(t, "db:1", fixture.Get(op.Env, "db-2", &corev1.Pod{}).Spec.Containers[0].Image)

	// A further change is held, and the approved one goes on.
	db.Trouble("StepDown db-1", component.Pending("Busy", ""))
	op.approve("shop")
	op.await("shop", "StepDown of db-1")
	op.edit("shop", func(o *owner) { o.Spec["image"] = "db:3" })
	op.await("shop", "names the change")
	db.Trouble("StepDown db-1", nil)
	op.Eventually("the leader is replaced", func() bool {
		pod := &corev1.Pod{}
		return op.Exists("db-1", pod) && pod.Spec.Containers[0].Image == "db:2"
	})
	op.edit("shop", func(o *owner) { o.Spec["image"] = "db:2" })
	op.readyAndSpent("shop")
	assert.Equal(t, []string{"Join db-2", "Delete db-2", "Delete db-0", "StepDown db-1", "Delete db-1"}, db.Log())

	op.edit("shop", func(o *owner) { o.Spec["sidecar"] = "side:1" })
	op.approve("shop")
	op.readyAndSpent("shop")
	assert.Equal(t, []string{"Delete db-2", "Delete db-1", "StepDown db-0", "Delete db-0"}, db.Log())
}

func TestNoLeaderStepsDownAndNoMemberLeavesBeforeItsRestartIsAllowed(t *testing.T) {
	op, db := startDatabase(t, options{Restarts: byApproval})
	fixture.Edit(op.Env, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) {
		metav1.SetMetaDataAnnotation(&s.ObjectMeta, statefulset.RebuildAnnotation, "db-1")
	})
	op.await("shop", "RestartHeld")
	assert.Empty(t, db.Log())
	op.approve("shop")
	op.readyAndSpent("shop")
	assert.Equal(t, []string{"StepDown db-1", "Leave db-1", "Join db-1"}, db.Log())

	// This is what kubectl rollout restart does.
	fixture.Edit(op.Env, "db", &appsv1.StatefulSet{}, func(s *appsv1.StatefulSet) { s.Spec.Template.Annotations = map[string]string{"restartedAt": "now"} })
	op.await("shop", "RestartHeld")
	assert.Empty(t, db.Log())
	op.approve("shop")
	op.readyAndSpent("shop")
	assert.Equal(t, []string{"Delete db-1", "StepDown db-0", "Delete db-0"}, db.Log())
}
