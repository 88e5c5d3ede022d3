package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// maxEventsPerAction is how many changes of one step get an event each. More than that are summed up in one.
const maxEventsPerAction = 3

// Events records the events of one owner.
type Events struct {
	Recorder events.EventRecorder
	Owner    runtime.Object
}

// Record records an event about the owner itself.
func (e Events) Record(eventType, reason, message string) {
	e.Recorder.Eventf(e.Owner, nil, eventType, reason, "Reconcile", "%s", Shorten(message))
}

// RecordAbout names the object as the related one, since the recorder folds events that differ only in their text.
func (e Events) RecordAbout(object component.Reference, eventType, reason, message string) {
	related := &corev1.ObjectReference{Kind: object.Kind.Kind, Namespace: object.Key.Namespace, Name: object.Key.Name}
	e.Recorder.Eventf(e.Owner, related, eventType, reason, "Reconcile", "%s", Shorten(message))
}

// Changes collects the repairs, prunings and replacements of one step, and the unwanted objects that it has kept.
type Changes struct {
	mu       sync.Mutex
	byAction map[string][]kube.Event
}

// Add is a listener for a scope.
func (c *Changes) Add(change kube.Event) {
	if !slices.Contains([]kube.EventType{kube.Repaired, kube.Pruned, kube.Replaced, kube.Kept}, change.Type) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byAction == nil {
		c.byAction = map[string][]kube.Event{}
	}
	c.byAction[string(change.Type)] = append(c.byAction[string(change.Type)], change)
}

// RecordChanges records the events of a step that has ended.
func (e Events) RecordChanges(c *Changes) {
	for _, action := range slices.Sorted(maps.Keys(c.byAction)) {
		all, verb := c.byAction[action], strings.ToLower(action)
		slices.SortFunc(all, func(a, b kube.Event) int { return cmp.Compare(a.Object.String(), b.Object.String()) })
		descriptions := make([]string, len(all))
		for i, change := range all {
			if descriptions[i] = change.Object.String(); change.Manager != "" {
				descriptions[i] += fmt.Sprintf(", which the field manager %q had changed", change.Manager)
			}
			if len(all) <= maxEventsPerAction {
				e.RecordAbout(change.Object, corev1.EventTypeNormal, action, verb+" "+descriptions[i])
			}
		}
		if len(all) > maxEventsPerAction {
			e.RecordAbout(all[0].Object, corev1.EventTypeNormal, action,
				fmt.Sprintf("%s %d objects, among them %s", verb, len(all), strings.Join(descriptions[:maxEventsPerAction], "; ")))
		}
	}
}
