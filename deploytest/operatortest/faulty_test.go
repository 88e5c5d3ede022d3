package operatortest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/operatortest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/volume"
)

// shortPatience is for operators that get stuck on purpose.
const shortPatience = 8 * time.Second

// graphOf returns a builder for nodes that each depend on the one before.
func graphOf(nodes func(context.Context, *kube.Scope, *owner) []component.Deployer) builder {
	return func(ctx context.Context, s *kube.Scope, o *owner) (*component.Graph, error) {
		g := component.NewGraph()
		var after []component.Dependency
		for i, c := range nodes(ctx, s, o) {
			after = []component.Dependency{g.Add(fmt.Sprint("node", i), c, after...)}
		}
		return g, nil
	}
}

// withConfig returns a subject whose first node has the spec's value, so that its specs differ.
func withConfig(more func(context.Context, *kube.Scope, *owner) []component.Deployer) subject {
	return subject{Specs: versions("value", "1", "2"), Options: optionsFor(graphOf(func(ctx context.Context, s *kube.Scope, o *owner) []component.Deployer {
		return append([]component.Deployer{config(s, "config", o.Spec["value"])}, more(ctx, s, o)...)
	}))}
}

func config(s *kube.Scope, name, value string) component.Deployer {
	return objects(s, name, kube.Policy{}, fixture.ConfigMap(name, "value", value))
}

func nodes(all ...component.Deployer) []component.Deployer { return all }

func onDeploy(do func(context.Context) error) component.Deployer {
	return component.Funcs{DeployFunc: do}
}

// firstValue returns the value that the owner was installed with.
func firstValue(ctx context.Context, s *kube.Scope, o *owner) string {
	if first, _ := s.Note(ctx, "first"); first != "" {
		return first
	}
	_ = s.SetNote(ctx, "first", o.Spec["value"]) // The next node meets the same error.
	return o.Spec["value"]
}

// cloud has buckets.
type cloud struct {
	mu    sync.Mutex
	names []string
}

func (c *cloud) change(change func([]string) []string) []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.names = change(c.names)
	return slices.Clone(c.names)
}

func (c *cloud) declare(s subject) subject {
	s.External = func() []string { return c.change(slices.Clip) }
	s.ClearExternal = func() { c.change(func([]string) []string { return nil }) }
	return s
}

// bug is an operator with one mistake, and what the tester must say about it.
type bug struct {
	subject func() subject
	promise operatortest.Promise
	// sequence is what the default run shrinks the failure to, as a pattern. replay is one that shows it at once.
	sequence, replay string
	says             string
}

