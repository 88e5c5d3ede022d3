package stored

const (
	// RecordFinalizer keeps a record until it is empty.
	RecordFinalizer = "deploykit.io/record"
	// OwnerFinalizerPrefix and the operator's name are the default finalizer on owners.
	OwnerFinalizerPrefix = "deploykit.io/"
	// BackupEntryFinalizer is Gardener's, so that either controller can take over from the other.
	BackupEntryFinalizer = "extensions.gardener.cloud/backupentry"
)
