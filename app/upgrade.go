package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	old, err := u.oldVersion(ctx, h, r)
	if err != nil {
		return err
	}
	note, err := h.Note(ctx, stored.AppUpgradeNote)
	if err != nil {
		return err
	}
	if old.IsZero() || h.Planning() {
		// An upgrade that was called off starts anew next time.
		if !strings.HasSuffix(note, " "+r.Version.String()) {
			if err := h.SetNote(ctx, stored.AppUpgradeNote, ""); err != nil {
				return err
			}
		}
		if err := h.Apply(ctx, objects...); err != nil {
			return err
		}
		return u.mark(ctx, h, "")
	}

	from, to := old.String(), r.Version.String()
	done := func(hook string) string { return hook + " " + from + " " + to }
	if note != done(descriptor.PreUpgrade) && note != done(descriptor.PostUpgrade) {
		if err := u.preUpgrade(ctx, h, r, old); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", descriptor.PreUpgrade, from, to, err)
		}
		if err := h.SetNote(ctx, stored.AppUpgradeNote, done(descriptor.PreUpgrade)); err != nil {
			return err
		}
	}
	if err := u.mark(ctx, h, from); err != nil {
		return err
	}
	// Again, for a Deployment that the apply has created.
	if err := cmp.Or(h.Apply(ctx, objects...), u.mark(ctx, h, from)); err != nil {
		return err
	}
	if command := r.Command(descriptor.PostUpgrade); command != "" && note != done(descriptor.PostUpgrade) {
		if err := u.runHook(ctx, h, r.Version, nil, command, from, to); err != nil {
			return fmt.Errorf("%s from %s to %s: %w", descriptor.PostUpgrade, from, to, err)
		}
	}
	if err := h.SetNote(ctx, stored.AppUpgradeNote, done(descriptor.PostUpgrade)); err != nil {
		return err
	}
	return u.mark(ctx, h, "")
}

// oldVersion returns the version from which the hooks upgrade, or zero if there are none to run. A tenant can edit
// the registration, so the Deployment has the last word.
func (u *upgrader) oldVersion(ctx context.Context, h *kube.Handle, r *release) (Version, error) {
	installed, err := u.layout.installed(ctx, h, u.layout.name)
	if err != nil || !r.Replaces(installed) {
		return Version{}, err
	}
	live := deploymentNamed(u.layout.name)
	if _, err := h.Get(ctx, live); err != nil || !evidenceOn(live).exists() {
		return installed.Version, err
	}
	old, err := ParseVersion(cmp.Or(live.Annotations[stored.AppUpgradeAnnotation], live.Spec.Template.Labels[stored.AppVersionLabel]))
	if err != nil {
		return installed.Version, nil // A patch has taken the label off.
	}
	if old.Compare(r.Version) == 0 {
		return Version{}, nil
	}
	return old, nil
}

// mark notes on the Deployment the version that it is being upgraded from. An empty one ends the upgrade.
func (u *upgrader) mark(ctx context.Context, h *kube.Handle, from string) error {
	live := deploymentNamed(u.layout.name)
	if presence, err := h.Get(ctx, live); presence != kube.Ours || h.Planning() || live.Annotations[stored.AppUpgradeAnnotation] == from {
		return err
	}
	return h.Patch(ctx, live, func() {
		if delete(live.Annotations, stored.AppUpgradeAnnotation); from != "" {
			metav1.SetMetaDataAnnotation(&live.ObjectMeta, stored.AppUpgradeAnnotation, from)
		}
	})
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
