package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
)

// printer is the only way to the terminal. Whoever can write a status must not be able to move the cursor.
type printer struct{ io.Writer }

func (p printer) line(format string, args ...any) {
	_, _ = fmt.Fprintln(p, strings.Map(func(r rune) rune { // Nobody is left to tell of a closed pipe.
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, fmt.Sprintf(format, args...)))
}

func (p printer) json(value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	for line := range strings.SplitSeq(string(encoded), "\n") {
		p.line("%s", line)
	}
	return err
}

// reference names an object, or for an empty Kind a scope without one.
type reference struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func referenceTo(obj client.Object) reference {
	kind := obj.GetObjectKind().GroupVersionKind()
	return reference{kind.Group, kind.Kind, obj.GetNamespace(), obj.GetName()}
}

func (r reference) groupKind() schema.GroupKind {
	return schema.GroupKind{Group: r.Group, Kind: r.Kind}
}
func (r reference) key() client.ObjectKey {
	return client.ObjectKey{Namespace: r.Namespace, Name: r.Name}
}

func ownerOf(scope kube.ScopeKey) reference {
	return reference{scope.OwnerKind.Group, scope.OwnerKind.Kind, scope.Owner.Namespace, scope.Owner.Name}
}

func configMapOf(r kube.Record) reference {
	return reference{Kind: "ConfigMap", Namespace: r.ConfigMap.Namespace, Name: r.ConfigMap.Name}
}

func (r reference) String() string {
	return cmp.Or(r.Kind, "scope") + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/")
}

// asArgument returns the words by which a command names the object. They are from a record that anyone may have edited.
func (r reference) asArgument() string {
	// A leading dash would make a flag of the word, however it is quoted.
	argument := quote(strings.TrimLeft(strings.TrimSuffix(strings.ToLower(r.Kind)+"."+r.Group, "."), "-") + "/" + r.Name)
	if r.Namespace != "" {
		argument += " -n " + quote(r.Namespace)
	}
	return argument
}

var (
	plainWord = regexp.MustCompile(`^[\w./:-]+$`)
	// unquotable are the characters that end single quotes in some shell.
	unquotable = regexp.MustCompile(`['"\\]|[^ -~]`)
)

// quote returns text as one word that a shell takes literally. A character that cannot be quoted for every shell
// becomes a question mark.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + unquotable.ReplaceAllString(text, "?") + "'"
}

func markIf(holds bool, mark string) string {
	if holds {
		return mark
	}
	return ""
}

// labelled returns "" for an empty value.
func labelled(label, value string) string { return markIf(value != "", label+" "+value) }

// inBrackets returns the marks that are not empty, to be appended to a line.
func inBrackets(marks ...string) string {
	marks = slices.DeleteFunc(marks, func(mark string) bool { return mark == "" })
	return markIf(len(marks) > 0, "  ("+strings.Join(marks, ", ")+")")
}

// tree is a line with the lines below it.
type tree struct {
	text string
	// notes stand between the line and its children.
	notes    []string
	children []tree
}

func (p printer) tree(t tree, head, indent string) {
	p.line("%s%s", head, t.text)
	bar := "  "
	if len(t.children) > 0 {
		bar = "│ "
	}
	for _, note := range t.notes {
		p.line("%s%s%s", indent, bar, note)
	}
	for i, child := range t.children {
		if i < len(t.children)-1 {
			p.tree(child, indent+"├─ ", indent+"│  ")
		} else {
			p.tree(child, indent+"└─ ", indent+"   ")
		}
	}
}
