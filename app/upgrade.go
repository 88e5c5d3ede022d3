package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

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
	old, err := u.oldVersion(ctx, h, r)
	if err != nil {
		return err
	}
	note, err := h.Note(ctx, stored.AppUpgradeNote)
	if err != nil {
		return err
	}
	switch {
	case h.Planning():
		return h.Apply(ctx, objects...)
	case old.IsZero():
		return u.settle(ctx, h, r, objects, note)
	}

	from, to := old.String(), r.Version.String()
	done := func(hook string) string { return hookNote(hook, from, to) }
	if note != done(descriptor.PreUpgrade) && note != done(descriptor.PostUpgrade) {
		// The end of an earlier upgrade must not pass for the end of this one.
		if strings.HasPrefix(note, descriptor.PostUpgrade) {
			if err := h.SetNote(ctx, stored.AppUpgradeNote, ""); err != nil {
				return err
			}
		}
		if err := u.preUpgrade(ctx, h, r, old); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", descriptor.PreUpgrade, from, to, err)
		}
		if err := noteHook(ctx, h, done(descriptor.PreUpgrade)); err != nil {
			return err
		}
	}
	if err := u.applyMarked(ctx, h, r, objects, from); err != nil {
		return err
	}
	if command := r.Command(descriptor.PostUpgrade); command != "" && note != done(descriptor.PostUpgrade) {
		if err := u.runHook(ctx, h, r.Version, nil, command, from, to); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", descriptor.PostUpgrade, from, to, err)
		}
	}
	if err := noteHook(ctx, h, done(descriptor.PostUpgrade)); err != nil {
		return err
	}
	return u.mark(ctx, h, r, "")
}

// hookNote says that a hook has succeeded.
func hookNote(hook, from, to string) string { return hook + " " + from + " " + to }

// noteHook stores a [hookNote]. A conflict that left the verb would start it again, and with it the script.
func noteHook(ctx context.Context, h *kube.Handle, note string) error {
	return apiclient.RetryOnConflict(func() error { return h.SetNote(ctx, stored.AppUpgradeNote, note) })
}

// settle applies a version that needs no upgrade, and calls off any that is unfinished.
func (u *upgrader) settle(ctx context.Context, h *kube.Handle, r *release, objects []kube.Desired, note string) error {
	marked, err := u.isMarked(ctx, h, r)
	if err != nil {
		return err
	}
	switch {
	case strings.HasPrefix(note, descriptor.PostUpgrade) && strings.HasSuffix(note, " "+r.Version.String()):
		err = h.Apply(ctx, objects...)
	case marked || strings.HasPrefix(note, descriptor.PreUpgrade):
		err = u.callOff(ctx, h, r, objects)
	default:
		// An upgrade whose version never got ready starts anew next time.
		if err = h.SetNote(ctx, stored.AppUpgradeNote, ""); err == nil {
			err = h.Apply(ctx, objects...)
		}
	}
	if err != nil {
		return err
	}
	return u.mark(ctx, h, r, "")
}

// callOff ends what a pre-upgrade script has begun. That may have set a flag for which the start script waits, and
// which only a post-upgrade script clears. Given the same version twice, that script has nothing to migrate.
func (u *upgrader) callOff(ctx context.Context, h *kube.Handle, r *release, objects []kube.Desired) error {
	version := r.Version.String()
	// The mark comes first, since the note may be all that tells of the upgrade.
	if err := u.mark(ctx, h, r, version); err != nil {
		return err
	}
	if err := h.SetNote(ctx, stored.AppUpgradeNote, ""); err != nil {
		return err
	}
	if err := u.applyMarked(ctx, h, r, objects, version); err != nil {
		return err
	}
	if command := r.Command(descriptor.PostUpgrade); command != "" {
		if err := u.runHook(ctx, h, r.Version, nil, command, version, version); isPending(err) {
			return err
		} else if err != nil && !u.force {
			return fmt.Errorf("%s of %s, to end an unfinished upgrade (ForceUpgrade goes on without it): %w", descriptor.PostUpgrade, version, err)
		}
	}
	return noteHook(ctx, h, hookNote(descriptor.PostUpgrade, version, version))
}

func (u *upgrader) applyMarked(ctx context.Context, h *kube.Handle, r *release, objects []kube.Desired, from string) error {
	if err := u.mark(ctx, h, r, from); err != nil {
		return err
	}
	// Again, for a Deployment that the apply has created.
	return cmp.Or(h.Apply(ctx, objects...), u.mark(ctx, h, r, from))
}

// oldVersion returns the version from which the hooks upgrade, or zero if there are none to run. A tenant can edit
// the registration, so the Deployment has the last word.
func (u *upgrader) oldVersion(ctx context.Context, h *kube.Handle, r *release) (Version, error) {
	installed, err := u.layout.installed(ctx, h, u.layout.name)
	if err != nil {
		return Version{}, err
	}
	live := deploymentNamed(u.layout.name)
	if _, err := h.Get(ctx, live); err != nil {
		return Version{}, err
	}
	marked, running := live.Annotations[stored.AppUpgradeAnnotation], live.Spec.Template.Labels[stored.AppVersionLabel]
	old, err := ParseVersion(cmp.Or(marked, running))
	switch awaitsPostUpgrade := err == nil && marked != "" && running == r.Version.String(); {
	case awaitsPostUpgrade:
	case !r.Replaces(installed):
		return Version{}, nil
	case err != nil || !evidenceOn(live).exists(): // A patch can take the label off.
		return installed.Version, nil
	}
	if old.Compare(r.Version) == 0 {
		return Version{}, nil
	}
	return old, nil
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
		// The new version is applied only after its script has run.
		if u.force || err == nil && running.Compare(r.Version) == 0 {
			return nil
		}
		return component.Terminal(errors.New("the Deployment no longer runs the old version: go back to that version first, or set ForceUpgrade"))
	}
	// Three commands, so that no shell comes between the caller and the script.
	err = u.runHook(ctx, h, running, r.preUpgrade, "dd", "of="+pod.PreUpgradeCopy)
	if isPending(err) && u.force {
		return nil
	}
	if err == nil {
		err = u.runHook(ctx, h, running, nil, "chmod", "700", pod.PreUpgradeCopy)
	}
	// Before the script, which may set its flag and then fail.
	if err == nil {
		err = u.mark(ctx, h, r, from.String())
	}
	if err == nil {
		err = u.runHook(ctx, h, running, nil, pod.PreUpgradeCopy, from.String(), r.Version.String())
	}
	return err
}

// runHook needs no ready pod: a new version may well wait for its post-upgrade script before it gets ready.
func (u *upgrader) runHook(ctx context.Context, h *kube.Handle, version Version, stdin []byte, args ...string) error {
	command := u.layout.commandIn(u.layout.name, args...)
	command.Labels[stored.AppVersionLabel], command.AllowUnready, command.Stdin = version.String(), true, stdin
	resume := runstate.PauseLimit(ctx)
	_, err := u.executor.Exec(ctx, command)
	resume()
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
