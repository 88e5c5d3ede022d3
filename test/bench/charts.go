//go:build peers

package main

import (
	"context"
	"fmt"
	"os"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
)

// compareCharts installs the chart of "helm create", and deploys it again without a change. Neither waits for pods.
// Helm loads the chart once, and deploykit is given its directory each time.
func compareCharts(ctx context.Context, srv *server, s settings) {
	parent := need(os.MkdirTemp("", "chart"))
	defer func() { must(os.RemoveAll(parent)) }()
	dir := need(chartutil.Create("web", parent))
	names, taps := []string{deploykit.name, helmAction.name}, []*deploytest.Tap{deploytest.NewTap(srv.config), deploytest.NewTap(srv.config)}
	cluster, theirs, chart := srv.cluster(ctx, taps[0], "bench"), newHelm(taps[1].Config(), srv.admin.RESTMapper()), need(loader.Load(dir))
	deploys := []func(client.ObjectKey) error{
		func(release client.ObjectKey) error {
			return helm.New(cluster.Scope(release.Namespace, release.Name), helm.Values{Name: release.Name, Chart: os.DirFS(dir)}).Deploy(ctx)
		},
		func(release client.ObjectKey) error { return theirs.upgradeOrInstall(ctx, release, chart) },
	}
	installs, repeats := make([]cost, len(names)), make([]cost, len(names))
	for round := range s.rounds + 1 {
		for i, deploy := range deploys {
			at := newSite(ctx, srv, srv.config)
			once := func() { must(deploy(at.owner(0))) }
			if round == 0 {
				once() // To discover the kinds, and start the watches.
				continue
			}
			installs[i].measure(taps[i], 1, once)
			at.awaitRollouts(ctx, 1)
			once()
			repeats[i].measure(taps[i], 5, once)
		}
	}
	for i, costs := range [][]cost{installs, repeats} {
		table(fmt.Sprintf("%s: the chart of `helm create`", []situation{firstDeploy, idle}[i]), "", "Requests", "Writes", "Time in ms", "Allocations")
		for j, c := range costs {
			row(names[j], figure(c.requests.median()), figure(c.writes.median()), c.milliseconds.String(), figure(c.allocations.median()))
		}
	}
}
