// Bench measures deploykit beside its peers on one real API server, and prints Markdown tables: make bench.
package main

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"regexp"
	"runtime/pprof"

	"github.com/go-logr/logr"
	klog "k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

type settings struct {
	rounds, scopes int
	owners         []int
	// rows and contenders narrow the parts that compare contenders.
	rows       *regexp.Regexp
	contenders string
	chart      *barChart
}

// longRounds is for the measurements that take many seconds each.
func (s settings) longRounds() int { return min(s.rounds, 3) }

func main() {
	serve := flag.Bool("serve", false, "run only the control plane; the benchmark starts itself with this")
	restarts := flag.Bool("footprint", false, "run only one controller; the benchmark starts itself with this")
	rounds := flag.Int("rounds", 7, "rounds of each measurement")
	only := flag.String("only", "", "a pattern for the parts to run: deploy, latency, alone, repair, footprint, crash, charts, shapes, wait, graph, nodes, records, insertion, rollouts, holders, foreign, targets, owners, rotation")
	rows := flag.String("rows", "", "a pattern for the titles of the tables in deploy, latency, alone, repair and crash, in any case")
	field := flag.String("contenders", "", "a pattern for the names of the contenders, in any case")
	most := flag.Int("owners", 10_000, "the larger of two fleets; the other has a tenth of its owners")
	svg := flag.String("svg", "", "draw the comparisons into this file")
	allocations := flag.String("memprofile", "", "write a profile of all allocations to this file")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this file")
	flag.Parse()
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	if *serve {
		must(serveControlPlane())
		return
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if *restarts {
		serveFootprint(ctx)
		return
	}
	if *profile != "" {
		must(pprof.StartCPUProfile(need(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	if *allocations != "" {
		defer func() { must(pprof.Lookup("allocs").WriteTo(need(os.Create(*allocations)), 0)) }()
	}
	s, chosen := settings{rounds: *rounds, scopes: 40, owners: []int{*most / 10, *most}}, regexp.MustCompile(*only)
	s.rows, s.contenders, s.chart = regexp.MustCompile("(?i)"+*rows), *field, &barChart{}
	for _, part := range []struct {
		name string
		run  func(context.Context, settings)
	}{
		{"deploy", onNewServer(compareDeploys)}, {"latency", onNewServer(compareWithLatency)}, {"alone", onNewServer(compareAlone)},
		{"repair", onNewServer(compareRepairs)}, {"footprint", compareFootprints}, {"crash", onNewServer(compareCrashes)}, {"charts", onNewServer(compareCharts)},
		{"shapes", onNewServer(compareShapes)},
		{"wait", onNewServer(compareWaits)}, {"graph", onNewServer(scaleGraph)}, {"nodes", onNewServer(scaleNodes)}, {"records", scaleRecords}, {"insertion", onNewServer(insertInFront)},
		{"rollouts", onNewServer(scaleRollouts)}, {"holders", onNewServer(scaleHolders)}, {"foreign", onNewServer(ignoreForeign)}, {"targets", onNewServer(scaleTargets)}, {"owners", scaleOwners},
		{"rotation", scaleRotation},
	} {
		if chosen.MatchString(part.name) {
			part.run(ctx, s)
		}
	}
	if *svg != "" {
		must(os.WriteFile(*svg, s.chart.svg(), 0o644))
	}
}

// onNewServer keeps a part from paying for what another has left.
func onNewServer(run func(context.Context, *server, settings)) func(context.Context, settings) {
	return func(ctx context.Context, s settings) {
		srv, stopServer := startServer()
		defer stopServer()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		run(ctx, srv, s)
	}
}

// must ends the run, since a benchmark with an error in it has no result.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

func need[T any](value T, err error) T {
	must(err)
	return value
}
