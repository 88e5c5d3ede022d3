package app

import (
	"context"
	"encoding/json"

	"github.com/deploykit/deploykit/kube"
)

// accountsNote holds a ledger.
const accountsNote = "accounts"

// ledger has the Params of each account that may exist, by provider. An account is entered before it is
// created, so that an uninstall needs no descriptor, and also finds one whose credentials a crash has lost.
type ledger map[string][]string

func loadLedger(ctx context.Context, h *kube.Handle) (ledger, error) {
	l := ledger{}
	note, err := h.Note(ctx, accountsNote)
	if err == nil && note != "" {
		err = json.Unmarshal([]byte(note), &l)
	}
	return l, err
}

func (l ledger) save(ctx context.Context, h *kube.Handle) error {
	note, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return h.SetNote(ctx, accountsNote, string(note))
}
