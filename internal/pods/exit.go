package pods

// The exit codes of a container that fills a volume.
const (
	ExitNoSnapshot           = 20
	ExitRepositoryUnreadable = 21
	ExitVolumeNotEmpty       = 22
)
