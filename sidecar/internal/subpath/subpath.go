// Package subpath makes a subPathExpr name the same directory in a second container.
package subpath

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/pods"
)

// aliasPrefix is put before the name of a variable that the second container uses for something else.
const aliasPrefix = "MIRRORED_"

// Mirror returns the expression with which into sees the directory that from sees with expression. It adds the
// variables that this needs to into, and no others. It changes none that into has.
func Mirror(expression string, from, into *corev1.Container) (mirrored string, err error) {
	mirrored = token.ReplaceAllStringFunc(expression, func(text string) string {
		name, isReference := referenceIn(text)
		if !isReference {
			return text
		}
		reference, failure := define(into, name, valueOf(name, from, from.Env))
		err = cmp.Or(err, failure)
		return reference
	})
	if err != nil {
		return "", component.Terminal(fmt.Errorf("subPathExpr %q of container %s: %w", expression, from.Name, err))
	}
	return mirrored, nil
}

// define gives c a variable with the wanted value, unless it has one, and returns a reference to it.
func define(c *corev1.Container, name string, wanted value) (string, error) {
	if wanted.isUnset() && wanted[0].variable == name {
		return reference(name), nil // The kubelet may know it, as it does the variables of a Service.
	}
	for alias := name; ; alias = aliasPrefix + alias {
		own := valueOf(alias, c, c.Env)
		if own.equals(wanted) || choosesSource(own, wanted) {
			return reference(alias), nil
		}
		isTaken := slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == alias })
		// What envFrom sets is unknown. It is unlikely to be a variable such as POD_NAME.
		mayBeTaken := alias == name && !own.isUnset() && !isFieldOfPod(wanted)
		if !isTaken && !mayBeTaken {
			return reference(alias), add(c, alias, name, wanted)
		}
	}
}

// choosesSource reports whether own names one of the sources that wanted may come from. The author then knows which it is.
func choosesSource(own, wanted value) bool {
	return len(own) == 1 && own[0].fromEnv && len(wanted) == 1 &&
		slices.ContainsFunc(wanted[0].sources, func(source corev1.EnvVarSource) bool { return sameSource(source, own[0].sources[0]) })
}

func isFieldOfPod(v value) bool {
	return len(v) == 1 && v[0].fromEnv && v[0].sources[0].FieldRef != nil
}

// add appends the variable called name to c, as alias, after the variables that it refers to.
func add(c *corev1.Container, alias, name string, wanted value) error {
	if len(wanted) == 1 && wanted[0].variable == name {
		// A copy of envFrom would hand the container all of the application's Secrets.
		if len(wanted[0].sources) > 1 {
			return fmt.Errorf("%s may come from any of several envFrom sources: set it in the Env of container %s, "+
				"with a configMapKeyRef or secretKeyRef to the source that has it", name, c.Name)
		}
		c.Env = append(c.Env, corev1.EnvVar{Name: alias, ValueFrom: &wanted[0].sources[0]})
		return nil
	}
	var text strings.Builder
	for _, p := range wanted {
		switch {
		case p.variable == "" && len(wanted) == 1 && !token.MatchString(p.text):
			text.WriteString(p.text)
		case p.variable == "":
			text.WriteString(pods.Literal(p.text))
		case len(p.sources) == 0 && !valueOf(p.variable, c, c.Env).isUnset():
			text.WriteString(pods.Literal(reference(p.variable))) // The application gets this as text.
		default:
			// A variable can refer to an earlier one of its own name, as PATH often does.
			if p.variable == name && len(p.sources) > 0 {
				p.variable = aliasPrefix + alias
			}
			inner, err := define(c, p.variable, value{p})
			if err != nil {
				return err
			}
			text.WriteString(inner)
		}
	}
	c.Env = append(c.Env, corev1.EnvVar{Name: alias, Value: text.String()})
	return nil
}

func reference(name string) string { return "$(" + name + ")" }
