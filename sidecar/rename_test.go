package sidecar_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/sidecar"
)

// interruptedRename is a renamed sidecar between its two writes: it has taken over its predecessor's fields, and has
// not replaced the marker. Only field ownership identifies the container, since a webhook has changed the value that the
// marker has.
type interruptedRename struct {
	*fixture.Env
	before corev1.PodTemplateSpec
}

func interruptRename(t *testing.T) interruptedRename {
	t.Helper()
	e := interruptedRename{Env: fixture.New(t, cp)}
	e.Admit("apps", "deployments", mirrorImages)
	e.Eventually("the server calls the webhook", func() bool {
		probe := fixture.Deployment(e.Namespace, "probe")
		probe.Spec.Template.Spec.Containers[0].Image = "backup:0"
		return cp.Client().Create(t.Context(), probe, client.DryRunAll) == nil && probe.Spec.Template.Spec.Containers[0].Image != "backup:0"
	})
	e.Create(fixture.Deployment("", "app"))
	e.before = e.app().Spec.Template
	e.Deploy(e.agent(0))
	injected := e.app()

	e.Restart()
	e.Tap.Fail(3, http.StatusInternalServerError) // After the record and the take-over.
	require.Error(t, e.agent(1).Deploy(t.Context()))
	require.Equal(t, injected.Annotations, e.app().Annotations)
	require.NotEqual(t, engineManagers(injected), engineManagers(e.app()))
	e.Restart()
	return e
}

func (e interruptedRename) app() *appsv1.Deployment {
	return fixture.Get(e.Env, "app", &appsv1.Deployment{})
}

func (e interruptedRename) agent(revision int) *sidecar.Sidecar {
	return sidecar.New(e.Scope(), sidecar.Values{
		Name: fmt.Sprint("agent", revision), Target: sidecar.Workload{Kind: "Deployment", Name: "app"},
		Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: "agent", Image: fmt.Sprint("backup:", revision)}}, ShareProcessNamespace: true},
	})
}

func TestAnInterruptedRenameGoesOnWithItsSecondWrite(t *testing.T) {
	e := interruptRename(t)
	e.Tap.CrashAfter(1)
	require.Error(t, e.agent(1).Deploy(t.Context()))
	assert.Equal(t, "mirror/backup:1", e.app().Spec.Template.Spec.Containers[1].Image)
}

func TestASidecarWhoseRenameWasGivenUpIsRemoved(t *testing.T) {
	for _, order := range [][]int{{0, 1}, {1, 0}, {0}, {1}} {
		t.Run(fmt.Sprint("destroy revisions ", order), func(t *testing.T) {
			e := interruptRename(t)
			for _, revision := range order {
				e.Destroy(e.agent(revision))
			}
			after := e.app()
			assert.Equal(t, e.before, after.Spec.Template)
			assert.NotContains(t, strings.Join(slices.Collect(maps.Keys(after.Annotations)), " "), "deploykit")
			assert.Empty(t, engineManagers(after))
		})
	}
}

func engineManagers(d *appsv1.Deployment) (names []string) {
	for _, entry := range d.ManagedFields {
		if strings.HasPrefix(entry.Manager, "deploykit:") {
			names = append(names, entry.Manager)
		}
	}
	return names
}

func mirrorImages(_ context.Context, req admission.Request) admission.Response {
	return admission.PatchResponseFromRaw(req.Object.Raw, bytes.ReplaceAll(req.Object.Raw, []byte(`"image":"backup:`), []byte(`"image":"mirror/backup:`)))
}
