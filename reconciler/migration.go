package reconciler

import (
	"context"
	"fmt"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/record"
	engine "github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// stage is how far an owner's migration or restore has come. The record has it, so that either ends well whenever
// its annotation changes. It is empty for an owner that has had neither.
type stage string

const (
	// stageMigrating says that no destination can have this migration's state, so the source may become active again.
	stageMigrating stage = stored.StageMigrating
	// stageRefused says that the migration has not begun, since the graph cannot be built or cannot migrate.
	stageRefused stage = stored.StageRefused
	// stageSaved says that a destination may be running. Only a request to restore makes the source active again.
	stageSaved stage = "saved"
	// stageCallingOff lasts until the source is ready again, and no restore is asked for any more.
	stageCallingOff stage = stored.StageCallingOff
	// stageRestoring says that some nodes may still lack their part of the state. A Deploy would generate their
	// secrets anew, and run their Jobs again.
	stageRestoring stage = "restoring"
	stageRestored  stage = "restored"
)

// savesNoState says that the state Secret, if there is one, is that of an earlier migration.
func (s stage) savesNoState() bool { return stored.SavesNoState(string(s)) }

// isUnfinished says that it takes a restore, and not a Deploy, to make the owner active.
func (s stage) isUnfinished() bool { return s.savesNoState() || s == stageRestoring }

func stageOf(ctx context.Context, scope *kube.Scope) (stage, error) {
	note, err := scope.Note(ctx, stored.MigrationNote)
	return stage(note), err
}

func setStage(ctx context.Context, scope *kube.Scope, next stage) error {
	if engineOf(scope).Settings().WithoutRecord {
		return nil
	}
	return scope.SetNote(ctx, stored.MigrationNote, string(next))
}

// reaching sets the stage if the step is done.
func (r Result) reaching(ctx context.Context, scope *kube.Scope, next stage) Result {
	if !r.Done {
		return r
	}
	return r.withError(setStage(ctx, scope, next))
}

// deploy first finishes what a migration or restore has left, whose annotation has been removed.
func (s step[T]) deploy(ctx context.Context, scope *kube.Scope) Result {
	reached, err := stageOf(ctx, scope)
	switch {
	case err != nil:
		return unbuilt(err)
	case s.WithoutMigration || !reached.isUnfinished():
		return s.advance(ctx, scope, (*component.Graph).Step)
	case reached.savesNoState():
		return s.callOff(ctx, scope, reached).reaching(ctx, scope, "")
	}
	result := s.restore(ctx, scope)
	if result.awaitsState { // Both the request and the state have been withdrawn.
		return s.callOff(ctx, scope, reached).reaching(ctx, scope, "")
	}
	return result
}

func (s step[T]) migrate(ctx context.Context, scope *kube.Scope) Result {
	store := s.state(s.owner)
	if err := store.reserve(ctx, scope); err != nil {
		return unbuilt(err)
	}
	before, reached, err := beginMigration(ctx, scope)
	if err != nil {
		return unbuilt(err)
	}
	// Pruning comes before the state is saved, since a component that has left the graph is not passive.
	result := s.advance(ctx, scope, (*component.Graph).StepMigrate)
	if result.Done {
		result = result.withError(store.saver(scope, result.Graph).Deploy(component.NonBlocking(ctx)))
	}
	switch isUntouched := before == "" || before == stageRestored || before == stageRefused; {
	case reached == "":
	case result.Done:
		reached = stageSaved
	case isUntouched && len(result.Nodes) == 0:
		reached = stageRefused
	case isUntouched:
		reached = stageMigrating
	}
	if err := setStage(ctx, scope, reached); err != nil {
		return result.withError(err)
	}
	return result
}

// beginMigration returns the stage before and after. It stays empty for a source that has become passive without one,
// since its state may have been saved.
func beginMigration(ctx context.Context, scope *kube.Scope) (before, after stage, err error) {
	before, err = stageOf(ctx, scope)
	if err != nil || before == stageSaved || before == stageRestoring || before == stageRefused {
		return before, before, err
	}
	if isPassive, err := hasPassiveComponent(ctx, scope); err != nil || before == "" && isPassive {
		return before, before, err
	}
	return before, stageMigrating, setStage(ctx, scope, stageMigrating)
}

func hasPassiveComponent(ctx context.Context, scope *kube.Scope) (bool, error) {
	r, err := engineOf(scope).Record().Get(ctx)
	return err == nil && slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return e.Migrated }), err
}

// callOff makes the source active again with what it has itself.
func (s step[T]) callOff(ctx context.Context, scope *kube.Scope, reached stage) Result {
	isPassive, err := hasPassiveComponent(ctx, scope)
	if err != nil {
		return unbuilt(err)
	} else if reached == stageRefused && !isPassive { // A graph that cannot migrate would refuse a restore too.
		return s.advance(ctx, scope, (*component.Graph).Step)
	}
	state := &component.State{}
	err = state.UnmarshalJSON(fmt.Appendf(nil, `{"version": 1, "id": %q}`, stored.CalledOffStateID))
	if err == nil {
		err = setStage(ctx, scope, stageCallingOff)
	}
	if err != nil {
		return unbuilt(err)
	}
	return s.advance(ctx, scope, func(g *component.Graph, ctx context.Context) (component.Report, error) {
		return g.StepRestore(ctx, state)
	})
}

func (s step[T]) restore(ctx context.Context, scope *kube.Scope) Result {
	reached, err := stageOf(ctx, scope)
	if err != nil {
		return unbuilt(err)
	} else if reached.savesNoState() {
		return s.callOff(ctx, scope, reached)
	}
	store := s.state(s.owner)
	saved, err := store.load(ctx, scope)
	if err != nil {
		return unbuilt(err)
	} else if saved == nil {
		return Result{isUnbuilt: true, awaitsState: true}.withError(store.awaited())
	}
	hasBegun, err := hasBegunRestore(ctx, scope, reached, saved.State)
	if err == nil {
		err = scope.RestoreNotes(ctx, saved.State)
	}
	if err != nil {
		return unbuilt(err)
	}
	return s.advance(ctx, scope, func(g *component.Graph, ctx context.Context) (component.Report, error) {
		// StepRestore reports a refusal. The restore has then not begun, and removing the annotation ends it.
		if !hasBegun && g.CheckRestore(ctx, saved.State) == nil {
			if err := store.adopt(ctx, saved); err != nil {
				return component.Report{}, err
			}
			if err := setStage(ctx, scope, stageRestoring); err != nil {
				return component.Report{}, err
			}
		}
		return g.StepRestore(ctx, saved.State)
	}).reaching(ctx, scope, stageRestored)
}

func hasBegunRestore(ctx context.Context, scope *kube.Scope, reached stage, state *component.State) (bool, error) {
	r, err := engineOf(scope).Record().Get(ctx)
	if err != nil || reached != stageRestoring && reached != stageRestored {
		return false, err
	}
	return r.Entry(stored.ScopeNotesEntry).StateID == engine.StateID(state), nil
}
