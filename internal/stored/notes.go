package stored

// The keys of a component's notes in the record.
const (
	// DeployedNote remembers the first deployment of a component that has an initial dependency.
	DeployedNote = "deploykit.io/deployed"
	// DependantsNote holds a label's name. The component stays while a ConfigMap in the scope's namespace has that
	// label, whose value names the dependant.
	DependantsNote = "deploykit.io/dependants"
	// RecreationNote names an object that is being created again. In format version 1 it holds the whole object.
	RecreationNote = "deploykit.io/recreating"
	// RecreationRevisionPrefix and a component's ID name the ControllerRevision that holds such a workload.
	RecreationRevisionPrefix = "deploykit-recreating-"
	// ConfigNotePrefix and a workload name the note with the digests that an injection has started from.
	ConfigNotePrefix = "deploykit.io/config "
	// JobsNote has the latest outcome of each Job among a component's objects.
	JobsNote = "deploykit.io/jobs"
	// RetriedNote names the failed Jobs whose runs a retry has forgotten, until they are replaced.
	RetriedNote = "deploykit.io/retried"
	// RunsNote has the history of a component of package job.
	RunsNote = "runs"
	// ChartProgressNote says how far a chart's hooks have come.
	ChartProgressNote = "progress"
	// GrowthNote names the claims of a StatefulSet that have not grown yet.
	GrowthNote = "growing"
	// GeneratedNote lists a Secret's generated keys, and so tells a lost value from one that is yet to be made.
	GeneratedNote = "generated"
	// CACreatedNote tells a lost CA from one that is yet to be made. It has the rotation key of that time.
	CACreatedNote = "created"
	// SnapshotTakenNote names the latest snapshot that has become ready to use.
	SnapshotTakenNote = "taken"
	// ResticPathNote has the path of the repository that is in use.
	ResticPathNote = "path"
	// AppAccountsNote has the accounts that an application may have, by provider.
	AppAccountsNote = "accounts"
	// AppUpgradeNote is "<the last hook that has succeeded> <old version> <new version>".
	AppUpgradeNote = "upgrade"
)

// The keys of a scope's own notes, which package reconciler keeps.
const (
	// DescriptionNote has an owner's state, for tools.
	DescriptionNote = "deploykit.io/description"
	// PausedAnnotationNote has the name of the annotation that pauses, if that is not [PausedAnnotation].
	PausedAnnotationNote = "deploykit.io/paused-annotation"
	// HeldRestartsNote has a line for each held restart: the change's ID, a space, and the object.
	HeldRestartsNote = "deploykit.io/held-restarts"
	// FirstDeploymentNote is set until a new owner is ready for the first time.
	FirstDeploymentNote = "deploykit.io/first-deployment"
)

// ScopeNotesEntry is the entry in the record, and the part of a state, that has a scope's own notes.
const ScopeNotesEntry = "deploykit.io/notes"

// LocalNotes are those of a scope's own notes that are about one end of a migration, and do not travel.
var LocalNotes = []string{DescriptionNote, MigrationNote, string(SwitchedOffNote), string(TargetsNote), string(StoppedTargetsNote)}
