package contents

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Prepare comes before the claim is created, and reports whether it is to be marked as unfilled. Prepare is then pending
// until no pod would start on the empty claim.
func (c *Claim) Prepare(ctx context.Context, h *kube.Handle) (isUnfilled bool, err error) {
	note, err := readCarried(ctx, h)
	switch _, isBrought := note[c.Name]; {
	case err != nil, !isBrought && c.From == nil:
		return false, err
	case isBrought && c.Via == nil:
		return false, c.errNoCarrier()
	case !isBrought && h.Recording(): // The note of a migration keeps the scope's pods off the claim too.
		err = h.SetNote(ctx, stored.FillingNote, c.Name)
	}
	if err == nil {
		_, err = c.clearUsers(ctx, h)
	}
	return true, err
}

// Open is pending until the claim has its files, and then removes its mark. [Finish] follows once all claims are open.
func (c *Claim) Open(ctx context.Context, h *kube.Handle) error {
	note, err := readCarried(ctx, h)
	if err != nil {
		return err
	}
	brought, isBrought := note[c.Name]
	_, cached, err := hooks.Get(ctx, attemptOf(h), c.blank())
	if err != nil || cached == nil || !isBrought && cached.Annotation(stored.ContentsAnnotation) == "" {
		return err
	}
	live, _, err := c.get(ctx, h)
	switch {
	case err != nil:
		return err
	case live.DeletionTimestamp != nil:
		return c.awaitDeletion(ctx, h, markOf(live) == stored.ContentsUnfilled || isBrought && brought.UID != live.UID)
	case markOf(live) == stored.ContentsCurrent, isBrought && brought.UID == live.UID:
	case markOf(live) == stored.ContentsUnfilled:
		if err := (existing{c, live}).fill(ctx, h, note); err != nil {
			return err
		}
	case isBrought:
		return &failure{"ClaimExists", fmt.Sprintf("claim %s exists already, and lacks the files that the migration brings: delete it to have it filled, or %s", c.Name, keepAsItIs)}
	}
	// The note changes first. Without its mark, the claim would look like one that was here before.
	if isBrought {
		brought.UID = live.UID
		note[c.Name] = brought
		if err := progressNote.Set(ctx, h, progress{}); err != nil {
			return err
		}
		if err := carriedNote.Set(ctx, h, note); err != nil {
			return err
		}
	}
	return setMark(ctx, h, live, "")
}

// awaitDeletion is always pending. It makes way only for a claim that lacks the application's files.
func (c *Claim) awaitDeletion(ctx context.Context, h *kube.Handle, makesWay bool) error {
	err := removeJobs(ctx, h, c.Name)
	var ended []corev1.Pod
	if err == nil && makesWay {
		ended, err = c.clearUsers(ctx, h)
	}
	if len(ended) > 0 {
		return pods.Pending("ClaimInUse", "pod "+ended[0].Name+" has ended, but keeps claim "+c.Name+" from being deleted: delete the pod")
	}
	return cmp.Or(err, component.Pending("Terminating", "claim "+c.Name+" is being deleted"))
}

// Finish forgets the notes about claims, all of which are open.
func Finish(ctx context.Context, h *kube.Handle) error {
	entry, notes := attemptOf(h).Entry(), []string{stored.CarriedNote, stored.LastBackupNote, stored.FillingNote}
	if e, err := entry.Get(ctx); err != nil || !slices.ContainsFunc(notes, func(key string) bool { return e.Notes[key] != "" }) {
		return err
	}
	return entry.Update(ctx, func(e *record.Entry) {
		for _, key := range notes {
			e.SetNote(key, "")
		}
	})
}

// Ready is the default Ready hook, but pending until [Finish] has been called.
func Ready(ctx context.Context, h *kube.Handle) error {
	switch note, err := readCarried(ctx, h); {
	case err != nil:
		return err
	case len(note) > 0:
		return component.Pending("Unfilled", "the claims of a migration have not been restored")
	default:
		return h.Ready(ctx)
	}
}

func (c existing) fill(ctx context.Context, h *kube.Handle, note carried) (err error) {
	var pod corev1.PodTemplateSpec
	switch brought, isBrought := note[c.Name]; {
	case isBrought && c.Via == nil:
		return c.errNoCarrier()
	case isBrought:
		pod.Spec, err = c.Via.RestorePod(c.transfer(brought))
		err = check.Within("MigrateVia", err)
	case c.From == nil:
		return &failure{"Unfilled", fmt.Sprintf("claim %s has not been filled, and has no backup to be filled from any more: delete it, or %s", c.Name, keepAsItIs)}
	default:
		pod, err = c.From.Pod(c.Name)
	}
	// A workload may have been created at the same time as the claim.
	if err == nil {
		err = c.stopUsers(ctx, attemptOf(h))
	}
	if err != nil {
		return err
	}
	return c.run(ctx, h, fillTask, pod.Spec)
}

func (c *Claim) errNoCarrier() error {
	return component.Invalid("MigrateVia", "must be set, since the migration brings the files of claim %s", c.Name)
}
