package contents

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Prepare comes before the claim is created, and reports whether it is to be marked as unfilled. Prepare is then pending
// until no pod would start on the empty claim.
func (c *Claim) Prepare(ctx context.Context, h *kube.Handle) (isUnfilled bool, err error) {
	note, err := readCarried(ctx, h)
	_, isBrought := note.Claims[c.Name]
	switch {
	case err != nil, !isBrought && c.From == nil:
		return false, err
	case isBrought && c.Via == nil:
		return false, c.errNoCarrier()
	default:
		return true, c.clearUsers(ctx, h)
	}
}

// Open is pending until the claim has its files, and then removes its mark. [Finish] follows once all claims are open.
func (c *Claim) Open(ctx context.Context, h *kube.Handle) error {
	note, err := readCarried(ctx, h)
	if err != nil {
		return err
	}
	brought, isBrought := note.Claims[c.Name]
	_, cached, err := hooks.Get(ctx, attemptOf(h), c.blank())
	if err != nil || cached == nil || !isBrought && cached.Annotation(stored.ContentsAnnotation) == "" {
		return err
	}
	live, _, err := c.get(ctx, h)
	switch {
	case err != nil:
		return err
	case live.DeletionTimestamp != nil:
		return cmp.Or(RemoveJobs(ctx, h, c.Name), component.Pending("Terminating", "claim "+c.Name+" is being deleted"))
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
		note.Claims[c.Name], note.Complete = brought, false
		if err := carriedNote.Set(ctx, h, note); err != nil {
			return err
		}
	}
	return setMark(ctx, h, live, "")
}

// Finish forgets the backups of a migration.
func Finish(ctx context.Context, h *kube.Handle) error {
	return attemptOf(h).Entry().SetNote(ctx, stored.CarriedNote, "")
}

// Ready is the default Ready hook, but pending until [Finish] has been called.
func Ready(ctx context.Context, h *kube.Handle) error {
	note, err := readCarried(ctx, h)
	switch {
	case err != nil:
		return err
	case len(note.Claims) > 0:
		return component.Pending("Unfilled", "the claims of a migration have not been restored")
	default:
		return h.Ready(ctx)
	}
}

func (c existing) fill(ctx context.Context, h *kube.Handle, note *carried) (err error) {
	var pod corev1.PodTemplateSpec
	switch brought, isBrought := note.Claims[c.Name]; {
	case isBrought && c.Via == nil:
		return c.errNoCarrier()
	case isBrought:
		pod.Spec, err = c.Via.RestorePod(c.transfer(brought))
		err = check.Within("MigrateVia", err)
	case c.From == nil:
		return &failure{"Unfilled", fmt.Sprintf("claim %s has not been filled, and has no backup to be filled from any more: delete it, or %s", c.Name, keepAsItIs)}
	default:
		pod, err = c.From(c.Name)
	}
	if err != nil {
		return err
	}
	return c.run(ctx, h, fillTask, pod.Spec)
}

func (c *Claim) errNoCarrier() error {
	return component.Invalid("MigrateVia", "must be set, since the migration brings the files of claim %s", c.Name)
}
