package secret

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/consumers"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const (
	minMaxAge = time.Minute
	// defaultOverlap leaves the kubelet time to refresh a mounted Secret, and a program to reload it.
	defaultOverlap = 5 * time.Minute
)

// Rotation replaces generated values while their consumers run:
//
//  1. The new values are generated, and stored where no consumer looks.
//  2. Activate makes the server accept them beside the old ones.
//  3. The Secret gets the new values, and its consumers restart.
//  4. Once no consumer runs with the old values, Retire makes the server refuse those.
//
// To set a Rotation on an existing Secret changes no value.
type Rotation struct {
	// Keys are the generated keys that rotate. The keys of one generator rotate together, so name all of them or none.
	Keys []string
	// RotationKey starts a rotation whenever it changes to a value that is not empty.
	RotationKey string
	// MaxAge starts a rotation once the Secret has had its values for that long. It is at least a minute, or zero for never.
	MaxAge time.Duration

	// Activate must make the server accept both the old and the new values. Retire must make it accept only the new ones.
	// Both are required.
	Activate, Retire Hook
	// Timeout limits each call of a hook. The default is five seconds.
	Timeout time.Duration

	// Reloading selects the pods that need no restart, since they read the Secret again by themselves or do not log in
	// with it. By default Retire waits for every pod that has started with the old values.
	Reloading labels.Selector
	// Overlap is the minimum time from the change of the Secret to Retire, for those pods and for clients in other
	// namespaces. The default is five minutes if Reloading is set, and else none.
	Overlap time.Duration
}

// Hook tells a server about a change. It must be safe to repeat, also after it has succeeded. It is called again after
// an error, a panic or [component.Pending], and never in a plan or for a Secret's first values.
type Hook func(context.Context, Change) error

// Change has the values of a rotation, under each of [Rotation.Keys]. Whoever can edit the Secrets can choose them, so
// quote them like any other input.
type Change struct{ Old, New map[string][]byte }

func (r *Rotation) check(v *Values) error {
	switch {
	case r == nil:
		return nil
	case r.Activate == nil:
		return component.Invalid("Rotation.Activate", "must not be nil")
	case r.Retire == nil:
		return component.Invalid("Rotation.Retire", "must not be nil")
	case r.MaxAge != 0 && r.MaxAge < minMaxAge:
		return component.Invalid("Rotation.MaxAge", "must be at least a minute, or zero")
	default:
		return cmp.Or(r.checkKeys(v), check.NotNegative("Rotation.Timeout", r.Timeout), check.NotNegative("Rotation.Overlap", r.Overlap), r.checkPolicy(v.Policy))
	}
}

func (r *Rotation) checkKeys(v *Values) error {
	if len(r.Keys) == 0 {
		return component.Invalid("Rotation.Keys", "must name the keys that rotate")
	}
	for _, key := range r.Keys {
		if !slices.Contains(v.keys(), key) {
			return component.Invalid("Rotation.Keys", "%q is not a key of a generator in Generate", key)
		}
		if err := check.Problems("Rotation.Keys", key, validation.IsConfigMapKey(stored.OldValuePrefix+key)); err != nil {
			return err
		}
	}
	for i, generator := range v.Generate {
		keys := generator.Keys()
		if staying := slices.DeleteFunc(slices.Clone(keys), r.rotates); len(staying) > 0 && len(staying) < len(keys) {
			return component.Invalid("Rotation.Keys", "must have %q too, since the keys of Generate[%d] belong together", staying[0], i)
		}
	}
	return nil
}

// checkPolicy refuses a Secret whose co-owners would each rotate it, and one in which a rotation could not be written.
func (r *Rotation) checkPolicy(p kube.Policy) error {
	freezesKey := slices.ContainsFunc(r.Keys, func(key string) bool { return policies.FreezesKey(p, key) })
	allowed := honoured
	allowed.Shared, allowed.CreateOnly = false, false
	allowed.CreateOnlyFields = !freezesKey && !slices.ContainsFunc(p.CreateOnlyFields, freezesProgress)
	return allowed.Check("a secret with Rotation", p)
}

// freezesProgress reports whether a create-only path covers an annotation that says how far a rotation has come.
func freezesProgress(path string) bool {
	pattern, err := fields.ParsePattern(path)
	if err != nil { // The apply refuses a bad path.
		return false
	}
	steps := make([]string, len(pattern))
	for i, step := range pattern {
		steps[i] = step.Field
	}
	return slices.ContainsFunc(progressAnnotations, func(name string) bool {
		return strings.HasPrefix("metadata annotations "+name+" ", strings.Join(steps, " ")+" ")
	})
}

func (r *Rotation) rotates(key string) bool { return slices.Contains(r.Keys, key) }

func (r *Rotation) overlap() time.Duration {
	if r.Overlap == 0 && r.Reloading != nil {
		return defaultOverlap
	}
	return r.Overlap
}

// permissions returns what it takes to find the consumers, and to delete the Secret with the old values.
func (r *Rotation) permissions(namespace string) component.Permissions {
	if r == nil {
		return nil
	}
	secrets := object.Ref{GroupVersionKind: object.Secret.WithVersion("v1"), NamespacedName: types.NamespacedName{Namespace: namespace}}
	return append(consumers.Permissions(namespace), permissions.ToFindUsers(secrets)...)
}
