package kube_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

func TestAWaitEndsOnAnEventAndSendsNoRequest(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "web", deploytest.Behavior{Running: true})
	c := set(e.Scope(), web(nil))
	require.NoError(t, c.Deploy(t.Context()))
	e.Tap.Reset()
	done := make(chan error)
	go func() { done <- c.Wait(t.Context()) }()
	cp.Script(e.Namespace, "web", deploytest.Behavior{})
	require.NoError(t, <-done)
	assert.Empty(t, e.Tap.Requests())
}

func TestAWaitThatTimesOutNamesThePodsTrouble(t *testing.T) {
	e := fixture.New(t, cp)
	e.Deploy(set(e.Scope(), web(nil)))
	cp.Script(e.Namespace, "web", deploytest.Behavior{Waiting: "ImagePullBackOff"})
	c := set(e.Scope(), web(func(_ *appsv1.Deployment, c *corev1.Container) { c.Image = "app:typo" }))
	require.NoError(t, c.Deploy(t.Context()))
	assert.Positive(t, e.Until(c, component.Ready, "ImagePullBackOff: image app:typo").RetryAfter, "pods are not watched")

	err := c.Wait(e.Soon())
	var timeout *component.TimeoutError
	require.ErrorAs(t, err, &timeout)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.Equal(t, "ImagePullBackOff", timeout.Last.Reason)
	assert.ErrorContains(t, err, "Deployment "+e.Namespace+"/web")
}

func TestAFailureEndsAWaitAlthoughAnotherObjectTakesItsTime(t *testing.T) {
	e := fixture.New(t, cp)
	cp.Script(e.Namespace, "web", deploytest.Behavior{Running: true})
	cp.Script(e.Namespace, "once", deploytest.Behavior{ExitCode: 3})
	once := &batchv1.Job{ObjectMeta: fixture.Meta("", "once"), Spec: batchv1.JobSpec{Template: fixture.Pod("x:1")}}
	once.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	c := set(e.Scope(), web(nil), once)
	require.NoError(t, c.Deploy(t.Context()))
	err := c.Wait(t.Context())
	assert.True(t, component.IsTerminal(err))
	assert.ErrorContains(t, err, "exit code 3")
}

func TestAClaimThatWaitsForItsFirstConsumerDoesNotHoldThatUp(t *testing.T) {
	for name, restricted := range map[string]bool{"reading the class": false, "with namespaced rights": true} {
		t.Run(name, func(t *testing.T) {
			e := fixture.New(t, cp)
			if restricted {
				e.RestartAs(cp.User(t, e.Namespace, fixture.Rule("*", "*", "*")))
			}
			claim := fixture.Claim("data")
			claim.Spec.StorageClassName = new(e.Namespace)
			s, g := e.Scope(), component.NewGraph()
			disk := named(s, "claim", kube.Policy{}, claim)
			g.Add("consumer", set(s, web(nil)), g.Add("claim", disk))

			require.NoError(t, disk.Deploy(t.Context()))
			e.Until(disk, component.Ready, e.Namespace+map[bool]string{false: " does not exist", true: `" not found`}[restricted])
			e.Create(&storagev1.StorageClass{
				ObjectMeta: fixture.Meta("", e.Namespace), Provisioner: "example.com/test", VolumeBindingMode: new(storagev1.VolumeBindingWaitForFirstConsumer),
			})
			e.Deploy(g)
		})
	}
}

func TestACustomResourceIsAwaitedOnlyIfItCanReportAStatus(t *testing.T) {
	e := fixture.New(t, cp)
	crd, widget := widgets(t, e, "{status: {}}")
	c := set(e.Scope(), widget, crd)
	require.NoError(t, c.Deploy(t.Context()))
	e.Until(c, component.Ready, health.ReasonNoStatus)

	e.Options.Health = health.Checks{widget.GroupVersionKind().GroupKind(): func(*unstructured.Unstructured) health.Status {
		return health.Status{State: health.Healthy}
	}}
	e.Restart()
	e.Deploy(set(e.Scope(), widget, crd))
}

func TestAWaitSurvivesDroppedAndExpiredWatchesAndARestartOfTheServer(t *testing.T) {
	e := fixture.NewSerial(t, cp)
	for i, outage := range []func(){e.Tap.DropWatches, e.Tap.ExpireWatches, func() { require.NoError(t, cp.RestartAPIServer(t.Context())) }} {
		cp.Script(e.Namespace, "web", deploytest.Behavior{Running: true})
		c := set(e.Scope(), web(func(_ *appsv1.Deployment, c *corev1.Container) { c.Image = fmt.Sprint("app:", i) }))
		require.NoError(t, c.Deploy(t.Context()))
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
		done := make(chan error)
		go func() { done <- c.Wait(ctx) }()
		outage()
		cp.Script(e.Namespace, "web", deploytest.Behavior{})
		require.NoError(t, <-done)
		cancel()
	}
}
