package stored

const (
	// FailedRunsNote has the last failed run of each of a component's CronJobs.
	FailedRunsNote = "deploykit.io/failed-runs"
	// DrillAnnotation is "true" on the CronJob of a restore drill.
	DrillAnnotation = "deploykit.io/drill"
)
