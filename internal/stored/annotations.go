package stored

// The annotations on Jobs and on a chart's hooks.
const (
	// JobSpecAnnotation identifies the spec that a Job among a component's objects was created for.
	JobSpecAnnotation = "deploykit.io/job-spec"
	// RunAnnotation identifies the run key of a Job of package job, and RunSpecAnnotation its spec.
	RunAnnotation     = "deploykit.io/run"
	RunSpecAnnotation = "deploykit.io/run-spec"
	// HeldAnnotation marks a Job that is suspended only until the record knows of it.
	HeldAnnotation = "deploykit.io/held"
	// HookRunAnnotation tells the object of a hook's run from that of an earlier one.
	HookRunAnnotation = "deploykit.io/hook-run"
)

// PolicyAnnotationPrefix begins the annotations by which an object changes its own policy.
const PolicyAnnotationPrefix = "policy.deploykit.io/"
