package docs_test

import (
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/reconciler"
)

type Database = fixture.Owner

var _ = func(opts *reconciler.Options[*Database]) {
	opts.DeletionProtection = func(db *Database) string {
		if db.Labels["stage"] == "production" {
			return "remove the label stage=production to delete this database"
		}
		return ""
	}
}
