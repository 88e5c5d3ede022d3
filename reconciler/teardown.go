package reconciler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/errs"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
)

// An error of unknown kind gets this many tries, this far apart, before teardown does without what cannot be built.
const (
	buildTries = 5
	buildRetry = time.Second
)

// A teardown that takes longer than patientDeletion has hanging before its message.
const (
	patientDeletion = 5 * time.Minute
	hanging         = "the deletion has taken over five minutes: "
)

// warnIfHanging marks a teardown that has been waiting for long.
func warnIfHanging(result Result, age time.Duration) Result {
	if left := patientDeletion - age; left > 0 {
		result.RetryAfter = delay.Earlier(result.RetryAfter, left)
	} else if result.Err == nil {
		result.Warning, result.Message = true, hanging+result.Message
	}
	return result
}

// namespacePatience is how long a Destroy may fail for an unknown cause before a deleted namespace goes without it.
const namespacePatience = time.Minute

// teardown removes what one owner has deployed.
type teardown[T client.Object] struct {
	*definition[T]
	owner    T
	start    time.Time
	failures *buildFailures
}

// run removes all that it can without skipping a Destroy. In a namespace that is being deleted, what a Destroy needs
// will not come back, and so there it does without.
func (t teardown[T]) run(ctx context.Context, scope *kube.Scope) Result {
	abandon := abandons(t.owner)
	result := t.try(ctx, scope, abandon)
	if abandon || !isStuck(result, scope.Now().Sub(t.start)) || !isNamespaceDeleted(ctx, scope) {
		return result
	}
	log.FromContext(ctx).Error(result.Err, "The namespace is being deleted, so the teardown goes on without the Destroy of some nodes")
	return t.try(ctx, t.scope(t.owner, kube.ForTeardown(), abandonExceptTargets), true)
}

// isStuck reports whether a teardown has failed in a way that only someone's change can mend.
func isStuck(result Result, age time.Duration) bool {
	err := result.Err
	return err != nil && !result.awaitsBuild && !slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return n.Phase == component.Waiting }) &&
		(errors.Is(err, errDestroyExpected) || errors.Is(err, kube.ErrExternal) || apierrors.IsNotFound(err) ||
			apiclient.IsNamespaceGone(err) || component.IsTerminal(err) || age > namespacePatience && !willPass(err))
}

// try lets the graph destroy itself as far as it can be built, and leaves the rest to the record.
func (t teardown[T]) try(ctx context.Context, scope *kube.Scope, abandon bool) (result Result) {
	var buildErr error
	if result.Graph, buildErr = build(ctx, &t.Options, scope, t.owner); buildErr != nil {
		if !abandon && t.mayBuildLater(buildErr) {
			return result.withError(buildErr).retryBuild()
		}
		if err := checkNoDestroyExpected(ctx, scope, abandon, func(string) bool { return true }); err != nil {
			return result.withError(err).withCause(buildErr)
		}
		return result.withObservation(scope.Destroy(ctx)).withCause(buildErr)
	}
	result.Report, result.Err = result.Graph.StepDestroy(ctx)
	if errors.Is(result.Err, component.ErrNotBuilt) {
		if buildErr = result.Err; !abandon && t.mayBuildLater(buildErr) {
			return result.retryBuild()
		}
		if err := checkNoDestroyExpected(ctx, scope, abandon, result.isUnbuiltNode); err != nil {
			result.Err, result.Message = errors.Join(err, result.Err), err.Error()+"; "+result.Message
			return result
		}
		result = destroyAroundUnbuilt(ctx, scope, result, abandon)
	}
	if !isUnderWay(result, abandon) {
		result.Nodes = nil
		// What is still expected now has left the graph.
		if err := checkNoDestroyExpected(ctx, scope, abandon || engineOf(scope).Settings().WithoutRecord, func(string) bool { return true }); err != nil {
			return result.withError(err).withCause(result.Err)
		}
		result = result.withObservation(scope.Destroy(ctx))
	}
	if errors.Is(result.Err, component.ErrNotBuilt) {
		return result
	}
	return result.withCause(buildErr)
}

var errDestroyExpected = errors.New("let the graph build that node again, or do without by the owner's annotation " + AbandonAnnotation + "=true")

