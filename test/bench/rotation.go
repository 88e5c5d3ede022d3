package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

var mostDatabases = flag.Int("databases", 1000, "the larger of two fleets that rotate their CAs; the other has a tenth of its owners")

// restartsInRotation is one to trust both CAs, one for the new certificate, and one to drop the old CA.
const restartsInRotation = 3

func buildRotatingDatabase(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
	return database{rotationKey: o.Spec["rotation"]}.build(s, o.Name), nil
}

// approver stands for the person who approves each held restart, and sees the rotations end.
type approver struct {
	srv      *server
	approved sync.Map
	sending  sync.WaitGroup
	rotated  sync.Map
	done     atomic.Int64
}

func (a *approver) afterStep(ctx context.Context, o *fixture.Owner, result reconciler.Result) {
	isRotating := slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return n.Reason == "Rotating" })
	if o.Spec["rotation"] != "" && result.Done && !isRotating {
		if _, known := a.rotated.Swap(o.UID, true); !known {
			a.done.Add(1)
		}
	}
	id, _, isHeld := strings.Cut(need(result.Scope.Note(ctx, reconciler.HeldRestartsNote)), " ")
	if !isHeld {
		return
	}
	if last, _ := a.approved.Swap(o.UID, id); last != id {
		owner := &fixture.Owner{ObjectMeta: fixture.Meta(o.Namespace, o.Name)}
		a.sending.Go(func() {
			a.patch(context.WithoutCancel(ctx), owner, fmt.Sprintf(`{"metadata":{"annotations":{%q:%q}}}`, reconciler.ApproveAnnotation, id))
		})
	}
}

func (a *approver) patch(ctx context.Context, owner *fixture.Owner, patch string) {
	must(a.srv.admin.Patch(ctx, owner, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// ownerCost is what a piece of work has taken for each owner.
type ownerCost struct{ requests, sentKB, receivedKB, milliseconds, cpu float64 }

func (f *fleet) measurePerOwner(owners int, work func()) ownerCost {
	var c cost
	sent, received, n := f.meter.sent.Load(), f.meter.received.Load(), float64(owners)
	c.measure(f.tap, 1, work)
	return ownerCost{
		c.requests.median() / n, float64(f.meter.sent.Load()-sent) / 1000 / n, float64(f.meter.received.Load()-received) / 1000 / n,
		c.milliseconds.median() / n, c.cpu.median() / n,
	}
}

func (c ownerCost) over(base ownerCost) ownerCost {
	return ownerCost{c.requests / base.requests, c.sentKB / base.sentKB, c.receivedKB / base.receivedKB, c.milliseconds / base.milliseconds, c.cpu / base.cpu}
}

func (c ownerCost) row(work, owners string) {
	row(work, owners, figure(c.requests), figure(c.sentKB), figure(c.receivedKB), figure(c.milliseconds), figure(c.cpu))
}

// measureRotation holds each restart for an approval and a turn.
func measureRotation(ctx context.Context, srv *server, owners, foreignPods int) (deploy, rotation ownerCost, searches int) {
	a := &approver{srv: srv}
	f := startFleet(ctx, srv, shape{
		build: buildRotatingDatabase, afterStep: a.afterStep,
		restarts: reconciler.Restarts[*fixture.Owner]{NeedsApproval: func(*fixture.Owner) bool { return true }, MaxConcurrent: workers},
	})
	defer f.stop()
	inParallel(ctx, foreignPods, func(i int) error {
		return srv.admin.Create(ctx, &corev1.Pod{ObjectMeta: fixture.Meta(f.namespace, nameOf(i)), Spec: fixture.Pod("other:1").Spec})
	})
	deploy = f.measurePerOwner(owners, func() { f.grow(ctx, owners) })
	f.calm()
	rotation = f.measurePerOwner(owners, func() {
		inParallel(ctx, owners, func(i int) error {
			a.patch(ctx, f.owner(i), `{"spec":{"rotation":"next"}}`)
			return nil
		})
		until(ctx, func() bool { return a.done.Load() == int64(owners) })
	})
	a.sending.Wait()

	var sets appsv1.StatefulSetList
	must(srv.admin.List(ctx, &sets, client.InNamespace(f.namespace)))
	for _, set := range sets.Items {
		if restarts := set.Generation - 1; restarts != restartsInRotation {
			must(fmt.Errorf("the rotation has restarted %s %d times", set.Name, restarts))
		}
	}
	// Only a search for consumers lists these.
	return deploy, rotation, f.count(func(r deploytest.Request) bool { return strings.HasSuffix(r.Path, "/daemonsets") })
}

func scaleRotation(ctx context.Context, _ settings) {
	var deploys, rotations []ownerCost
	sizes := []int{*mostDatabases / 10, *mostDatabases}
	for _, owners := range sizes {
		srv, stop := startServer() // So that no size pays for what another has left.
		deploy, rotation, _ := measureRotation(ctx, srv, owners, 0)
		stop()
		deploys, rotations = append(deploys, deploy), append(rotations, rotation)
	}
	table("Databases in one namespace, for each owner", "Work", "Owners", "Requests", "KB sent", "KB received", "ms", "Of that, own CPU")
	show := func(work string, costs []ownerCost) {
		for i, c := range costs {
			c.row(work, strconv.Itoa(sizes[i]))
		}
		costs[1].over(costs[0]).row(work, "Ratio")
	}
	show("First deploy", deploys)
	show("CA rotation with holds", rotations)
}
