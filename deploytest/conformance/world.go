package conformance

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

const settleInterval = 10 * time.Millisecond

var (
	requestPath = regexp.MustCompile(`^/(?:api|apis/([^/]+))/([^/]+)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?`)
	// volatile matches UIDs, times, digests and state ids. A short digest is that of a workload's configuration.
	volatile = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\dT[\d:.]+Z|\b[0-9a-f]{32}\b|\b[A-Z2-7]{26}\b|=[0-9a-f]{16}(@\d+)?\b`)
)

// place is where something was written: a resource in one of the lab's namespaces, or one object elsewhere.
type place struct {
	resource        schema.GroupVersionResource
	namespace, name string
}

// object is something in a place.
type object struct {
	*unstructured.Unstructured
	api dynamic.ResourceInterface
	// comparable is the object without what differs from one trial to the next.
	comparable fields.Map
}

// world is all that the trials have written to, by "Kind namespace/name".
type world map[string]object

func placeOf(r deploytest.Request) (_ place, isObject bool) {
	part := requestPath.FindStringSubmatch(r.Path)
	if part == nil {
		return place{}, false
	}
	return place{resource: schema.GroupVersionResource{Group: part[1], Version: part[2], Resource: part[4]}, namespace: part[3], name: part[5]}, true
}

func (l *lab) notePlaces() {
	taps := []*deploytest.Tap{l.setUp}
	for _, p := range l.processes {
		taps = append(taps, p.tap)
	}
	for _, tap := range taps {
		for _, write := range tap.Writes() {
			at, isObject := placeOf(write)
			if !isObject {
				continue
			}
			ours := at.namespace == l.source.Namespace || at.namespace == l.destination.Namespace
			if ours {
				at.name = ""
			}
			if (ours || at.name != "") && at.resource.Resource != "events" {
				l.places[at] = true
			}
		}
	}
	l.setUp.Reset()
}

func (l *lab) look() world {
	l.notePlaces()
	w := world{}
	for at := range l.places {
		api := l.dynamic.Resource(at.resource).Namespace(at.namespace)
		var opts metav1.ListOptions
		if at.name != "" {
			opts.FieldSelector = "metadata.name=" + at.name
		}
		list, err := api.List(l.ctx, opts)
		if apierrors.IsNotFound(err) {
			continue
		}
		l.check(err)
		for i := range list.Items {
			if u := &list.Items[i]; u.GetUID() != l.source.UID && u.GetUID() != l.destination.UID {
				w[l.steady(u.GetKind()+" "+u.GetNamespace()+"/"+u.GetName())] = object{u, api, l.comparable(u)}
			}
		}
	}
	for i, name := range l.externalNow() {
		w[fmt.Sprintf("external resource %d, %s", i+1, l.steady(name))] = object{Unstructured: &unstructured.Unstructured{Object: fields.Map{}}}
	}
	return w
}

func (l *lab) steady(text string) string {
	if l.subject.Volatile != nil {
		text = l.subject.Volatile.ReplaceAllString(text, "*")
	}
	return volatile.ReplaceAllString(text, "*")
}

func (l *lab) comparable(u *unstructured.Unstructured) fields.Map {
	u = u.DeepCopy()
	fields.DropServerFields(u.Object)
	u.SetFinalizers(nil) // Controllers add theirs in their own time.
	// The claims of a StatefulSet get these when the set goes.
	if annotations, _, _ := unstructured.NestedStringMap(u.Object, "metadata", "annotations"); annotations[stored.SetOwnerAnnotation] != "" {
		delete(annotations, stored.SetOwnerAnnotation)
		delete(annotations, stored.SetComponentAnnotation)
		if u.SetAnnotations(annotations); len(annotations) == 0 {
			u.SetAnnotations(nil)
		}
	}
	unstructured.RemoveNestedField(u.Object, "spec", "clusterIP")
	unstructured.RemoveNestedField(u.Object, "spec", "clusterIPs")
	if data, _ := u.Object["data"].(fields.Map); u.GetKind() == "Secret" {
		for key := range data {
			data[key] = "*"
		}
	}
	if text, _, _ := unstructured.NestedString(u.Object, "data", "record.json"); text != "" {
		u.Object["data"] = comparableRecord(text)
	}
	data, err := json.Marshal(u.Object)
	l.check(err)
	var content fields.Map
	l.check(json.Unmarshal([]byte(l.steady(string(data))), &content))
	return content
}

// comparableRecord goes by name, since the order of entries and objects may depend on who wrote first.
func comparableRecord(text string) fields.Map {
	var record struct {
		Components []fields.Map `json:"components"`
	}
	if json.Unmarshal([]byte(text), &record) != nil {
		return fields.Map{"damaged": text}
	}
	byName := fields.Map{}
	for _, entry := range record.Components {
		items, _ := entry["objects"].([]any)
		slices.SortFunc(items, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		byName[fmt.Sprint(entry["name"])] = entry
	}
	return byName
}

// wipe deletes everything in the world, whatever guards it.
func (l *lab) wipe() {
	const unguard = `{"metadata":{"finalizers":null,"annotations":{"confirmation.gardener.cloud/deletion":"true"}}}`
	l.check(wait.PollUntilContextTimeout(l.ctx, settleInterval, time.Minute, true, func(ctx context.Context) (bool, error) {
		left := l.look().where(func(o object) bool { return o.api != nil })
		for _, o := range left {
			if len(o.GetFinalizers()) > 0 || strings.Contains(o.GetAPIVersion(), "gardener.cloud") {
				if _, err := o.api.Patch(ctx, o.GetName(), types.MergePatchType, []byte(unguard), metav1.PatchOptions{}); client.IgnoreNotFound(err) != nil {
					return false, err
				}
			}
			if err := o.remove(ctx); err != nil {
				return false, err
			}
		}
		return len(left) == 0, nil
	}))
}

func (o object) remove(ctx context.Context) error {
	return client.IgnoreNotFound(o.api.Delete(ctx, o.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
}

func (o object) isRecord() bool {
	_, found, _ := unstructured.NestedString(o.Object, "data", "record.json")
	return found
}

// isReissued holds for a certificate that its CA can issue again.
func (o object) isReissued() bool { return o.GetLabels()["deploykit.io/issuer"] != "" }

// holdsData reports whether deleting the object could lose something, going by its kind.
func (o object) holdsData() bool {
	return o.GetKind() == "VolumeSnapshot" || o.GetKind() == "Secret" || slices.Contains(keptKinds, o.GetKind())
}

var keptKinds = []string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", "CustomResourceDefinition"}

func (w world) where(keep func(object) bool) world {
	result := maps.Clone(w)
	maps.DeleteFunc(result, func(_ string, o object) bool { return !keep(o) })
	return result
}

func (w world) of(kind string) world {
	return w.where(func(o object) bool { return o.GetKind() == kind })
}

func (w world) in(namespace string) world {
	return w.where(func(o object) bool { return o.GetNamespace() == namespace })
}

func (w world) without(other world) world {
	result := maps.Clone(w)
	maps.DeleteFunc(result, func(name string, _ object) bool { _, there := other[name]; return there })
	return result
}

// only returns the objects that other has too.
func (w world) only(other world) world { return w.without(w.without(other)) }

func (w world) diff(got world) string {
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(got.without(w))) {
		fmt.Fprintf(&b, "%s should not exist\n", name)
	}
	for _, name := range slices.Sorted(maps.Keys(w)) {
		if actual, exists := got[name]; !exists {
			fmt.Fprintf(&b, "%s is missing\n", name)
		} else if diff := fields.Diff(w[name].comparable, actual.comparable, func(string) bool { return false }); diff != "" {
			fmt.Fprintf(&b, "%s differs:\n%s", name, diff)
		}
	}
	return b.String()
}

// secrets returns the values of the Secrets, in base64, by "name/key".
func (w world) secrets() map[string]string {
	values := map[string]string{}
	for _, o := range w.of("Secret") {
		data, _, _ := unstructured.NestedStringMap(o.Object, "data")
		if o.Object["type"] == "deploykit.io/chart" {
			delete(data, "revision.json.gz") // It is rendered, and the values that it has generated have keys of their own.
		}
		for key, value := range data {
			values[o.GetName()+"/"+key] = value
		}
	}
	return values
}
