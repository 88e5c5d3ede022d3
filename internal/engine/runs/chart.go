package runs

import (
	"context"
	"strconv"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// ChartProgressNote is a note of the component that has a chart's state.
const ChartProgressNote stored.Note[ChartProgress] = stored.ChartProgressNote

// The names of a chart's components are its own and one of these suffixes.
const (
	ChartStateSuffix     = "/state"
	ChartCRDsSuffix      = "/crds"
	ChartHooksSuffix     = "/hooks"
	ChartPostHooksSuffix = "/post-hooks"
)

// Finished stands in [ChartProgress.Done] for an event whose hooks have all succeeded and been cleaned up.
const Finished = -1

// ChartProgress says how far the hooks of a chart's latest change have come.
type ChartProgress struct {
	Change    string `json:"change"`
	Number    int    `json:"number"`
	IsUpgrade bool   `json:"isUpgrade,omitempty"`
	// Installed says that an install has finished, so that the next change is an upgrade.
	Installed  bool `json:"installed,omitempty"`
	IsAdopting bool `json:"isAdopting,omitempty"`
	HasSecrets bool `json:"hasSecrets,omitempty"`
	// DeleteEvents are the events of the chart's removal that have hooks. It is nil if only the chart's Secret can tell.
	DeleteEvents []string `json:"deleteEvents,omitzero"`
	// Done has, by event, how many hooks have succeeded.
	Done map[string]int `json:"done,omitempty"`
	// Failure is that of the next hook of FailedEvent. Attempt counts the retries.
	FailedEvent string `json:"failedEvent,omitempty"`
	Failure     string `json:"failure,omitempty"`
	Attempt     int    `json:"attempt,omitempty"`
}

// Event returns "pre" or "post" as the event of this change.
func (p *ChartProgress) Event(when string) string {
	if p.IsUpgrade {
		return when + "-upgrade"
	}
	return when + "-install"
}

// RunID identifies the runs of an event's hooks. It is stored, and so must never change.
func (p *ChartProgress) RunID(event string) string {
	return names.Digest(event, p.Change, strconv.Itoa(p.Number), strconv.Itoa(p.Attempt))
}

// ChartLog is the [Log] for the next hook of an event. It does not keep that a hook has started, so as in Helm one
// that is deleted meanwhile runs again.
type ChartLog struct {
	Progress *ChartProgress
	Event    string
	Hook     object.Ref
	Save     func(context.Context) error

	outcome Outcome
}

// Get implements [Log].
func (l *ChartLog) Get(_ context.Context, id string) (Outcome, error) {
	if id != l.Progress.RunID(l.Event) {
		return Outcome{}, errNotKept
	}
	return l.outcome, nil
}

// Set implements [Log].
func (l *ChartLog) Set(ctx context.Context, _ string, outcome Outcome) error {
	if !outcome.IsFinal() {
		return nil
	}
	if l.outcome = outcome; outcome.HasFailed() {
		l.Progress.FailedEvent, l.Progress.Failure = l.Event, l.Hook.String()+": "+outcome.Failure()
	} else {
		l.Progress.Done[l.Event]++
	}
	return l.Save(ctx)
}
