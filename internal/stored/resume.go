package stored

const (
	// BeforeMigrationAnnotation is on a CronJob or a workload that has been stopped. It has the value of the field that has done so.
	BeforeMigrationAnnotation = "deploykit.io/before-migration"
	// StoppedNodeLabel is on no node. A DaemonSet is stopped by selecting it.
	StoppedNodeLabel = "deploykit.io/stopped"
)
