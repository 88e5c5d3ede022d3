package stored

// The annotations that say whose an object is.
const (
	// OwnerAnnotation and ComponentAnnotation name the scope and the component of an object that is not shared.
	OwnerAnnotation     = "deploykit.io/owner"
	ComponentAnnotation = "deploykit.io/component"
	// DigestAnnotation identifies the content applied last, and so shows when a field was dropped from it.
	DigestAnnotation = "deploykit.io/digest"
	// CoOwnerAnnotationPrefix and a component's ID name its annotation on a shared object. The value is the digest
	// that the component wants, or [AnyContent].
	CoOwnerAnnotationPrefix = "holder.deploykit.io/"
	// AnyContent stands in place of the digest of a co-owner that no longer reconciles, and so accepts any.
	AnyContent = "any"
	// AdoptedAnnotation marks a shared object that others may rely on, so that it outlives its co-owners.
	AdoptedAnnotation = "deploykit.io/adopted"
	// PreviousManagersAnnotation lists the field managers that an object had when it was adopted, and whose
	// fields have not been taken over.
	PreviousManagersAnnotation = "deploykit.io/previous-managers"
	// InjectionAnnotationPrefix and a component's ID name the list of its additions to someone else's workload.
	InjectionAnnotationPrefix = "injection.deploykit.io/"
)

// ConfigAnnotation holds digests of ConfigMaps and Secrets. On a workload it has the data that the pods are known to run
// with, and on the pod template that of the latest restart. A sidecar's has a dash and its component's ID after this name.
const ConfigAnnotation = "deploykit.io/config"

// NoRestartAnnotation marks a ConfigMap that its pods read anew each time, so that a change of it restarts none.
const NoRestartAnnotation = "deploykit.io/no-restart"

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

// The annotations by which people steer an owner. Package reconciler describes them.
const (
	PausedAnnotation      = "deploykit.io/paused"
	OperationAnnotation   = "deploykit.io/operation"
	StateAnnotation       = "deploykit.io/state-secret"
	ApproveAnnotation     = "deploykit.io/approve"
	RestartNowAnnotation  = "deploykit.io/restart-now"
	RetryAnnotation       = "deploykit.io/retry"
	ObserveOnlyAnnotation = "deploykit.io/observe-only"
	AbandonAnnotation     = "deploykit.io/abandon-external"
)

// OrphaningAnnotation is on a protected owner that has been deleted with --cascade=orphan, and has its UID.
const OrphaningAnnotation = "deploykit.io/orphaning"

// The annotations on the Secrets of packages secret and certificate.
const (
	// GeneratedAnnotation lists the generated keys, which stay when their generator is dropped.
	GeneratedAnnotation = "deploykit.io/generated"
	// ExpiryAnnotation has the time at which the certificate in a Secret expires, in RFC 3339.
	ExpiryAnnotation = "deploykit.io/not-after"
	// RotationKeyAnnotation has the latest rotation key that a CA has acted on.
	RotationKeyAnnotation = "deploykit.io/rotation-key"
	// HandedOutAnnotation says when all of a CA's certificates were first seen in the present phase of a rotation.
	HandedOutAnnotation = "deploykit.io/handed-out-at"
)

// The annotations on a backup entry or bucket. The entry itself says who has left it and who has restored it. A record
// could not: there may be none, and a Destroy that is repeated finds it gone.
const (
	// ReconcileTokenAnnotation has the token of the latest request for a reconcile.
	ReconcileTokenAnnotation = "deploykit.io/reconcile-token"
	// RetriesAnnotation counts the requests that were repeated after an error.
	RetriesAnnotation = "deploykit.io/retries"
	// AfterErrorAnnotation says that a core object had a lastError when the latest request was sent.
	AfterErrorAnnotation = "deploykit.io/requested-after-error"
	// LeftAnnotationPrefix and a component's ID say that the component has migrated the entry away.
	LeftAnnotationPrefix = "left.deploykit.io/"
	// RestoredAnnotation is "<component id>/<seed>/<state id>" of the Restore since the last Migrate.
	RestoredAnnotation = "deploykit.io/restored"
	// HeldSecretAnnotation is "<namespace>/<name>" of the Secret that a provider holds for an entry. It is set before
	// the Secret gets its finalizer, and changed after the Secret has lost it.
	HeldSecretAnnotation = "deploykit.io/held-secret"
)

// WebAppsAnnotation lists an application's web applications on its Service, for Cloudogu's service discovery.
const WebAppsAnnotation = "k8s-dogu-operator.cloudogu.com/ces-services"
