package connection

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
)

// Raw is the [Objects] whose replies stay JSON. A client would decode each into maps.
type Raw struct {
	mapper  func() meta.RESTMapper
	newREST func(schema.GroupVersionKind) (rest.Interface, error)
	// endpoints has the endpoint of each schema.GroupVersionKind.
	endpoints sync.Map
}

func (r *Raw) request(verb string, kind schema.GroupVersionKind, namespace string) (*rest.Request, error) {
	known, found := r.endpoints.Load(kind)
	if !found {
		mapping, err := r.mapper().RESTMapping(kind.GroupKind(), kind.Version)
		if err != nil {
			return nil, err
		}
		restClient, err := r.newREST(kind)
		if err != nil {
			return nil, err
		}
		known, _ = r.endpoints.LoadOrStore(kind, endpoint{restClient, mapping})
	}
	e := known.(endpoint) // Nothing else is stored.
	return e.client.Verb(verb).NamespaceIfScoped(namespace, e.mapping.Scope.Name() == meta.RESTScopeNameNamespace).Resource(e.mapping.Resource.Resource), nil
}

type endpoint struct {
	client  rest.Interface
	mapping *meta.RESTMapping
}

// send returns the server's own status as the error, which Raw alone would not.
func send(ctx context.Context, request *rest.Request) ([]byte, error) {
	result := request.Do(ctx)
	data, _ := result.Raw()
	return data, result.Error()
}

func (r *Raw) do(ctx context.Context, verb string, ref object.Ref, complete func(*rest.Request)) (*object.Live, error) {
	request, err := r.request(verb, ref.GroupVersionKind, ref.Namespace)
	if err != nil {
		return nil, err
	}
	complete(request)
	data, err := send(ctx, request)
	if err != nil {
		return nil, err
	}
	return object.ParseLive(ref.GroupVersionKind, data)
}

// Get implements [Objects].
func (r *Raw) Get(ctx context.Context, ref object.Ref) (*object.Live, error) {
	return r.do(ctx, http.MethodGet, ref, func(request *rest.Request) { request.Name(ref.Name) })
}

// Create implements [Objects].
func (r *Raw) Create(ctx context.Context, ref object.Ref, body fields.Map, manager string) (*object.Live, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return r.do(ctx, http.MethodPost, ref, func(request *rest.Request) {
		request.SetHeader("Content-Type", runtime.ContentTypeJSON).Param("fieldManager", manager).Body(data)
	})
}

// Apply implements [Objects].
func (r *Raw) Apply(ctx context.Context, ref object.Ref, body fields.Map, manager string, force bool) (*object.Live, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return r.do(ctx, http.MethodPatch, ref, func(request *rest.Request) {
		request.Name(ref.Name).SetHeader("Content-Type", string(types.ApplyPatchType)).Param("fieldManager", manager).Body(data)
		if force {
			request.Param("force", "true")
		}
	})
}

// Patch implements [Objects].
func (r *Raw) Patch(ctx context.Context, ref object.Ref, patch []byte, manager string, status bool) (*object.Live, error) {
	return r.do(ctx, http.MethodPatch, ref, func(request *rest.Request) {
		request.Name(ref.Name).SetHeader("Content-Type", string(types.MergePatchType)).Param("fieldManager", manager).Body(patch)
		if status {
			request.SubResource("status")
		}
	})
}

// Delete implements [Objects]. For an object that stays, the server replies with the object and its deletion timestamp.
// An aggregated server need not keep to that, so only the reply for a built-in kind counts.
func (r *Raw) Delete(ctx context.Context, ref object.Ref, opts metav1.DeleteOptions) (bool, error) {
	request, err := r.request(http.MethodDelete, ref.GroupVersionKind, ref.Namespace)
	if err != nil {
		return false, err
	}
	body, _ := json.Marshal(opts) // It has only texts.
	data, err := send(ctx, request.Name(ref.Name).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body))
	if err != nil || !object.IsBuiltIn(ref.Group) {
		return false, err
	}
	reply, undecodable := object.ParseLive(ref.GroupVersionKind, data)
	return undecodable == nil && !reply.Terminating(), nil
}

// List implements [Objects].
func (r *Raw) List(ctx context.Context, kind schema.GroupVersionKind, namespace string, selector labels.Selector) ([]*object.Live, error) {
	found, _, err := r.ListPage(ctx, kind, namespace, metav1.ListOptions{LabelSelector: selector.String()})
	return found, err
}

// ListPage returns one page of a list.
func (r *Raw) ListPage(ctx context.Context, kind schema.GroupVersionKind, namespace string, opts metav1.ListOptions) ([]*object.Live, metav1.ListMeta, error) {
	request, err := r.request(http.MethodGet, kind, namespace)
	if err != nil {
		return nil, metav1.ListMeta{}, err
	}
	data, err := send(ctx, withOptions(request, &opts))
	if err != nil {
		return nil, metav1.ListMeta{}, err
	}
	var page struct {
		Metadata metav1.ListMeta   `json:"metadata"`
		Items    []json.RawMessage `json:"items"`
	}
	if err := json.Unmarshal(data, &page); err != nil {
		return nil, metav1.ListMeta{}, err
	}
	found := make([]*object.Live, len(page.Items))
	for i, item := range page.Items {
		if found[i], err = object.ParseLive(kind, item); err != nil {
			return nil, metav1.ListMeta{}, err
		}
	}
	return found, page.Metadata, nil
}

// Watch opens a watch. The object of an event is a [runtime.Unknown], or the [metav1.Status] of an error.
func (r *Raw) Watch(ctx context.Context, kind schema.GroupVersionKind, namespace string, opts metav1.ListOptions) (watch.Interface, error) {
	request, err := r.request(http.MethodGet, kind, namespace)
	if err != nil {
		return nil, err
	}
	opts.Watch = true
	stream, err := withOptions(request, &opts).Throttle(nil).Stream(ctx)
	if err != nil {
		return nil, err
	}
	reporter := apierrors.NewClientErrorReporter(http.StatusInternalServerError, http.MethodGet, "ClientWatchDecoding")
	return watch.NewStreamWatcher(eventDecoder{stream, json.NewDecoder(stream)}, reporter), nil
}

func withOptions(request *rest.Request, opts *metav1.ListOptions) *rest.Request {
	return request.SpecificallyVersionedParams(opts, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

type eventDecoder struct {
	stream  io.Closer
	decoder *json.Decoder
}

func (d eventDecoder) Decode() (watch.EventType, runtime.Object, error) {
	var event struct {
		Type   watch.EventType `json:"type"`
		Object json.RawMessage `json:"object"`
	}
	if err := d.decoder.Decode(&event); err != nil {
		return "", nil, err
	}
	if event.Type != watch.Error {
		return event.Type, &runtime.Unknown{Raw: event.Object}, nil
	}
	status := &metav1.Status{}
	return event.Type, status, json.Unmarshal(event.Object, status)
}

func (d eventDecoder) Close() { _ = d.stream.Close() }
