package stored

// The types of Secrets.
const (
	// ChartSecretType holds a chart's revision and generated values.
	ChartSecretType = "deploykit.io/chart"
	// StateSecretType holds the state of an owner that migrates.
	StateSecretType = "deploykit.io/state"
)
