package guard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
)

// The bounds of the delay after which the guard looks again at a user that it may not watch.
const (
	firstRecheck = time.Second
	maxRecheck   = 5 * time.Minute
)

// UserKinds are the kinds that are listed for the users of an object, whoever owns them. Pods come first.
var UserKinds = []schema.GroupVersionKind{
	object.Pod.WithVersion("v1"), object.Job.WithVersion("v1"), object.CronJob.WithVersion("v1"), object.StatefulSet.WithVersion("v1"),
	{Group: "apps", Version: "v1", Kind: "Deployment"}, {Group: "apps", Version: "v1", Kind: "DaemonSet"}, object.ReplicaSet.WithVersion("v1"),
}

// InUse holds, with the status of [gate.InUse], the deletion of what a running pod or a pod template refers to.
type InUse struct {
	Survey *Survey
	// ComesBack says that the component still wants the object, and deletes it only to create it again.
	ComesBack bool
	// IsWanted reports whether a component that stays answers for an object.
	IsWanted func(object.ID) bool
}

// hold is kept with a version of the object, so that a deletion that stays held costs no further list.
type hold struct {
	user atomic.Pointer[object.Ref]
	// recorded is the number of objects in the record when the user was found. The user may be of one that has been kept since.
	recorded atomic.Int64
	since    time.Time
}

func (g InUse) appliesTo(w gate.Write) bool {
	kind := w.Ref.GroupKind()
	// A hook deletes a claim before its pod in order to get a new one. Kubernetes keeps the claim until the pod has gone.
	isRebuild := kind == object.PersistentVolumeClaim && w.Removal == 0
	return w.Action == component.Deleted && MayBeUsed(kind) && !isRebuild && !g.ComesBack && w.Successor == nil && !w.DryRun
}

// Admit implements [gate.Gate].
func (g InUse) Admit(ctx context.Context, w gate.Write) error {
	if !g.appliesTo(w) {
		return nil
	}
	r, err := w.Record.Get(ctx)
	if err != nil {
		return err
	}
	if own := ownUser(ctx, w, r); own != nil {
		return cmp.Or(g.keepFor(ctx, w, own, 0), gate.InUse(w.Ref, refOf(own), 0))
	}
	var recorded int64
	for _, e := range r.Components {
		recorded += int64(len(e.Objects))
	}
	held := object.Derive(w.Live, func() *hold { return &hold{since: time.Now()} })
	if last := held.user.Load(); held.recorded.Swap(recorded) == recorded && last != nil {
		if live, err := w.Reader.Get(ctx, *last, apiclient.Named); err == nil && g.uses(ctx, live, w.Ref) {
			return gate.InUse(w.Ref, *last, 0)
		}
	}
	return g.findUser(ctx, w, held)
}

// ownUser looks at the scope's own workloads of any kind, which takes no request and no further right.
func ownUser(ctx context.Context, w gate.Write, r *record.Record) *object.Live {
	for _, e := range r.Components {
		for _, it := range e.Objects {
			if it.Namespace != w.Ref.Namespace || it.Removal == record.Withdraw || !object.MayHavePods(it.Ref().GroupKind()) {
				continue
			}
			// An item that cannot be read is its own component's to report.
			_, live, _ := apiclient.GetInAnyVersion(ctx, w.Reader, w.Resolver, it.Ref(), apiclient.Labelled)
			if live != nil && w.Identity.Owns(live) && needsOf(live).include(w.Ref) {
				return live
			}
		}
	}
	return nil
}

// findUser passes over the kinds that the operator may not list.
func (g InUse) findUser(ctx context.Context, w gate.Write, held *hold) error {
	// The survey keeps each answer for the loop below.
	_ = apiclient.InParallel(ctx, UserKinds, func(kind schema.GroupVersionKind) error {
		_, err := g.Survey.list(ctx, kind, w.Ref.Namespace)
		return err
	})
	var users []*object.Live
	for _, kind := range UserKinds {
		all, err := g.Survey.list(ctx, kind, w.Ref.Namespace)
		if err != nil && !apierrors.IsForbidden(err) {
			return fmt.Errorf("cannot tell whether a %s uses the object: %w", kind.Kind, err)
		}
		users = append(users, slices.DeleteFunc(slices.Clone(all), func(listed *object.Live) bool { return !g.uses(ctx, listed, w.Ref) })...)
	}
	// The pods of one workload give the same answer.
	for _, user := range slices.CompactFunc(slices.Clone(users), haveSameOwners) {
		if err := g.keepFor(ctx, w, user, maxOwnerDepth); err != nil {
			return err
		}
	}
	for _, user := range users {
		if err := g.await(ctx, w, refOf(user), held); err != nil {
			return err
		}
	}
	return nil
}

// await watches a user, and returns nil if that has gone or changed since it was listed.
func (g InUse) await(ctx context.Context, w gate.Write, user object.Ref, held *hold) error {
	live, err := w.Reader.Get(ctx, user, apiclient.Named)
	if err == nil && !g.uses(ctx, live, w.Ref) {
		live, err = w.Reader.Get(ctx, user, apiclient.Server) // The watch may be behind the list.
	}
	switch {
	case apierrors.IsForbidden(err):
		return gate.InUse(w.Ref, user, min(max(time.Since(held.since), firstRecheck), maxRecheck))
	case err != nil || !g.uses(ctx, live, w.Ref):
		return user.Wrap(err)
	default:
		held.user.Store(&user)
		return gate.InUse(w.Ref, user, 0)
	}
}

func (g InUse) uses(ctx context.Context, user *object.Live, ref object.Ref) bool {
	return user != nil && (user.MayName(ref.Name) && needsOf(user).include(ref) || g.needsOfCurrentRevision(ctx, user).include(ref))
}

// needsOfCurrentRevision is for a StatefulSet in a rolling update, which starts the pods that it has yet to update
// from its earlier template.
func (g InUse) needsOfCurrentRevision(ctx context.Context, set *object.Live) needs {
	ref := refOf(set)
	if ref.GroupKind() != object.StatefulSet || set.Terminating() {
		return needs{}
	}
	status := object.MapAt(set.Content(), "status")
	current, _ := status["currentRevision"].(string)
	if current == "" || current == status["updateRevision"] || object.MapAt(set.Content(), "spec", "updateStrategy")["type"] == "OnDelete" {
		return needs{}
	}
	ref.Kind, ref.Name = "ControllerRevision", current
	if revision, _ := g.Survey.get(ctx, ref); revision != nil {
		return needsIn(object.MapAt(revision.Content(), "data"))
	}
	return needs{} // The pods still count.
}
