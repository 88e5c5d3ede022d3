package stored

const (
	// HibernatedAnnotation goes with [BeforeMigrationAnnotation] on what a hibernation has stopped. It has the time, in RFC 3339.
	HibernatedAnnotation = "deploykit.io/hibernated-at"
	// ResumedAnnotation is on a CronJob, and has the time at which its last hibernation has ended.
	ResumedAnnotation = "deploykit.io/resumed-at"
)

// StoppedTargetsNote is a scope's own. It lists what a hibernation has stopped in other clusters: a target's
// [TargetPartPrefix], followed by a component's name unless the whole target is meant.
const StoppedTargetsNote Note[[]string] = "deploykit.io/stopped-targets"
