package stored

// The types of Secrets.
const (
	// ChartSecretType holds a chart's revision and generated values.
	ChartSecretType = "deploykit.io/chart"
	// StateSecretType holds the state of an owner that migrates.
	StateSecretType = "deploykit.io/state"
	// RotationSecretType holds the old and the new values of a generated Secret while that rotates.
	RotationSecretType = "deploykit.io/rotation"
)

// The rotation of a generated Secret. That Secret also has [RotationKeyAnnotation], and in [HandedOutAnnotation] the
// time from which the age of its values counts.
const (
	// RotationPhaseAnnotation says how far the latest rotation has come.
	RotationPhaseAnnotation = "deploykit.io/rotation-phase"
	// RotationSecretPrefix and the Secret's name make the name of its Secret of [RotationSecretType].
	RotationSecretPrefix = "deploykit-rotation-"
	// OldValuePrefix and NewValuePrefix come before each key there.
	OldValuePrefix = "old."
	NewValuePrefix = "new."
)
