package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// scriptCopy is where the new image's script is put in the old pod.
const scriptCopy = "/tmp/deploykit-pre-upgrade"

// upgrader runs an application's upgrade hooks around the change of its objects.
type upgrader struct {
	layout   *layout
	executor Executor
	// force is [Values.ForceUpgrade].
	force bool
}

// rollOut applies the objects, between the hooks if that is an upgrade. The old version stays registered
// until all is ready, so that is how any pass knows.
func (u *upgrader) rollOut(ctx context.Context, h *kube.Handle, r *release, objects []kube.Desired) error {
	installed, err := u.layout.installed(ctx, h, u.layout.name)
	if err != nil {
		return err
	}
	note, err := h.Note(ctx, stored.AppUpgradeNote)
	if err != nil {
		return err
	}
	if !r.Replaces(installed) || h.Planning() {
		// An upgrade that was called off starts anew next time.
		if !strings.HasSuffix(note, " "+r.Version.String()) {
			if err := h.SetNote(ctx, stored.AppUpgradeNote, ""); err != nil {
				return err
			}
		}
		return h.Apply(ctx, objects...)
	}

	from, to := installed.Version.String(), r.Version.String()
	done := func(hook string) string { return hook + " " + from + " " + to }
	if note != done(descriptor.PreUpgrade) && note != done(descriptor.PostUpgrade) {
		if err := u.preUpgrade(ctx, h, r, installed.Version); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", descriptor.PreUpgrade, from, to, err)
		}
		if err := h.SetNote(ctx, stored.AppUpgradeNote, done(descriptor.PreUpgrade)); err != nil {
			return err
		}
	}
	if err := h.Apply(ctx, objects...); err != nil || note == done(descriptor.PostUpgrade) {
		return err
	}
	if command := r.Command(descriptor.PostUpgrade); command != "" {
		if err := u.runHook(ctx, h, r.Version, nil, command, from, to); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", descriptor.PostUpgrade, from, to, err)
		}
	}
	return h.SetNote(ctx, stored.AppUpgradeNote, done(descriptor.PostUpgrade))
}

func (u *upgrader) preUpgrade(ctx context.Context, h *kube.Handle, r *release, from Version) error {
	if r.preUpgrade == nil {
		return nil
	}
	live := deploymentNamed(u.layout.name)
	if _, err := h.Get(ctx, live); err != nil {
		return err
	}
	running, err := descriptor.ParseVersion(live.Spec.Template.Labels[stored.AppVersionLabel])
	if err != nil || running.Compare(from) != 0 {
		if u.force {
			return nil
		}
		return component.Terminal(errors.New("the Deployment no longer runs the old version: go back to that version first, or set ForceUpgrade"))
	}
	// Three commands, so that no shell comes between the caller and the script.
	err = u.runHook(ctx, h, running, r.preUpgrade, "dd", "of="+scriptCopy)
	if isPending(err) && u.force {
		return nil
	}
	if err == nil {
		err = u.runHook(ctx, h, running, nil, "chmod", "700", scriptCopy)
	}
	if err == nil {
		err = u.runHook(ctx, h, running, nil, scriptCopy, from.String(), r.Version.String())
	}
	return err
}

// runHook needs no ready pod: a new version may well wait for its post-upgrade script before it gets ready.
func (u *upgrader) runHook(ctx context.Context, h *kube.Handle, version Version, stdin []byte, args ...string) error {
	command := u.layout.commandIn(u.layout.name, args...)
	command.Labels[stored.AppVersionLabel], command.AllowUnready, command.Stdin = version.String(), true, stdin
	_, err := u.executor.Exec(ctx, command)
	if !isPending(err) {
		return err
	}
	// The Deployment knows better why there is no pod.
	if cause, ok := component.AsPending(h.Healthy(ctx, deploymentNamed(u.layout.name))); ok {
		cause.RetryAfter = pods.Retry
		return cause
	}
	return err
}
