package reconciler

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/kube"
)

// maxEventsPerAction is how many changes of one step get an event each. More than that are summed up in one.
const maxEventsPerAction = 3

// event names the object, as "Kind namespace/name", since the recorder folds events that differ only in their text.
func (r *reconciler[T]) event(owner T, severity, reason, about, message string) {
	var related runtime.Object
	if kind, key, found := strings.Cut(about, " "); found {
		reference := &corev1.ObjectReference{Kind: kind, Name: key}
		if namespace, name, found := strings.Cut(key, "/"); found {
			reference.Namespace, reference.Name = namespace, name
		}
		related = reference
	}
	r.events.Eventf(owner, related, severity, reason, "Reconcile", "%s", shorten(message))
}

// changes collects the repairs, prunings and replacements of one step.
type changes struct {
	mu       sync.Mutex
	byAction map[string][]kube.Event
}

func (c *changes) add(change kube.Event) {
	if change.Type != kube.Repaired && change.Type != kube.Pruned && change.Type != kube.Replaced {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byAction == nil {
		c.byAction = map[string][]kube.Event{}
	}
	c.byAction[string(change.Type)] = append(c.byAction[string(change.Type)], change)
}

func (r *reconciler[T]) announce(owner T, c *changes) {
	for _, action := range slices.Sorted(maps.Keys(c.byAction)) {
		all, verb := c.byAction[action], strings.ToLower(action)
		slices.SortFunc(all, func(a, b kube.Event) int { return cmp.Compare(a.Object.String(), b.Object.String()) })
		descriptions := make([]string, len(all))
		for i, change := range all {
			if descriptions[i] = change.Object.String(); change.Manager != "" {
				descriptions[i] += fmt.Sprintf(", which the field manager %q had changed", change.Manager)
			}
			if len(all) <= maxEventsPerAction {
				r.event(owner, corev1.EventTypeNormal, action, change.Object.String(), verb+" "+descriptions[i])
			}
		}
		if len(all) > maxEventsPerAction {
			r.event(owner, corev1.EventTypeNormal, action, all[0].Object.String(),
				fmt.Sprintf("%s %d objects, among them %s", verb, len(all), strings.Join(descriptions[:maxEventsPerAction], "; ")))
		}
	}
}
