package app

import (
	"context"

	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

const accountsNote stored.Note[ledger] = stored.AppAccountsNote

// ledger has the Params of each account that may exist, by provider. An account is entered before it is
// created, so that an uninstall also finds one whose credentials a crash has lost.
type ledger map[string][]string

func loadLedger(ctx context.Context, h *kube.Handle) (ledger, error) {
	l, err := accountsNote.Get(ctx, h)
	if l == nil {
		l = ledger{}
	}
	return l, err
}

// save stores an empty ledger too, as records have it.
func (l ledger) save(ctx context.Context, h *kube.Handle) error {
	note, err := accountsNote.Encode(l)
	if err != nil {
		return err
	}
	return h.SetNote(ctx, stored.AppAccountsNote, note)
}
