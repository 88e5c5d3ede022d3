package contents

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/restic"
)

// Claim is a claim, and the mover for it.
type Claim struct {
	*corev1.PersistentVolumeClaim
	Mover *Mover
}

// BackUp is pending until each of the claims has its last snapshot. Once they have, it does not call list.
func BackUp(ctx context.Context, h *kube.Handle, list func() ([]Claim, error)) error {
	note, err := readCarried(ctx, h)
	if err == nil && !note.Complete {
		err = backUpAll(ctx, h, note, list)
	}
	if err != nil {
		return err
	}
	return RemoveJobs(ctx, h, "")
}

func backUpAll(ctx context.Context, h *kube.Handle, note *carried, list func() ([]Claim, error)) error {
	claims, err := list()
	if err != nil {
		return err
	}
	claims = slices.DeleteFunc(claims, note.passesOver)
	// This also runs when the Jobs have ended, and so finds a pod that has started meanwhile.
	if err := awaitWriters(ctx, h, claims); err != nil {
		for _, claim := range claims {
			err = cmp.Or(setMark(ctx, h, claim.PersistentVolumeClaim, ""), err)
		}
		return err
	}
	claims = slices.DeleteFunc(claims, func(c Claim) bool { return c.Status.Phase == corev1.ClaimPending })
	for _, claim := range claims {
		if markOf(claim.PersistentVolumeClaim) != stored.ContentsCarried || note.Claims[claim.Name].Claim != claim.UID {
			note.Claims[claim.Name] = snapshot{
				Tag: "migration-" + names.Digest(string(claim.UID), claim.ResourceVersion)[:16], Claim: claim.UID,
				Path: cmp.Or(claim.Mover.Via.Repository.Path, restic.DefaultPath(claim.Namespace, claim.Name)),
			}
		}
	}
	if err := carriedNote.Set(ctx, h, note); err != nil {
		return err
	}
	var results []error
	for _, claim := range claims {
		results = append(results, claim.Mover.backUp(ctx, h, claim.PersistentVolumeClaim, note.Claims[claim.Name]))
	}
	if err := apiclient.Worst(results...); err != nil {
		return err
	}
	note.Complete = true
	return carriedNote.Set(ctx, h, note)
}

// passesOver holds for a claim that does not have the application's files. If an earlier migration has brought a
// snapshot for it, that travels on.
func (c *carried) passesOver(claim Claim) bool {
	mark := markOf(claim.PersistentVolumeClaim)
	switch brought, isBrought := c.Claims[claim.Name]; {
	case claim.DeletionTimestamp != nil:
		return true
	case mark == stored.ContentsCurrent:
		return false
	case isBrought:
		return brought.Claim != claim.UID
	default:
		return mark == stored.ContentsUnfilled
	}
}

func (m *Mover) backUp(ctx context.Context, h *kube.Handle, claim *corev1.PersistentVolumeClaim, next snapshot) error {
	run := restic.Job{Container: *m.Via, Claim: claim.Name}
	// Two Jobs that create one repository at once can ruin it, so only a claim's own is created.
	run.Init, run.Repository.Path = run.Repository.Path == "", next.Path
	run.Args = slices.Concat([]string{"backup", "--quiet", "--host=" + hostOf(claim.Name), "--tag=" + next.Tag, "--exclude=/data/lost+found"}, m.Via.Args, []string{"/data"})
	pod, err := run.Pod()
	if err == nil {
		err = setMark(ctx, h, claim, stored.ContentsCarried)
	}
	if err != nil {
		return err
	}
	return m.run(ctx, h, backupTask, claim, &pod.Spec)
}

// Migrated is pending until [BackUp] has succeeded.
func Migrated(ctx context.Context, h *kube.Handle) error {
	note, err := readCarried(ctx, h)
	if err != nil || note.Complete {
		return err
	}
	return component.Pending("BackingUp", "the last backup has not been taken")
}
