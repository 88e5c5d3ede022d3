package reconciler

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/delay"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler/internal/peers"
)

// Plan returns what the owner's next step or teardown would change, pruning included. It writes nothing. Pass the
// options of the controller, of which only Build is required.
//
// The plan is empty for an owner that is not handled, paused, finished, migrated, or deleted with --cascade=orphan.
// A restore, and a migration that is not complete, are [component.Unknown]: their verbs have no dry run.
// The plan of a deleted owner that is protected is that of its next step.
// For an owner that is only observed, Plan says what a step would change once that ends.
func Plan[T client.Object](ctx context.Context, cluster *kube.Cluster, opts Options[T], owner T) (component.Plan, error) {
	kind, err := connectionOf(cluster).Resolver.KindOf(owner)
	if err != nil {
		return nil, err
	}
	opts.For = owner
	d := define(cluster, opts, kind.Kind)
	next, refusal := d.choose(ctx, owner, peers.Alone(ctx, d.member(nil), owner))
	p := planner[T]{d, owner}.plan(ctx, next, refusal)
	return p.changes, p.err
}

// planned is the outcome of a plan.
type planned struct {
	changes component.Plan
	err     error
	// isPaused says that nothing was planned.
	isPaused bool
	// retryAfter is when the plan may change with no event, or zero.
	retryAfter time.Duration
}

func unknown(part, why string) planned {
	return planned{changes: component.Plan{{Component: part, Action: component.Unknown, Diff: why}}}
}

// stopped is the outcome if err ends the planning of a part, be it as a failure or as a wait.
func stopped(part string, err error) planned {
	pending, isPending := component.AsPending(err)
	if !isPending {
		return planned{err: err}
	}
	p := unknown(part, pending.String())
	p.retryAfter = pending.RetryAfter
	return p
}

// within returns what plan does with a scope, without the values of the Secrets that the scope knows.
func within(ctx context.Context, scope *kube.Scope, plan func(context.Context, *kube.Scope) planned) planned {
	p := plan(engineOf(scope).WithRedactedLog(ctx), scope)
	p.changes, p.err = engineOf(scope).CleanPlan(ctx, p.changes), engineOf(scope).CleanError(ctx, p.err)
	return p
}

// then adds the changes of a further part, unless the plan has failed.
func (p planned) then(ctx context.Context, plan func(context.Context) (component.Plan, error)) planned {
	if p.err != nil {
		return p
	}
	more, err := plan(ctx)
	p.changes, p.err = append(p.changes, more...), err
	return p
}

func (p planned) upToDate() metav1.Condition {
	c := metav1.Condition{
		Type: ConditionUpToDate, Status: metav1.ConditionFalse, Reason: "WouldChange",
		Message: strings.ReplaceAll(strings.TrimSpace(p.changes.Summary()), "\n", "; "),
	}
	switch {
	case p.isPaused:
		c.Status, c.Reason, c.Message = metav1.ConditionUnknown, ReasonPaused, "nothing is planned while the owner is paused"
	case p.err != nil:
		c.Status, c.Reason, c.Message = metav1.ConditionUnknown, "PlanFailed", p.err.Error()
	case len(p.changes) == 0:
		c.Status, c.Reason = metav1.ConditionTrue, "NoChanges"
	case !slices.ContainsFunc(p.changes, func(c component.Change) bool { return c.Action != component.Unknown }):
		c.Status, c.Reason = metav1.ConditionUnknown, "CannotTell"
	}
	return c
}

// planner says what each action would change for one owner. It calls no verb of a component, since a dry run
// cannot hold back effects outside Kubernetes.
type planner[T client.Object] struct {
	*definition[T]
	owner T
}

func (p planner[T]) plan(ctx context.Context, next action, refusal error) planned {
	ctx, stop := p.limit(runstate.WithDryRun(ctx))
	defer stop()
	outcome := p.planAction(ctx, next, refusal)
	outcome.retryAfter = delay.Earlier(outcome.retryAfter, runstate.ModeOf(ctx).DryRun.Retry.Get())
	return outcome
}

