package rights

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// inVariables is for a container with rights. It judges a changed or removed variable like an added one.
func inVariables(c node, effect string) *WideningError {
	texts := textsOf(c.before)
	return first(variablesOf(c), func(variable node) *WideningError {
		// The pod's own namespace or node often tells the program what to work on.
		wasFromPod := valueAt(variable.before, "valueFrom", "fieldRef") != nil
		copiesSecret := c.elsewhere && strings.Contains(textAt(variable.after, "value"), "$(")
		return variable.changedIf(wasFromPod || copiesSecret || steersProgram(nameOf(variable), texts), effect)
	})
}

// variablesOf returns the variables that a container has, and those that it has lost.
func variablesOf(c node) []node {
	env := c.at("env")
	all := env.items("name")
	env.before, env.after = env.after, env.before
	for _, former := range env.items("name") {
		if former.before == nil {
			former.before, former.after = former.after, nil
			all = append(all, former)
		}
	}
	return all
}

func nameOf(variable node) string {
	return cmp.Or(textAt(variable.after, "name"), textAt(variable.before, "name"))
}

// isSteered reports whether the change can give the variables in an expression other values.
func isSteered(expression string, c node) bool {
	if !strings.Contains(expression, "$(") {
		return false
	}
	// The value of one variable may refer to another.
	texts := expression + fmt.Sprint(valueAt(c.before, "env"))
	return !c.at("envFrom").isSame() || slices.ContainsFunc(variablesOf(c), func(variable node) bool {
		return !variable.isSame() && strings.Contains(texts, "$("+nameOf(variable)+")")
	})
}

// loaderVariables begin the names of the variables with which a loader, a shell or a runtime takes further code, or
// with which a client sends its token elsewhere.
var loaderVariables = []string{
	"LD_", "GCONV_PATH", "GLIBC_TUNABLES", "BASH", "SHELLOPTS", "PS4", "NODE_OPTIONS", "NODE_PATH", "PYTHON", "PERL", "RUBY", "PHP_INI", "PHPRC",
	"JAVA_", "_JAVA_", "JDK_", "JVM_", "CLASSPATH", "DOTNET_", "CORECLR_", "GIT_", "OPENSSL_", "SSL_CERT_", "KUBE",
}

// steersProgram reports whether a variable of that name can change what a container with these texts runs.
func steersProgram(name, texts string) bool {
	upper := strings.ToUpper(name)
	return hasAnyPrefix(upper, loaderVariables...) || slices.Contains([]string{"PATH", "ENV", "HOME"}, upper) ||
		strings.HasSuffix(upper, "_PROXY") || strings.HasSuffix(upper, "_OPTS") ||
		strings.Contains(texts, "$("+name+")") || strings.Contains(texts, "${"+name) || strings.Contains(texts, "$"+name)
}

// textsOf returns all of a container that can refer to a variable.
func textsOf(container any) string {
	texts := fmt.Sprint(valueAt(container, "command"), valueAt(container, "args"), valueAt(container, "env"), valueAt(container, "volumeMounts"))
	for _, path := range handlers {
		texts += fmt.Sprint(valueAt(container, path...))
	}
	return texts
}
