package main

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

func scaleGraph(ctx context.Context, srv *server, s settings) {
	table("Building and stepping a graph of trivial nodes, each after the two before it", "Nodes", "Time in ms", "µs per node")
	for _, size := range []int{100, 1000, 10_000, 100_000} {
		var c cost
		for range s.rounds {
			c.measure(deploytest.NewTap(srv.config), 1, func() {
				g := component.NewGraph()
				var last, lastButOne *component.Node
				for i := range size {
					last, lastButOne = g.Add(strconv.Itoa(i), component.Funcs{}, last, lastButOne), last
				}
				need(g.Step(ctx))
			})
		}
		row(strconv.Itoa(size), c.milliseconds.String(), figure(1000*c.milliseconds.median()/float64(size)))
	}
}

// largeScope is one scope with many objects.
type largeScope struct {
	namespace string
	cluster   *kube.Cluster
	tap       *deploytest.Tap
	// recordBytes counts what is sent in patches of the record.
	recordBytes atomic.Int64
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func newLargeScope(ctx context.Context, srv *server) *largeScope {
	l, config := &largeScope{namespace: srv.namespace(ctx)}, rest.CopyConfig(srv.config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(r *http.Request) (*http.Response, error) {
			if strings.Contains(r.URL.Path, "/deploykit-") {
				l.recordBytes.Add(r.ContentLength)
			}
			return next.RoundTrip(r)
		})
	})
	l.tap = deploytest.NewTap(config)
	l.cluster = srv.cluster(ctx, l.tap, l.namespace)
	return l
}

// graph has a node with one ConfigMap for each number.
func (l *largeScope) graph(nodes int) *component.Graph {
	s, g := l.cluster.Scope(l.namespace, "large"), component.NewGraph()
	for i := range nodes {
		g.Add(nameOf(i), resources.New(s, resources.Values{Name: nameOf(i), Objects: []client.Object{fixture.ConfigMap(nameOf(i))}}))
	}
	return g
}

type nodeFigures struct {
	first, destroy cost
	recordKB       samples
}

func measureNodes(ctx context.Context, srv *server, nodes, rounds int) (f nodeFigures) {
	for range rounds {
		lifetime, stop := context.WithCancel(ctx)
		l := newLargeScope(lifetime, srv)
		f.first.measure(l.tap, 1, func() { mustBeDone(l.graph(nodes).Step(ctx)) })
		l.recordBytes.Store(0)
		f.destroy.measure(l.tap, 1, func() { mustBeDone(l.graph(nodes).StepDestroy(ctx)) })
		f.recordKB = append(f.recordKB, float64(l.recordBytes.Load())/1000)
		stop()
	}
	return f
}

func mustBeDone(report component.Report, err error) {
	if must(err); !report.Done {
		panic(report.String())
	}
}

func scaleNodes(ctx context.Context, srv *server, s settings) {
	table("A graph of `resources` nodes", "Nodes", "First Step, CPU in ms", "Its writes", "Destroy, CPU in ms", "Its writes", "KB of record written")
	for _, nodes := range []int{250, 500, 1000, 2000, 4000} {
		f := measureNodes(ctx, srv, nodes, s.longRounds())
		row(strconv.Itoa(nodes), f.first.cpu.String(), figure(f.first.writes.median()),
			f.destroy.cpu.String(), figure(f.destroy.writes.median()), figure(f.recordKB.median()))
	}
}

// measureInsertion times the idle pass of one component, before and after an object is put in front of its others.
func measureInsertion(ctx context.Context, srv *server, size, rounds int) (before, after cost) {
	l := newLargeScope(ctx, srv)
	var objects []client.Object
	for i := range size {
		objects = append(objects, fixture.ConfigMap(nameOf(i)))
	}
	pass := func() {
		must(resources.New(l.cluster.Scope(l.namespace, "large"), resources.Values{Name: "all", Objects: objects}).Deploy(ctx))
	}
	for _, c := range []*cost{&before, &after} {
		pass()
		for range rounds {
			c.measure(l.tap, 20, pass)
		}
		objects = slices.Insert(objects, 0, client.Object(fixture.ConfigMap("in-front")))
	}
	return before, after
}

func insertInFront(ctx context.Context, srv *server, s settings) {
	before, after := measureInsertion(ctx, srv, 5000, s.rounds)
	table("An idle pass over 5,000 objects", "", "Requests", "Time in ms")
	row("As first deployed", figure(before.requests.median()), before.milliseconds.String())
	row("With one inserted in front", figure(after.requests.median()), after.milliseconds.String())
}
