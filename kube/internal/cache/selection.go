package cache

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kfields "k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube/internal/object"
)

// selection is what an informer watches: one object if it has a name, else the labelled objects of a
// namespace, or of the cluster.
type selection struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

func byName(ref object.Ref) selection {
	return selection{ref.GroupVersionKind, ref.Namespace, ref.Name}
}

func byNamespace(ref object.Ref) selection {
	return selection{kind: ref.GroupVersionKind, namespace: ref.Namespace}
}

func byKind(ref object.Ref) selection { return selection{kind: ref.GroupVersionKind} }

func (s selection) clusterWide() bool { return s.namespace == "" && s.name == "" }

func (s selection) String() string {
	text := s.kind.GroupKind().String()
	if s.name != "" {
		text += " " + s.name
	}
	if s.namespace != "" {
		text += " in namespace " + s.namespace
	}
	return text
}

func (s selection) options(config *Config, raw metav1.ListOptions) *client.ListOptions {
	if s.name != "" {
		raw.FieldSelector = kfields.OneTermEqualSelector("metadata.name", s.name).String()
	} else {
		raw.LabelSelector = config.Label + "=" + config.Operator
	}
	return &client.ListOptions{Namespace: s.namespace, Limit: raw.Limit, Continue: raw.Continue, Raw: &raw}
}
