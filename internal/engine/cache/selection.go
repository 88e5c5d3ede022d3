package cache

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kfields "k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// selection is what an informer watches: one object if it has a name, else the labelled objects of a
// namespace, or of the cluster.
type selection struct {
	kind            schema.GroupVersionKind
	namespace, name string
	// wide watches all objects, labelled or not, and stores only those that are read.
	wide bool
}

func byName(ref object.Ref) selection {
	return selection{kind: ref.GroupVersionKind, namespace: ref.Namespace, name: ref.Name}
}

func byNamespace(ref object.Ref) selection {
	return selection{kind: ref.GroupVersionKind, namespace: ref.Namespace}
}

func byKind(ref object.Ref) selection { return selection{kind: ref.GroupVersionKind} }

func (s selection) widened() selection {
	s.wide = true
	return s
}

func (s selection) isByLabel() bool { return s.name == "" && !s.wide }

func (s selection) String() string {
	text := s.kind.GroupKind().String()
	if s.wide {
		text = "every " + text
	}
	if s.name != "" {
		text += " " + s.name
	}
	if s.namespace != "" {
		text += " in namespace " + s.namespace
	}
	return text
}

func (s selection) options(config *Config, opts metav1.ListOptions) metav1.ListOptions {
	if s.name != "" {
		opts.FieldSelector = kfields.OneTermEqualSelector("metadata.name", s.name).String()
	} else if !s.wide {
		opts.LabelSelector = config.Selector.String()
	}
	return opts
}
