package helm

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/redact"
	"github.com/deploykit/deploykit/internal/engine/scope"
)

// lookups answers the calls of lookup in one render.
type lookups struct {
	chart   *Chart
	attempt *scope.Attempt
	// earlier is what an earlier render of the same chart and values has found.
	earlier findings
	// hidesOwn makes the release's own objects absent, as they were at its install.
	hidesOwn bool
	// edit, if not nil, changes what is found of a Secret or ConfigMap beside the chart's. Nil is an absent one.
	edit func(object.Ref, *unstructured.Unstructured) *unstructured.Unstructured

	// found is to be stored. Needs are the rights that the calls take, and secrets the values of the Secrets found.
	found   findings
	needs   component.Permissions
	secrets []string
	// asked says for each object, and each list under an ID without a name, whether it was found, and missed names the last call that has found nothing.
	asked  map[object.ID]bool
	missed string
	// configurations has the results for the Secrets and ConfigMaps beside the chart's.
	configurations map[object.Ref]*unstructured.Unstructured
	// hasFoundOwn says that a call has found one of the release's own objects.
	hasFoundOwn bool
	// failure is no fault of the chart's templates.
	failure error
	// results keeps the answers the same in all passes of the render.
	results map[object.Ref]map[string]any
}

func (l *lookups) begin(c *Chart, a *scope.Attempt) {
	l.chart, l.attempt, l.asked, l.results = c, a, map[object.ID]bool{}, map[object.Ref]map[string]any{}
	l.configurations = map[object.Ref]*unstructured.Unstructured{}
}

func (l *lookups) lookup(ctx context.Context, apiVersion, kind, namespace, name string) (map[string]any, error) {
	ref := object.Ref{GroupVersionKind: schema.FromAPIVersionAndKind(apiVersion, kind), NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}
	found, isKnown := l.results[ref]
	if !isKnown {
		var err error
		if found, err = l.find(ctx, ref); err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
			l.failure = fmt.Errorf("the chart's lookup of %s: %w", kind, err)
			return nil, l.failure
		}
		l.results[ref] = found
	}
	if items, isList := found["items"].([]any); found == nil || isList && len(items) == 0 {
		l.missed = "a " + kind // The name may come from the values.
	}
	if found == nil {
		return map[string]any{}, nil
	}
	return runtime.DeepCopyJSON(found), nil // Templates can change what they get.
}

// find returns nil for an absent object, and a list for a reference without a name.
func (l *lookups) find(ctx context.Context, asked object.Ref) (map[string]any, error) {
	resolver := l.attempt.Scope.Cluster().Resolver
	ref, err := resolver.Place(asked, l.chart.values.Namespace)
	if asked.Name == "" && asked.Namespace == "" {
		ref.Namespace = "" // The list is of all namespaces.
	}
	if err == nil {
		err = l.chart.checkReach(ref)
	}
	if l.chart.reaches(ref.Namespace) { // The kind may be served later.
		l.need(ref.Namespace, resolver.Resource(ref.GroupVersionKind), ref.Name == "")
	}
	switch {
	case err != nil:
		return nil, err
	case ref.Name == "":
		l.asked[ref.ID()] = true
		return l.list(ctx, ref)
	}
	obj, err := l.get(ctx, ref)
	if err != nil {
		return nil, err
	}
	if hasAnswers(ref, l.chart.values.Namespace) {
		if l.edit != nil {
			obj = l.edit(ref, obj)
		}
		l.configurations[ref] = obj
	}
	l.found.add(ref, obj, l.chart.values.Namespace)
	l.asked[ref.ID()] = obj != nil
	if obj == nil {
		return nil, nil
	}
	l.noteSecret(obj)
	return obj.Object, nil
}

func (l *lookups) need(namespace string, resource schema.GroupResource, isList bool) {
	verb := "get"
	if isList {
		verb = "list"
	}
	rule := component.Allow(namespace, resource.Group, resource.Resource, verb)
	if !slices.ContainsFunc(l.needs, func(p component.Permission) bool { return reflect.DeepEqual(p, rule) }) {
		l.needs = append(l.needs, rule)
	}
}

func (l *lookups) get(ctx context.Context, ref object.Ref) (*unstructured.Unstructured, error) {
	if obj, isAnswered := l.earlier.recall(ref, l.chart.values.Namespace); isAnswered {
		return obj, nil
	}
	live, err := l.attempt.Session.Get(ctx, ref, apiclient.Server)
	wasAbsent := slices.Contains(l.earlier.Absent, ref.String())
	if err != nil || live == nil || l.hides(live, wasAbsent) {
		return nil, err
	}
	return live.Unstructured(), nil
}

func (l *lookups) list(ctx context.Context, ref object.Ref) (map[string]any, error) {
	list, err := l.attempt.Session.List(ctx, ref.GroupVersionKind, client.InNamespace(ref.Namespace))
	if err != nil {
		return nil, err
	}
	list.Items = slices.DeleteFunc(list.Items, func(item unstructured.Unstructured) bool { return l.hides(object.NewLive(item.DeepCopy()), false) })
	for i := range list.Items {
		l.noteSecret(&list.Items[i])
	}
	return list.UnstructuredContent(), nil
}

// hides reports whether a live object is to count as absent.
func (l *lookups) hides(live *object.Live, wasAbsent bool) bool {
	isOwn := l.attempt.Identity.Owns(live) || l.chart.isFromHelm(live.Unstructured())
	l.hasFoundOwn = l.hasFoundOwn || isOwn
	return isOwn && (wasAbsent || l.hidesOwn)
}

func (l *lookups) noteSecret(obj *unstructured.Unstructured) {
	if obj.GroupVersionKind().GroupKind() == object.Secret {
		l.attempt.Scope.Reader().Secrets.Add(obj)
		l.secrets = append(l.secrets, redact.ValuesOf(obj)...)
	}
}
