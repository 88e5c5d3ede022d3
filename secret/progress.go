package secret

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// clockSkew is how far a stored time may lie in the future before it counts as wrong.
const clockSkew = 5 * time.Minute

// phase says how far the latest rotation has come. The values are stored, and so must never change.
type phase string

const (
	// activating means that the Secret has the old values, and the server may accept the new ones too.
	activating phase = "Activating"
	// retiring means that the Secret has the new values, and the server may still accept the old ones.
	retiring phase = "Retiring"
	complete phase = "Complete"
)

func (p phase) isUnderWay() bool { return p == activating || p == retiring }

// progress is kept in the Secret's annotations, so that it changes in one write with the values, and outlives the record.
// It is zero for a Secret that does not rotate.
type progress struct {
	phase phase
	// rotationKey is the latest key that has been acted on.
	rotationKey string
	// handedOut is when the Secret has got its values, or its Rotation.
	handedOut time.Time
}

var progressAnnotations = []string{stored.RotationPhaseAnnotation, stored.RotationKeyAnnotation, stored.HandedOutAnnotation}

func readProgress(annotations map[string]string) progress {
	p := progress{phase: phase(annotations[stored.RotationPhaseAnnotation]), rotationKey: annotations[stored.RotationKeyAnnotation]}
	if !p.phase.isUnderWay() && p.phase != complete {
		return progress{}
	}
	p.handedOut, _ = time.Parse(time.RFC3339, annotations[stored.HandedOutAnnotation]) // Without it, the age counts anew.
	return p
}

func (p progress) write(annotations map[string]string) {
	if p.phase == "" {
		return
	}
	annotations[stored.RotationPhaseAnnotation], annotations[stored.HandedOutAnnotation] = string(p.phase), formatTime(p.handedOut)
	if p.rotationKey != "" {
		annotations[stored.RotationKeyAnnotation] = p.rotationKey
	}
}

// mended fills in what is missing, so that neither a new Rotation nor lost annotations start a rotation.
func (p progress) mended(r *Rotation, hasChange bool, now time.Time) progress {
	switch {
	case r == nil && !p.phase.isUnderWay():
		return progress{}
	case p.phase == "" && hasChange:
		p = progress{phase: activating, rotationKey: r.RotationKey}
	case p.phase == "":
		p = progress{phase: complete, rotationKey: r.RotationKey}
	}
	if p.handedOut.IsZero() || p.handedOut.After(now.Add(clockSkew)) {
		p.handedOut = now.Truncate(time.Second)
	}
	return p
}

func (p progress) isDue(r *Rotation, now time.Time) bool {
	return cmp.Or(r.RotationKey, p.rotationKey) != p.rotationKey || r.MaxAge > 0 && !now.Before(p.handedOut.Add(r.MaxAge))
}

// action is what a Deploy does about a rotation.
type action int

const (
	rest action = iota
	start
	activate
	retire
	// cleanUp deletes the stored change of a rotation that is complete.
	cleanUp
	// startAfterConsumers is for a rotation that is due, while consumers may still run with values that are lost.
	startAfterConsumers

	// These do nothing but say why the rotation cannot go on.
	reportSwitchedOff
	reportLostValues
	reportOtherKeys
	reportOtherValues
)

// decide is pure. The change is nil if none is stored.
func decide(r *Rotation, secret content, change *Change, now time.Time) action {
	phase := secret.progress.phase
	switch {
	case r == nil && phase.isUnderWay():
		return reportSwitchedOff
	case r == nil:
		return rest
	case change == nil:
		return decideWithoutChange(phase, secret.progress.isDue(r, now))
	case phase == complete && holds(secret.generated, change.New):
		return cleanUp
	case !hasKeys(change.Old, r.Keys) || !hasKeys(change.New, r.Keys):
		return reportOtherKeys
	case holds(change.Old, change.New): // To retire these would leave no value that is accepted.
		return reportOtherValues
	case phase == retiring && holds(secret.generated, change.New):
		return retire
	case holds(secret.generated, change.Old), holds(secret.generated, change.New):
		return activate
	default:
		return reportOtherValues
	}
}

func decideWithoutChange(phase phase, isDue bool) action {
	switch {
	case phase == retiring && isDue:
		return startAfterConsumers
	case phase == retiring:
		return reportLostValues
	case phase == activating, isDue: // No consumer has seen new values, so others will do.
		return start
	default:
		return rest
	}
}

// holds reports whether data has all of values.
func holds(data, values kube.Data) bool {
	for key, value := range values {
		if !bytes.Equal(data[key], value) {
			return false
		}
	}
	return true
}

func hasKeys(data kube.Data, keys []string) bool {
	return slices.Equal(slices.Sorted(maps.Keys(data)), slices.Compact(slices.Sorted(slices.Values(keys))))
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339) }
