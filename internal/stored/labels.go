package stored

// The engine's labels.
const (
	// OperatorLabel selects an operator's objects for its watches.
	OperatorLabel = "deploykit.io/operator"
	// OwnerShardLabel narrows the watches of a sharded operator. Its value is the owner's shard, or [SharedShard].
	// It differs from [ShardLabel], since an object may itself be an owner.
	OwnerShardLabel = "deploykit.io/owner-shard"
	// SharedShard is the shard of a shared object, which every shard watches.
	SharedShard = "shared"
)

// The labels on owners.
const (
	// ShardLabel assigns an owner to a shard.
	ShardLabel = "deploykit.io/shard"
	// ShardLockLabelPrefix and the names of the operator and the controller make the lock label. An annotation of the
	// same name has the owner's UID, since a copy of an owner is locked by nobody.
	ShardLockLabelPrefix = "shard.deploykit.io/"
)

// IssuerLabel is how a CA finds its certificates, whichever scope has them. Its value is a digest of the CA's name.
const IssuerLabel = "deploykit.io/issuer"

// The labels of package app.
const (
	// AppDescriptorLabel is on requests and registrations, with the application's simple name.
	AppDescriptorLabel = "deploykit.io/app"
	// AppVolumesLabel marks a claim that holds only the volumes that need a backup.
	AppVolumesLabel = "deploykit.io/app-volumes"
	// AppRequiresLabelPrefix and a name are on the request and the registration of each application that requires
	// the named one.
	AppRequiresLabelPrefix = "requires.deploykit.io/"
	// AppLabel has the application's simple name, and AppVersionLabel the version that a pod runs.
	AppLabel        = "dogu"
	AppVersionLabel = "app.kubernetes.io/version"
)
