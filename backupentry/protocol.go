// Package backupentry drives Gardener's BackupEntries: [Core] in the garden cluster, [Extension] in a seed.
// [CoreBucket] and [ExtensionBucket] do the same for BackupBuckets. Package provider is the other end, which
// carries the requests out.
//
// Deleting an entry deletes its backups. A direct Destroy does that, as in Gardener. Pruning, teardown, switching
// the node off with [component.When] and the garbage collector do it only under [kube.KeepNever], and nothing does it
// at the source of a migration.
//
// An entry that exists already is taken over. On a scope made [kube.WithoutRecord], rights on BackupEntries
// are all that is needed: what must be remembered is on the entry itself.
package backupentry

import (
	"cmp"
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/hooks"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

const (
	firstBackOff = 5 * time.Second
	maxBackOff   = 10 * time.Minute
)

// Options are the values that all kinds have.
type Options struct {
	// ReconcileToken asks for one reconcile whenever it changes to a value that is not empty.
	ReconcileToken string
	// Timeout limits each wait. The default is the context's deadline, or else the cluster's WaitTimeout.
	Timeout time.Duration
	// Interval makes a wait check that often, as well as on every event.
	Interval time.Duration
	// Clock gives the timestamps of requests. The default is the cluster's.
	Clock clock.PassiveClock
}

// report is the status that all kinds have.
type report struct {
	operation  *v1beta1.LastOperation
	err        *v1beta1.LastError
	generation int64
	// settled says that a core entry is served by the seed in its spec.
	settled bool
	// redirected says that a core entry's seed is not the one that Migrate hands it to.
	redirected bool
}

// protocol is what all kinds have in common: operations are requested by annotation, and answered in the status.
type protocol[T client.Object] struct {
	*kube.Component
	scope   *kube.Scope
	options Options
	keep    kube.Keep
	patches patching.Set
	blank   func() T
	// generated returns the object as the values alone describe it, which is what the patches are written for.
	generated func() T
	report    func(T) report
	leave     kube.Hook
	// seed tells apart the two ends of a migration that use one scope on one entry.
	seed         string
	beforeDelete map[string]string
	// core is true for the kinds of the garden cluster.
	core bool
	// deleteAfterMigration is true for the kind whose source object can be deleted after a successful
	// migration without deleting the backups.
	deleteAfterMigration bool
	// chosenOwner is the caller's own owner reference, which a migration leaves in place.
	chosenOwner types.UID
	// shoot is set for the core object of a self-hosted shoot.
	shoot *corev1.ObjectReference
	// unwatched says that the object was last read with a list, so that no event announces a change.
	unwatched atomic.Bool

	mu sync.Mutex
	// requested is the timestamp of the component's latest request.
	requested string
	lastError *v1beta1.LastError
	// written is when the API server has stored the operator's last write.
	written time.Time
}

// declare completes a definition with what all kinds have.
func (p *protocol[T]) declare(policy kube.Policy, patches []patch.Patch, definition kube.Definition) {
	// Declared as kept, so that only the Destroy hook, which knows about migrations, ever deletes it.
	definition.Objects = kube.Policy{Keep: kube.KeepAlways}.For(p.blank())
	var patchErr error
	p.patches, patchErr = patching.For(patches, p.patchTarget())
	p.keep, definition.Err = policy.Keep, cmp.Or(definition.Err, patchErr, p.checkPolicy(policy))
	definition.Timeout, definition.Interval = p.options.Timeout, p.options.Interval
	definition.Ready, definition.Destroy, definition.Gone = p.pollIfUnwatched(p.ready), p.destroy, p.pollIfUnwatched(p.gone)
	// Unless the author gives the backups up, a teardown needs the hook only after a migration.
	definition.OptionalDestroy = p.keep != kube.KeepNever
	p.leave = definition.Migrate
	p.Component = p.scope.Declare(definition)
	if p.shoot != nil {
		p.readAsSelfHosted()
	}
}

// checkPolicy refuses what would interfere with Gardener's protocol, which says when to write and what is ready.
func (p *protocol[T]) checkPolicy(policy kube.Policy) error {
	kind := p.blank().GetObjectKind().GroupVersionKind().GroupKind()
	return policies.Honoured{
		Adopt:  policy.Adopt == kube.AdoptAlways,
		Health: policies.HealthRule(policy, kind) == nil,
		Keep:   true, Replace: true, RestartOnConfigChange: true,
	}.Check("a "+kind.Kind, policy)
}

// get returns the entry, or a blank one and false.
func (p *protocol[T]) get(ctx context.Context, h *kube.Handle) (T, bool, error) {
	live := p.blank()
	presence, err := h.Get(ctx, live)
	_, cached, _ := hooks.Get(ctx, attemptOf(h), live) // The same read, with the field managers.
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lastError, p.written = p.report(live).err, (time.Time{}); cached != nil {
		p.written = ownership.LastWrite(cached)
	}
	return live, presence != kube.Absent, err
}

// fetch is get for callers outside a verb. An absent object is a NotFound error.
func (p *protocol[T]) fetch(ctx context.Context) (found T, err error) {
	err = p.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		live, exists, err := p.get(ctx, h)
		if err == nil && !exists {
			resource, _ := meta.UnsafeGuessKindToResource(live.GetObjectKind().GroupVersionKind())
			err = apierrors.NewNotFound(resource.GroupResource(), live.GetName())
		}
		if err == nil {
			found = live
		}
		return err
	})
	return found, err
}

