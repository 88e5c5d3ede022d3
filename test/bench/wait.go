package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/fluxcd/pkg/ssa"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/resources"
)

const gardenersInterval = 5 * time.Second

func compareWaits(ctx context.Context, srv *server, s settings) {
	names := []string{"deploykit", "Flux `ssa`", "A poll every 5 s, as in Gardener"}
	taps := []*deploytest.Tap{deploytest.NewTap(srv.config), deploytest.NewTap(srv.config), deploytest.NewTap(srv.config)}
	options := client.Options{Scheme: srv.admin.Scheme(), Mapper: srv.admin.RESTMapper()}
	cluster, flux := srv.cluster(ctx, taps[0], "bench"), newFlux(need(client.New(taps[1].Config(), options)))
	poller := need(client.New(taps[2].Config(), options))
	namespace := srv.namespace(ctx)
	delays, requests := make([]samples, len(names)), make([]samples, len(names))

	for round := range s.rounds {
		object := &fixture.Owner{ObjectMeta: fixture.Meta(namespace, fmt.Sprint("object-", round))}
		report := func(status metav1.ConditionStatus) {
			live := &fixture.Owner{ObjectMeta: fixture.Meta(namespace, object.Name)}
			patch := fmt.Sprintf(`{"status":{"conditions":[{"type":"Ready","status":%q,"reason":"Bench","lastTransitionTime":"2026-01-01T00:00:00Z"}]}}`, status)
			must(srv.admin.Status().Patch(ctx, live, client.RawPatch(types.MergePatchType, []byte(patch))))
		}
		ours := resources.New(cluster.Scope(namespace, object.Name), resources.Values{Name: "object", Objects: []client.Object{object}})
		must(ours.Deploy(ctx))
		report(metav1.ConditionFalse)
		until(ctx, func() bool { return need(ours.Observe(ctx, component.Ready)).Reason == "Bench" })

		var waiting sync.WaitGroup
		returned := make([]time.Time, len(names))
		for i, waitFor := range []func() error{
			func() error { return ours.Wait(ctx) },
			func() error {
				return flux.Wait([]*unstructured.Unstructured{asUnstructured(srv.admin, object)}, ssa.DefaultWaitOptions())
			},
			func() error {
				return wait.PollUntilContextCancel(ctx, gardenersInterval, true, func(ctx context.Context) (bool, error) {
					live := &fixture.Owner{}
					err := poller.Get(ctx, client.ObjectKeyFromObject(object), live)
					return meta.IsStatusConditionTrue(live.Status.Conditions, "Ready"), err
				})
			},
		} {
			taps[i].Reset()
			waiting.Go(func() {
				must(waitFor())
				returned[i] = time.Now()
			})
		}
		// The rounds spread the write evenly over the pollers' interval.
		time.Sleep(gardenersInterval * time.Duration(2*round+1) / time.Duration(2*s.rounds))
		sent := time.Now()
		report(metav1.ConditionTrue)
		waiting.Wait()
		for i := range names {
			delays[i], requests[i] = append(delays[i], milliseconds(returned[i].Sub(sent))), append(requests[i], float64(len(taps[i].Requests())))
		}
	}

	table("From sending a status write to the waiter's return", "", "Requests", "Time in ms", "Time ÷ deploykit's")
	for i, name := range names {
		row(name, figure(requests[i].median()), delays[i].String(), figure(delays[i].median()/delays[0].median()))
	}
}
