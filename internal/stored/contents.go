package stored

// ContentsAnnotation is on a claim whose files are not ready for its application.
const ContentsAnnotation = "deploykit.io/contents"

// The values of [ContentsAnnotation].
const (
	// ContentsUnfilled is on a new claim until it has been filled from a backup.
	ContentsUnfilled = "unfilled"
	// ContentsCarried is on a claim from the start of a migration's last backup, until the migration is called off.
	ContentsCarried = "carried"
	// ContentsCurrent is set by a user, to have the claim used as it is.
	ContentsCurrent = "current"
)

const (
	// CarriedNote names the snapshots that a migration has taken of a component's claims, until they are restored.
	CarriedNote = "deploykit.io/carried"
	// LastBackupNote says how far a source has come with those snapshots. It does not travel.
	LastBackupNote = "deploykit.io/last-backup"
	// FillingNote names the claim that a component is filling from a backup of its own choice. It does not travel.
	FillingNote = "deploykit.io/filling"
	// MovedClaimAnnotation is on a pod that fills or backs up a claim, and has that claim's UID.
	MovedClaimAnnotation = "deploykit.io/claim-uid"
	// MoverLabel is on the pods that fill or back up a component's claims. Its value is the component's ID.
	MoverLabel = "deploykit.io/mover"
)

// WaitingNote is a scope's own. It has the [CarriedNote] of each component that has not taken it yet.
const WaitingNote Note[map[string]string] = "deploykit.io/waiting-claims"
