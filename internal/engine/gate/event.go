package gate

import "github.com/deploykit/deploykit/internal/engine/object"

// Listener hears what a scope's components have done. It is called concurrently, and never in a dry run.
type Listener func(Event)

// Event is one thing that has happened.
type Event struct {
	Type      EventType
	Component string
	// Object is zero for an event about the whole component.
	Object object.Ref
	// Target is empty in the owner's own scope.
	Target string
	// Manager is the field manager whose edit a repair has undone, if that is known.
	Manager string
}

// EventType says what has happened. Package kube describes the values.
type EventType string

// The types of events.
const (
	EventWritten  EventType = "Written"
	EventDeleted  EventType = "Deleted"
	EventRepaired EventType = "Repaired"
	EventPruned   EventType = "Pruned"
	EventReplaced EventType = "Replaced"
	EventKept     EventType = "Kept"
	EventHeld     EventType = "Held"
	EventReady    EventType = "Ready"
)
