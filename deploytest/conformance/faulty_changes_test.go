package conformance_test

import (
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// judging applies want only if it is absent, or if decide says so of the live object. It then always sends it.
func judging[T client.Object](want T, decide func(live T) bool) conformance.Builder {
	return hooked(func(ctx context.Context, h *kube.Handle) error {
		live := want.DeepCopyObject().(T)
		presence, err := h.Get(ctx, live)
		if err != nil || presence == kube.Ours && live.GetLabels()["deploykit.io/operator"] != "drifted" && !decide(live) {
			return err
		}
		return h.Apply(ctx, kube.Desired{Object: want, Protocol: &kube.Protocol{Resend: true}})
	}, want)
}

func imageOf(d *appsv1.Deployment) string { return d.Spec.Template.Spec.Containers[0].Image }

func TestDriftThatIsNotRepairedIsCaught(t *testing.T) {
	t.Parallel()
	token := &corev1.Secret{ObjectMeta: fixture.Meta("", "token"), Data: map[string][]byte{"user": []byte("backup")}}
	web := fixture.Deployment("", "web")
	web.Spec.Template.Spec.Containers[0].Args = []string{"--serve"}
	for says, build := range map[string]conformance.Builder{
		"/data/mode": judging(fixture.ConfigMap("settings", "mode", "full", "version", "1"), func(live *corev1.ConfigMap) bool {
			return live.Data["version"] != "1"
		}),
		"/data/user":                            judging(token, func(*corev1.Secret) bool { return false }),
		"/spec/template/spec/containers/0/args": judging(web, func(live *appsv1.Deployment) bool { return imageOf(live) != imageOf(web) }),
	} {
		t.Run(says, func(t *testing.T) {
			requireCaught(t, conformance.Subject{Build: build}, conformance.DriftIsRepaired, "has not got its "+says)
		})
	}
}

func TestWhatNeedNotOrCannotBeRepairedIsNoViolation(t *testing.T) {
	t.Parallel()
	// The server never lets this flag go back to false.
	settings := fixture.ConfigMap("settings", "mode", "full")
	settings.Immutable = new(false)
	build := hooked(func(ctx context.Context, h *kube.Handle) error {
		id := fixture.ConfigMap("id", "id", "id-"+rand.Text())
		// The component keeps its state here: it takes any owner as it finds it, and refuses an unknown format.
		state := fixture.ConfigMap("state", "format", "1", "owner", "nobody")
		for _, stored := range []*corev1.ConfigMap{id, state} {
			if _, err := h.Get(ctx, stored); err != nil {
				return err
			}
		}
		if state.Data["format"] != "1" {
			return errors.New("unknown format")
		}
		return h.Apply(ctx, kube.Policy{}.For(
			settings, fixture.ConfigMap("id", "id", id.Data["id"]), fixture.ConfigMap("state", "format", "1", "owner", state.Data["owner"]),
		)...)
	})
	subject := conformance.Subject{Build: build, Volatile: regexp.MustCompile(`id-\w+`)}
	assert.Empty(t, conformance.Check(t, cp, subject, conformance.DriftIsRepaired).Violations)
}

func TestAFightWithAWebhookIsCaught(t *testing.T) {
	t.Parallel()
	web, settings := fixture.Deployment("", "web"), fixture.ConfigMap("settings", "mode", "full")
	rewritten := func(live *corev1.ConfigMap) bool { return live.Data["mode"] != "full" }
	// It remembers in memory alone that it has accepted the webhook's version.
	var accepted sync.Map
	for name, c := range map[string]struct {
		build conformance.Builder
		says  string
	}{
		"over an image": {judging(web, func(live *appsv1.Deployment) bool { return imageOf(live) != imageOf(web) }), "a second Deploy under a webhook"},
		"over data":     {judging(settings, rewritten), "a second Deploy under a webhook that rewrites ConfigMaps"},
		"when the object changes": {judging(web, func(live *appsv1.Deployment) bool {
			return imageOf(live) != imageOf(web) && live.Annotations["example.com/unrelated"] != ""
		}), "after someone has added an annotation"},
		"after a restart": {func(s *kube.Scope) component.DeployMigrateWaiter {
			_, known := accepted.LoadOrStore(processOf(s), true)
			return judging(settings, func(live *corev1.ConfigMap) bool { return rewritten(live) && !known })(s)
		}, "ConfigMaps, after a restart"},
	} {
		t.Run(name, func(t *testing.T) {
			requireCaught(t, conformance.Subject{Build: c.build, ClearExternal: accepted.Clear}, conformance.IdleIsFree, c.says, "it sent [PATCH")
		})
	}
}

// processOf returns a text that differs between the processes of one trial.
func processOf(s *kube.Scope) string { return declare(s, kube.Policy{}, nil).Identity() }

func TestAReleaseThatDoesNotConvergeOrRestIsCaught(t *testing.T) {
	t.Parallel()
	before, after := fixture.ConfigMap("settings", "mode", "full"), fixture.ConfigMap("settings", "mode", "lean")
	t.Run("a new process takes what it finds as current", func(t *testing.T) {
		var started sync.Map
		trusting := func(want *corev1.ConfigMap) conformance.Builder {
			return func(s *kube.Scope) component.DeployMigrateWaiter {
				_, known := started.LoadOrStore(processOf(s), true)
				return judging(want, func(*corev1.ConfigMap) bool { return known })(s)
			}
		}
		subject := conformance.Subject{Build: trusting(before), Changed: trusting(after), ClearExternal: started.Clear}
		requireCaught(t, subject, conformance.RemovedIsRemoved, "a restart into the changed values", "data.mode")
	})
	t.Run("the new release never stops writing", func(t *testing.T) {
		subject := conformance.Subject{Build: hooked(nil, before), Changed: judging(after, func(*corev1.ConfigMap) bool { return true })}
		requireCaught(t, subject, conformance.IdleIsFree, "a restart into the changed values", "it sent [PATCH")
	})
}

func TestAnObjectThatIsDeletedOnItsWayIsCaught(t *testing.T) {
	t.Parallel()
	settings := kube.Desired{Object: fixture.ConfigMap("settings", "mode", "full")}
	// It deletes the object before it applies it, if its note has the given value.
	recreatingAt := func(note string) conformance.Builder {
		return hooked(func(ctx context.Context, h *kube.Handle) error {
			installed, err := h.Note(ctx, "installed")
			if err == nil && installed == note {
				err = h.Delete(ctx, settings)
			}
			return errors.Join(err, h.Apply(ctx, settings), h.SetNote(ctx, "installed", "yes"))
		}, settings.Object)
	}
	for says, build := range map[string]conformance.Builder{
		"moved behind a lazy node":                 recreatingAt("yes"),
		"moved from another component to this one": recreatingAt(""),
	} {
		t.Run(says, func(t *testing.T) {
			requireCaught(t, conformance.Subject{Build: build}, conformance.DataOutlivesMistakes, says, "settings has been deleted")
		})
	}
}
