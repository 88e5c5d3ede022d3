// Package kube does all of deploykit's talking with the API server: it reads, applies, records and watches.
//
// A [Cluster] lives as long as the process. A [Scope] is one owner's view of it for one pass.
// A [Component] has all the verbs of package component, given a [Definition] of what should exist.
package kube

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/watch"
)

const (
	defaultWaitTimeout  = 10 * time.Minute
	defaultPollInterval = time.Second
)

// Options configures a [Cluster].
type Options struct {
	// Name is the operator's name, a valid label value. It is part of every stamp: under another name, the
	// objects deployed so far are not ours.
	Name string
	// Scheme knows the Go types of owners and objects. The default is the manager's, the client's or client-go's.
	Scheme *runtime.Scheme
	// RecordNamespace holds the records of scopes that have no namespace.
	RecordNamespace string
	// Health replaces the built-in health check for some kinds.
	Health health.Checks
	// WaitTimeout limits a wait whose context has no deadline. The default is ten minutes.
	WaitTimeout time.Duration
	// PollInterval is how often a cluster made by [FromClient] looks while waiting. The default is a second.
	PollInterval time.Duration
	// Clock tells the time for back-offs and timestamps. The default is the real one.
	Clock clock.PassiveClock
}

// Cluster is an operator's connection to one API server. It is safe for concurrent use.
type Cluster struct {
	options  Options
	client   client.Client
	cache    *watch.Cache[scopeKey]
	kinds    *kinds
	wakers   wakers
	contests contests
}

// FromConfig returns a cluster whose watches run until ctx ends. If cfg sets no rate limit, there is
// none, as in controller-runtime.
func FromConfig(ctx context.Context, cfg *rest.Config, opts Options) (*Cluster, error) {
	httpClient, err := rest.HTTPClientFor(cfg)
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	opts.Scheme = cmp.Or(opts.Scheme, scheme.Scheme)
	return connect(ctx, cfg, httpClient, nil, opts)
}

// FromManager returns a cluster whose watches run until the manager stops. It shares the manager's
// connection, but not its cache, which would hold every object of a kind.
func FromManager(mgr manager.Manager, opts Options) (*Cluster, error) {
	ctx, cancel := context.WithCancel(context.Background())
	stop := stopWithManager(cancel)
	opts.Scheme = cmp.Or(opts.Scheme, mgr.GetScheme())
	c, err := connect(ctx, mgr.GetConfig(), mgr.GetHTTPClient(), mgr.GetRESTMapper(), opts)
	if err == nil {
		err = mgr.Add(stop)
	}
	if err != nil {
		stop()
		return nil, err
	}
	return c, nil
}

type stopWithManager context.CancelFunc

func (stopWithManager) NeedLeaderElection() bool { return false }

func (stop stopWithManager) Start(ctx context.Context) error {
	<-ctx.Done()
	stop()
	return nil
}

// FromClient returns a cluster on any client, controller-runtime's fake included. It has no watches:
// every read goes to the client, waits poll, and [Cluster.Source] never fires.
func FromClient(c client.Client, opts Options) (*Cluster, error) {
	opts.Scheme = cmp.Or(opts.Scheme, c.Scheme())
	cluster, err := newCluster(c, opts)
	if err != nil {
		return nil, err
	}
	cluster.cache = watch.Direct[scopeKey](c)
	return cluster, nil
}

// Name returns the operator's name.
func (c *Cluster) Name() string { return c.options.Name }

// Resource returns the name by which RBAC rules know obj's kind.
func (c *Cluster) Resource(obj runtime.Object) (schema.GroupResource, error) {
	kind, err := c.kinds.of(obj)
	return c.kinds.resource(kind), err
}

func connect(ctx context.Context, cfg *rest.Config, httpClient *http.Client, mapper meta.RESTMapper, opts Options) (*Cluster, error) {
	cfg = rest.CopyConfig(cfg)
	cfg.QPS = cmp.Or(cfg.QPS, -1)
	c, err := client.NewWithWatch(cfg, client.Options{HTTPClient: httpClient, Scheme: opts.Scheme, Mapper: mapper})
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	cluster, err := newCluster(c, opts)
	if err != nil {
		return nil, err
	}
	if cluster.kinds.discovery, err = discovery.NewDiscoveryClientForConfigAndClient(cfg, httpClient); err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	cluster.cache = watch.New(ctx, c, operatorLabel, opts.Name, cluster.wakers.wake)
	return cluster, nil
}

func newCluster(c client.Client, opts Options) (*Cluster, error) {
	if err := cmp.Or(check.Required("Options.Name", opts.Name), check.Problems("Options.Name", opts.Name, validation.IsValidLabelValue(opts.Name))); err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	opts.WaitTimeout = cmp.Or(opts.WaitTimeout, defaultWaitTimeout)
	opts.PollInterval = cmp.Or(opts.PollInterval, defaultPollInterval)
	if opts.Clock == nil {
		opts.Clock = clock.RealClock{}
	}
	return &Cluster{options: opts, client: c, kinds: newKinds(opts.Scheme, c.RESTMapper())}, nil
}
