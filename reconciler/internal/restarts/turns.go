package restarts

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/reconciler/internal/owners"
	"github.com/deploykit/deploykit/reconciler/internal/sharding"
)

const (
	turnsKey = "turns.json"
	// turnRefresh is how often owners that wait look again, and how long the ConfigMap is trusted while they do.
	turnRefresh = time.Minute
	// waitersPerRefresh is how many owners look again in that time. In a longer line each looks less often, but for the first.
	waitersPerRefresh = 20
)

// turn is stored, by the owner's namespace and name.
type turn struct {
	UID   types.UID   `json:"uid"`
	Since metav1.Time `json:"since"`
}

// Turns lets only so many owners restart at once. A turn is written before the restart, and only if the ConfigMap
// is still as it was read, so the limit holds across crashes and leaders. A nil *Turns sets no limit.
type Turns struct {
	Owners    *owners.Client
	ConfigMap client.ObjectKey
	Limit     int
	Timeout   time.Duration
	// IsProtectable says that a deleted owner may still restart. Its teardown then ends its turn.
	IsProtectable func() bool

	locks *sharding.Locks

	mu sync.Mutex
	// taken is nil until the ConfigMap has been read. The resource version is empty while that does not exist.
	taken           map[string]turn
	resourceVersion string
	readAt          time.Time
	// known has the turns that this process has taken, or has asked their owners about.
	known map[string]turn
	// waiting has the owner first that has waited longest.
	waiting []client.ObjectKey
	// isHalted is what the owners that wait have been told last.
	isHalted bool
	queue    workqueue.TypedRateLimitingInterface[reconcile.Request]
}

// Start makes Turns an event source, which enqueues the next owner when a turn is free.
func (t *Turns) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.queue = queue
	return nil
}

func nameOf(owner client.ObjectKey) string {
	return cache.NewObjectName(owner.Namespace, owner.Name).String()
}

// take returns "" if the owner has a turn now, and otherwise until when it is held.
func (t *Turns) take(ctx context.Context, owner client.Object, now time.Time) (cause string, err error) {
	if t == nil {
		return "", nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.readAt) > turnRefresh {
		t.taken = nil
	}
	if err := t.read(ctx); err != nil {
		return "", err
	}
	name := nameOf(client.ObjectKeyFromObject(owner))
	if t.taken[name].UID == owner.GetUID() {
		return "", nil
	}
	next := maps.Clone(t.taken)
	maps.DeleteFunc(next, func(name string, taken turn) bool { return t.isOver(ctx, name, taken, owner.GetNamespace(), now) })
	t.known = next
	if cause = t.refusal(next, owner.GetNamespace(), now); cause != "" {
		return cause, nil
	}
	next[name] = turn{UID: owner.GetUID(), Since: metav1.NewTime(now)}
	return "", t.write(ctx, next)
}

// has reports whether the owner is known to have a turn.
func (t *Turns) has(ctx context.Context, owner client.ObjectKey) bool {
	if t == nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.read(ctx) == nil && t.taken[nameOf(owner)] != turn{}
}

// refusal is for the status of an owner in namespace, so it names no owner in another.
func (t *Turns) refusal(taken map[string]turn, namespace string, now time.Time) string {
	for _, name := range slices.Sorted(maps.Keys(taken)) {
		if now.Sub(taken[name].Since.Time) <= t.Timeout {
			continue
		}
		if other, err := cache.ParseObjectName(name); err != nil || other.Namespace != namespace {
			name = "the owner with the oldest turn in the ConfigMap " + t.ConfigMap.String()
		}
		return fmt.Sprintf("until %s is ready again: the rollout has halted there, so fix or delete that owner", name)
	}
	if len(taken) >= t.Limit {
		return fmt.Sprintf("until it is this owner's turn: %d restart at once", t.Limit)
	}
	return ""
}

