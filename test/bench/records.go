package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing/fstest"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/resources"
)

// This file measures scopes in which each node changes the record.

// recordingNode is a kind of node that changes the record. Previous is nil for the first.
type recordingNode struct {
	name string
	add  func(g *component.Graph, s *kube.Scope, name string, previous *component.Node) *component.Node
}

var (
	lazyNodes = recordingNode{"Lazy nodes", func(g *component.Graph, s *kube.Scope, name string, _ *component.Node) *component.Node {
		return g.AddLazy(name, buildConfigMap(s, name))
	}}
	// No two nodes of a chain can share a write.
	chainedLazyNodes = recordingNode{"Lazy nodes in a chain", func(g *component.Graph, s *kube.Scope, name string, previous *component.Node) *component.Node {
		return g.AddLazy(name, buildConfigMap(s, name), previous)
	}}
	jobNodes = recordingNode{"Jobs", func(g *component.Graph, s *kube.Scope, name string, _ *component.Node) *component.Node {
		return g.Add(name, job.New(s, job.Values{Name: name, RunKey: "first", Pod: fixture.Pod("task:1")}))
	}}
	chartNodes = recordingNode{"Charts", func(g *component.Graph, s *kube.Scope, name string, _ *component.Node) *component.Node {
		return g.Add(name, helm.New(s, helm.Values{Name: name, Chart: twoObjectChart}))
	}}
)

var twoObjectChart = fstest.MapFS{
	"Chart.yaml":              {Data: []byte("{apiVersion: v2, name: small, version: 1.0.0}")},
	"templates/settings.yaml": {Data: []byte("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\ndata:\n  chart: {{ .Chart.Name }}\n")},
	"templates/account.yaml":  {Data: []byte("apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {{ .Release.Name }}\n")},
}

func buildConfigMap(s *kube.Scope, name string) func(context.Context) (component.Deployer, error) {
	return func(context.Context) (component.Deployer, error) {
		return resources.New(s, resources.Values{Name: name, Objects: []client.Object{fixture.ConfigMap(name)}}), nil
	}
}

// bodyBytes counts the bodies that pass a transport, as they are without compression.
type bodyBytes struct{ sent, sentToRecord, recordWrites, replies, events atomic.Int64 }

func (b *bodyBytes) wrap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(r *http.Request) (*http.Response, error) {
		b.sent.Add(r.ContentLength)
		if r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/configmaps/deploykit-") {
			b.sentToRecord.Add(r.ContentLength)
			b.recordWrites.Add(1)
		}
		response, err := next.RoundTrip(r)
		if err != nil {
			return nil, err
		}
		count := &b.replies
		if r.URL.Query().Get("watch") == "true" {
			count = &b.events
		}
		response.Body = countedBody{response.Body, count}
		return response, nil
	})
}

type countedBody struct {
	io.ReadCloser
	count *atomic.Int64
}

func (c countedBody) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// transfer is the cost of one phase, with its bytes.
type transfer struct {
	cost
	sent, sentToRecord, recordWrites, replies, events float64
}

type recordFigures struct {
	deploy, teardown transfer
	// stored is the size of the record's data when all is ready.
	stored int
}

func measureRecord(ctx context.Context, srv *server, kind recordingNode, nodes int) (f recordFigures) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var counted bodyBytes
	namespace, config := srv.namespace(ctx), rest.CopyConfig(srv.config)
	config.Wrap(counted.wrap)
	tap := deploytest.NewTap(config)
	cluster := srv.cluster(ctx, tap, namespace)

	// As a controller does, it builds the graph anew for each step, and steps again when there is news.
	run := func(t *transfer, step func(*component.Graph, context.Context) (component.Report, error), await func(*component.Graph, context.Context) error) {
		t.measure(tap, 1, func() {
			const maxStalls = 5
			for stalls := 0; ; {
				s, g := cluster.Scope(namespace, "large"), component.NewGraph()
				var previous *component.Node
				for i := range nodes {
					previous = kind.add(g, s, nameOf(i), previous)
				}
				report, err := step(g, ctx)
				if err == nil && report.Done {
					return
				} else if err == nil {
					err = await(g, ctx)
				}
				// On a busy machine, etcd can stall under so many large writes. A controller would step again.
				if err != nil && stalls < maxStalls && strings.Contains(err.Error(), "etcdserver: request timed out") {
					stalls++
					fmt.Fprintln(os.Stderr, "etcd has timed out, so the next figures include a further step")
					continue
				}
				must(err)
			}
		})
		take := func(count *atomic.Int64) float64 { return float64(count.Swap(0)) }
		t.sent, t.sentToRecord, t.recordWrites = take(&counted.sent), take(&counted.sentToRecord), take(&counted.recordWrites)
		t.replies, t.events = take(&counted.replies), take(&counted.events)
	}
	run(&f.deploy, (*component.Graph).Step, (*component.Graph).Wait)
	f.stored = recordSize(ctx, srv, namespace)
	run(&f.teardown, (*component.Graph).StepDestroy, (*component.Graph).WaitCleanup)
	if recordSize(ctx, srv, namespace) > 0 {
		panic("the teardown has left the record")
	}
	return f
}

func recordSize(ctx context.Context, srv *server, namespace string) (size int) {
	var all corev1.ConfigMapList
	must(srv.admin.List(ctx, &all, client.InNamespace(namespace)))
	for _, c := range all.Items {
		if strings.HasPrefix(c.Name, "deploykit-") {
			for _, text := range c.Data {
				size += len(text)
			}
		}
	}
	return size
}

func scaleRecords(ctx context.Context, s settings) {
	table("Nodes that each change the record. All but the last two columns are for one node", "Nodes", "Phase",
		"Requests", "KB sent", "KB of replies", "KB of events", "CPU in ms", "Time in ms", "Patches of the record", "KB of record")
	for _, kind := range []recordingNode{lazyNodes, chainedLazyNodes, jobNodes, chartNodes} {
		// Until it compacts, etcd keeps each version of the record.
		onNewServer(func(ctx context.Context, srv *server, _ settings) {
			for _, nodes := range []int{100, 1000} {
				f := measureRecord(ctx, srv, kind, nodes)
				f.deploy.print(kind, nodes, "until ready", f.stored)
				f.teardown.print(kind, nodes, "teardown", 0)
			}
		})(ctx, s)
	}
}

func (t transfer) print(kind recordingNode, nodes int, phase string, stored int) {
	each := func(total float64) string { return figure(total / float64(nodes)) }
	row(kind.name+", "+strconv.Itoa(nodes), phase, each(t.requests.median()), each(t.sent/1000), each(t.replies/1000), each(t.events/1000),
		each(t.cpu.median()), each(t.milliseconds.median()), figure(t.recordWrites), figure(float64(stored)/1000))
}
