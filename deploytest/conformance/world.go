package conformance

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
)

const settleInterval = 10 * time.Millisecond

// object is something in a place.
type object struct {
	*unstructured.Unstructured
	api dynamic.ResourceInterface
	// comparable is the object without what differs from one trial to the next.
	comparable fields.Map
}

// world is all that the trials have written to, by "Kind namespace/name".
type world map[string]object

func (l *lab) notePlaces() {
	taps := []*deploytest.Tap{l.setUp}
	for _, p := range l.processes {
		taps = append(taps, p.tap)
	}
	for _, tap := range taps {
		for _, write := range tap.Writes() {
			at, isObject := objects.PlaceOf(write.Path)
			if !isObject {
				continue
			}
			ours := at.Namespace == l.source.Namespace || at.Namespace == l.destination.Namespace
			if ours {
				at.Name = ""
			}
			if (ours || at.Name != "") && at.Resource.Resource != "events" {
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
		api := l.dynamic.Resource(at.Resource).Namespace(at.Namespace)
		list, err := api.List(l.ctx, at.ListOptions())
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

func (l *lab) steady(text string) string { return objects.Steady(text, l.subject.Volatile) }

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
	if objects.IsRecord(u) {
		u.Object["data"] = comparableRecord(objects.RecordParts(u))
	}
	data, err := json.Marshal(u.Object)
	l.check(err)
	var content fields.Map
	l.check(json.Unmarshal([]byte(l.steady(string(data))), &content))
	return content
}

// comparableRecord goes by name, since the order of entries and objects may depend on who wrote first.
func comparableRecord(parts map[string]string) fields.Map {
	byName := fields.Map{}
	for _, text := range parts {
		var part struct {
			Components []fields.Map `json:"components"`
		}
		if json.Unmarshal([]byte(text), &part) != nil {
			return fields.Map{"damaged": parts}
		}
		for _, entry := range part.Components {
			items, _ := entry["objects"].([]any)
			slices.SortFunc(items, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			byName[fmt.Sprint(entry["name"])] = entry
		}
	}
	return byName
}

// wipe deletes everything in the world.
func (l *lab) wipe() {
	l.check(wait.PollUntilContextTimeout(l.ctx, settleInterval, time.Minute, true, func(ctx context.Context) (bool, error) {
		left := l.look().where(func(o object) bool { return o.api != nil })
		for _, o := range left {
			if err := objects.Discard(ctx, o.api, o.Unstructured); err != nil {
				return false, err
			}
		}
		return len(left) == 0, nil
	}))
}

func (o object) remove(ctx context.Context) error {
	return client.IgnoreNotFound(o.api.Delete(ctx, o.GetName(), metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}))
}

func (o object) isRecord() bool { return objects.IsRecord(o.Unstructured) }

// isReissued holds for a certificate that its CA can issue again.
func (o object) isReissued() bool { return o.GetLabels()["deploykit.io/issuer"] != "" }

// holdsData reports whether deleting the object could lose something, going by its kind.
func (o object) holdsData() bool {
	return o.GetKind() == "VolumeSnapshot" || o.GetKind() == "Secret" || objects.IsStorage(o.Unstructured)
}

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

// secrets returns the values of the Secrets, by "name/key".
func (w world) secrets() map[string]string {
	values := map[string]string{}
	for _, o := range w.of("Secret") {
		data := objects.SecretValues(o.Unstructured)
		if o.Object["type"] == "deploykit.io/chart" {
			delete(data, "revision.json.gz") // It is rendered, and the values that it has generated have keys of their own.
		}
		for key, value := range data {
			values[o.GetName()+"/"+key] = value
		}
	}
	return values
}
