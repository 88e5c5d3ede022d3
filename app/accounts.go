package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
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

func accountFolder(provider string) string { return "sa-" + provider + "/" }

func hasAccount(stored entries, provider string) bool {
	return len(withoutPrefix(stored, accountFolder(provider))) > 0
}

func (a *App) declareAccounts() *kube.Component {
	accounts := a.section(SectionAccounts)
	return a.scope.Declare(kube.Definition{
		Name:    a.partName("accounts"),
		Objects: []kube.Desired{accounts.desired(nil)},
		Deploy:  func(ctx context.Context, h *kube.Handle) error { return a.createAccounts(ctx, h, nil) },
		Restore: a.createAccounts,
		Ready:   a.accountsStored,
		Destroy: a.beginUninstall,
		Export: func(ctx context.Context, h *kube.Handle) (kube.Data, error) {
			stored, presence, err := accounts.read(ctx, h)
			if presence != kube.Ours {
				return nil, err
			}
			return stored, err
		},
		CheckRestore: func(ctx context.Context, h *kube.Handle, restored kube.Data) error {
			return accounts.checkRestore(ctx, h, restored)
		},
	})
}

// wantedAccounts returns the accounts whose provider is installed or required.
func (a *App) wantedAccounts(ctx context.Context, h *kube.Handle) ([]ServiceAccount, error) {
	r, err := a.resolve(ctx, h, nil)
	if err != nil {
		return nil, err
	}
	var wanted []ServiceAccount
	for _, account := range r.accounts(appAccount) {
		provider, err := a.sectionOf(account.Type, SectionRegistration).descriptor(ctx, h)
		if err != nil {
			return nil, err
		}
		if provider != nil || slices.Contains(r.required(), account.Type) {
			wanted = append(wanted, account)
		}
	}
	return wanted, nil
}

func (a *App) createAccounts(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	// Here, since pruning takes this part first.
	if err := a.guardAgainstPruning(ctx, h); err != nil {
		return err
	}
	wanted, err := a.wantedAccounts(ctx, h)
	if err != nil {
		return err
	}
	accounts := a.section(SectionAccounts)
	stored, _, err := accounts.read(ctx, h)
	if err != nil {
		return err
	}
	if maps.Copy(stored, restored); len(wanted) == 0 && len(stored) == 0 {
		return nil
	}
	// Even if empty: no command may run before it is known that its result can be stored.
	if err := accounts.write(ctx, h, stored); err != nil {
		return err
	}
	if err := a.enterAccounts(ctx, h, wanted, stored); err != nil {
		return err
	}
	for _, account := range wanted {
		if hasAccount(stored, account.Type) {
			continue
		}
		if h.Planning() {
			return component.Pending("NoAccount", "an account at "+account.Type+" would be created")
		}
		credentials, err := a.createAccount(ctx, h, account)
		if err != nil {
			return fmt.Errorf("creating the account at %s: %w", account.Type, err)
		}
		maps.Copy(stored, credentials)
		if err := accounts.write(ctx, h, stored); err != nil {
			return err
		}
	}
	return nil
}

// enterAccounts keeps the Params with which a stored account was made, since its removal needs the same.
func (a *App) enterAccounts(ctx context.Context, h *kube.Handle, wanted []ServiceAccount, stored entries) error {
	l, err := loadLedger(ctx, h)
	if err != nil {
		return err
	}
	for _, account := range wanted {
		if _, entered := l[account.Type]; !entered || !hasAccount(stored, account.Type) {
			l[account.Type] = account.Params
		}
	}
	if err := h.MarkExternal(ctx); err != nil {
		return err
	}
	return l.save(ctx, h)
}

