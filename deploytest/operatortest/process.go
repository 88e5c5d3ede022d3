package operatortest

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/timeline"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

// secondShard is beside the shard of the owners without a label.
const secondShard = "second"

func (l *lab) shards() []string {
	if l.Sharded {
		return []string{reconciler.UnlabeledShard, secondShard}
	}
	return []string{""}
}

func (l *lab) clusterOptions(shard string) kube.Options {
	opts := l.Cluster
	if opts.Shard = (kube.Shard{}); shard != "" {
		opts.Shard = kube.Shard{Name: shard, LeaseNamespace: l.system}
	}
	return opts
}

// operator is the subject's processes during one run, one for each shard. They share a clock.
type operator struct {
	lab       *lab
	line      timeline.Timeline
	network   *network
	processes []*process
	// release ends the hold on the watches. It is nil while the operator sees what happens.
	release []func()
}

// process is a shard from its start to its end: its own connection, caches and memory.
type process struct {
	shard, lease string
	tap          *deploytest.Tap
	effort       effort
	cancel       context.CancelFunc
	// ended is closed once err is set.
	ended chan struct{}
	err   error
}

// start starts the shards that are not running. Their first lists are from a past revision, unless that is zero.
func (op *operator) start(staleAt uint64) {
	for _, shard := range op.lab.shards() {
		if !slices.ContainsFunc(op.processes, func(p *process) bool { return p.shard == shard }) {
			op.processes = append(op.processes, op.startProcess(shard, staleAt))
		}
	}
}

func (op *operator) startProcess(shard string, staleAt uint64) *process {
	l := op.lab
	p := &process{shard: shard, tap: deploytest.NewTap(l.config), ended: make(chan struct{})}
	if staleAt > 0 {
		op.release = append(op.release, p.tap.HoldWatches())
	}
	config := p.tap.Config()
	config.ContentType = runtime.ContentTypeJSON // The link reads what is written.
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return &link{network: op.network, tap: p.tap, next: next, staleAt: staleAt}
	})
	config.Wrap(p.effort.wrap)

	log := funcr.New(func(_, line string) { op.network.say("a log line", line) }, funcr.Options{Verbosity: 3})
	options := manager.Options{
		Scheme: l.cp.Client().Scheme(), GracefulShutdownTimeout: &l.Patience,
		Logger: log, BaseContext: func() context.Context { return logr.NewContext(context.Background(), log) },
		Cache: cache.Options{ByObject: map[client.Object]cache.ByObject{l.empty: {Label: labels.SelectorFromSet(labels.Set{judge.OwnerLabel: l.home})}}},
	}
	options.Metrics.BindAddress, options.Controller.SkipNameValidation = "0", new(true)
	clusterOptions := l.clusterOptions(shard)
	clusterOptions.Clock = &op.line
	clusterOptions.Targets.WrapTransport = transport.Wrappers(p.tap.Wrap, func(next http.RoundTripper) http.RoundTripper {
		return &link{network: op.network, tap: p.tap, next: next, staleAt: staleAt, isRemote: true}
	}, p.effort.wrap, l.Cluster.Targets.WrapTransport)
	options, err := reconciler.Sharded(options, clusterOptions, l.empty)
	l.check(err)
	p.lease = options.LeaderElectionID
	mgr, err := manager.New(config, options)
	l.check(err)
	cluster, err := kube.FromManager(mgr, clusterOptions)
	l.check(err)
	for _, c := range l.controllers(&op.line, systemNamespace(l.system)) {
		l.check(c.setup(mgr, cluster, p.effort.noteStep))
	}

	var ctx context.Context
	ctx, p.cancel = context.WithCancel(logr.NewContext(l.ctx, log))
	go func() {
		defer close(p.ended)
		p.err = mgr.Start(ctx)
	}()
	return p
}

// stopWhere ends the chosen processes, and their leases.
func (op *operator) stopWhere(isChosen func(*process) bool) {
	op.processes = slices.DeleteFunc(op.processes, func(p *process) bool {
		if !isChosen(p) {
			return false
		}
		p.cancel()
		<-p.ended
		// The manager does not wait for a step that has left its worker. One that never returns has been reported.
		_ = wait.PollUntilContextTimeout(op.lab.ctx, pollInterval, op.lab.Patience, true, func(context.Context) (bool, error) {
			isBusy, _ := p.effort.activity()
			return !isBusy, nil
		})
		op.network.awaitWrites(p.tap)
		if p.lease != "" {
			lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: op.lab.system, Name: p.lease}}
			op.lab.check(client.IgnoreNotFound(op.lab.cp.Client().Delete(op.lab.ctx, lease)))
		}
		return true
	})
}

func (op *operator) stop() { op.stopWhere(func(*process) bool { return true }) }

// blind withholds all events from the operator.
func (op *operator) blind() {
	for _, p := range op.processes {
		op.release = append(op.release, p.tap.HoldWatches())
	}
}

// see ends blindness. With expire, the withheld events are lost, and the operator has to list again.
func (op *operator) see(expire bool) {
	for _, p := range op.processes {
		if expire && len(op.release) > 0 {
			p.tap.ExpireWatches()
		}
	}
	for _, release := range op.release {
		release()
	}
	op.release = nil
}

// supervise replaces the processes that have crashed, as a kubelet would.
func (op *operator) supervise() {
	op.stopWhere(func(p *process) bool {
		select {
		case <-p.ended:
			if !p.tap.Crashed() {
				op.lab.check(fmt.Errorf("the manager has stopped: %w", p.err))
			}
		default:
		}
		return p.tap.Crashed()
	})
	op.start(0)
}

// activity returns whether the operator is at work, and a number that changes whenever it does something.
func (op *operator) activity() (isBusy bool, steps int) {
	a := op.line.Activity()
	isBusy, steps = a.IsBusy || a.Started < len(op.lab.shards())*len(op.lab.options), a.Steps
	for _, p := range op.processes {
		isAtWork, done := p.effort.activity()
		isBusy, steps = isBusy || isAtWork || p.tap.Crashed(), steps+done
	}
	return isBusy, steps
}
