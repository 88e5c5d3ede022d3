package stored

// What tells the stages of a migration apart.
const (
	// RestoresNote counts the restores that a component or a scope has been through, in any place. It travels with
	// the other notes, so a state with a lower count is known to be outdated.
	RestoresNote = "deploykit.io/restores"
	// MigrationNote is a scope's own. It says how far the owner's migration or restore has come, and does not travel.
	MigrationNote = "deploykit.io/migration"
	// NotesOnlySuffix follows a component's name for the part of a state that has its notes, when its data is gone.
	NotesOnlySuffix = " without data"
	// CalledOffStateID identifies the empty state with which a migration is called off.
	CalledOffStateID = "called-off"
)

// The values of [MigrationNote] while no destination can have the migration's state.
const (
	StageMigrating  = "migrating"
	StageRefused    = "refused"
	StageCallingOff = "calling off"
)

// SavesNoState reports whether a value of [MigrationNote] is one of those.
func SavesNoState(stage string) bool {
	return stage == StageMigrating || stage == StageRefused || stage == StageCallingOff
}

// UnrestoredNote is a scope's own. It names the components that were switched off during a restore, and whose
// generated values are still in the state.
const UnrestoredNote Note[[]string] = "deploykit.io/unrestored"

// EarlierSnapshotsNote names the snapshots before that of [SnapshotTakenNote], oldest first.
const EarlierSnapshotsNote = "taken-earlier"
