package subpath

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
)

// token matches what the kubelet replaces in a text: an escaped dollar sign, or a reference to a variable.
var token = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// value is what a variable expands to, as far as the pod template shows that.
type value []part

// part is literal text, or a variable whose value only the kubelet knows.
type part struct {
	text     string
	variable string
	// sources are where the variable comes from: none if the container does not set it, and several if envFrom
	// leaves that open.
	sources []corev1.EnvVarSource
	// fromEnv says that env names the variable. Otherwise its sources may lack it.
	fromEnv bool
}

// valueOf resolves a variable as the kubelet does: the last entry of env counts, and it sees only the entries before it.
// Env is the container's, or the start of it.
func valueOf(name string, c *corev1.Container, env []corev1.EnvVar) value {
	for i, variable := range slices.Backward(env) {
		switch {
		case variable.Name != name:
		case variable.ValueFrom == nil:
			return expand(variable.Value, c, env[:i])
		default:
			source := variable.ValueFrom.DeepCopy()
			if ref := source.ResourceFieldRef; ref != nil {
				ref.ContainerName = cmp.Or(ref.ContainerName, c.Name)
			}
			return value{{variable: name, sources: []corev1.EnvVarSource{*source}, fromEnv: true}}
		}
	}
	found := part{variable: name}
	for _, source := range c.EnvFrom {
		switch key, fits := strings.CutPrefix(name, source.Prefix); {
		case fits && source.ConfigMapRef != nil:
			found.sources = append(found.sources, corev1.EnvVarSource{ConfigMapKeyRef: &corev1.ConfigMapKeySelector{
				LocalObjectReference: source.ConfigMapRef.LocalObjectReference, Key: key, Optional: new(true),
			}})
		case fits && source.SecretRef != nil:
			found.sources = append(found.sources, corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: source.SecretRef.LocalObjectReference, Key: key, Optional: new(true),
			}})
		}
	}
	return value{found}
}

func expand(text string, c *corev1.Container, env []corev1.EnvVar) (v value) {
	end := 0
	for _, match := range token.FindAllStringIndex(text, -1) {
		v, end = v.plus(part{text: text[end:match[0]]}), match[1]
		if name, isReference := referenceIn(text[match[0]:end]); isReference {
			v = v.plus(valueOf(name, c, env)...)
		} else {
			v = v.plus(part{text: "$"})
		}
	}
	return v.plus(part{text: text[end:]})
}

func referenceIn(token string) (name string, found bool) {
	name, found = strings.CutPrefix(token, "$(")
	return strings.TrimSuffix(name, ")"), found
}

// plus joins adjacent texts, so that equal values have equal parts.
func (v value) plus(parts ...part) value {
	for _, p := range parts {
		switch last := len(v) - 1; {
		case p.variable == "" && last >= 0 && v[last].variable == "":
			v[last].text += p.text
		case p.variable != "" || p.text != "":
			v = append(v, p)
		}
	}
	return v
}

func (v value) isUnset() bool { return len(v) == 1 && v[0].variable != "" && len(v[0].sources) == 0 }

func (v value) equals(other value) bool {
	return slices.EqualFunc(v.withUnsetAsText(), other.withUnsetAsText(), func(a, b part) bool {
		return a.text == b.text && slices.EqualFunc(a.sources, b.sources, sameSource)
	})
}

// withUnsetAsText does what the kubelet does with a reference to an unknown variable.
func (v value) withUnsetAsText() (result value) {
	for _, p := range v {
		if p.variable != "" && len(p.sources) == 0 {
			p = part{text: reference(p.variable)}
		}
		result = result.plus(p)
	}
	return result
}

// sameSource ignores the server's default, and what makes no difference to a value that exists.
func sameSource(a, b corev1.EnvVarSource) bool {
	essence := func(source *corev1.EnvVarSource) *corev1.EnvVarSource {
		switch source = source.DeepCopy(); {
		case source.FieldRef != nil:
			source.FieldRef.APIVersion = ""
		case source.ConfigMapKeyRef != nil:
			source.ConfigMapKeyRef.Optional = nil
		case source.SecretKeyRef != nil:
			source.SecretKeyRef.Optional = nil
		}
		return source
	}
	return equality.Semantic.DeepEqual(essence(&a), essence(&b))
}
