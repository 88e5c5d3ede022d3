package sidecar

import (
	"cmp"
	"context"
	"path"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values says what to add to which workload.
type Values struct {
	// Name is needed only to tell apart several components of one scope on one target.
	Name   string
	Target Workload
	// Ensurer gets the target's pod template without what any deploykit component has added.
	// It may only add: a container or volume of the same name that is someone else's is [component.ErrNotOurs].
	Ensurer Ensurer
	// Patches override what the ensurer adds. They are written as for the target, and may only add to that.
	Patches []patch.Patch
	// Policy.AdoptFrom names the field managers from which what the ensurer would add is taken over.
	// Health and SkipWait say when the target is ready, and RestartOnConfigChange covers what the additions refer to.
	// KeepAlways, Shared, CreateOnly and CreateOnlyFields are refused, and so is any Adopt that AdoptFrom does not imply.
	Policy kube.Policy
}

// Sidecar keeps an ensurer's additions in a workload. It is ready when the workload has rolled out with
// them. Migrate withdraws them, and it is passive once no pod has them any more.
type Sidecar struct {
	*kube.Component
	scope  *kube.Scope
	values Values
}

// New returns the component.
func New(s *kube.Scope, v Values) *Sidecar {
	v.Target.Namespace = cmp.Or(v.Target.Namespace, s.Namespace())
	c := &Sidecar{scope: s, values: v}
	definition := kube.Definition{
		Name:        names.Component(path.Join("sidecar", v.Name, v.Target.Kind), s.Namespace(), v.Target.Namespace, v.Target.Name),
		Err:         v.check(),
		Permissions: component.Permissions{component.Allow(v.Target.Namespace, "", "namespaces", "get")},
		Deploy:      c.inject,
	}
	if target := v.Target.object(); target != nil && v.Target.Name != "" {
		definition.Workloads = v.Policy.For(target)
		definition.Migrate = func(ctx context.Context, h *kube.Handle) error { return h.Withdraw(ctx, target) }
		definition.Migrated = c.passive
	}
	c.Component = s.Declare(definition)
	return c
}

// object returns nil for a kind that the component does not serve.
func (w Workload) object() client.Object {
	metadata := metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name}
	switch w.Kind {
	case "Deployment":
		return &appsv1.Deployment{ObjectMeta: metadata}
	case "StatefulSet":
		return &appsv1.StatefulSet{ObjectMeta: metadata}
	case "DaemonSet":
		return &appsv1.DaemonSet{ObjectMeta: metadata}
	default:
		return nil
	}
}

func (v *Values) check() error {
	switch {
	case v.Target.object() == nil:
		return component.Invalid("Target.Kind", "%q is not Deployment, StatefulSet or DaemonSet", v.Target.Kind)
	case v.Ensurer == nil:
		return component.Invalid("Ensurer", "must not be nil")
	default:
		return cmp.Or(check.Required("Target.Name", v.Target.Name), checkPolicy(v.Policy))
	}
}

func checkPolicy(p kube.Policy) error {
	return policies.Honoured{
		Adopt:     p.Adopt == kube.AdoptUnowned && len(p.AdoptFrom) > 0, // AdoptFrom implies that much.
		Keep:      p.Keep == kube.KeepNever,
		AdoptFrom: true, Replace: true, RestartOnConfigChange: true, IfServed: true, Health: true, SkipWait: true,
	}.Check("a sidecar", p)
}

func (c *Sidecar) inject(ctx context.Context, h *kube.Handle) error {
	v, isIdentified := &c.values, false
	err := h.Inject(ctx, kube.Injection{
		Workload:  v.Target.object(),
		AdoptFrom: v.Policy.AdoptFrom,
		Ensure: func(pod *corev1.PodTemplateSpec) error {
			ctx, err := v.Target.withCurrent(ctx, h)
			if err == nil {
				err = v.Ensurer.Ensure(ctx, v.Target, pod)
			}
			if err == nil {
				isIdentified, err = c.identify(ctx, h, pod)
			}
			if err != nil {
				return err
			}
			target := patching.Name{Kind: appsv1.SchemeGroupVersion.WithKind(v.Target.Kind), Name: v.Target.Name}
			return patching.PodTemplate(v.Patches, c.scope.Namespace(), v.Target.Namespace, target, pod)
		},
		Check: func(before, after *corev1.PodTemplateSpec) error {
			return checkPodSecurity(ctx, h, v.Target.Namespace, before, after)
		},
	})
	if err != nil || isIdentified || !h.Recording() {
		return err
	}
	return h.SetNote(ctx, stored.InjectionNote, "")
}