// afterStep ends the turn of an owner that has settled, and enqueues the next if there is room. Enqueuing
// one at a time keeps the work linear.
func (t *Turns) afterStep(ctx context.Context, owner client.ObjectKey, settled, waits bool, now time.Time) error {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if at := slices.Index(t.waiting, owner); at < 0 && waits {
		t.waiting = append(t.waiting, owner)
	} else if at >= 0 && !waits {
		t.waiting = slices.Delete(t.waiting, at, at+1)
	}
	if err := t.read(ctx); err != nil {
		return err
	}
	if _, has := t.taken[nameOf(owner)]; has && settled {
		next := maps.Clone(t.taken)
		delete(next, nameOf(owner))
		if err := t.write(ctx, next); err != nil {
			return err
		}
	}
	if t.refusal(t.taken, "", now) == "" {
		t.enqueueNext()
	}
	t.followLine(now)
	return nil
}

// refresh returns how soon an owner that waits looks again by itself.
func (t *Turns) refresh() time.Duration {
	if t == nil {
		return turnRefresh
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return time.Duration(1+len(t.waiting)/waitersPerRefresh) * turnRefresh
}

// followLine has the first owner look again for all, and enqueues the others when the rollout halts or goes on.
func (t *Turns) followLine(now time.Time) {
	wasHalted := t.isHalted
	t.isHalted = slices.ContainsFunc(slices.Collect(maps.Values(t.taken)), func(taken turn) bool { return now.Sub(taken.Since.Time) > t.Timeout })
	if t.queue == nil || len(t.waiting) == 0 {
		return
	}
	t.queue.AddAfter(reconcile.Request{NamespacedName: t.waiting[0]}, turnRefresh)
	for i := 0; t.isHalted != wasHalted && i < len(t.waiting); i++ {
		t.queue.Add(reconcile.Request{NamespacedName: t.waiting[i]})
	}
}

func (t *Turns) enqueueNext() {
	if t.queue != nil && len(t.waiting) > 0 {
		t.queue.Add(reconcile.Request{NamespacedName: t.waiting[0]})
		t.waiting = t.waiting[1:]
	}
}

// End ends the turn of an owner that gets no more steps.
func (t *Turns) End(ctx context.Context, owner client.ObjectKey, now time.Time) error {
	return t.afterStep(ctx, owner, true, false, now)
}

// StopWaiting is for an owner that has moved to another shard. It keeps its turn if that shard is running, which the
// next owner finds out.
func (t *Turns) StopWaiting(owner client.ObjectKey) {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	wasFirst := len(t.waiting) > 0 && t.waiting[0] == owner
	t.waiting = slices.DeleteFunc(t.waiting, func(other client.ObjectKey) bool { return other == owner })
	// The owner may have been the one that looks again for all.
	if _, has := t.taken[nameOf(owner)]; has || wasFirst {
		t.enqueueNext()
	}
}

// Invalidate makes the next use read the ConfigMap.
func (t *Turns) Invalidate() {
	if t == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.taken = nil
}

func (t *Turns) read(ctx context.Context) error {
	if t.taken != nil {
		return nil
	}
	var stored corev1.ConfigMap
	if err := t.Owners.Server.Get(ctx, t.ConfigMap, &stored); err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("read the turns: %w", err)
	}
	taken := map[string]turn{}
	if text := stored.Data[turnsKey]; text != "" && (json.Unmarshal([]byte(text), &taken) != nil || taken == nil) {
		// An error would stop every owner, and whoever can damage the ConfigMap can delete it too.
		log.FromContext(ctx).Info("The turns are damaged, so all have ended", "configMap", t.ConfigMap)
		taken = map[string]turn{}
	}
	t.taken, t.resourceVersion, t.readAt = taken, stored.ResourceVersion, time.Now()
	return nil
}

func (t *Turns) write(ctx context.Context, next map[string]turn) error {
	text, err := json.Marshal(next)
	if err != nil {
		return err
	}
	stored := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: t.ConfigMap.Namespace, Name: t.ConfigMap.Name, ResourceVersion: t.resourceVersion}, Data: map[string]string{turnsKey: string(text)},
	}
	if t.resourceVersion == "" {
		err = t.Owners.Cached.Create(ctx, stored)
	} else {
		err = t.Owners.Cached.Update(ctx, stored)
	}
	if err != nil {
		t.taken = nil
		return fmt.Errorf("write the turns: %w", err)
	}
	t.taken, t.resourceVersion = next, stored.ResourceVersion
	return nil
}
