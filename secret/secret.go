// Package secret generates passwords and keys once, and keeps them in a Secret.
//
// A value is never generated twice, because a new password would not open what the old one protects. If a value is lost,
// Deploy fails. The Secret outlives its owner by default, and its values travel in a migration.
//
// Only a [Rotation] replaces a value. It goes in phases, so that every consumer always has a value that is accepted.
package secret

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values describes a Secret.
type Values struct {
	// Namespace is by default the scope's.
	Name, Namespace string
	// Generate makes the values that the Secret lacks.
	Generate []Generator
	// Rotation, if set, replaces some of the generated values on request or by age.
	Rotation *Rotation
	// Data are plain values beside them, such as a user name. They follow every change.
	Data map[string][]byte
	// Type is by default Opaque.
	Type                corev1.SecretType
	Labels, Annotations map[string]string
	// Patches override what is generated from the other values. They may copy a generated value, but not change it.
	Patches []patch.Patch
	// Policy keeps the Secret by default, and each generated value in it. An adopted Secret's values are used.
	Policy kube.Policy
}

// Secret keeps generated values, and carries them through a migration. It never generates one twice: if
// one is lost, Deploy fails until it is put back, or until Destroy says that a new one will do.
//
// It is ready during a rotation too, even if a hook fails, and its status then says what the rotation waits for.
type Secret struct {
	*kube.Component
	scope  *kube.Scope
	values Values
}

// New returns the component.
func New(s *kube.Scope, v Values) *Secret {
	c := &Secret{scope: s, values: v}
	c.Component = s.Declare(kube.Definition{
		Name:         names.Component("secret", s.Namespace(), v.Namespace, v.Name),
		Objects:      []kube.Desired{c.desired(c.blank())},
		Patches:      v.Patches,
		Err:          v.check(),
		Permissions:  v.Rotation.permissions(c.namespace()),
		Deploy:       c.deploy,
		Export:       c.export,
		CheckRestore: c.checkRestore,
		Restore:      c.restore,
	})
	return c
}

// Value returns what the deployed Secret holds under key. In a rotation that is the old value until
// [Rotation.Activate] has succeeded, and then the new one.
func (c *Secret) Value(ctx context.Context, key string) (value []byte, err error) {
	err = c.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		live := c.blank()
		presence, err := h.Get(ctx, live)
		var found bool
		if value, found = live.Data[key]; err == nil && (presence != kube.Ours || !found) {
			value, err = nil, fmt.Errorf("key %q has not been deployed", key)
		}
		return err
	})
	return value, err
}

func (v *Values) keys() []string {
	var keys []string
	for _, generator := range v.Generate {
		if generator != nil {
			keys = append(keys, generator.Keys()...)
		}
	}
	return keys
}

var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Shared: true, Replace: true, RestartOnConfigChange: true,
	IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true, SkipWait: true,
}

func (v *Values) check() error {
	if slices.Contains(v.Generate, nil) {
		return component.Invalid("Generate", "has a nil generator")
	}
	seen := map[string]bool{}
	for _, key := range slices.AppendSeq(v.keys(), maps.Keys(v.Data)) {
		if err := check.Problems("key in Generate or Data", key, validation.IsConfigMapKey(key)); err != nil {
			return err
		}
		if seen[key] {
			return component.Invalid("Generate", "key %q is there twice, or in Data too", key)
		}
		seen[key] = true
	}
	return cmp.Or(check.Name("Name", v.Name, validation.DNS1123SubdomainMaxLength), honoured.Check("a secret", v.Policy), v.Rotation.check(v))
}

func (c *Secret) namespace() string { return cmp.Or(c.values.Namespace, c.scope.Namespace()) }

func (c *Secret) blank() *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.values.Namespace, Name: c.values.Name}}
}

func (c *Secret) desired(object *corev1.Secret) kube.Desired {
	return kube.Desired{Object: object, Policy: c.values.Policy, HoldsData: true}
}

// generatedIn returns the values of a Secret that count as generated.
func (c *Secret) generatedIn(live *corev1.Secret) kube.Data {
	keys := c.values.keys()
	if c.values.Policy.Keep != kube.KeepNever {
		keys = append(keys, strings.Fields(live.Annotations[stored.GeneratedAnnotation])...)
	}
	values := kube.Data{}
	for _, key := range keys {
		if _, plain := c.values.Data[key]; !plain && len(live.Data[key]) > 0 {
			values[key] = live.Data[key]
		}
	}
	return values
}

// content is what the component reads back from its Secret.
type content struct {
	generated kube.Data
	progress  progress
}

func (c *Secret) deploy(ctx context.Context, h *kube.Handle) error {
	live := c.blank()
	presence, err := h.Get(ctx, live)
	if err != nil {
		return err
	}
	r, err := c.newRotator(ctx, h, live)
	if err == nil {
		err = r.writeSecret(ctx, presence)
	}
	if err != nil {
		return err
	}
	// Values that are new here are first handed out as they are.
	return r.rotate(ctx, presence == kube.Ours)
}

func (c *Secret) write(ctx context.Context, h *kube.Handle, content content) error {
	v, keys := &c.values, slices.Sorted(maps.Keys(content.generated))
	object := c.blank()
	object.Type, object.Labels, object.Annotations, object.Data = v.Type, v.Labels, maps.Clone(v.Annotations), maps.Clone(content.generated)
	metav1.SetMetaDataAnnotation(&object.ObjectMeta, stored.GeneratedAnnotation, strings.Join(keys, " "))
	content.progress.write(object.Annotations)
	maps.Copy(object.Data, v.Data)
	if err := patching.CheckKeys(v.Patches, object, keys...); err != nil {
		return err
	}
	if err := h.Apply(ctx, c.desired(object)); err != nil || !h.Recording() {
		return err
	}
	return h.SetNote(ctx, stored.GeneratedNote, strings.Join(keys, " "))
}

// isFrozen reports whether the policy keeps a key from being written now.
func (c *Secret) isFrozen(key string, presence kube.Presence) bool {
	return presence != kube.Absent && policies.FreezesKey(c.values.Policy, key)
}

// fill generates the values that have never existed, unless they would not be written.
func (c *Secret) fill(ctx context.Context, h *kube.Handle, values kube.Data, presence kube.Presence) error {
	note, err := h.Note(ctx, stored.GeneratedNote)
	if err != nil {
		return err
	}
	for i, generator := range c.values.Generate {
		keys := generator.Keys()
		missing := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return values[key] != nil })
		if len(missing) == 0 {
			continue
		}
		if len(missing) < len(keys) || slices.Contains(strings.Fields(note), missing[0]) {
			return component.Terminal(fmt.Errorf(
				"Secret %s has lost the key %q, and a new value would not open what the old one protects: "+
					"put it back, or destroy the component to start over", c.values.Name, missing[0]))
		}
		if slices.ContainsFunc(keys, func(key string) bool { return c.isFrozen(key, presence) }) {
			continue
		}
		if err := c.generate(i, values); err != nil {
			return err
		}
	}
	return nil
}

// generate puts new values from the generator at that position into values.
func (c *Secret) generate(i int, values kube.Data) error {
	generator := c.values.Generate[i]
	fresh, err := generator.Generate()
	if err != nil {
		return fmt.Errorf("run Generate[%d]: %w", i, err)
	}
	for _, key := range generator.Keys() {
		if values[key] = fresh[key]; len(fresh[key]) == 0 {
			return component.Invalid(fmt.Sprintf("Generate[%d]", i), "made no value for its key %q", key)
		}
	}
	return nil
}