// checkNoDestroyExpected returns an error if a teardown from the record would skip the Destroy of one of some nodes.
func checkNoDestroyExpected(ctx context.Context, scope *kube.Scope, abandon bool, isSkipped func(path string) bool) error {
	if abandon {
		return nil
	}
	if engineOf(scope).Settings().WithoutRecord {
		return fmt.Errorf("without a record, the teardown needs every node: %w", errDestroyExpected)
	}
	paths, err := expectedDestroys(ctx, scope)
	if paths = slices.DeleteFunc(paths, func(path string) bool { return !isSkipped(path) }); len(paths) > 0 {
		return fmt.Errorf("the teardown waits for the Destroy of %s: %w", strings.Join(paths, ", "), errDestroyExpected)
	}
	return err
}

// isUnbuiltNode reports whether a path is in a node that the step could not build.
func (r Result) isUnbuiltNode(path string) bool {
	return slices.ContainsFunc(r.Nodes, func(n component.NodeStatus) bool {
		return runstate.IsWithin(path, runstate.PathOf("", n.Name)) && (r.Graph.Component(n.Name) == nil || errors.Is(n.Err, component.ErrNotBuilt))
	})
}

// mayBuildLater reports whether to try again, since the graph removes in a better order than the record.
func (t teardown[T]) mayBuildLater(err error) bool {
	return willPass(err) || !component.IsTerminal(err) && t.failures.add(client.ObjectKeyFromObject(t.owner)) < buildTries
}

// willPass reports whether an error is known to end with nothing fixed.
func willPass(err error) bool {
	return errs.IsOutage(err) || apierrors.IsUnauthorized(err) || errors.Is(err, context.Canceled)
}

// withCause adds to an unfinished teardown why the graph cannot be built. Mending that is the remedy that leaks nothing.
func (r Result) withCause(buildErr error) Result {
	if r.Done || buildErr == nil {
		return r
	}
	if r.Err != nil {
		r.Err = fmt.Errorf("%w; %v", r.Err, asCause(buildErr)) //nolint:errorlint // The cause must not decide when to retry.
	}
	if r.Err == nil || r.Message != "" {
		r.Message = fmt.Sprintf("%s; %v", r.Message, asCause(buildErr))
	}
	return r
}

// asCause uses %v, not %w: a wrapped PendingError would make a failure look like a wait.
func asCause(buildErr error) error {
	if buildErr == nil {
		return nil
	}
	return fmt.Errorf("the graph cannot be built: %v", buildErr) //nolint:errorlint // See above.
}

// buildFailures counts, for each owner, the tries of its teardown in which the graph could not be built.
type buildFailures struct {
	mu     sync.Mutex
	counts map[client.ObjectKey]int
}

func (f *buildFailures) add(owner client.ObjectKey) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.counts == nil {
		f.counts = map[client.ObjectKey]int{}
	}
	f.counts[owner]++
	return f.counts[owner]
}

func (f *buildFailures) forget(owner client.ObjectKey) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.counts, owner)
}

func (r Result) retryBuild() Result {
	r.RetryAfter, r.awaitsBuild = buildRetry, true
	return r
}

// destroyAroundUnbuilt removes the objects of the nodes that cannot be built by the record, and then
// destroys the nodes that those had held up.
func destroyAroundUnbuilt(ctx context.Context, scope *kube.Scope, result Result, abandon bool) Result {
	if slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool {
		return !errors.Is(n.Err, component.ErrNotBuilt) && holdsUp(n, abandon)
	}) {
		return result
	}
	if seen, err := scope.Prune(ctx); !seen.Done {
		result.Nodes = nil
		return result.withObservation(seen, err)
	}
	result.Report, result.Err = result.Graph.StepDestroy(runstate.WithoutUnbuilt(ctx))
	return result
}

// isUnderWay reports whether the record must wait for the graph. A graph that refuses to start has no nodes to wait for.
func isUnderWay(result Result, abandon bool) bool {
	if len(result.Nodes) == 0 {
		return !result.Done && !component.IsTerminal(result.Err)
	}
	return slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return holdsUp(n, abandon) })
}

func holdsUp(n component.NodeStatus, abandon bool) bool {
	return n.Phase == component.Waiting || n.Phase == component.Failed && !abandon
}
