package backupentrytest

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// request tells a new request from one whose annotation is merely still there.
type request struct {
	uid        types.UID
	op         v1beta1.LastOperationType
	generation int64
	timestamp  string
	force      bool
	script     int // for a deletion, which nobody can ask for twice
}

// sync takes an object as far as its script allows. Each write fails if the
// object has changed, so a request that arrives meanwhile is never lost.
func (c *Controller) sync(ctx context.Context, key objectKey) error {
	k, s := key.kind, key.kind.newObject()
	if err := c.client.Get(ctx, key.NamespacedName, s.Object); err != nil {
		return err
	}
	if k.core && k.consumes(requested(s)) {
		var isCurrent bool
		if s.unstripped, isCurrent = c.updates.leftAnnotation(key, s); !isCurrent {
			return nil // The event for this version brings the object back.
		}
	}
	op := k.due(s)
	if op == none {
		return c.consume(ctx, k, s)
	}

	script := c.script(key.Name)
	req := request{uid: s.GetUID(), op: op, generation: s.GetGeneration(), timestamp: s.GetAnnotations()[constants.GardenerTimestamp]}
	if op == v1beta1.LastOperationTypeDelete {
		req.force, req.script = forcesDeletion(s), script.revision
	}
	if c.answered[key] != req || k.consumes(requested(s)) {
		delete(c.answered, key)
		if ended, err := c.perform(ctx, k, s, op, script.Behavior); !ended {
			return err
		}
		c.answered[key] = req
	}
	if s.last().State != v1beta1.LastOperationStateSucceeded {
		return nil
	}
	if err := c.tidy(ctx, k, s, op); err != nil {
		return err
	}
	delete(c.answered, key)
	return nil
}

// perform reports whether the operation has ended, well or not.
func (c *Controller) perform(ctx context.Context, k *kind, s subject, op v1beta1.LastOperationType, b Behavior) (bool, error) {
	if s.GetDeletionTimestamp() == nil {
		if err := c.patch(ctx, s, func() { controllerutil.AddFinalizer(s, k.finalizer) }); err != nil {
			return false, err
		}
	}
	state := v1beta1.LastOperationStateProcessing
	if op == v1beta1.LastOperationTypeDelete && k.core && k.entry && b.Hold {
		if b.Hold = !forcesDeletion(s); b.Hold {
			state = v1beta1.LastOperationStatePending
		}
	}
	// The status goes first. With the annotation gone and no new generation, the
	// previous success would pass for the answer to this request.
	if err := c.patchStatus(ctx, s, func() { begin(k, s, op, state) }); err != nil {
		return false, err
	}
	if err := c.consume(ctx, k, s); err != nil || b.Hold {
		return false, err
	}
	if k.core && op == v1beta1.LastOperationTypeRestore {
		if err := c.findShootState(ctx, s); err != nil {
			return false, err
		}
	}

	// Whoever sees the success must find it in Operations too.
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.patchStatus(ctx, s, func() { end(k, s, op, b) }); err != nil {
		return false, err
	}
	if !b.fails() {
		if op == v1beta1.LastOperationTypeCreate {
			op = v1beta1.LastOperationTypeReconcile
		}
		c.operations[s.GetName()] = append(c.operations[s.GetName()], string(op))
	}
	return true, nil
}

// findShootState fails as the gardenlet does, which leaves a restore at Processing and writes no lastError.
func (c *Controller) findShootState(ctx context.Context, entry subject) error {
	owners := entry.GetOwnerReferences()
	i := slices.IndexFunc(owners, func(r metav1.OwnerReference) bool { return r.Kind == "Shoot" })
	if i < 0 {
		return errors.New("the entry has no owner reference of kind Shoot")
	}
	err := c.client.Get(ctx, client.ObjectKey{Namespace: entry.GetNamespace(), Name: owners[i].Name}, &v1beta1.ShootState{})
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Errorf("ShootState %s is absent", owners[i].Name) // Not wrapped, or the entry would pass for absent.
	case meta.IsNoMatchError(err):
		return nil
	default:
		return err
	}
}

func begin(k *kind, s subject, op v1beta1.LastOperationType, state v1beta1.LastOperationState) {
	if last := s.last(); last.Type != op || last.State != state {
		setLastOperation(s, op, state, 0)
	}
	if k.core {
		*s.observedGeneration = s.GetGeneration()
	}
	if entry, ok := s.Object.(*v1beta1.BackupEntry); ok && entry.Status.SeedName == nil {
		entry.Status.SeedName = entry.Spec.SeedName
	}
}

func end(k *kind, s subject, op v1beta1.LastOperationType, b Behavior) {
	*s.observedGeneration = s.GetGeneration()
	if b.fails() {
		setLastOperation(s, op, v1beta1.LastOperationStateError, 50)
		*s.lastError = &v1beta1.LastError{Description: b.Error, Codes: b.Codes}
		if !k.core { // The gardenlet gives an error no time.
			(*s.lastError).LastUpdateTime = new(metav1.Now())
		}
		return
	}
	setLastOperation(s, op, v1beta1.LastOperationStateSucceeded, 100)
	*s.lastError = nil
	if entry, ok := s.Object.(*v1beta1.BackupEntry); ok && op == v1beta1.LastOperationTypeMigrate {
		entry.Status.SeedName = nil
	}
}

func setLastOperation(s subject, op v1beta1.LastOperationType, state v1beta1.LastOperationState, progress int32) {
	*s.lastOperation = &v1beta1.LastOperation{
		Type: op, State: state, Progress: progress, Description: fmt.Sprintf("%s: %s", op, state), LastUpdateTime: metav1.Now(),
	}
}

// consume removes an operation annotation that does not wait for success.
func (c *Controller) consume(ctx context.Context, k *kind, s subject) error {
	if !k.consumes(requested(s)) {
		return nil
	}
	return c.patch(ctx, s, func() { delete(s.GetAnnotations(), constants.GardenerOperation) })
}

// tidy removes what stays until an operation has succeeded.
func (c *Controller) tidy(ctx context.Context, k *kind, s subject, op v1beta1.LastOperationType) error {
	return c.patch(ctx, s, func() {
		if completes(op, requested(s)) {
			delete(s.GetAnnotations(), constants.GardenerOperation)
		}
		switch {
		case op == v1beta1.LastOperationTypeDelete:
			controllerutil.RemoveFinalizer(s, k.finalizer)
		case op == v1beta1.LastOperationTypeMigrate && !k.core:
			s.SetFinalizers(nil)
		}
	})
}

func (c *Controller) patch(ctx context.Context, s subject, change func()) error {
	if patch, changed := diff(s, change); changed {
		return c.client.Patch(ctx, s.Object, patch)
	}
	return nil
}

func (c *Controller) patchStatus(ctx context.Context, s subject, change func()) error {
	if patch, changed := diff(s, change); changed {
		return c.client.Status().Patch(ctx, s.Object, patch)
	}
	return nil
}

func diff(s subject, change func()) (client.Patch, bool) {
	before := s.DeepCopyObject().(client.Object)
	change()
	return client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}), !equality.Semantic.DeepEqual(before, s.Object)
}
