package reconciler

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestChooseAction(t *testing.T) {
	conflict := errors.New("two controllers")
	for name, c := range map[string]struct {
		situation
		want    action
		refusal string
	}{
		"an owner with no request":              {situation{handled: true}, actionDeploy, ""},
		"not handled, even if paused":           {situation{paused: true, operation: Migrate}, actionIgnore, ""},
		"paused comes before finished":          {situation{handled: true, paused: true, finished: true}, actionPause, ""},
		"finished comes before an operation":    {situation{handled: true, finished: true, operation: "nonsense"}, actionFinish, ""},
		"hibernated":                            {situation{handled: true, hibernates: true}, actionHibernate, ""},
		"paused comes before hibernated":        {situation{handled: true, hibernates: true, paused: true}, actionPause, ""},
		"a restore comes before hibernated":     {situation{handled: true, hibernates: true, operation: Restore}, actionRestore, ""},
		"a migration":                           {situation{handled: true, operation: Migrate}, actionMigrate, ""},
		"a restore":                             {situation{handled: true, operation: Restore}, actionRestore, ""},
		"an operation that users cannot ask":    {situation{handled: true, operation: Destroy}, actionRefuse, "neither migrate nor restore"},
		"a kind that does not migrate":          {situation{handled: true, operation: Restore, withoutMigration: true}, actionRefuse, "WithoutMigration"},
		"one Secret for two states":             {situation{handled: true, operation: Migrate, sharesStateSecret: true}, actionRefuse, StateAnnotation},
		"the first controller names a conflict": {situation{handled: true, conflict: conflict}, actionRefuse, "two controllers"},
		"the second controller keeps out":       {situation{handled: true, conflict: conflict, yields: true}, actionIgnore, ""},

		"deleted before it was served":       {situation{handled: true, deleting: true}, actionIgnore, ""},
		"deleted, whatever else is asked":    {situation{handled: true, deleting: true, hasFinalizer: true, tearsDown: true, finished: true, operation: "nonsense"}, actionTearDown, ""},
		"deleted, and no longer handled":     {situation{deleting: true, hasFinalizer: true, tearsDown: true}, actionTearDown, ""},
		"deleted while paused":               {situation{deleting: true, hasFinalizer: true, tearsDown: true, paused: true}, actionPause, ""},
		"deleted with --cascade=orphan":      {situation{deleting: true, hasFinalizer: true, tearsDown: true, orphaning: true}, actionOrphan, ""},
		"protected":                          {situation{handled: true, deleting: true, hasFinalizer: true, tearsDown: true, protected: true, orphaning: true}, actionDeploy, ""},
		"protected, and migrated":            {situation{handled: true, deleting: true, hasFinalizer: true, tearsDown: true, protected: true, operation: Migrate}, actionMigrate, ""},
		"protected, and finished":            {situation{handled: true, deleting: true, hasFinalizer: true, tearsDown: true, protected: true, finished: true}, actionProtect, ""},
		"protected, and no longer handled":   {situation{deleting: true, hasFinalizer: true, tearsDown: true, protected: true}, actionProtect, ""},
		"protected, and paused":              {situation{deleting: true, hasFinalizer: true, tearsDown: true, protected: true, paused: true}, actionPause, ""},
		"another controller's teardown":      {situation{deleting: true, hasFinalizer: true}, actionRemoveFinalizer, ""},
		"another controller's, while paused": {situation{deleting: true, hasFinalizer: true, paused: true}, actionIgnore, ""},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := chooseAction(c.situation)
			assert.Equal(t, c.want, got)
			if c.refusal == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.refusal)
			}
		})
	}
}