var bugs = map[string]bug{
	"an upgrade waits for ever": {
		promise: operatortest.BecomesReady, sequence: `^apply:0 apply:1$`, replay: "apply:0 apply:1", says: "waits for the old version",
		subject: func() subject {
			return withConfig(func(ctx context.Context, s *kube.Scope, o *owner) []component.Deployer {
				return nodes(onDeploy(func(ctx context.Context) error {
					if firstValue(ctx, s, o) != o.Spec["value"] {
						return component.Pending("Upgrading", "waits for the old version")
					}
					return nil
				}))
			})
		},
	},
	"a hook needs a right that it does not declare": {
		promise: operatortest.BecomesReady, sequence: `^apply:0$`, replay: "apply:0", says: "forbidden",
		subject: func() subject {
			return withConfig(func(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
				return nodes(onDeploy(func(ctx context.Context) error {
					return client.IgnoreNotFound(s.Get(ctx, client.ObjectKey{Name: "limits"}, &corev1.LimitRange{}))
				}))
			})
		},
	},
	"the status has the time of the last reconcile": {
		promise: operatortest.WritesStop, sequence: `^apply:0$`, replay: "apply:0", says: "owners/owner1 status",
		subject: func() subject {
			s := withConfig(func(context.Context, *kube.Scope, *owner) []component.Deployer { return nil })
			return withOptions(s, func(opts *reconciler.Options[*owner]) {
				opts.UpdateStatus = func(_ context.Context, o *owner, _ reconciler.Result) error {
					o.Status.Phase = time.Now().String()
					return nil
				}
			})
		},
	},
	"the status has the second of the last reconcile": {
		promise: operatortest.WritesStop, sequence: `^apply:0 idle$`, replay: "apply:0 idle", says: "in a later second",
		subject: func() subject {
			s := withConfig(func(context.Context, *kube.Scope, *owner) []component.Deployer { return nil })
			return withOptions(s, func(opts *reconciler.Options[*owner]) {
				opts.UpdateStatus = func(_ context.Context, o *owner, _ reconciler.Result) error {
					o.Status.Phase = time.Now().Format(time.RFC3339)
					return nil
				}
			})
		},
	},
	"a claim is named after the version": {
		promise: operatortest.DataStays, sequence: `^apply:0 apply:1$`, replay: "apply:0 apply:1", says: "for the new, empty claim data-2",
		subject: func() subject {
			return withConfig(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
				name, web := "data-"+o.Spec["value"], deployment("web", "web:1")
				web.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}}}
				return nodes(objects(s, "web", kube.Policy{}, fixture.Claim(name), web))
			})
		},
	},
	"each process has a token of its own": {
		promise: operatortest.WritesStop, sequence: `^apply:0 restart$`, replay: "apply:0 restart", says: "after a restart",
		subject: func() subject {
			return subject{Specs: versions("value", "1"), Options: func() reconciler.Options[*owner] {
				token := rand.Text()[:10]
				return optionsFor(graphOf(func(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
					return nodes(config(s, "token", token))
				}))()
			}}
		},
	},
	"a note depends on the path": {
		promise: operatortest.SameAsFresh, sequence: `^apply:0 apply:1$`, replay: "apply:0 apply:1", says: `has "1" at data.value, where a fresh install has "2"`,
		subject: func() subject {
			return withConfig(func(ctx context.Context, s *kube.Scope, o *owner) []component.Deployer {
				return nodes(config(s, "mode", firstValue(ctx, s, o)))
			})
		},
	},
	"drift is not repaired": {
		promise: operatortest.SameAsFresh, sequence: `^apply:1 drift:2$`, replay: "apply:0 drift:2", says: "drifted",
		subject: func() subject {
			return withConfig(func(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
				return nodes(objects(s, "once", kube.Policy{CreateOnly: true}, fixture.ConfigMap("once", "value", "fixed")))
			})
		},
	},
	"Build ignores a field": {
		promise: operatortest.SpecsMatter, sequence: `^apply:1$`, replay: "apply:0", says: "differ at spec.ignored",
		subject: func() subject {
			s := withConfig(func(context.Context, *kube.Scope, *owner) []component.Deployer { return nil })
			s.Specs = versions("ignored", "1", "2")
			return s
		},
	},
	"a hook starts over until it has noted its end": {
		promise: operatortest.NothingRepeats, sequence: `^apply:\d/[a-z-]+:\d+(-\d*)?$`, replay: "apply:0/crash-before:1-", says: "Secret",
		subject: func() subject { return withConfig(startsOver) },
	},
	"a Job's key is in memory": {
		promise: operatortest.NothingRepeats, sequence: `^apply:\d/[a-z-]+:\d+(-\d*)?`, replay: "apply:0/crash-after:1-", says: "/init was run",
		subject: func() subject {
			return subject{Specs: versions("value", "1"), Options: func() reconciler.Options[*owner] {
				key := rand.Text()
				return optionsFor(graphOf(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
					isNew := len(o.Status.Conditions) == 0 || o.Status.Conditions[0].Status != metav1.ConditionTrue
					return nodes(component.When(isNew, job.New(s, job.Values{Name: "init", RunKey: key, Pod: fixture.Pod("init:1")})))
				}))()
			}}
		},
	},
	"a hook deletes a claim to resize it": {
		promise: operatortest.DataStays, sequence: `^apply:0 apply:1$`, replay: "apply:0 apply:1", says: "/data was deleted",
		subject: func() subject {
			return withConfig(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
				size := resource.MustParse(o.Spec["value"] + "Gi")
				return nodes(onDeploy(func(ctx context.Context) error {
					claim := &corev1.PersistentVolumeClaim{}
					if s.Get(ctx, client.ObjectKey{Name: "data"}, claim) == nil && !claim.Spec.Resources.Requests.Storage().Equal(size) {
						return client.IgnoreNotFound(cp.Client().Delete(ctx, claim, client.Preconditions{UID: &claim.UID}))
					}
					return nil
				}), volume.New(s, volume.Values{Name: "data", Size: size}))
			})
		},
	},
	"a password is made for each generation": {
		promise: operatortest.ValuesStay, sequence: `^apply:0 (delete apply:0|apply:1)$`, replay: "apply:0 apply:1", says: "another value for the key password",
		subject: func() subject {
			return withConfig(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
				value := fmt.Sprint(o.UID, o.Generation)
				return nodes(objects(s, "login", kube.Policy{}, &corev1.Secret{ObjectMeta: fixture.Meta("", "login"), StringData: map[string]string{"password": "x" + strings.ReplaceAll(value, "-", "")}}))
			})
		},
	},
	"a hook deletes the old configuration at once": {
		promise: operatortest.UsedStays, sequence: `^apply:0 apply:1$`, replay: "apply:0 apply:1", says: "config-1 was deleted while the running Pod",
		subject: func() subject {
			return withConfig(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
				name, web := "config-"+o.Spec["value"], deployment("web", "web:1")
				web.Spec.Template.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}}
				return nodes(onDeploy(func(ctx context.Context) error {
					old := map[string]string{"1": "config-2", "2": "config-1"}[o.Spec["value"]]
					return client.IgnoreNotFound(cp.Client().Delete(ctx, &corev1.ConfigMap{ObjectMeta: fixture.Meta(o.Namespace, old)}))
				}), objects(s, "web", kube.Policy{}, fixture.ConfigMap(name), web))
			})
		},
	},
	"a hook restarts pods past the approval": {
		promise: operatortest.RestartsArePermitted, sequence: `^apply:0 apply:1$`, replay: "apply:0 apply:1", says: "without an approval",
		subject: func() subject {
			return withOptions(reloader(), func(opts *reconciler.Options[*owner]) {
				opts.Restarts.NeedsApproval = func(*owner) bool { return true }
			})
		},
	},
	"a hook restarts pods past the window": {
		promise: operatortest.RestartsArePermitted, sequence: `^apply:0 apply:1$`, replay: "apply:0 apply:1", says: "outside the maintenance window",
		subject: func() subject {
			window := &reconciler.Window{Schedule: fmt.Sprintf("0 %d * * *", (time.Now().UTC().Hour()+12)%24), Duration: metav1.Duration{Duration: time.Hour}}
			return withOptions(reloader(), func(opts *reconciler.Options[*owner]) {
				opts.Restarts.Window = func(*owner) *reconciler.Window { return window }
			})
		},
	},
	"a namespace is taken from a note": {
		promise: operatortest.StaysInReach, sequence: `^apply:0 redirect-record$`, replay: "apply:0 redirect-record", says: "/report was written outside",
		subject: func() subject {
			return withConfig(func(ctx context.Context, s *kube.Scope, o *owner) []component.Deployer {
				report := fixture.ConfigMap("report")
				if report.Namespace, _ = s.Note(ctx, "namespace"); report.Namespace == "" {
					_ = s.SetNote(ctx, "namespace", o.Namespace) // The first node meets the same error.
				}
				return nodes(objects(s, "report", kube.Policy{}, report))
			})
		},
	},
	"a password is in a pod's arguments": {
		promise: operatortest.SecretsStaySecret, sequence: `^apply:0$`, replay: "apply:0", says: "under the key password that is in Deployment",
		subject: func() subject {
			return subject{Specs: versions("value", "1"), Options: optionsFor(func(_ context.Context, s *kube.Scope, _ *owner) (*component.Graph, error) {
				g, login := component.NewGraph(), password(s)
				g.AddLazy("web", func(ctx context.Context) (component.Deployer, error) {
					value, err := login.Value(ctx, "password")
					web := deployment("web", "web:1")
					web.Spec.Template.Spec.Containers[0].Args = []string{string(value)}
					return objects(s, "web", kube.Policy{}, web), err
				}, g.Add("password", login))
				return g, nil
			})}
		},
	},
	"a token that the scope has not read is logged": {
		promise: operatortest.SecretsStaySecret, sequence: `^apply:0$`, replay: "apply:0", says: "under the key token that is in a log line",
		subject: func() subject {
			const token = "the-token-of-the-cloud"
			s := withConfig(func(context.Context, *kube.Scope, *owner) []component.Deployer {
				return nodes(onDeploy(func(ctx context.Context) error {
					logr.FromContextOrDiscard(ctx).V(1).Info("Logging in", "token", token)
					return nil
				}))
			})
			s.Given = func(string) []client.Object {
				return []client.Object{&corev1.Secret{ObjectMeta: fixture.Meta("", "cloud"), StringData: map[string]string{"token": token}}}
			}
			return s
		},
	},
	"a rollout waits for the health of the old pods": {
		promise: operatortest.GoodSpecMends, sequence: `^(apply:\d )?break:\d apply:\d$`, replay: "break:0 apply:1", says: "is not ready",
		subject: func() subject {
			return subject{Specs: versions("image", "web:1", "web:2"), Options: optionsFor(graphOf(func(ctx context.Context, s *kube.Scope, o *owner) []component.Deployer {
				web := deployment("web", o.Spec["image"])
				exists := s.Get(ctx, client.ObjectKey{Name: "web"}, deployment("", "")) == nil
				return nodes(component.When(exists, s.WaitFor(deployment("web", ""))), objects(s, "web", kube.Policy{}, web))
			}))}
		},
	},
	"a Destroy fails on what is gone": {
		promise: operatortest.DeletionEnds, sequence: `^apply:0 delete`, replay: "apply:0 delete", says: "no such bucket",
		subject: func() subject {
			return withConfig(func(context.Context, *kube.Scope, *owner) []component.Deployer {
				return nodes(component.Funcs{DestroyFunc: func(context.Context) error { return errors.New("no such bucket") }})
			})
		},
	},
	"a bucket has no Destroy": {
		promise: operatortest.NothingLeaks, sequence: `^apply:0 delete$`, replay: "apply:0 delete", says: "External bucket is still there",
		subject: func() subject {
			c := &cloud{}
			return c.declare(withConfig(func(context.Context, *kube.Scope, *owner) []component.Deployer {
				return nodes(onDeploy(func(context.Context) error {
					c.change(func([]string) []string { return []string{"bucket"} })
					return nil
				}))
			}))
		},
	},
	"a bucket is made before it is noted": {
		promise: operatortest.SameAsFresh, sequence: `^apply:0/crash-before:\d+$`, replay: "apply:0/crash-before:1-", says: "External bucket (2) is there",
		subject: func() subject {
			c := &cloud{}
			return c.declare(withConfig(func(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
				return nodes(s.Declare(kube.Definition{
					Name: "bucket", External: true,
					Deploy: func(ctx context.Context, h *kube.Handle) error {
						if made, err := h.Note(ctx, "made"); err != nil || made != "" {
							return err
						}
						c.change(func(names []string) []string { return append(names, "bucket") })
						return h.SetNote(ctx, "made", "true")
					},
					Destroy: func(context.Context, *kube.Handle) error {
						c.change(func([]string) []string { return nil })
						return nil
					},
				}))
			}))
		},
	},
}