func (p planner[T]) planAction(ctx context.Context, next action, refusal error) planned {
	switch next {
	case actionDeploy:
		return within(ctx, p.scopeToPlan(ctx, p.owner), p.deployment)
	case actionMigrate:
		return within(ctx, p.scope(p.owner), p.migration)
	case actionRestore:
		return within(ctx, p.scope(p.owner), p.restoration)
	case actionHibernate:
		return within(ctx, p.scope(p.owner), p.hibernation)
	case actionTearDown:
		return within(ctx, p.scopeToPlan(ctx, p.owner, kube.ForTeardown()), p.teardown)
	case actionRefuse:
		return within(ctx, p.scope(p.owner), func(context.Context, *kube.Scope) planned { return stopped("record", refusal) })
	default:
		return planned{isPaused: next == actionPause}
	}
}

// asOneRun returns a context under which pruning knows of the nodes that an earlier call could not build.
func asOneRun(ctx context.Context) context.Context {
	ctx, _, _ = runstate.Enter(ctx, nothingToBuild{})
	return ctx
}

type nothingToBuild struct{}

func (nothingToBuild) AllBuilt() bool { return true }

func (p planner[T]) deployment(ctx context.Context, scope *kube.Scope) planned {
	if reached, err := stageOf(ctx, scope); err == nil && reached.isUnfinished() && !p.WithoutMigration {
		return unknown("restore", "a restore cannot be planned")
	}
	ctx, _ = lead(ctx, scope) // As in a step, a further scope follows this one.
	graph, err := build(ctx, &p.Options, scope, p.owner)
	if err != nil {
		return stopped("build", err)
	}
	ctx = asOneRun(ctx)
	return planned{}.then(ctx, graph.Plan).then(ctx, scope.PlanPrune)
}

func (p planner[T]) migration(ctx context.Context, scope *kube.Scope) planned {
	if err := p.state(p.owner).reserve(ctx, scope); err != nil {
		return stopped("migration", err)
	}
	graph, err := build(ctx, &p.Options, scope, p.owner)
	if err != nil {
		return stopped("build", err)
	}
	ctx = asOneRun(ctx)
	seen, err := graph.Observe(ctx, component.Migrated)
	if err == nil && !seen.Done {
		err = &component.PendingError{Observation: seen}
	}
	if err != nil {
		return stopped("migration", err)
	}
	rest := planned{}.then(ctx, scope.PlanPrune).then(ctx, p.state(p.owner).saver(scope, graph).Plan)
	if len(rest.changes) > 0 {
		// A node without a record looks passive also before its Migrate has been called.
		rest.changes = append(unknown("migration", "the migration is not complete").changes, rest.changes...)
	}
	return rest
}

func (p planner[T]) restoration(ctx context.Context, scope *kube.Scope) planned {
	store := p.state(p.owner)
	if reached, err := stageOf(ctx, scope); err == nil && reached.savesNoState() {
		return unknown("restore", "a restore cannot be planned")
	}
	switch state, err := store.load(ctx, scope); {
	case err != nil:
		return stopped("restore", err)
	case state == nil:
		return stopped("restore", store.awaited())
	default:
		return unknown("restore", "a restore cannot be planned")
	}
}

// teardown follows the real one, which leaves to the record what cannot be built.
func (p planner[T]) teardown(ctx context.Context, scope *kube.Scope) planned {
	graph, err := build(ctx, &p.Options, scope, p.owner)
	if err == nil {
		run := asOneRun(ctx)
		whole := planned{}.then(run, graph.PlanDestroy)
		if !slices.ContainsFunc(whole.changes, func(c component.Change) bool { return isUnbuilt(graph, c) }) {
			return whole.then(run, scope.PlanPrune)
		}
		err = whole.err
	}
	if willPass(err) && !abandons(p.owner) {
		return stopped("build", err)
	}
	byRecord, options := planned{}, []kube.ScopeOption{kube.ForTeardown()}
	if graph != nil {
		options = append(options, abandonExceptTargets) // The nodes that are built undo their own external effects.
		byRecord = unknown("teardown", "a node cannot be built, so only the objects in the record are listed")
	}
	// A new scope declares nothing, so pruning it is all of the record. A new dry run knows of no earlier deletion.
	ctx = runstate.WithMode(ctx, func(m *runstate.Mode) { m.DryRun = &runstate.DryRun{} })
	if byRecord = byRecord.then(ctx, p.scope(p.owner, options...).PlanPrune); byRecord.err != nil {
		byRecord.err = errors.Join(byRecord.err, asCause(err))
	}
	return byRecord
}

// isUnbuilt reports whether a change stands for a lazy node that could not be built.
func isUnbuilt(graph *component.Graph, c component.Change) bool {
	return c == component.Change{Component: c.Component, Action: component.Unknown} && graph.Component(c.Component) == nil
}
