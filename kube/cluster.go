package kube

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/cache"
	"github.com/deploykit/deploykit/internal/engine/connection"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/engine/revert"
)

const (
	defaultWaitTimeout  = 10 * time.Minute
	defaultPollInterval = time.Second
)

// Options configures a [Cluster].
type Options struct {
	// Name is the operator's name, a valid label value. It is part of the ownership label and annotations:
	// under another name, the operator no longer owns the objects that it has deployed.
	Name string
	// Scheme knows the Go types of owners and objects. The default is the manager's, the client's or client-go's.
	Scheme *runtime.Scheme
	// RecordNamespace holds the records of scopes that have no namespace.
	RecordNamespace string
	// Shard, if set, limits this process to a share of the owners.
	Shard Shard
	// Health replaces the built-in health check for some kinds.
	Health health.Checks
	// WaitTimeout limits a wait whose context has no deadline. The default is ten minutes.
	WaitTimeout time.Duration
	// PollInterval is how often a cluster made by [FromClient] checks while waiting. The default is a second.
	PollInterval time.Duration
	// Clock tells the time for back-offs and timestamps. The default is the real one.
	Clock clock.PassiveClock
}

// Cluster is an operator's connection to one API server. It is safe for concurrent use.
type Cluster struct {
	options      Options
	capabilities apiclient.Capabilities
	connection   *connection.Connection
	resolver     *object.Resolver
	cache        *cache.Cache[ownership.ScopeKey]
	writer       apiclient.Writer
	dryRunner    apiclient.DryRunner
	reverts      revert.Tracker
	// sharedWrites is nil if there is no cache to read the latest version from.
	sharedWrites *apiclient.Queue
	// recreations has, by component ID, the copy of each object that this process is creating again.
	recreations sync.Map
}

// FromConfig returns a cluster whose watches run until ctx ends, and log to the logger in ctx or else to
// controller-runtime's. If cfg sets no rate limit, there is none, as in controller-runtime.
func FromConfig(ctx context.Context, cfg *rest.Config, opts Options) (*Cluster, error) {
	httpClient, err := rest.HTTPClientFor(cfg)
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	opts.Scheme = cmp.Or(opts.Scheme, scheme.Scheme)
	conn, err := connection.New(cfg, httpClient, opts.Scheme, nil)
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	return newCluster(conn, opts, watchUntil(ctx, log.FromContext(ctx)))
}

// FromManager returns a cluster whose watches run until the manager stops. It shares the manager's
// connection, but not its cache, which would hold every object of a kind.
func FromManager(mgr manager.Manager, opts Options) (*Cluster, error) {
	opts.Scheme = cmp.Or(opts.Scheme, mgr.GetScheme())
	conn, err := connection.New(mgr.GetConfig(), mgr.GetHTTPClient(), opts.Scheme, mgr.GetRESTMapper())
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	stop := stopWithManager(cancel)
	c, err := newCluster(conn, opts, watchUntil(ctx, mgr.GetLogger()))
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
	return newCluster(connection.FromClient(c), opts, func(c *Cluster, config cache.Config) error {
		c.capabilities.DryRun = !c.resolver.Guesses()
		c.cache = cache.Direct[ownership.ScopeKey](config)
		return nil
	})
}

// cacheSetup gives a cluster its cache, and the capabilities that go with that.
type cacheSetup func(*Cluster, cache.Config) error

func watchUntil(ctx context.Context, logger logr.Logger) cacheSetup {
	return func(c *Cluster, config cache.Config) (err error) {
		config.Log = logger.WithName("deploykit")
		c.capabilities = apiclient.Capabilities{Watch: true, DryRun: true, ManagedFields: true}
		c.sharedWrites = apiclient.NewQueue()
		c.cache, err = cache.New[ownership.ScopeKey](ctx, config)
		return err
	}
}

func newCluster(conn *connection.Connection, opts Options, setUpCache cacheSetup) (*Cluster, error) {
	if err := cmp.Or(check.Required("Options.Name", opts.Name), check.Problems("Options.Name", opts.Name, validation.IsValidLabelValue(opts.Name))); err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	if err := opts.Shard.check(); err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	opts.WaitTimeout = cmp.Or(opts.WaitTimeout, defaultWaitTimeout)
	opts.PollInterval = cmp.Or(opts.PollInterval, defaultPollInterval)
	if opts.Clock == nil {
		opts.Clock = clock.RealClock{}
	}
	c := &Cluster{options: opts, connection: conn, resolver: object.NewResolver(opts.Scheme, conn), reverts: revert.Tracker{Clock: opts.Clock}}
	config := cache.Config{Client: conn.Client, Get: conn.Objects().Get, Server: conn.Raw(), Kinds: c.resolver, Selector: c.selector(), Operator: opts.Name}
	if err := setUpCache(c, config); err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	c.writer = &apiclient.ServerWriter{Client: conn.Client, Objects: conn.Objects(), Cache: c.cache, Resolver: c.resolver, Manager: ownership.Manager(opts.Name)}
	c.dryRunner = &apiclient.ServerDryRunner{Client: conn.Client, Cache: c.cache, Capabilities: c.capabilities}
	return c, nil
}

// Name returns the operator's name.
func (c *Cluster) Name() string { return c.options.Name }

// Resource returns the name by which RBAC rules know obj's kind.
func (c *Cluster) Resource(obj runtime.Object) (schema.GroupResource, error) {
	kind, err := c.resolver.KindOf(obj)
	return c.resolver.Resource(kind), err
}

// CheckWatches returns an error while one of the cluster's watches has been down for over 15 seconds, and
// so fails the reconciles that need it. Pass it to the manager's AddReadyzCheck.
func (c *Cluster) CheckWatches(*http.Request) error { return c.cache.Check() }
