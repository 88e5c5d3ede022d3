package restic

import (
	"strconv"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
)

// Keep says which snapshots to keep: the Last few, and the newest of so many hours, days, weeks, months and
// years. restic counts for each host and set of paths apart. The zero value keeps all.
type Keep struct {
	Last, Hourly, Daily, Weekly, Monthly, Yearly int32
}

// ForgetArgs returns restic's arguments for removing all other snapshots, and the data that only they use.
// For the zero value there is nothing to run, and it returns an error.
func (k Keep) ForgetArgs() ([]string, error) {
	if k == (Keep{}) {
		return nil, component.Invalid("Keep", "is empty, so there is nothing to forget")
	}
	args := []string{"forget", "--prune"}
	for _, rule := range []struct {
		field, flag string
		count       int32
	}{
		{"Last", "last", k.Last}, {"Hourly", "hourly", k.Hourly}, {"Daily", "daily", k.Daily},
		{"Weekly", "weekly", k.Weekly}, {"Monthly", "monthly", k.Monthly}, {"Yearly", "yearly", k.Yearly},
	} {
		if err := check.NotNegative("Keep."+rule.field, rule.count); err != nil {
			return nil, err
		}
		if rule.count > 0 {
			args = append(args, "--keep-"+rule.flag+"="+strconv.Itoa(int(rule.count)))
		}
	}
	return append(args, retryLock), nil
}
