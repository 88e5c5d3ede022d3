package main

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
)

// deploykit goes through its public API, with its record and every guard, and builds its component anew for each call.
// As a controller it runs on reconciler, and so also keeps a finalizer, checks readiness and reports a status.
var deploykit = contender{
	name: "deploykit", keepsInventory: true, watchesEdits: true,
	start: func(ctx context.Context, mgr manager.Manager) verbs {
		return verbsOn(need(kube.FromConfig(ctx, mgr.GetConfig(), kube.Options{Name: "bench", Scheme: mgr.GetScheme()})))
	},
	control: func(_ context.Context, mgr manager.Manager) {
		must(reconciler.Setup(mgr, need(kube.FromManager(mgr, kube.Options{Name: "controller"})), reconciler.Options[*fixture.Owner]{
			For: &fixture.Owner{}, Build: sixObjects.build,
			Conditions: func(o *fixture.Owner) *[]metav1.Condition { return &o.Status.Conditions },
			Controller: controller.Options{MaxConcurrentReconciles: workers},
		}))
	},
}

func verbsOn(cluster *kube.Cluster) verbs {
	build := func(owner client.ObjectKey, objects []client.Object) *resources.Resources {
		return resources.New(cluster.Scope(owner.Namespace, owner.Name), resources.Values{Name: "stack", Objects: objects})
	}
	return verbs{
		deploy: func(ctx context.Context, objects []client.Object) error {
			return build(ownerOf(objects), objects).Deploy(ctx)
		},
		waitDeployed: func(ctx context.Context, objects []client.Object) error {
			return build(ownerOf(objects), objects).Wait(ctx)
		},
		teardown: func(ctx context.Context, owner client.ObjectKey) error { return build(owner, nil).Destroy(ctx) },
		waitGone: func(ctx context.Context, owner client.ObjectKey) error { return build(owner, nil).WaitCleanup(ctx) },
	}
}

func startOurs(ctx context.Context, srv *server, tap *deploytest.Tap) deployFunc {
	return verbsOn(srv.cluster(ctx, tap, "bench")).deploy
}
