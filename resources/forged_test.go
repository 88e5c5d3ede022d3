package resources_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func TestAForgedRetryDeletesNoJobThatHasNotFailed(t *testing.T) {
	for name, behavior := range map[string]deploytest.Behavior{"succeeded": {}, "running": {Running: true}} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			setup := func() *resources.Resources {
				return fromYAML(e.Scope(), kube.Policy{Keep: kube.KeepAlways, Replace: true}, jobYAML("name: setup", "", "v1"))
			}
			cp.Script(e.Namespace, "setup", behavior)
			require.NoError(t, setup().Deploy(t.Context()))
			if !behavior.Running {
				require.NoError(t, setup().Wait(t.Context()))
			}
			uid := fixture.Get(e, "setup", &batchv1.Job{}).UID
			e.EditEntry(func(entry map[string]any) {
				entry["notes"] = map[string]string{"deploykit.io/retried": fmt.Sprintf(`{"setup": %q}`, uid)}
			})
			require.NoError(t, setup().Deploy(t.Context()))
			assert.Equal(t, uid, fixture.Get(e, "setup", &batchv1.Job{}).UID)
		})
	}
}

func TestAWaitSaysNothingAboutAWorkloadThatOnlyTheRecordNames(t *testing.T) {
	e := fixture.New(t, cp)
	settings := func() *resources.Resources {
		return resources.New(e.Scope(), resources.Values{Name: "all", Objects: []client.Object{fixture.ConfigMap("c")}})
	}
	e.Deploy(settings())
	e.EditEntry(func(entry map[string]any) {
		ref := object.Ref{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("Deployment"), NamespacedName: client.ObjectKey{Namespace: e.Namespace, Name: "others"}}
		entry["objects"] = append(entry["objects"].([]any), record.NewItem(ref, record.Withdraw))
	})
	absent, err := settings().Observe(t.Context(), component.Ready)
	require.NoError(t, err)
	cp.Script(e.Namespace, "others", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	e.Create(fixture.Deployment("", "others"))
	e.Restart()
	present, err := settings().Observe(t.Context(), component.Ready)
	require.NoError(t, err)
	assert.Equal(t, absent, present)
}

func TestAJobReportsNoPodThatAnotherObjectControls(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "setup", deploytest.Behavior{Running: true})
	c := fromYAML(e.Scope(), kube.Policy{}, jobYAML("name: setup", "", "v1"))
	require.NoError(t, c.Deploy(t.Context()))
	owner := fixture.ConfigMap("owner")
	e.Create(owner)
	others := &corev1.Pod{ObjectMeta: fixture.Meta("", "others"), Spec: fixture.Pod("others").Spec}
	others.Labels = fixture.Get(e, "setup", &batchv1.Job{}).Spec.Selector.MatchLabels
	others.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
	cp.Script(e.Namespace, owner.Name, deploytest.Behavior{Waiting: "ImagePullBackOff"})
	e.Create(others)
	e.Eventually("the other pod has trouble", func() bool { return health.Check(fixture.Get(e, "others", &corev1.Pod{})).State == health.Degraded })
	e.Until(c, component.Ready, "1 active")
	assert.NotContains(t, c.Wait(e.Soon()).Error(), "others")
}
