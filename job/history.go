package job

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

const (
	historyNote = "runs"
	maxRuns     = 50
)

// history is the runs that have started, oldest first.
type history []run

type run struct {
	Key string `json:"key"`
	Outcome
}

func loadHistory(ctx context.Context, h *kube.Handle) (history, error) {
	note, err := h.Note(ctx, historyNote)
	if err != nil || note == "" {
		return nil, err
	}
	var runs history
	if err := json.Unmarshal([]byte(note), &runs); err != nil {
		return nil, component.Terminal(fmt.Errorf("the record's note %q is damaged: %w", historyNote, err))
	}
	return runs, nil
}

func (runs history) save(ctx context.Context, h *kube.Handle) error {
	if len(runs) == 0 {
		return h.SetNote(ctx, historyNote, "")
	}
	note, err := json.Marshal(runs)
	if err != nil {
		return err
	}
	return h.SetNote(ctx, historyNote, string(note))
}

func (runs history) find(key string) (Outcome, bool) {
	for _, r := range runs {
		if r.Key == key {
			return r.Outcome, true
		}
	}
	return Outcome{}, false
}

func (runs history) without(key string) history {
	return slices.DeleteFunc(slices.Clone(runs), func(r run) bool { return r.Key == key })
}

func (runs history) with(latest run) history {
	runs = append(runs.without(latest.Key), latest)
	return runs[max(len(runs)-maxRuns, 0):]
}
