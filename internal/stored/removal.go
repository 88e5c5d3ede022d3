package stored

// The annotations that say how an object may be removed.
const (
	// KeepAnnotation has one of the values below. An object that is neither kept nor goes with its data need not have it.
	KeepAnnotation = "deploykit.io/keep"
	// BeforeDeleteAnnotation has, as JSON, the annotations that are set before the object is deleted.
	BeforeDeleteAnnotation = "deploykit.io/before-delete"
)

// The values of [KeepAnnotation].
const (
	// KeepAlways is for an object that its policy keeps, and KeepNever for one whose policy deletes data too.
	KeepAlways = "always"
	KeepNever  = "never"
	// KeepData is for an object that goes, unless data would go with it.
	KeepData = "data"
	// KeepNeeded is for an object that was to be deleted, and that a guard has kept.
	KeepNeeded = "needed"
)

// AnchorAnnotation has the scope's key on its anchor and its witness, which are neither its record nor among its objects.
const AnchorAnnotation = "deploykit.io/anchor-of"

// OwnDestroysNote is the scope's note with the paths of the nodes that a teardown must build in order to destroy them.
const OwnDestroysNote = "deploykit.io/own-destroys"