func (p *protocol[T]) now() time.Time {
	if p.options.Clock != nil {
		return p.options.Clock.Now()
	}
	return p.scope.Now()
}

func (p *protocol[T]) timestamp() string { return p.now().UTC().Format(time.RFC3339Nano) }

func (p *protocol[T]) desired(object T) kube.Desired {
	policy := kube.Policy{Adopt: kube.AdoptAlways, Keep: p.keep}
	return kube.Desired{Object: object, Policy: policy, HoldsData: true, Protocol: &kube.Protocol{BeforeDelete: p.beforeDelete, CreateFirst: p.core}}
}

// reconcile applies object, which asks for an operation only if something differs or a retry is due.
func (p *protocol[T]) reconcile(ctx context.Context, h *kube.Handle, object, live T) error {
	if p.passive(h, live) {
		return component.ErrMigrated
	}
	if p.isReconcileTakenUp(live) {
		if err := removeReconcile(ctx, h, live); err != nil {
			return err
		}
	}
	annotations, last := live.GetAnnotations(), p.report(live).operation
	operation := cmp.Or(annotations[constants.GardenerOperation], constants.GardenerOperationReconcile)
	signals := map[string]string{}

	_, badTimestamp := requestedAt(live)
	resend := badTimestamp != nil
	if wait, failed := p.untilRetry(live); failed && wait <= 0 {
		resend, signals[stored.RetriesAnnotation] = true, strconv.Itoa(retries(live)+1)
		if last.Type == v1beta1.LastOperationTypeRestore {
			operation = constants.GardenerOperationRestore
		}
	}
	if token := p.options.ReconcileToken; token != "" && token != annotations[stored.ReconcileTokenAnnotation] {
		if err := p.awaitNextSecond(last); err != nil {
			return err
		}
	}
	signals[constants.GardenerOperation] = operation
	return p.request(ctx, h, object, live, signals, resend)
}

