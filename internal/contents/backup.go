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
)

const progressNote stored.Note[progress] = stored.LastBackupNote

// progress says how far the last backups have come. It does not travel.
type progress struct {
	// Workloads is the [versionOfWorkloads] for which the backups count.
	Workloads string `json:"workloads,omitempty"`
	Complete  bool   `json:"complete,omitempty"`
}

// BackUp is pending until the claim has its last backup, unless it is not the scope's.
func (c *Claim) BackUp(ctx context.Context, h *kube.Handle) error {
	return backUp(ctx, h, func() ([]existing, error) {
		live, presence, err := c.get(ctx, h)
		if presence != kube.Ours {
			return nil, err
		}
		return []existing{{c, live}}, nil
	})
}

// backUp does not call list once all backups have been taken.
func backUp(ctx context.Context, h *kube.Handle, list func() ([]existing, error)) error {
	note, err := readCarried(ctx, h)
	if err != nil {
		return err
	}
	if err = Migrated(ctx, h); apiclient.IsPending(err) {
		var claims []existing
		if claims, err = list(); err == nil {
			err = note.complete(ctx, h, slices.DeleteFunc(claims, note.passesOver))
		}
	}
	if err != nil {
		return err
	}
	return removeJobs(ctx, h, note.names()...)
}

// passesOver holds for a claim that does not have the application's files. If an earlier migration has brought a
// backup for it, that travels on.
func (n carried) passesOver(c existing) bool {
	switch brought, isBrought := n[c.Name]; {
	case c.live.DeletionTimestamp != nil:
		return true
	case markOf(c.live) == stored.ContentsCurrent:
		return false
	case isBrought:
		return brought.UID != c.live.UID
	default:
		return markOf(c.live) == stored.ContentsUnfilled && !c.isOfTemplate
	}
}

func (n carried) complete(ctx context.Context, h *kube.Handle, claims []existing) error {
	// This also runs when the Jobs have ended, and so finds a pod that has started meanwhile.
	if err := awaitWriters(ctx, h, claims); apiclient.IsPending(err) {
		return cmp.Or(n.discard(ctx, h, claims), err)
	} else if err != nil {
		return err
	}
	claims = slices.DeleteFunc(claims, func(c existing) bool { return c.live.Status.Phase == corev1.ClaimPending })
	workloads, err := n.nameBackups(ctx, h, claims)
	if err != nil {
		return err
	}
	var results []error
	for _, c := range claims {
		results = append(results, c.runBackup(ctx, h, n[c.Name]))
	}
	if err := apiclient.Worst(results...); err != nil {
		return err
	}
	return progressNote.Set(ctx, h, progress{Workloads: workloads, Complete: true})
}

// discard gives up the backups that have begun. The Jobs go last, since they show when that was.
func (n carried) discard(ctx context.Context, h *kube.Handle, claims []existing) error {
	for _, c := range claims {
		if err := setMark(ctx, h, c.live, ""); err != nil {
			return err
		}
	}
	if err := progressNote.Set(ctx, h, progress{}); err != nil {
		return err
	}
	return removeJobs(ctx, h, n.names()...)
}

// nameBackups notes the backups to take, and returns the version of the workloads. A backup that has begun counts only
// while that version stays and the claim keeps its mark.
func (n carried) nameBackups(ctx context.Context, h *kube.Handle, claims []existing) (string, error) {
	all := n.names()
	for _, c := range claims {
		all = append(all, c.Name)
	}
	workloads, err := versionOfWorkloads(ctx, attemptOf(h), all)
	if err != nil || len(claims) == 0 {
		return workloads, err
	}
	begun, err := progressNote.Get(ctx, h)
	if err != nil {
		return "", err
	}
	for _, c := range claims {
		if markOf(c.live) != stored.ContentsCarried || n[c.Name].UID != c.live.UID || begun.Workloads != workloads {
			n[c.Name] = backup{ID: names.Digest(string(c.live.UID), c.live.ResourceVersion, workloads), Namespace: c.Namespace, UID: c.live.UID}
		}
	}
	if err := carriedNote.Set(ctx, h, n); err != nil {
		return "", err
	}
	return workloads, progressNote.Set(ctx, h, progress{Workloads: workloads})
}

func (c existing) runBackup(ctx context.Context, h *kube.Handle, next backup) error {
	pod, err := c.Via.BackupPod(c.transfer(next))
	if err = cmp.Or(c.Check(), err); err == nil {
		err = setMark(ctx, h, c.live, stored.ContentsCarried)
	}
	if err != nil {
		return err
	}
	return c.run(ctx, h, backupTask, pod)
}

// Migrated is pending until all backups have been taken, and again once someone has started a workload on the claims.
func Migrated(ctx context.Context, h *kube.Handle) error {
	note, err := readCarried(ctx, h)
	if err != nil {
		return err
	}
	reached, err := progressNote.Get(ctx, h)
	if err != nil {
		return err
	}
	if workloads, err := versionOfWorkloads(ctx, attemptOf(h), note.names()); err != nil || reached == (progress{workloads, true}) {
		return err
	}
	return component.Pending("BackingUp", "the last backup has not been taken")
}
