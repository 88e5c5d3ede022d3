package targets

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/pool"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file keeps a target's entry in the owner's record. The entry comes before the target's record, and goes after it.

// listed returns the zero value if the owner's record lacks the target.
func (l *link) listed(ctx context.Context) (stored.Target, error) {
	all, err := Listed(ctx, l.root)
	if at := slices.IndexFunc(all, l.isEntry); at >= 0 {
		return all[at], nil
	}
	return stored.Target{}, err
}

func (l *link) isEntry(entry stored.Target) bool {
	return targetKeyOf(l.root, entry) == l.scope.Key().Target
}

// list stores the entry, or removes it for nil.
func (l *link) list(ctx context.Context, entry *stored.Target) error {
	if listed, err := l.listed(ctx); err != nil || entry == nil && listed.Name == "" || entry != nil && *entry == listed {
		return err
	}
	return l.root.Call(stored.ScopeNotesEntry).TryUnnamed(ctx, func(ctx context.Context, a *scope.Attempt) error {
		return a.Entry().Update(ctx, func(e *record.Entry) {
			all, _ := stored.TargetsNote.Decode(e.Notes[string(stored.TargetsNote)]) // It has just been read.
			if all = slices.DeleteFunc(all, l.isEntry); entry != nil {
				all = append(all, *entry)
			}
			slices.SortStableFunc(all, func(a, b stored.Target) int { return cmp.Compare(a.Name, b.Name) })
			text, _ := stored.TargetsNote.Text(all) // Strings always encode.
			e.SetNote(string(stored.TargetsNote), text)
		})
	})
}

// noteCluster costs a request for a target that is new.
func (l *link) noteCluster(ctx context.Context, c *cluster.Cluster, entry *stored.Target) (err error) {
	if entry.IsRemote() && entry.ClusterUID == "" {
		entry.ClusterUID, err = pool.UIDOf(ctx, c)
	}
	return err
}

func (l *link) recordConfig(id *ownership.Scope, holder string) *record.Config {
	return &record.Config{Scope: id, Namespace: l.scope.Settings().RecordNamespace, Holder: holder, Directory: l}
}

// Creating implements [record.Directory].
func (l *link) Creating(ctx context.Context) error {
	listed, err := l.listed(ctx)
	if err != nil || listed.RecordUID != "" {
		return err
	}
	return l.relist(ctx, func(entry *stored.Target) error {
		entry.RecordUID, entry.IsOffered = "", false
		return l.noteCluster(ctx, l.scope.Cluster(), entry)
	})
}

// Created implements [record.Directory].
func (l *link) Created(ctx context.Context, uid types.UID) error {
	return l.relist(ctx, func(entry *stored.Target) error {
		entry.RecordUID = string(uid)
		return nil
	})
}

// Deleted implements [record.Directory]. A target that is still named stays listed, since it may have kept data, whose
// mark a migration must pass on.
func (l *link) Deleted(ctx context.Context) error {
	if listed, err := l.listed(ctx); err != nil || listed.Name == "" {
		return err
	} else if l.isLeaving() {
		return l.list(ctx, nil)
	}
	return l.relist(ctx, func(entry *stored.Target) error {
		entry.RecordUID, entry.IsOffered = "", false
		return nil
	})
}

// relist makes the next call open the link again if it fails, so that no object is written while the entry is behind.
func (l *link) relist(ctx context.Context, change func(*stored.Target) error) error {
	current := l.opened.Load()
	if current == nil {
		return apiclient.ErrConflict
	}
	next := *current
	err := change(&next.entry)
	if err == nil {
		err = l.list(ctx, &next.entry)
	}
	next.isWritten, next.isLeftOver = next.isWritten && err == nil, false
	l.opened.CompareAndSwap(current, &next)
	return err
}

// Unlist drops a target from the owner's record.
func Unlist(ctx context.Context, s *scope.Scope) error {
	if listed, _ := linkOf(s).listed(ctx); listed.RecordUID != "" && listed.HeldBy == "" && !linkOf(s).IsConnected() && runstate.MayWrite(ctx) {
		log.FromContext(ctx).Info("Leaving the objects on a target behind", "target", listed.Name, "server", listed.Server, "namespace", s.Key().Namespace)
	}
	return linkOf(s).list(ctx, nil)
}

// Abandon is Unlist for a target that is still named. An entry without objects stays, as after [link.Deleted].
func Abandon(ctx context.Context, s *scope.Scope) error {
	if listed, err := linkOf(s).listed(ctx); err != nil || listed.RecordUID == "" {
		return err
	}
	return Unlist(ctx, s)
}

// NotePruned is for a target that is still named. A crash may have come between the deletion of its record and the
// change of its entry.
func NotePruned(ctx context.Context, s *scope.Scope) error {
	r, err := s.Record().Get(ctx)
	switch {
	case err != nil || !runstate.MayWrite(ctx):
		return err
	case linkOf(s).target.Gone:
		return Unlist(ctx, s)
	case len(r.Components) > 0 || linkOf(s).Void() != nil:
		return nil
	default:
		return linkOf(s).Deleted(ctx)
	}
}
