package docs_test

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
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
	opts.Hibernated = func(db *Database) bool { return db.Spec["hibernated"] == "true" }
}

var _ = func(ctx context.Context, scope *kube.Scope, graph *component.Graph, isHibernated bool) (reconcile.Result, error) {
	if isHibernated {
		report, err := scope.Hibernate(ctx, graph)
		return reconciler.Requeue(ctx, report, err)
	}
	return reconcile.Result{}, nil
}