func (a *App) createAccount(ctx context.Context, h *kube.Handle, account ServiceAccount) (entries, error) {
	provider, err := a.sectionOf(account.Type, SectionRegistration).descriptor(ctx, h)
	switch {
	case err != nil:
		return nil, err
	case provider == nil:
		return nil, component.Pending("DependencyMissing", account.Type+" is not installed")
	case provider.command(createAccountCommand) == "":
		return nil, component.Terminal(errors.New("the provider's descriptor has no command " + createAccountCommand))
	}
	output, err := a.runAtProvider(ctx, h, provider, createAccountCommand, account.Params)
	if err != nil {
		return nil, err
	}
	credentials := entries{}
	for line := range strings.Lines(string(output)) {
		// Other lines are passed over: the account exists by now, and a refusal would lose it.
		key, value, found := strings.Cut(line, ":")
		if key = strings.TrimSpace(key); found && validation.IsConfigMapKey(key) == nil && validation.IsConfigMapKey("sa-"+account.Type+"."+key) == nil {
			credentials[accountFolder(account.Type)+key] = []byte(strings.TrimSpace(value))
		}
	}
	if len(credentials) == 0 {
		return nil, component.Terminal(errors.New(`the command printed no line of the form "key: value"`))
	}
	return credentials, nil
}

func (a *App) runAtProvider(ctx context.Context, h *kube.Handle, provider *Descriptor, name string, params []string) ([]byte, error) {
	if err := h.Healthy(ctx, deploymentNamed(provider.SimpleName())); err != nil {
		return nil, err
	}
	command := a.commandIn(provider.SimpleName(), slices.Concat([]string{provider.command(name)}, params, []string{a.name})...)
	command.Sensitive = name == createAccountCommand
	return a.values.Executor.Exec(ctx, command)
}

// accountsStored asks only for the accounts at required providers. A Deploy that succeeds has stored those at the
// optional providers that it saw, and only another Deploy would create one at a provider that was installed since.
func (a *App) accountsStored(ctx context.Context, h *kube.Handle) error {
	r, err := a.resolve(ctx, h, nil)
	if err != nil {
		return err
	}
	stored, _, err := a.section(SectionAccounts).read(ctx, h)
	for _, account := range r.accounts(appAccount) {
		if err == nil && slices.Contains(r.required(), account.Type) && !hasAccount(stored, account.Type) {
			err = component.Pending("NoAccount", "the account at "+account.Type+" has not been created")
		}
	}
	return err
}

// beginUninstall is the first thing that Destroy does.
func (a *App) beginUninstall(ctx context.Context, h *kube.Handle) error {
	// After a migration, the accounts and the dependants are the destination's.
	migrated, err := a.accounts.Observe(ctx, component.Migrated)
	if err != nil || migrated.Done || a.values.Policy.Keep == kube.KeepAlways {
		return err
	}
	if !a.values.ForceUninstall {
		if err := a.checkNotRequired(ctx, h); err != nil {
			return err
		}
	}
	l, err := loadLedger(ctx, h)
	if err != nil {
		return err
	}
	for _, provider := range slices.Sorted(maps.Keys(l)) {
		if h.Planning() {
			return component.Pending("Account", "the account at "+provider+" would be removed")
		}
		if err := a.removeAccount(ctx, h, provider, l[provider]); err != nil {
			return fmt.Errorf("removing the account at %s: %w", provider, err)
		}
		delete(l, provider)
		if err := l.save(ctx, h); err != nil {
			return err
		}
	}
	return nil
}

func (a *App) removeAccount(ctx context.Context, h *kube.Handle, name string, params []string) error {
	accounts := a.section(SectionAccounts)
	stored, _, err := accounts.read(ctx, h)
	if err != nil {
		return err
	}
	provider, err := a.sectionOf(name, SectionRegistration).descriptor(ctx, h)
	switch {
	case err != nil, provider == nil, provider.command(removeAccountCommand) == "":
	case a.values.Executor == nil:
		err = component.Invalid("Executor", "must be set")
	default:
		_, err = a.runAtProvider(ctx, h, provider, removeAccountCommand, params)
	}
	// Without credentials the account may never have been made, so that the command has a right to fail.
	if known := hasAccount(stored, name); err != nil && (a.values.ForceUninstall || !known && !isPending(err)) {
		logr.FromContextOrDiscard(ctx).Info("Leaving an account behind", "provider", name, "cause", a.scope.Redact(err.Error()))
	} else if err != nil {
		return err
	}
	if !hasAccount(stored, name) {
		return nil
	}
	// If the uninstall is called off, the next Deploy must find the account missing.
	maps.DeleteFunc(stored, func(path string, _ []byte) bool { return strings.HasPrefix(path, accountFolder(name)) })
	return accounts.write(ctx, h, stored)
}
