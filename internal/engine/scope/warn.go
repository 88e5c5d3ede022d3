package scope

import "github.com/deploykit/deploykit/component"

// Warn is [Remark] for something that is wrong, but holds up no dependant.
func Warn(a *Attempt, reason, message string) {
	if !a.IsDryRun() && a.Component != nil {
		a.Component.progress.remark.Store(&component.Observation{Reason: reason, Message: a.Scope.Redact(message), Warning: true})
	}
}
