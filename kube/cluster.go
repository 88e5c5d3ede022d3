package kube

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/cluster"
	"github.com/deploykit/deploykit/internal/engine/connection"
	"github.com/deploykit/deploykit/internal/engine/hibernation"
	"github.com/deploykit/deploykit/internal/engine/pool"
	"github.com/deploykit/deploykit/internal/engine/recreate"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/runs"
	"github.com/deploykit/deploykit/internal/engine/schedules"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/engine/targets"
	"github.com/deploykit/deploykit/internal/engine/watchdog"
	"github.com/deploykit/deploykit/internal/stored"
)

const (
	defaultWaitTimeout  = 10 * time.Minute
	defaultPollInterval = time.Second
	// A request that has waited for patience fails, if the server then leaves a probe unanswered too.
	patience     = 15 * time.Second
	probeTimeout = 10 * time.Second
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
	// Targets apply to the scopes from [Scope.In].
	Targets TargetOptions
	// Health replaces the built-in health check for some kinds.
	Health health.Checks
	// WaitTimeout limits a wait whose context has no deadline. The default is ten minutes.
	WaitTimeout time.Duration
	// PollInterval is how often a cluster made by [FromClient] checks while waiting. The default is a second.
	PollInterval time.Duration
	// Clock tells the time for back-offs and timestamps. The default is the real one.
	Clock clock.PassiveClock
}

// Shard is one process's share of an operator's owners. The cluster then watches only the objects of the scopes that
// this shard has worked on last, and shared objects. Only one shard may work on a scope at a time, which package
// reconciler sees to.
type Shard struct {
	// Name is a DNS label other than "shared". It is empty for an operator that is not sharded.
	Name string
	// LeaseNamespace holds the leader leases of all shards. Package reconciler needs it.
	LeaseNamespace string
}

// Cluster is an operator's connection to one API server. It is safe for concurrent use.
type Cluster scope.Factory

func (c *Cluster) engine() *scope.Factory { return (*scope.Factory)(c) }

func newCluster(ctx context.Context, c *cluster.Cluster, opts TargetOptions, logger logr.Logger) *Cluster {
	return (*Cluster)(scope.NewFactory(c, scope.Plugins{
		Targets:  targets.New(c, pool.New(ctx, c, opts.forPool(), logger), opts.client()),
		Mutators: []apply.Mutator{restart.OnConfigChange{}}, Resume: recreate.Resume, Runner: runs.Declared{}, Stopper: hibernation.Stopper{}, Review: schedules.Review,
	}))
}

// FromConfig returns a cluster whose watches run until ctx ends, and log to the logger in ctx or else to
// controller-runtime's. If cfg sets no rate limit, there is none, as in controller-runtime.
// A server that answers nothing for 25 seconds fails all requests until it answers again.
func FromConfig(ctx context.Context, cfg *rest.Config, opts Options) (*Cluster, error) {
	httpClient, err := rest.HTTPClientFor(cfg)
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	address, _, err := rest.DefaultServerUrlFor(cfg)
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	watched := &http.Client{Timeout: httpClient.Timeout, Transport: watchdog.New(ctx, watchdog.Config{
		Next: cmp.Or(httpClient.Transport, http.DefaultTransport), Server: strings.TrimSuffix(address.String(), "/"), Patience: patience, ProbeTimeout: probeTimeout,
	})}
	opts.Scheme = cmp.Or(opts.Scheme, scheme.Scheme)
	conn, err := connection.New(cfg, watched, opts.Scheme, nil)
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	return watching(ctx, conn, opts, log.FromContext(ctx))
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
	c, err := watching(ctx, conn, opts, mgr.GetLogger())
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
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	return newCluster(context.Background(), cluster.Direct(connection.FromClient(c), opts.withDefaults()), opts.Targets, logr.Discard()), nil
}

func watching(ctx context.Context, conn *connection.Connection, opts Options, logger logr.Logger) (*Cluster, error) {
	if err := opts.check(); err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	c, err := cluster.Watching(ctx, conn, opts.withDefaults(), logger)
	if err != nil {
		return nil, fmt.Errorf("kube: %w", err)
	}
	return newCluster(ctx, c, opts.Targets, logger), nil
}

func (o *Options) check() error {
	return cmp.Or(check.Required("Options.Name", o.Name), check.Problems("Options.Name", o.Name, validation.IsValidLabelValue(o.Name)), o.Shard.check(),
		check.Problems("Options.Targets.Hub", o.Targets.Hub, validation.IsValidLabelValue(o.Targets.Hub)))
}

func (s Shard) check() error {
	switch s.Name {
	case "":
		return nil
	case stored.SharedShard:
		return component.Invalid("Options.Shard.Name", "%q is reserved for shared objects", s.Name)
	default:
		return check.Problems("Options.Shard.Name", s.Name, validation.IsDNS1123Label(s.Name))
	}
}

func (o *Options) withDefaults() cluster.Options {
	if o.Clock == nil {
		o.Clock = clock.RealClock{}
	}
	return cluster.Options{
		Name: o.Name, RecordNamespace: o.RecordNamespace, Shard: o.Shard.Name, LeaseNamespace: o.Shard.LeaseNamespace, Scheme: o.Scheme, Health: o.Health,
		WaitTimeout: cmp.Or(o.WaitTimeout, defaultWaitTimeout), PollInterval: cmp.Or(o.PollInterval, defaultPollInterval), Clock: o.Clock,
	}
}

// Name returns the operator's name.
func (c *Cluster) Name() string { return c.engine().Cluster().Name }

// CheckWatches returns an error while one of the cluster's watches has been down for over 15 seconds, and
// so fails the reconciles that need it. Pass it to the manager's AddReadyzCheck.
func (c *Cluster) CheckWatches(*http.Request) error { return c.engine().Cluster().Cache.Check() }

// Source returns an event source for a controller of owner's kind. It requests a reconcile of an owner
// whenever something changes that one of its scopes has written or read, in any namespace.
// With a nil owner it serves the scopes made by [Cluster.Scope].
func (c *Cluster) Source(owner client.Object) source.Source {
	return c.engine().Cluster().Source(owner)
}
