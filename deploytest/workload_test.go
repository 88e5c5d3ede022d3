package deploytest_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
)

func appSelector() *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: podTemplate().Labels}
}

func newDeployment(namespace string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: named(namespace, "app"), Spec: appsv1.DeploymentSpec{Selector: appSelector(), Template: podTemplate()}}
}

func TestWorkloadsFollowTheirScript(t *testing.T) {
	deployment := newDeployment("")
	daemonSet := &appsv1.DaemonSet{ObjectMeta: named("", "app"), Spec: appsv1.DaemonSetSpec{Selector: appSelector(), Template: podTemplate()}}
	statefulSet := &appsv1.StatefulSet{ObjectMeta: named("", "app"), Spec: appsv1.StatefulSetSpec{
		Selector: appSelector(), Template: podTemplate(),
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*newClaim("", "")},
	}}
	statefulSet.Spec.Template.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}

	for kind, tc := range map[string]struct {
		workload client.Object
		status   func() (observed int64, ready int32)
	}{
		"Deployment": {deployment, func() (int64, int32) {
			return deployment.Status.ObservedGeneration, deployment.Status.AvailableReplicas
		}},
		"StatefulSet": {statefulSet, func() (int64, int32) { return statefulSet.Status.ObservedGeneration, statefulSet.Status.ReadyReplicas }},
		"DaemonSet":   {daemonSet, func() (int64, int32) { return daemonSet.Status.ObservedGeneration, daemonSet.Status.NumberAvailable }},
	} {
		t.Run(kind, func(t *testing.T) {
			ns := cp.Namespace(t)
			awaitReady := func(want int32) {
				t.Helper()
				await(t, tc.workload, func() bool {
					observed, ready := tc.status()
					return observed == tc.workload.GetGeneration() && ready == want
				})
			}
			tc.workload.SetNamespace(ns)
			create(t, tc.workload)
			awaitReady(1)

			cp.Script(ns, "app", deploytest.Behavior{Running: true})
			awaitReady(0)

			cp.Script(ns, "app", deploytest.Behavior{Waiting: "ImagePullBackOff"})
			patch(t, tc.workload, `{"spec":{"template":{"spec":{"containers":[{"name":"main","image":"app:typo"}]}}}}`)
			require.EventuallyWithT(t, func(c *assert.CollectT) {
				found := pods(t, ns, appSelector())
				require.Len(c, found, 1)
				require.Len(c, found[0].Status.ContainerStatuses, 1)
				assert.Equal(c, &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff", Message: `Back-off pulling image "app:typo"`},
					found[0].Status.ContainerStatuses[0].State.Waiting)
			}, patience, tick)

			cp.Script(ns, "app", deploytest.Behavior{})
			awaitReady(1)
			require.Eventually(t, func() bool { return len(pods(t, ns, appSelector())) == 0 }, patience, tick)

			var written []string
			for _, entry := range tc.workload.GetManagedFields() {
				if entry.Manager == "deploytest" {
					written = append(written, entry.Subresource)
				}
			}
			assert.Equal(t, []string{"status"}, written)
		})
	}
}

func TestAnImageBreaksOnlyItsOwnContainer(t *testing.T) {
	ns := cp.Namespace(t)
	d := create(t, newDeployment(ns))
	isRolledOut := func() bool {
		return d.Status.ObservedGeneration == d.Generation && d.Status.UnavailableReplicas == 0 && d.Status.ReadyReplicas == 1
	}
	await(t, d, isRolledOut)

	const main = `{"name": "main", "image": "app:1"}`
	for name, pod := range map[string]string{
		"second": `{"initContainers": null, "containers": [` + main + `, {"name": "second", "image": "second:bad"}]}`,
		"init":   `{"initContainers": [{"name": "init", "image": "init:bad"}], "containers": [` + main + `]}`,
	} {
		cp.ScriptImage(ns, name+":bad", deploytest.Behavior{Waiting: "ImagePullBackOff"})
		patch(t, d, `{"spec": {"template": {"spec": `+pod+`}}}`)
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			var broken []string
			for _, pod := range pods(t, ns, d.Spec.Selector) {
				for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
					if status.State.Waiting != nil && status.State.Waiting.Reason == "ImagePullBackOff" {
						broken = append(broken, status.Name)
					}
				}
			}
			assert.Equal(c, []string{name}, broken)
		}, patience, tick)
		await(t, d, func() bool { return d.Status.ObservedGeneration == d.Generation && d.Status.UnavailableReplicas > 0 })

		cp.ScriptImage(ns, name+":bad", deploytest.Behavior{})
		await(t, d, isRolledOut)
	}
}
