package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// beginUninstall is the first thing that Destroy does.
func (a *accounts) beginUninstall(ctx context.Context, h *kube.Handle) error {
	// After a migration, the accounts and the dependants are the destination's.
	migrated, err := a.declared.Observe(ctx, component.Migrated)
	if err != nil || migrated.Done || a.layout.policy.Keep == kube.KeepAlways {
		return err
	}
	if !a.values.ForceUninstall {
		if err := a.dependants.checkNotRequired(ctx, h); err != nil {
			return err
		}
	}
	// A provider's remove command may drop a database.
	if a.layout.policy.Keep != kube.KeepNever {
		return nil
	}
	return a.removeAll(ctx, h)
}

func (a *accounts) removeAll(ctx context.Context, h *kube.Handle) error {
	l, err := loadLedger(ctx, h)
	if err != nil {
		return err
	}
	// The accounts that an earlier uninstall has kept are known only by their credentials.
	stored, presence, err := a.layout.section(SectionAccounts).read(ctx, h)
	if err != nil {
		return err
	}
	providers := sets.KeySet(l)
	for path := range stored {
		if provider, isAccount := providerOf(path); isAccount && presence == kube.Ours {
			providers.Insert(provider)
		}
	}
	for _, provider := range sets.List(providers) {
		if h.Planning() {
			return component.Pending("Account", "the account at "+provider+" would be removed")
		}
		if err := a.remove(ctx, h, account{provider, l[provider]}); err != nil {
			return fmt.Errorf("removing the account at %s: %w", provider, err)
		}
		delete(l, provider)
		if err := l.save(ctx, h); err != nil {
			return err
		}
	}
	return nil
}

func (a *accounts) remove(ctx context.Context, h *kube.Handle, entered account) error {
	section, name := a.layout.section(SectionAccounts), entered.Provider
	stored, _, err := section.read(ctx, h)
	if err != nil {
		return err
	}
	err = a.runRemoval(ctx, h, entered)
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
	return section.write(ctx, h, stored)
}

func (a *accounts) runRemoval(ctx context.Context, h *kube.Handle, entered account) error {
	provider, err := a.releases.descriptors.provider(ctx, h, entered.Provider)
	if provider == nil || provider.Command(descriptor.RemoveAccount) == "" {
		return err
	}
	if a.values.Executor == nil {
		return component.Invalid("Executor", "must be set")
	}
	asked, err := a.askedFor(ctx, h)
	if err != nil {
		return err
	}
	// A tenant can edit the ledger, so it only chooses among the accounts that a descriptor has asked for.
	i := slices.IndexFunc(asked, entered.equals)
	if i < 0 {
		i = slices.IndexFunc(asked, func(other account) bool { return other.Provider == entered.Provider })
	}
	if i < 0 {
		return component.Terminal(errors.New("the application's descriptor asks for no such account: set ForceUninstall to leave it behind"))
	}
	_, err = a.runAtProvider(ctx, h, provider, descriptor.RemoveAccount, asked[i].Params)
	return err
}

// askedFor needs a registry only if the Deployment is gone, or has no evidence yet.
func (a *accounts) askedFor(ctx context.Context, h *kube.Handle) ([]account, error) {
	known, err := a.layout.evidence(ctx, h)
	if err != nil || known.exists() {
		return known.Accounts, err
	}
	d, err := a.releases.descriptors.find(ctx, h, nil)
	if err != nil {
		return nil, err
	}
	return accountsOf(d), nil
}
