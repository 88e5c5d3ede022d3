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
	// MovedClaimAnnotation is on a pod that fills or backs up a claim, and has that claim's UID.
	MovedClaimAnnotation = "deploykit.io/claim-uid"
	// MoverLabel is on the pods that fill or back up a component's claims. Its value is the component's ID.
	MoverLabel = "deploykit.io/mover"
)
