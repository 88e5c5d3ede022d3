package restart

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

var templateAnnotations = []string{"spec", "template", "metadata", "annotations"}

// OnConfigChange is the [apply.Mutator] that changes a pod template when the data changes that it refers to.
type OnConfigChange struct{}

// BeforeDigest is false, so that turning the policy on or off restarts nothing.
func (OnConfigChange) BeforeDigest() bool { return false }

// Mutate implements [apply.Mutator].
func (OnConfigChange) Mutate(ctx context.Context, reader apiclient.Reader, o *apply.Object) error {
	if !object.MayRollPods(o.Ref.GroupKind()) {
		return nil
	}
	var digests podconfig.Digests
	if o.RestartOnConfigChange {
		live, err := reader.Get(ctx, o.Ref, apiclient.Labelled)
		if err != nil {
			return err
		}
		if digests, err = readDigests(ctx, reader, o.Ref.Namespace, sourcesOf(o, live)); err != nil {
			return err
		}
	}
	amendment := apply.Amendment{
		Annotation: stored.ConfigAnnotation,
		Apply:      func(body *unstructured.Unstructured, live *object.Live) { annotate(body, live, digests) },
	}
	if len(digests) > 0 {
		amendment.Input = digests.String()
	}
	o.Amend(amendment)
	return nil
}

// sourcesOf keeps its result with the live workload, since encoding the desired one is slow. The apply reports an error.
func sourcesOf(o *apply.Object, live *object.Live) podconfig.Sources {
	hash, _ := o.ContentHash()
	return object.DeriveWith(live, hash, func() podconfig.Sources {
		content, _ := fields.Encode(o.Content)
		return podconfig.SourcesOf(object.MapAt(content, "spec", "template", "spec"))
	})
}

// annotate changes the pod template if data has changed under the pods. Otherwise the template's annotation stays as it is.
func annotate(body *unstructured.Unstructured, live *object.Live, digests podconfig.Digests) {
	var onTemplate string
	var previous podconfig.Digests
	if live != nil {
		onTemplate, _ = object.MapAt(live.Content(), templateAnnotations...)[stored.ConfigAnnotation].(string)
		previous = podconfig.Parse(live.Annotation(stored.ConfigAnnotation))
	}
	if len(digests) > 0 {
		next, changed := digests.Since(previous)
		object.SetAnnotation(body, stored.ConfigAnnotation, next.String())
		if changed || live == nil {
			onTemplate = next.String()
		}
	}
	if onTemplate != "" && object.MapAt(body.Object, "spec", "template") != nil {
		// A template whose metadata is no map is the server's to refuse.
		_ = unstructured.SetNestedField(body.Object, onTemplate, append(slices.Clip(templateAnnotations), stored.ConfigAnnotation)...)
	}
}

// dataDigest is a type of its own for [object.Derive].
type dataDigest string

// readDigests reads the sources of a pod, which also has the owner enqueued when one of them changes.
func readDigests(ctx context.Context, reader apiclient.Reader, namespace string, sources podconfig.Sources) (podconfig.Digests, error) {
	digests := make(podconfig.Digests, len(sources))
	for source, isNeeded := range sources {
		ref := object.Ref{
			GroupVersionKind: schema.GroupVersionKind{Version: "v1", Kind: source.Kind},
			NamespacedName:   types.NamespacedName{Namespace: namespace, Name: source.Name},
		}
		switch live, err := reader.Get(ctx, ref, apiclient.Any); {
		case err != nil:
			return nil, ref.Wrap(err)
		case live != nil:
			digests[source.String()] = string(object.Derive(live, func() dataDigest { return dataDigest(podconfig.Digest(live.Content())) }))
		case isNeeded:
			digests[source.String()] = ""
		default:
			digests[source.String()] = podconfig.Digest(nil)
		}
	}
	return digests, nil
}
