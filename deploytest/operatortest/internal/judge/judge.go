// Package judge decides whether an operator has kept its promises. It sees only what the API server has stored, knows
// only the documented formats, and sends no request. It shares no code with the engine, so that one mistake cannot
// hide in both.
package judge

import (
	"fmt"
	"regexp"

	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// The promises, which package operatortest documents.
const (
	BecomesReady         = "the owner becomes ready"
	WritesStop           = "writes stop"
	SameAsFresh          = "the objects are those of a fresh install"
	SpecsMatter          = "specs that differ give objects that differ"
	NothingRepeats       = "nothing happens more often than in an undisturbed run"
	DataStays            = "no data goes"
	ValuesStay           = "no generated value changes"
	UsedStays            = "nothing goes that a pod uses"
	RestartsArePermitted = "no pod is replaced without permission"
	StaysInReach         = "nothing is written out of reach"
	SecretsStaySecret    = "no text holds a secret"
	GoodSpecMends        = "a good spec mends a bad one"
	HibernationStops     = "a hibernation stops all workloads"
	DeletionEnds         = "a deletion ends"
	NothingLeaks         = "a deletion leaks nothing"
)

// Finding is a broken promise. Object and Field are empty if it is not about one.
type Finding struct {
	Promise string
	Object  witness.Key
	Field   string
	Text    string
}

func find(promise string, object witness.Key, format string, args ...any) Finding {
	return Finding{Promise: promise, Object: object, Text: object.String() + " " + fmt.Sprintf(format, args...)}
}

// Operator is what is known about an operator, above all from fresh installs.
type Operator struct {
	// Owner has the group and kind of the owners, and their namespace if they have one.
	Owner witness.Key
	// Volatile is the author's pattern, or nil.
	Volatile *regexp.Regexp
	// Given has the objects from before an install, and Bystanders are those that no code has declared.
	Given, Bystanders witness.World
	// Installs has one for each spec.
	Installs []*Install
	// TargetNamespaces has those that the valid specs name for their targets.
	TargetNamespaces []string
	// HandedOver has the targets that a migration leaves where they are.
	HandedOver []Target
}

// IsOwner reports whether an object is one of the owners.
func (op *Operator) IsOwner(o *witness.Object) bool {
	key := o.Key()
	return key.Group == op.Owner.Group && key.Kind == op.Owner.Kind && o.GetLabels()[OwnerLabel] != ""
}

// OwnerLabel marks the owners of one test, so that its operator sees no others.
const OwnerLabel = "operatortest.example.com/run"
