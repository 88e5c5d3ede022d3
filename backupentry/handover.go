package backupentry

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

func (p *protocol[T]) restorer(h *kube.Handle) string { return h.ID() + "/" + p.seed + "/" }

// restoration is the value of stored.RestoredAnnotation for the state that is being restored.
func (p *protocol[T]) restoration(h *kube.Handle) string { return p.restorer(h) + attemptOf(h).StateID }

// hasLeft reports whether the component is the source of a migration.
func (p *protocol[T]) hasLeft(h *kube.Handle, live T) bool {
	annotations := live.GetAnnotations()
	return annotations[stored.LeftAnnotationPrefix+h.ID()] != "" && !strings.HasPrefix(annotations[stored.RestoredAnnotation], p.restorer(h))
}

// passive also knows a seed's entry that someone else has migrated. Its controller ignores all but a restore.
func (p *protocol[T]) passive(h *kube.Handle, live T) bool {
	return p.hasLeft(h, live) || p.deleteAfterMigration && p.letGo(live)
}

// Migrate hands the object over. From then on Deploy returns [component.ErrMigrated], until a Restore.
func (p *protocol[T]) Migrate(ctx context.Context) error {
	// The object is marked before the record is. Destroy goes by the object, and would otherwise delete the
	// backups of a source that has crashed in between. The engine copes with a record whose namespace is gone.
	err := cmp.Or(scope.ExpectDestroy(ctx), p.Do(ctx, p.leave))
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
		return err
	}
	return p.Component.Migrate(ctx)
}

// isActive is the mustStart of [protocol.handOver] for a kind that names no destination.
func (p *protocol[T]) isActive(h *kube.Handle, live T) (bool, error) { return !p.hasLeft(h, live), nil }

// handOver marks the entry as left, in the same write as change, which starts the migration or, after a
// failure, asks for it again. MustStart tells a new migration from a repeated call.
func (p *protocol[T]) handOver(ctx context.Context, h *kube.Handle, mustStart func(*kube.Handle, T) (bool, error), change func(T)) error {
	live, exists, err := p.get(ctx, h)
	var isNew bool
	if err == nil && exists {
		isNew, err = mustStart(h, live)
	}
	if err == nil {
		err = h.Forget(ctx)
	}
	if err != nil || !exists || !isNew && !p.migrationIsDueAgain(h, live) {
		return err
	}
	// Forget may have changed the entry.
	if live, _, err = p.get(ctx, h); err != nil {
		return err
	}
	attempts := 0
	if !isNew {
		attempts = retries(live) + 1
	}
	p.remember("")
	return h.Patch(ctx, live, func() {
		change(live)
		p.disown(live)
		annotate(live, stored.LeftAnnotationPrefix+h.ID(), "true")
		if delete(live.GetAnnotations(), stored.RetriesAnnotation); attempts > 0 {
			annotate(live, stored.RetriesAnnotation, strconv.Itoa(attempts))
		}
		if delete(live.GetAnnotations(), stored.AfterErrorAnnotation); p.core && p.report(live).err != nil {
			annotate(live, stored.AfterErrorAnnotation, "true")
		}
		delete(live.GetAnnotations(), stored.RestoredAnnotation)
	})
}

func (p *protocol[T]) migrationIsDueAgain(h *kube.Handle, live T) bool {
	wait, failed := p.untilRetry(live)
	return failed && wait <= 0 && p.report(live).operation.Type == v1beta1.LastOperationTypeMigrate && !p.movedOn(h, live)
}

// disown drops the reference to the scope's owner, which Forget finds only through a record.
func (p *protocol[T]) disown(live T) {
	if p.keep == kube.KeepNever {
		live.SetOwnerReferences(slices.DeleteFunc(live.GetOwnerReferences(), func(r metav1.OwnerReference) bool {
			return ptr.Deref(r.Controller, false) && r.UID != p.chosenOwner
		}))
	}
}

// movedOn reports whether the destination has the entry already, or has handed it on. Its status then no longer shows
// this migration.
func (p *protocol[T]) movedOn(h *kube.Handle, live T) bool {
	r := p.report(live)
	return p.hasLeft(h, live) && (live.GetAnnotations()[stored.RestoredAnnotation] != "" || r.settled || r.redirected)
}

func (p *protocol[T]) migrated(ctx context.Context, h *kube.Handle) error {
	live, exists, err := p.get(ctx, h)
	if err != nil || !exists || p.movedOn(h, live) || p.letGo(live) {
		return err
	}
	if err := p.hopeless(live, v1beta1.LastOperationTypeMigrate); err != nil {
		return err
	}
	return p.untilRetried(live, p.report(live).underWay("Migrating", "the entry has not been migrated yet"))
}

// letGo reports whether the source's controller has finished migrating the entry.
func (p *protocol[T]) letGo(live T) bool {
	r := p.report(live)
	return r.operation != nil && r.operation.Type == v1beta1.LastOperationTypeMigrate && r.operation.State == v1beta1.LastOperationStateSucceeded &&
		r.generation == live.GetGeneration() && live.GetAnnotations()[constants.GardenerOperation] == ""
}

func attemptOf(h *kube.Handle) *scope.Attempt { return (*scope.Handle)(h).Attempt() }
