package resources_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

const notAsked = "which the component has not asked for"

func TestOnlyWhatTheCodeHasPausedIsReady(t *testing.T) {
	for name, declare := range map[string]func(*kube.Scope, client.Object) *kube.Component{
		"declared": func(s *kube.Scope, obj client.Object) *kube.Component {
			return resources.New(s, resources.Values{Name: "web", Objects: []client.Object{obj}}).Component
		},
		"by a hook": func(s *kube.Scope, obj client.Object) *kube.Component {
			return s.Declare(kube.Definition{Name: "web", Deploy: applying(obj)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			e, web := fixture.New(t, cp), fixture.Deployment("", "web")
			require.NoError(t, declare(e.Scope(), web).Deploy(t.Context()))
			fixture.Edit(e, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.Paused = true })
			e.Until(declare(e.Scope(), web), component.Ready, notAsked)

			web = web.DeepCopy()
			web.Spec.Paused = true
			e.Deploy(declare(e.Scope(), web))
			e.Until(e.Cluster.Scope(e.Namespace, "other").WaitFor(web), component.Ready, notAsked)
		})
	}
}

func TestAJobThatAQueueHasSuspendedIsNotReady(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "setup", deploytest.Behavior{Running: true})
	c := fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", "", "v1"))
	require.NoError(t, c.Deploy(t.Context()))
	fixture.Edit(e, "setup", &batchv1.Job{}, func(j *batchv1.Job) { j.Spec.Suspend = new(true) })
	e.Until(c, component.Ready, notAsked)
}

func TestTheDeclarationSaysWhetherASuspensionIsAskedFor(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "setup", deploytest.Behavior{Running: true})
	c := fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", "suspend: false,", "v1"))
	require.NoError(t, c.Deploy(t.Context()))
	// What a webhook does to a write counts as the writer's.
	fixture.EditAs(e, "deploykit:test-operator", "setup", &batchv1.Job{}, func(j *batchv1.Job) { j.Spec.Suspend = new(true) })
	e.Until(c, component.Ready, notAsked)
}

func TestARuleThatReadsASuspensionFromTheStatus(t *testing.T) {
	e := fixture.New(t, cp)
	policy := kube.Policy{Health: health.Checks{{Group: "apps"}: func(u *unstructured.Unstructured) health.Status {
		if u.Object["status"] == nil {
			return health.Status{State: health.Progressing, Reason: "New"}
		}
		return health.Status{State: health.Suspended, Reason: "Asleep"}
	}}}
	c := resources.New(e.Scope(), resources.Values{Name: "web", Objects: []client.Object{fixture.Deployment("", "web")}, Policy: policy})
	e.Deploy(c)
	fixture.Edit(e, "web", &appsv1.Deployment{}, func(d *appsv1.Deployment) { d.Spec.MinReadySeconds = 1 })
	assert.False(t, e.Until(c, component.Ready, notAsked).Done)
}
