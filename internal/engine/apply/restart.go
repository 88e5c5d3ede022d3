package apply

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
)

// This file restarts pods when their configuration changes.

var templateAnnotations = []string{"spec", "template", "metadata", "annotations"}

// dataDigest is a type of its own for [object.Derive].
type dataDigest string

// ReadDigests reads the sources of a pod, which also has the owner enqueued when one of them changes.
func ReadDigests(ctx context.Context, reader apiclient.Reader, namespace string, sources podconfig.Sources) (podconfig.Digests, error) {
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

// readConfig fills in the digests of a workload that is to be restarted when they change.
func (a *Applier) readConfig(ctx context.Context, o *Object) error {
	if !o.RestartOnConfigChange || !object.MayRollPods(o.Ref.GroupKind()) {
		return nil
	}
	content, err := fields.Encode(o.Content)
	if err != nil {
		return nil // Body reports it.
	}
	o.config, err = ReadDigests(ctx, a.Reader, o.Ref.Namespace, podconfig.SourcesOf(object.MapAt(content, "spec", "template", "spec")))
	return err
}

// stampConfig changes the pod template if data has changed under the pods. Otherwise the template's annotation
// stays as it is, so that turning the policy on or off restarts nothing.
func (w *Write) stampConfig() {
	var stamp string
	var previous podconfig.Digests
	if w.Live != nil {
		stamp, _ = object.MapAt(w.Live.Content(), templateAnnotations...)[podconfig.Annotation].(string)
		previous = podconfig.Parse(w.Live.Annotation(podconfig.Annotation))
	}
	if len(w.config) > 0 {
		next, changed := w.config.Since(previous)
		object.SetAnnotation(w.Body, podconfig.Annotation, next.String())
		if changed || w.Live == nil {
			stamp = next.String()
		}
	}
	if stamp != "" && object.MapAt(w.Body.Object, "spec", "template") != nil {
		// A template whose metadata is no map is the server's to refuse.
		_ = unstructured.SetNestedField(w.Body.Object, stamp, append(slices.Clip(templateAnnotations), podconfig.Annotation)...)
	}
}

// SplitConfig takes the writes that come before the workloads out of a batch, if a ConfigMap or Secret is among them.
func (b Batch) SplitConfig() (first Batch) {
	if !slices.ContainsFunc(b, func(w *Write) bool {
		return w.Ref.GroupKind() == object.ConfigMap || w.Ref.GroupKind() == object.Secret
	}) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(b), func(w *Write) bool { return !object.PrecedesWorkloads(w.Ref.GroupKind()) })
}
