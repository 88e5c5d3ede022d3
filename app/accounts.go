package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

func accountFolder(provider string) string { return "sa-" + provider + "/" }

// providerOf reverses accountFolder, for a path in that folder.
func providerOf(path string) (provider string, isAccount bool) {
	folder, _, isBelow := strings.Cut(path, "/")
	provider, isAccount = strings.CutPrefix(folder, "sa-")
	return provider, isAccount && isBelow
}

func hasAccount(stored settings.Entries, provider string) bool {
	return len(withoutPrefix(stored, accountFolder(provider))) > 0
}

// accounts is the part with the credentials that other applications have given out.
type accounts struct {
	scope      *kube.Scope
	layout     *layout
	values     *Values
	releases   *resolver
	dependants *dependantGuard
	// declared is set by declare.
	declared *kube.Component
	// unstored has the credentials whose write has met a conflict, for the attempt that follows.
	unstored atomic.Pointer[settings.Entries]
}

func (a *accounts) declare() *kube.Component {
	section := a.layout.section(SectionAccounts)
	a.declared = a.scope.Declare(kube.Definition{
		Name:    a.layout.partName("accounts"),
		Objects: []kube.Desired{section.desired(nil)},
		Deploy:  func(ctx context.Context, h *kube.Handle) error { return a.createAll(ctx, h, nil) },
		Restore: a.createAll,
		Ready:   a.stored,
		Destroy: a.beginUninstall,
		// The record knows the dependants too, and waits for this hook if there are accounts.
		OptionalDestroy: true,
		Export: func(ctx context.Context, h *kube.Handle) (kube.Data, error) {
			stored, presence, err := section.read(ctx, h)
			if presence != kube.Ours {
				return nil, err
			}
			return stored, err
		},
		CheckRestore: func(ctx context.Context, h *kube.Handle, restored kube.Data) error {
			return section.checkRestore(ctx, h, restored)
		},
	})
	return a.declared
}

// wanted returns the accounts whose provider is installed or required.
func (a *accounts) wanted(ctx context.Context, h *kube.Handle) ([]descriptor.ServiceAccount, error) {
	r, err := a.releases.resolve(ctx, h, nil)
	if err != nil {
		return nil, err
	}
	var wanted []descriptor.ServiceAccount
	for _, account := range r.Accounts(descriptor.AppAccount) {
		provider, err := a.layout.installed(ctx, h, account.Type)
		if err != nil {
			return nil, err
		}
		if provider != nil || slices.Contains(r.Required(), account.Type) {
			wanted = append(wanted, account)
		}
	}
	return wanted, nil
}

func (a *accounts) createAll(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	// Here, since pruning takes this part first.
	if err := a.dependants.guardAgainstPruning(ctx, h); err != nil {
		return err
	}
	wanted, err := a.wanted(ctx, h)
	if err != nil {
		return err
	}
	section := a.layout.section(SectionAccounts)
	stored, _, err := section.read(ctx, h)
	if err != nil {
		return err
	}
	if maps.Copy(stored, restored); len(wanted) == 0 && len(stored) == 0 {
		return nil
	}
	// Even if empty: no command may run before it is known that its result can be stored.
	if err := section.write(ctx, h, stored); err != nil {
		return err
	}
	if err := a.enter(ctx, h, wanted, stored); err != nil {
		return err
	}
	for _, account := range wanted {
		if hasAccount(stored, account.Type) {
			continue
		}
		if h.Planning() {
			return component.Pending("NoAccount", "an account at "+account.Type+" would be created")
		}
		if err := a.add(ctx, h, account, stored); err != nil {
			return err
		}
	}
	return nil
}

// add creates an account, and stores its credentials with the others. The provider prints them only once.
func (a *accounts) add(ctx context.Context, h *kube.Handle, account descriptor.ServiceAccount, stored settings.Entries) error {
	credentials := a.unstored.Swap(nil)
	if credentials == nil || !hasAccount(*credentials, account.Type) {
		created, err := a.create(ctx, h, account)
		if err != nil {
			return fmt.Errorf("creating the account at %s: %w", account.Type, err)
		}
		credentials = &created
	}
	maps.Copy(stored, *credentials)
	err := a.layout.section(SectionAccounts).write(ctx, h, stored)
	if errors.Is(err, apiclient.ErrConflict) {
		a.unstored.Store(credentials)
	}
	return err
}

// enter keeps the Params with which a stored account was made, since its removal needs the same.
func (a *accounts) enter(ctx context.Context, h *kube.Handle, wanted []descriptor.ServiceAccount, stored settings.Entries) error {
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

func (a *accounts) create(ctx context.Context, h *kube.Handle, account descriptor.ServiceAccount) (settings.Entries, error) {
	provider, err := a.releases.descriptors.provider(ctx, h, account.Type)
	switch {
	case err != nil:
		return nil, err
	case provider == nil:
		return nil, component.Pending("DependencyMissing", account.Type+" is not installed")
	case provider.Command(descriptor.CreateAccount) == "":
		return nil, component.Terminal(errors.New("the provider's descriptor has no command " + descriptor.CreateAccount))
	}
	output, err := a.runAtProvider(ctx, h, provider, descriptor.CreateAccount, account.Params)
	if err != nil {
		return nil, err
	}
	credentials := settings.Entries{}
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

func (a *accounts) runAtProvider(ctx context.Context, h *kube.Handle, provider *descriptor.Descriptor, name string, params []string) ([]byte, error) {
	if err := h.Healthy(ctx, deploymentNamed(provider.SimpleName())); err != nil {
		return nil, err
	}
	command := a.layout.commandIn(provider.SimpleName(), slices.Concat([]string{provider.Command(name)}, params, []string{a.layout.name})...)
	command.Sensitive = name == descriptor.CreateAccount
	defer runstate.PauseLimit(ctx)()
	return a.values.Executor.Exec(ctx, command)
}

// stored asks only for the accounts at required providers. A Deploy that succeeds has stored those at the
// optional providers that it saw, and only another Deploy would create one at a provider that was installed since.
func (a *accounts) stored(ctx context.Context, h *kube.Handle) error {
	r, err := a.releases.resolve(ctx, h, nil)
	if err != nil {
		return err
	}
	stored, _, err := a.layout.section(SectionAccounts).read(ctx, h)
	for _, account := range r.Accounts(descriptor.AppAccount) {
		if err == nil && slices.Contains(r.Required(), account.Type) && !hasAccount(stored, account.Type) {
			err = component.Pending("NoAccount", "the account at "+account.Type+" has not been created")
		}
	}
	return err
}