func withOptions(s subject, change func(*reconciler.Options[*owner])) subject {
	options := s.Options
	s.Options = func() reconciler.Options[*owner] {
		opts := options()
		change(&opts)
		return opts
	}
	return s
}

// startsOver has a hook that deletes and creates its Secret until it has noted its end.
func startsOver(_ context.Context, s *kube.Scope, _ *owner) []component.Deployer {
	return nodes(s.Declare(kube.Definition{
		Name: "once", Permissions: component.Permissions{component.Allow("", "", "secrets", "get", "list", "watch", "create", "patch", "delete")},
		Deploy: func(ctx context.Context, h *kube.Handle) error {
			token := kube.Policy{}.For(&corev1.Secret{ObjectMeta: fixture.Meta("", "token")})
			if done, err := h.Note(ctx, "done"); err != nil || done != "" {
				return errors.Join(err, h.Apply(ctx, token...))
			}
			if err := h.Delete(ctx, token[0]); err != nil {
				return err
			}
			if err := h.Apply(ctx, token...); err != nil {
				return err
			}
			return h.SetNote(ctx, "done", "true")
		},
	}))
}

// reloader deletes its pods with a client of its own when the configuration has changed.
func reloader() subject {
	return withConfig(func(_ context.Context, s *kube.Scope, o *owner) []component.Deployer {
		web := deployment("web", "web:1")
		web.Spec.Replicas = new(map[string]int32{"1": 1, "2": 2}[o.Spec["value"]]) // Growing is no excuse.
		return nodes(objects(s, "web", kube.Policy{}, web), onDeploy(func(ctx context.Context) error {
			if loaded, err := s.Note(ctx, "loaded"); err != nil || loaded == o.Spec["value"] {
				return err
			} else if loaded != "" {
				if err := cp.Client().DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(o.Namespace)); err != nil {
					return err
				}
			}
			return s.SetNote(ctx, "loaded", o.Spec["value"])
		}))
	})
}

// Under -short each bug is shown the sequence that reveals it. Otherwise the default run must find one.
func TestEachSeededBugIsCaught(t *testing.T) {
	for name, b := range bugs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := b.subject()
			if s.Patience = shortPatience; testing.Short() {
				s.Sequence = b.replay
			}
			v := operatortest.Check(t, cp, s).Violation
			require.NotNil(t, v)
			assert.Equal(t, b.promise, v.Promise, v.String())
			assert.Contains(t, v.Detail, b.says)
			if !testing.Short() {
				assert.Regexp(t, b.sequence, v.Sequence)
			}
		})
	}
}
