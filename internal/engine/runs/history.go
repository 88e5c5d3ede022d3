package runs

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/stored"
)

const maxHistory = 50

// historyNote has the runs that have started, oldest first.
const historyNote stored.Note[[]pastRun] = stored.RunsNote

type pastRun struct {
	Key string `json:"key"`
	Outcome
}

// History is the [Log] of package job. It remembers the last 50 runs.
type History struct{ Notes stored.Notes }

// Get implements [Log].
func (h History) Get(ctx context.Context, id string) (Outcome, error) {
	all, err := historyNote.Get(ctx, h.Notes)
	if i := slices.IndexFunc(all, func(r pastRun) bool { return r.Key == id }); i >= 0 {
		return all[i].Outcome, nil
	}
	return Outcome{}, err
}

// Set implements [Log].
func (h History) Set(ctx context.Context, id string, outcome Outcome) error {
	all, err := historyNote.Get(ctx, h.Notes)
	if err != nil {
		return err
	}
	if all = slices.DeleteFunc(all, func(r pastRun) bool { return r.Key == id }); outcome.HasStarted() {
		all = append(all, pastRun{id, outcome})
	}
	return historyNote.Set(ctx, h.Notes, all[max(len(all)-maxHistory, 0):])
}
