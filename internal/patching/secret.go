package patching

import (
	"bytes"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/patch"
)

// CheckKeys refuses patches that add, move, change or remove one of these keys of a Secret. It is for a component
// that reads the keys back, and would take such a value for lost or damaged.
func CheckKeys(patches []patch.Patch, secret *corev1.Secret, keys ...string) error {
	patched, err := Typed(patches, secret)
	if err != nil {
		return err
	}
	for _, key := range keys {
		value := patched.Data[key]
		if text, overrides := patched.StringData[key]; overrides {
			value = []byte(text)
		}
		if !bytes.Equal(value, secret.Data[key]) {
			return component.Invalid("Patches", "a patch must not change the generated key %q of the Secret %s: to have the value under another key too, copy it", key, secret.Name)
		}
	}
	return nil
}
