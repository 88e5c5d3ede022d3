package main

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	goruntime "runtime"
	"strconv"
	"time"

	"k8s.io/client-go/rest"
)

// footprint is what a controller takes to start on owners that are in place, and what it then holds.
type footprint struct {
	Requests, Writes, Watches, Goroutines int
	Kilobytes, Seconds                    float64
}

// restart is what the process that measures a footprint reads from its input.
type restart struct {
	credentials
	Contender, Namespace string
	Owners               int
}

func populate(ctx context.Context, c contender, at site, owners int) {
	c.prepare(ctx, at.srv)
	p := newProcess(c, at).runController(ctx)
	defer p.stop()
	p.grow(ctx, owners)
}

func measureFootprint(ctx context.Context, c contender, at site, owners int) (f footprint) {
	kilobytes, goroutines := heap(), goruntime.NumGoroutine()
	before, _ := countReconciles()
	start := time.Now()
	p := newProcess(c, at).runController(ctx)
	defer p.stop()
	until(ctx, func() bool {
		ended, _ := countReconciles()
		return ended >= before+owners
	})
	f.Seconds = time.Since(start).Seconds()
	settle(ctx, time.Second)
	f.Requests, f.Writes = len(p.tap.Requests()), len(p.tap.Writes())
	for _, r := range p.tap.Requests() {
		if r.Watch {
			f.Watches++
		}
	}
	p.tap.Reset()
	p.timeline.take()
	f.Kilobytes, f.Goroutines = heap()-kilobytes, goruntime.NumGoroutine()-goroutines
	return f
}

// serveFootprint is a process of its own, so that nothing is in a package's cache before, and no garbage of another.
func serveFootprint(ctx context.Context) {
	var r restart
	must(json.NewDecoder(os.Stdin).Decode(&r))
	srv := connect(&rest.Config{Host: r.Host, TLSClientConfig: r.TLS, QPS: -1})
	for _, c := range contenders() {
		if c.name == r.Contender {
			c.prepare(ctx, srv)
			must(json.NewEncoder(os.Stdout).Encode(measureFootprint(ctx, c, site{srv, srv.config, r.Namespace}, r.Owners)))
		}
	}
}

func footprintInNewProcess(ctx context.Context, c contender, at site, owners int) (f footprint) {
	input := need(json.Marshal(restart{credentials{Host: at.config.Host, TLS: at.config.TLSClientConfig}, c.name, at.namespace, owners}))
	child := exec.CommandContext(ctx, need(os.Executable()), "-footprint")
	child.Stdin, child.Stderr = bytes.NewReader(input), os.Stderr
	must(json.Unmarshal(need(child.Output()), &f))
	return f
}

func compareFootprints(ctx context.Context, s settings) {
	owners := s.owners[0]
	fleet := strconv.Itoa(owners) + " owners"
	table("A controller restarts with "+fleet, "", "Repairs an edit at once", "KB of heap and stacks", "Watches", "Goroutines", "Requests", "Writes",
		"Seconds until each is reconciled")
	for _, c := range choose(s.contenders, contenders()) {
		if c.control == nil {
			continue
		}
		onNewServer(func(ctx context.Context, srv *server, _ settings) {
			at := newSite(ctx, srv, srv.config)
			populate(ctx, c, at, owners)
			f := footprintInNewProcess(ctx, c, at, owners)
			row(c.name, map[bool]string{true: "yes", false: "no"}[c.watchesEdits], figure(f.Kilobytes), strconv.Itoa(f.Watches), strconv.Itoa(f.Goroutines),
				strconv.Itoa(f.Requests), strconv.Itoa(f.Writes), figure(f.Seconds))
			s.chart.add("A restart with "+fleet, "requests", c, float64(f.Requests))
			s.chart.add("Heap with "+fleet, "MB", c, f.Kilobytes/1000)
		})(ctx, s)
	}
}
