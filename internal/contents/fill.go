package contents

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Brought returns the names of the claims for which a migration has a snapshot. A tenant can add to them.
func Brought(ctx context.Context, h *kube.Handle) ([]string, error) {
	note, err := readCarried(ctx, h)
	return slices.Sorted(maps.Keys(note.Claims)), err
}

// Prepare comes before a claim is created, and reports whether that is to be marked as unfilled. It is then pending
// until no pod would start on the empty claim.
func (m *Mover) Prepare(ctx context.Context, h *kube.Handle, claim string) (unfilled bool, err error) {
	note, err := readCarried(ctx, h)
	_, isBrought := note.Claims[claim]
	switch {
	case err != nil, !isBrought && m.From == nil:
		return false, err
	case isBrought && m.Via == nil:
		return false, errNoRepository(claim)
	default:
		return true, m.clearUsers(ctx, h, claim)
	}
}

// Open is pending until the claim has its files, and then removes its mark. [Finish] follows once all claims are open.
func (m *Mover) Open(ctx context.Context, h *kube.Handle, claim *corev1.PersistentVolumeClaim) error {
	if claim.DeletionTimestamp != nil {
		return cmp.Or(RemoveJobs(ctx, h, claim.Name), component.Pending("Terminating", "claim "+claim.Name+" is being deleted"))
	}
	note, err := readCarried(ctx, h)
	if err != nil {
		return err
	}
	brought, isBrought := note.Claims[claim.Name]
	switch mark := markOf(claim); {
	case mark == stored.ContentsCurrent, isBrought && brought.Claim == claim.UID:
	case mark == stored.ContentsUnfilled:
		if err := m.fill(ctx, h, claim, note); err != nil {
			return err
		}
	case isBrought:
		return &failure{"ClaimExists", fmt.Sprintf("claim %s exists already, and lacks the files that the migration brings: delete it to have it filled, or %s",
			claim.Name, keepAsItIs)}
	}
	// The note changes first. Without its mark, the claim would look like one that was here before.
	if note.Complete = false; isBrought {
		brought.Claim = claim.UID
		note.Claims[claim.Name] = brought
		if err := carriedNote.Set(ctx, h, note); err != nil {
			return err
		}
	}
	return setMark(ctx, h, claim, "")
}

// Finish forgets the snapshots of a migration.
func Finish(ctx context.Context, h *kube.Handle) error {
	if !h.Recording() {
		return nil
	}
	return h.SetNote(ctx, stored.CarriedNote, "")
}

// Ready is pending until [Finish] has been called.
func Ready(ctx context.Context, h *kube.Handle) error {
	if names, err := Brought(ctx, h); err != nil || len(names) == 0 {
		return err
	}
	return component.Pending("Unfilled", "the files of a migration have not been restored")
}

func (m *Mover) fill(ctx context.Context, h *kube.Handle, live *corev1.PersistentVolumeClaim, note *carried) error {
	source, claim := m.From, live.Name
	if brought, isBrought := note.Claims[claim]; isBrought {
		if m.Via == nil {
			return errNoRepository(claim)
		}
		source = new(m.sourceOf(claim, brought))
	}
	if source == nil {
		return &failure{"Unfilled", fmt.Sprintf("claim %s has not been filled: set FromBackup again, delete the claim, or %s", claim, keepAsItIs)}
	}
	pod, err := source.Pod(claim)
	if err != nil {
		return err
	}
	return m.run(ctx, h, fillTask, live, &pod.Spec)
}

func errNoRepository(claim string) error {
	return component.Invalid("MigrateVia", "must be set, since the migration brings the files of claim %s", claim)
}
