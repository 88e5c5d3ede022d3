package restic

import (
	"strconv"

	"github.com/deploykit/deploykit/component"
)

// Check describes a check of the repository, to run as a [Job] on a schedule. restic locks the repository
// meanwhile, so backups wait.
type Check struct {
	// ReadDataPercent is how much of the stored data is read back, chosen at random in each run. With 0,
	// only the repository's structure is checked.
	ReadDataPercent int32
}

// Args returns restic's arguments.
func (c Check) Args() ([]string, error) {
	switch {
	case c.ReadDataPercent < 0 || c.ReadDataPercent > 100:
		return nil, component.Invalid("Check.ReadDataPercent", "%d is not between 0 and 100", c.ReadDataPercent)
	case c.ReadDataPercent == 0:
		return []string{"check", retryLock}, nil
	default:
		return []string{"check", "--read-data-subset=" + strconv.Itoa(int(c.ReadDataPercent)) + "%", retryLock}, nil
	}
}