func (p *protocol[T]) request(ctx context.Context, h *kube.Handle, object, live T, signals map[string]string, resend bool) error {
	if token := cmp.Or(p.options.ReconcileToken, live.GetAnnotations()[stored.ReconcileTokenAnnotation]); token != "" {
		annotate(object, stored.ReconcileTokenAnnotation, token)
	}
	if restored := cmp.Or(signals[stored.RestoredAnnotation], live.GetAnnotations()[stored.RestoredAnnotation]); restored != "" {
		signals[stored.RestoredAnnotation] = restored
	}
	signals[constants.GardenerTimestamp] = p.timestamp()
	if p.core && p.report(live).err != nil {
		signals[stored.AfterErrorAnnotation] = "true"
	}
	patched, err := p.patched(object)
	if err != nil {
		return err
	}
	desired := p.desired(object)
	desired.Object = patched
	desired.Protocol.Signals, desired.Protocol.Resend = signals, resend
	if err := h.Apply(ctx, desired); err != nil || h.Planning() {
		return err
	}
	written, _, err := p.get(ctx, h)
	if timestamp := written.GetAnnotations()[constants.GardenerTimestamp]; timestamp == signals[constants.GardenerTimestamp] {
		p.remember(timestamp)
	} else {
		p.remember("")
	}
	if err != nil || !p.isReconcileRedundant(written) {
		return err
	}
	return removeReconcile(ctx, h, written)
}

func (p *protocol[T]) patchTarget() patching.Name {
	blank := p.blank()
	return patching.Name{Kind: blank.GetObjectKind().GroupVersionKind(), Name: blank.GetName()}
}

// patched returns object, which has values of the live one, with what the patches change in the generated one.
func (p *protocol[T]) patched(object T) (client.Object, error) {
	if p.patches == nil {
		return object, nil
	}
	generated := p.generated()
	if token := object.GetAnnotations()[stored.ReconcileTokenAnnotation]; token != "" {
		annotate(generated, stored.ReconcileTokenAnnotation, token) // A JSON patch may count on the annotations being there.
	}
	return p.patches.Carry(p.patchTarget(), generated, object)
}

func (p *protocol[T]) remember(timestamp string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requested = timestamp
}

// awaitNextSecond holds back a request that changes no generation. A status has whole seconds, so the
// answer to the request before it, in the same second, would pass for its own.
func (p *protocol[T]) awaitNextSecond(last *v1beta1.LastOperation) error {
	// The real clock as well, since a test's may stand still.
	if last == nil || p.now().Unix() != last.LastUpdateTime.Unix() || time.Now().Unix() != last.LastUpdateTime.Unix() {
		return nil
	}
	return &component.PendingError{Observation: component.Observation{
		Reason: "JustReconciled", Message: "the last operation ended in this second",
		RetryAfter: max(time.Until(last.LastUpdateTime.Add(time.Second)), time.Millisecond),
	}}
}

// untilRetry reports whether the latest request has failed, and how long it is until the next is due.
func (p *protocol[T]) untilRetry(live T) (wait time.Duration, failed bool) {
	last := p.report(live).operation
	requested, _ := requestedAt(live)
	if last == nil || last.LastUpdateTime.Unix() < p.sentAt(live).Unix() {
		return 0, false
	}
	failed = last.State == v1beta1.LastOperationStateError || last.State == v1beta1.LastOperationStateFailed ||
		last.State == v1beta1.LastOperationStateAborted
	return requested.Add(min(firstBackOff<<min(retries(live), 8), maxBackOff)).Sub(p.now()), failed
}

// sentAt returns the time of the latest request, or that of the write if the operator's clock is ahead of the API
// server's. Otherwise a quick answer would look older than the request, for ever.
func (p *protocol[T]) sentAt(live T) time.Time {
	requested, _ := requestedAt(live)
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.written.IsZero() && p.written.Unix() < requested.Unix() {
		return p.written
	}
	return requested
}

func retries(live client.Object) int {
	count, _ := strconv.Atoi(live.GetAnnotations()[stored.RetriesAnnotation])
	return max(count, 0)
}

// requestedAt fails on the format that Gardener wrote before 2023, and no longer accepts.
func requestedAt(live client.Object) (time.Time, error) {
	timestamp, isSet := live.GetAnnotations()[constants.GardenerTimestamp]
	if !isSet {
		return time.Time{}, nil
	}
	return time.Parse(time.RFC3339Nano, timestamp)
}

func annotate(object client.Object, name, value string) {
	annotations := object.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[name] = value
	object.SetAnnotations(annotations)
}
