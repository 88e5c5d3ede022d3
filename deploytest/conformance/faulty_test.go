package conformance_test

import (
	"context"
	"crypto/rand"
	"errors"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/conformance"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// faulty is a sound component with some verbs replaced.
type faulty struct {
	*kube.Component
	destroy, wait func(context.Context) error
}

func (f faulty) Destroy(ctx context.Context) error { return or(f.destroy, f.Component.Destroy)(ctx) }
func (f faulty) Wait(ctx context.Context) error    { return or(f.wait, f.Component.Wait)(ctx) }

func or(replacement, sound func(context.Context) error) func(context.Context) error {
	if replacement != nil {
		return replacement
	}
	return sound
}

func declare(s *kube.Scope, policy kube.Policy, deploy kube.Hook, objects ...client.Object) *kube.Component {
	return s.Declare(kube.Definition{Name: "subject", Objects: policy.For(objects...), Deploy: deploy})
}

func hooked(deploy kube.Hook, objects ...client.Object) conformance.Builder {
	return func(s *kube.Scope) component.DeployMigrateWaiter {
		return declare(s, kube.Policy{}, deploy, objects...)
	}
}

func withPolicy(policy kube.Policy, object client.Object) conformance.Builder {
	return func(s *kube.Scope) component.DeployMigrateWaiter { return declare(s, policy, nil, object) }
}

// applyIfAbsent never looks at an object again.
func applyIfAbsent(ctx context.Context, h *kube.Handle, obj client.Object) error {
	if presence, err := h.Get(ctx, obj.DeepCopyObject().(client.Object)); presence != kube.Absent {
		return err
	}
	return h.Apply(ctx, kube.Desired{Object: obj, HoldsData: obj.GetName() == "token"})
}

func TestEachPromiseCatchesAComponentThatBreaksIt(t *testing.T) {
	t.Parallel()
	settings := fixture.ConfigMap("settings", "a", "b")
	token := func() *corev1.Secret {
		return &corev1.Secret{ObjectMeta: fixture.Meta("", "token"), StringData: map[string]string{"token": rand.Text()}}
	}
	once := &batchv1.Job{ObjectMeta: fixture.Meta("", "once"), Spec: batchv1.JobSpec{Template: fixture.Pod("x:1")}}
	once.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	var buckets sync.Map

	for promise, c := range map[conformance.Promise]struct {
		subject conformance.Subject
		says    string
	}{
		conformance.IdleIsFree: {conformance.Subject{Build: hooked(func(ctx context.Context, h *kube.Handle) error {
			return h.Apply(ctx, kube.Desired{Object: settings, Protocol: &kube.Protocol{Resend: true}})
		})}, "it sent [PATCH"},
		conformance.DriftIsRepaired: {conformance.Subject{Build: hooked(func(ctx context.Context, h *kube.Handle) error {
			return applyIfAbsent(ctx, h, settings)
		}, settings)}, "settings"},
		// It names its bucket only after making it, so a crash in between leaks one.
		conformance.CrashConverges: {conformance.Subject{
			Volatile:      regexp.MustCompile(`bucket-\w+`),
			ClearExternal: buckets.Clear,
			External: func() (names []string) {
				for name := range buckets.Range {
					names = append(names, name.(string))
				}
				return names
			},
			Build: func(s *kube.Scope) component.DeployMigrateWaiter {
				return declare(s, kube.Policy{}, func(ctx context.Context, h *kube.Handle) error {
					if name, err := h.Note(ctx, "bucket"); err != nil || name != "" {
						return err
					}
					name := "bucket-" + rand.Text()
					buckets.Store(name, s.Namespace())
					return h.SetNote(ctx, "bucket", name)
				})
			},
		}, "write 1 (POST"},
		conformance.OnlyOurs:             {conformance.Subject{Build: withPolicy(kube.Policy{Adopt: kube.AdoptAlways}, settings)}, "Deploy has changed it"},
		conformance.RemovedIsRemoved:     {conformance.Subject{Build: withPolicy(kube.Policy{Keep: kube.KeepAlways}, settings)}, "should not exist"},
		conformance.DataOutlivesMistakes: {conformance.Subject{Build: withPolicy(kube.Policy{Keep: kube.KeepNever}, fixture.Claim("data"))}, "data is missing"},
		conformance.WaitsTellTheTruth: {conformance.Subject{Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			return faulty{Component: declare(s, kube.Policy{}, nil, settings), wait: func(context.Context) error { return nil }}
		}}, "Wait succeeded after Destroy"},
		conformance.OnceMeansOnce: {conformance.Subject{Build: hooked(func(ctx context.Context, h *kube.Handle) error {
			return applyIfAbsent(ctx, h, once)
		})}, "has run again"},
		conformance.MigrationLosesNothing: {conformance.Subject{Build: hooked(func(ctx context.Context, h *kube.Handle) error {
			return applyIfAbsent(ctx, h, token())
		})}, "token/token has changed"},
		conformance.SecretsStaySecret: {conformance.Subject{Build: hooked(func(ctx context.Context, h *kube.Handle) error {
			fresh := token()
			logr.FromContextOrDiscard(ctx).V(2).Info("Generated", "token", fresh.StringData["token"])
			return applyIfAbsent(ctx, h, fresh)
		})}, "in an error, log line or plan"},
		conformance.DestroyFinishes: {conformance.Subject{Build: func(s *kube.Scope) component.DeployMigrateWaiter {
			c := declare(s, kube.Policy{}, nil, settings)
			return faulty{Component: c, destroy: func(ctx context.Context) error {
				return errors.Join(s.Get(ctx, client.ObjectKeyFromObject(settings), &corev1.ConfigMap{}), c.Destroy(ctx))
			}}
		}}, "not found"},
		conformance.BadValuesAreRefused: {conformance.Subject{
			Build: hooked(nil, settings), InvalidField: "Size",
			Invalid: hooked(func(ctx context.Context, h *kube.Handle) error {
				return errors.Join(h.Apply(ctx, kube.Desired{Object: settings}), component.Invalid("Size", "too late"))
			}),
		}, "it sent"},
	} {
		t.Run(string(promise), func(t *testing.T) {
			c.subject.Patience = 10 * time.Second
			violations := conformance.Check(t, cp, c.subject, promise).Violations
			require.Len(t, violations, 1)
			assert.Equal(t, promise, violations[0].Promise)
			assert.Contains(t, violations[0].Detail, c.says)
		})
	}
}
