package judge

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/internal/rewriter"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// fields has an object's values by their paths, which are written as in Policy.CreateOnlyFields.
type fields map[string]string

// historic matches the fields that the server allocates, or in which Kubernetes and deploykit keep their books.
var historic = regexp.MustCompile(`^(apiVersion|status|spec\.(clusterIPs?|healthCheckNodePort))\b` +
	`|^metadata\.(name|uid|resourceVersion|generation|creationTimestamp|managedFields|finalizers|ownerReferences)\b` +
	`|annotations\["(([a-z]+\.)?deploykit\.io/|(deployment|pv|volume|volume\.beta)\.kubernetes\.io/|deprecated\.daemonset\.|gardener\.cloud/|` + rewriter.Annotation + `)` +
	`|^metadata\.labels\["deploykit\.io/owner-shard"\]`)

func (op *Operator) fieldsOf(o *witness.Object) fields {
	f := fields{}
	f.add("", o.Object)
	// Steady would hide a value that looks like a digest, and so two passwords might seem to be one.
	isSecret := o.GetKind() == "Secret"
	for path, value := range f {
		if strings.HasSuffix(path, ".nodePort") && isAllocated(o) {
			delete(f, path)
		} else if !isSecret {
			f[path] = objects.Steady(strings.TrimPrefix(value, rewriter.Mirror), op.Volatile)
		}
	}
	return f
}

// isAllocated reports whether the server has chosen a Service's node ports, which then have no field manager.
func isAllocated(service *witness.Object) bool {
	return !strings.Contains(service.Text("metadata", "managedFields"), `"f:nodePort"`)
}

func (f fields) add(path string, value any) {
	if historic.MatchString(path) {
		return
	}
	switch value := value.(type) {
	case nil:
	case objects.Map:
		for name, child := range value {
			f.add(pathTo(path, name), child)
		}
	case []any:
		for i, step := range stepsTo(value) {
			f.add(path+step, value[i])
		}
	default:
		f[path] = fmt.Sprint(value)
	}
}

func pathTo(parent, name string) string {
	if strings.ContainsAny(name, "./") {
		return fmt.Sprintf("%s[%q]", parent, name)
	}
	return strings.TrimPrefix(parent+"."+name, ".")
}

// stepsTo goes by name where it can, since the order of what several writers add depends on who was first.
func stepsTo(items []any) []string {
	steps, names := make([]string, len(items)), sets.New[string]()
	for i, item := range items {
		content, _ := item.(objects.Map)
		if name, _ := content["name"].(string); name != "" && !names.Has(name) {
			steps[i] = "[name=" + name + "]"
			names.Insert(name)
		} else {
			steps[i] = fmt.Sprintf("[%d]", i)
		}
	}
	return steps
}

// differences returns the paths at which two objects differ.
func (f fields) differences(other fields) (paths []string) {
	for _, path := range sets.List(sets.KeySet(f).Union(sets.KeySet(other))) {
		value, has := f[path]
		if otherValue, otherHas := other[path]; value != otherValue || has != otherHas {
			paths = append(paths, path)
		}
	}
	return paths
}

// show never prints the value of a Secret.
func (f fields) show(path string) string {
	value, has := f[path]
	switch {
	case !has:
		return "nothing"
	case f["kind"] == "Secret" && strings.HasPrefix(path, "data"):
		return "a hidden value"
	default:
		return fmt.Sprintf("%.200q", value)
	}
}
