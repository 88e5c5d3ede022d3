package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// server is an API server, with a client that is not measured.
type server struct {
	config  *rest.Config
	admin   client.WithWatch
	script  func(namespace, name string, b deploytest.Behavior)
	proxies proxyClient
}

// credentials is what the control plane's process writes to its output.
type credentials struct {
	Host, Proxies string
	TLS           rest.TLSClientConfig
}

// script is what the control plane's process reads from its input.
type script struct {
	Namespace, Name string
	deploytest.Behavior
}

// serveControlPlane runs until its input ends. It is a process of its own, so that the stand-in controllers
// and the proxies are not in the measured heap.
func serveControlPlane() error {
	cp, err := deploytest.Start(context.Background(), fixture.WithOwners())
	if err != nil {
		return err
	}
	proxies, stopProxies := serveProxies(cp.Config())
	err = json.NewEncoder(os.Stdout).Encode(credentials{cp.Config().Host, proxies, cp.Config().TLSClientConfig})
	for input := json.NewDecoder(os.Stdin); err == nil && input.More(); {
		var s script
		err = input.Decode(&s)
		cp.Script(s.Namespace, s.Name, s.Behavior)
	}
	stopProxies()
	return errors.Join(err, cp.Stop())
}

func startServer() (srv *server, stop func()) {
	child := exec.CommandContext(context.Background(), need(os.Executable()), "-serve")
	child.Stderr = os.Stderr
	input, output := need(child.StdinPipe()), need(child.StdoutPipe())
	must(child.Start())
	var c credentials
	must(json.NewDecoder(output).Decode(&c))
	srv = connect(&rest.Config{Host: c.Host, TLSClientConfig: c.TLS, QPS: -1})
	srv.proxies = dialProxies(c.Proxies)
	srv.script = func(namespace, name string, b deploytest.Behavior) {
		must(json.NewEncoder(input).Encode(script{namespace, name, b}))
	}
	return srv, func() { must(errors.Join(input.Close(), child.Wait())) }
}

func connect(config *rest.Config) *server {
	scheme := fixture.WithOwners().Scheme
	must(clientscheme.AddToScheme(scheme))
	return &server{config: config, admin: need(client.NewWithWatch(config, client.Options{Scheme: scheme}))}
}

func (s *server) namespace(ctx context.Context) string {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "bench-"}}
	must(s.admin.Create(ctx, namespace))
	return namespace.Name
}

func (s *server) cluster(ctx context.Context, tap *deploytest.Tap, name string) *kube.Cluster {
	return need(kube.FromConfig(ctx, tap.Config(), kube.Options{Name: name, Scheme: s.admin.Scheme()}))
}

// until polls between measurements, or where a poll is short beside what is measured.
func until(ctx context.Context, holds func() bool) {
	must(wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, 20*time.Minute, true, func(context.Context) (bool, error) { return holds(), nil }))
}

const workers = 8

// inParallel calls do for 0 to n-1 on eight workers.
func inParallel(ctx context.Context, n int, do func(int) error) {
	workqueue.ParallelizeUntil(ctx, workers, n, func(i int) { must(do(i)) })
}
