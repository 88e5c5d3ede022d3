// Package status tells people how an owner stands: by conditions, events and metrics.
package status

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The server's limit on an event's note. It does for a status too.
const maxMessageBytes = 1024

// Shorten cuts a message to the length that an event may have.
func Shorten(message string) string {
	return strings.ToValidUTF8(message[:min(len(message), maxMessageBytes)], "")
}

// Conditions reads and changes an owner's conditions in memory. Either List is set, or both Getter and Setter.
type Conditions[T client.Object] struct {
	List   func(T) *[]metav1.Condition
	Getter func(owner T, conditionType string) *metav1.Condition
	Setter func(owner T, condition metav1.Condition)
}

// Get returns the zero value for an absent condition.
func (c Conditions[T]) Get(owner T, conditionType string) metav1.Condition {
	if c.List == nil {
		return ptr.Deref(c.Getter(owner, conditionType), metav1.Condition{})
	}
	return ptr.Deref(meta.FindStatusCondition(*c.List(owner), conditionType), metav1.Condition{})
}

// Set sets a condition for the owner's current generation.
func (c Conditions[T]) Set(owner T, next metav1.Condition) {
	next.ObservedGeneration, next.Message = owner.GetGeneration(), Shorten(next.Message)
	if c.List != nil {
		meta.SetStatusCondition(c.List(owner), next)
		return
	}
	current := c.Get(owner, next.Type)
	// The user's type may have no generation, and may note the time of each call.
	current.Type, current.ObservedGeneration = next.Type, cmp.Or(current.ObservedGeneration, next.ObservedGeneration)
	if conditions := []metav1.Condition{current}; meta.SetStatusCondition(&conditions, next) {
		c.Setter(owner, conditions[0])
	}
}

// Remove removes a condition. A Setter cannot do that, so it gets the condition as Unknown with the given reason.
func (c Conditions[T]) Remove(owner T, conditionType, reason string) {
	if c.List != nil {
		meta.RemoveStatusCondition(c.List(owner), conditionType)
		return
	}
	c.Set(owner, metav1.Condition{Type: conditionType, Status: metav1.ConditionUnknown, Reason: reason})
}
