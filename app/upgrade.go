package app

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/kube"
)

const (
	// upgradeNote is "<the last hook that has succeeded> <old version> <new version>".
	upgradeNote = "upgrade"
	// scriptCopy is where the new image's script is put in the old pod.
	scriptCopy = "/tmp/deploykit-pre-upgrade"
)

func preUpgradeScript(d *Descriptor) string {
	if command := d.command(preUpgradeCommand); command != "" {
		return path.Join("/", command)
	}
	return ""
}

func isUpgrade(installed, wanted *Descriptor) bool {
	return installed != nil && installed.Version.Compare(wanted.Version) != 0
}

func (a *App) checkSuccession(installed, wanted *Descriptor) error {
	switch {
	case installed == nil:
		return nil
	case installed.Name != wanted.Name && !a.values.AllowNamespaceChange:
		return component.Invalid("Name", "%s is installed, and %s may be another application: set AllowNamespaceChange if it is the same", installed.Name, wanted.Name)
	case wanted.Version.Compare(installed.Version) < 0 && !a.values.ForceUpgrade:
		return component.Invalid("Version", "%s is a downgrade from %s, which needs ForceUpgrade", wanted.Version, installed.Version)
	default:
		return nil
	}
}

// rollOut applies the objects, between the hooks if that is an upgrade. The old version stays registered
// until all is ready, so that is how any pass knows.
func (a *App) rollOut(ctx context.Context, h *kube.Handle, r *release, objects []kube.Desired) error {
	installed, err := a.installed(ctx, h)
	if err != nil {
		return err
	}
	note, err := h.Note(ctx, upgradeNote)
	if err != nil {
		return err
	}
	if !isUpgrade(installed, r.Descriptor) || h.Planning() {
		// An upgrade that was called off starts anew next time.
		if !strings.HasSuffix(note, " "+r.Version.String()) {
			if err := h.SetNote(ctx, upgradeNote, ""); err != nil {
				return err
			}
		}
		return h.Apply(ctx, objects...)
	}

	from, to := installed.Version.String(), r.Version.String()
	done := func(hook string) string { return hook + " " + from + " " + to }
	if note != done(preUpgradeCommand) && note != done(postUpgradeCommand) {
		if err := a.preUpgrade(ctx, h, r, installed.Version); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", preUpgradeCommand, from, to, err)
		}
		if err := h.SetNote(ctx, upgradeNote, done(preUpgradeCommand)); err != nil {
			return err
		}
	}
	if err := h.Apply(ctx, objects...); err != nil || note == done(postUpgradeCommand) {
		return err
	}
	if command := r.command(postUpgradeCommand); command != "" {
		if err := a.runHook(ctx, h, r.Version, nil, command, from, to); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", postUpgradeCommand, from, to, err)
		}
	}
	return h.SetNote(ctx, upgradeNote, done(postUpgradeCommand))
}

func (a *App) preUpgrade(ctx context.Context, h *kube.Handle, r *release, from Version) error {
	if r.preUpgrade == nil {
		return nil
	}
	live := deploymentNamed(a.name)
	if _, err := h.Get(ctx, live); err != nil {
		return err
	}
	running, err := ParseVersion(live.Spec.Template.Labels[versionLabel])
	if err != nil || running.Compare(from) != 0 {
		if a.values.ForceUpgrade {
			return nil
		}
		return component.Terminal(errors.New("the Deployment no longer runs the old version: go back to that version first, or set ForceUpgrade"))
	}
	// Three commands, so that no shell comes between the caller and the script.
	err = a.runHook(ctx, h, running, r.preUpgrade, "dd", "of="+scriptCopy)
	if isPending(err) && a.values.ForceUpgrade {
		return nil
	}
	if err == nil {
		err = a.runHook(ctx, h, running, nil, "chmod", "700", scriptCopy)
	}
	if err == nil {
		err = a.runHook(ctx, h, running, nil, scriptCopy, from.String(), r.Version.String())
	}
	return err
}

// runHook needs no ready pod: a new version may well wait for its post-upgrade script before it gets ready.
func (a *App) runHook(ctx context.Context, h *kube.Handle, version Version, stdin []byte, args ...string) error {
	command := a.commandIn(a.name, args...)
	command.Labels[versionLabel], command.AllowUnready, command.Stdin = version.String(), true, stdin
	_, err := a.values.Executor.Exec(ctx, command)
	if !isPending(err) {
		return err
	}
	// The Deployment knows better why there is no pod.
	if cause, ok := errors.AsType[*component.PendingError](h.Healthy(ctx, deploymentNamed(a.name))); ok {
		cause.RetryAfter = pods.Retry
		return cause
	}
	return err
}
