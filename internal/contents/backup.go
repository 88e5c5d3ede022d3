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

// existing is a claim that exists.
type existing struct {
	*Claim
	live *corev1.PersistentVolumeClaim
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
	if err == nil && note.Complete {
		var workloads string
		workloads, err = versionOfWorkloads(ctx, attemptOf(h), note.names())
		note.Complete = workloads == note.Workloads
	}
	if err == nil && !note.Complete {
		var claims []existing
		if claims, err = list(); err == nil {
			err = note.complete(ctx, h, slices.DeleteFunc(claims, note.passesOver))
		}
	}
	if err != nil {
		return err
	}
	return RemoveJobs(ctx, h, note.names()...)
}

// passesOver holds for a claim that does not have the application's files. If an earlier migration has brought a
// backup for it, that travels on.
func (n *carried) passesOver(c existing) bool {
	switch brought, isBrought := n.Claims[c.Name]; {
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

func (n *carried) complete(ctx context.Context, h *kube.Handle, claims []existing) error {
	// This also runs when the Jobs have ended, and so finds a pod that has started meanwhile.
	if err := awaitWriters(ctx, h, claims); err != nil {
		if !apiclient.IsPending(err) {
			return err
		}
		if len(n.Claims) > 0 { // The note may still say that it is complete.
			err = cmp.Or(carriedNote.Set(ctx, h, n), err)
		}
		for _, c := range claims {
			err = cmp.Or(setMark(ctx, h, c.live, ""), err)
		}
		return err
	}
	claims = slices.DeleteFunc(claims, func(c existing) bool { return c.live.Status.Phase == corev1.ClaimPending })
	if err := n.nameBackups(ctx, h, claims); err != nil {
		return err
	}
	var results []error
	for _, c := range claims {
		results = append(results, c.runBackup(ctx, h, n.Claims[c.Name]))
	}
	if err := apiclient.Worst(results...); err != nil {
		return err
	}
	n.Complete = true
	return carriedNote.Set(ctx, h, n)
}

// nameBackups notes the backups to take. One that has begun counts only while the claim keeps its mark and no workload
// changes, since a pod may have come and gone.
func (n *carried) nameBackups(ctx context.Context, h *kube.Handle, claims []existing) error {
	all := n.names()
	for _, c := range claims {
		all = append(all, c.Name)
	}
	workloads, err := versionOfWorkloads(ctx, attemptOf(h), all)
	if err != nil {
		return err
	}
	for _, c := range claims {
		if markOf(c.live) != stored.ContentsCarried || n.Claims[c.Name].UID != c.live.UID || n.Workloads != workloads {
			n.Claims[c.Name] = backup{ID: names.Digest(string(c.live.UID), c.live.ResourceVersion, workloads), Namespace: c.Namespace, UID: c.live.UID}
		}
	}
	n.Workloads = workloads
	return carriedNote.Set(ctx, h, n)
}

func (c existing) runBackup(ctx context.Context, h *kube.Handle, next backup) error {
	if err := c.Check(); err != nil {
		return err
	}
	pod, err := c.Via.BackupPod(c.transfer(next))
	if err == nil {
		err = setMark(ctx, h, c.live, stored.ContentsCarried)
	}
	if err != nil {
		return err
	}
	return c.run(ctx, h, backupTask, pod)
}

// Migrated is pending until all backups have been taken.
func Migrated(ctx context.Context, h *kube.Handle) error {
	note, err := readCarried(ctx, h)
	if err != nil || note.Complete {
		return err
	}
	return component.Pending("BackingUp", "the last backup has not been taken")
}
