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
}

func main() {
	serve := flag.Bool("serve", false, "run only the control plane; the benchmark starts itself with this")
	rounds := flag.Int("rounds", 7, "rounds of each measurement")
	only := flag.String("only", "", "a pattern for the parts to run: deploy, wait, graph, owners, foreign")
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
	if *profile != "" {
		must(pprof.StartCPUProfile(need(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	srv, stopServer := startServer()
	defer stopServer()
	s, chosen := settings{rounds: *rounds, scopes: 40, owners: []int{100, 1000}}, regexp.MustCompile(*only)
	for _, part := range []struct {
		name string
		run  func(context.Context, *server, settings)
	}{{"deploy", compareDeploys}, {"wait", compareWaits}, {"graph", scaleGraph}, {"owners", scaleOwners}, {"foreign", ignoreForeign}} {
		if chosen.MatchString(part.name) {
			partCtx, cancel := context.WithCancel(ctx)
			part.run(partCtx, srv, s)
			cancel()
		}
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
