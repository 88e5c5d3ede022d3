package conformance

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
)

const (
	operatorName = "conformance"
	ownerName    = "subject"
)

// process is an operator from its start to its end: its own connection, caches and memory.
type process struct {
	lab     *lab
	tap     *deploytest.Tap
	cluster *kube.Cluster
	stop    context.CancelFunc

	mu sync.Mutex
	// applied has the last body that the process has applied to each object.
	applied map[objectKey]*unstructured.Unstructured
}

type objectKey struct {
	kind            schema.GroupKind
	namespace, name string
}

func keyOf(u *unstructured.Unstructured) objectKey {
	return objectKey{u.GroupVersionKind().GroupKind(), u.GetNamespace(), u.GetName()}
}

func (l *lab) start() *process {
	ctx, stop := context.WithCancel(l.ctx)
	p := &process{lab: l, stop: stop, applied: map[objectKey]*unstructured.Unstructured{}}
	config := l.cp.Config()
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return transport{next: next, applied: p.noteApplied} })
	p.tap = deploytest.NewTap(config)
	l.processes = append(l.processes, p)
	var err error
	p.cluster, err = kube.FromConfig(ctx, p.tap.Config(), kube.Options{Name: operatorName, Scheme: l.cp.Client().Scheme()})
	l.check(err)
	return p
}

func (p *process) noteApplied(body *unstructured.Unstructured) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.applied[keyOf(body)] = body
}

// lastApplied returns the object as its component wants it, or nil if the process has not applied it.
func (p *process) lastApplied(o object) *unstructured.Unstructured {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.applied[keyOf(o.Unstructured)]
}

// verb is one of the verbs together with its wait.
type verb struct {
	name string
	run  func(context.Context, component.DeployMigrateWaiter) error
}

var (
	deploy  = verb{"Deploy", then(component.DeployMigrateWaiter.Deploy, component.DeployMigrateWaiter.Wait)}
	destroy = verb{"Destroy", then(component.DeployMigrateWaiter.Destroy, component.DeployMigrateWaiter.WaitCleanup)}
	migrate = verb{"Migrate", then(component.DeployMigrateWaiter.Migrate, component.DeployMigrateWaiter.WaitMigrate)}
)

type method = func(component.DeployMigrateWaiter, context.Context) error

func then(methods ...method) func(context.Context, component.DeployMigrateWaiter) error {
	return func(ctx context.Context, c component.DeployMigrateWaiter) error {
		for _, call := range methods {
			if err := call(c, ctx); err != nil {
				return err
			}
		}
		return nil
	}
}

func restore(state *component.State) verb {
	withState := func(c component.DeployMigrateWaiter, ctx context.Context) error { return c.Restore(ctx, state) }
	return verb{"Restore", then(withState, component.DeployMigrateWaiter.Wait)}
}

// export passes the state through JSON, as a real migration does.
func export(into *component.State) verb {
	return verb{"Export", func(ctx context.Context, c component.DeployMigrateWaiter) error {
		exporter, ok := c.(component.Exporter)
		if !ok {
			return nil
		}
		if err := exporter.Export(ctx, into); err != nil {
			return err
		}
		data, err := json.Marshal(into)
		if err != nil {
			return err
		}
		return json.Unmarshal(data, into)
	}}
}

// glance is a wait that looks once.
func glance(name string, wait method) verb {
	return verb{name, func(ctx context.Context, c component.DeployMigrateWaiter) error {
		return wait(c, component.NonBlocking(ctx))
	}}
}

// do runs the verbs on the subject at the source, each in a reconcile of its own.
func (p *process) do(verbs ...verb) error { return p.doAt(p.lab.source, p.lab.subject.Build, verbs...) }

func (p *process) doAt(owner *corev1.ConfigMap, build Builder, verbs ...verb) error {
	for _, v := range verbs {
		ctx, cancel := p.patience()
		err := v.run(ctx, build(p.cluster.ScopeFor(owner)))
		cancel()
		if err != nil {
			p.lab.say(err.Error())
			return fmt.Errorf("%s: %w", v.name, err)
		}
	}
	return nil
}

// patience ends early when the process crashes, since a wait would otherwise ride that out as an outage.
func (p *process) patience() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(p.lab.ctx, p.lab.subject.Patience)
	go func() {
		select {
		case <-p.tap.Dead():
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// prune runs a reconcile in which the subject is no longer built.
func (p *process) prune() error { return p.pruneScope(p.cluster.ScopeFor(p.lab.source)) }

func (p *process) pruneScope(s *kube.Scope) error {
	ctx, cancel := p.patience()
	defer cancel()
	pruning := component.Funcs{ObserveFunc: func(ctx context.Context, _ component.Goal) (component.Observation, error) {
		seen, err := s.Prune(ctx)
		seen.RetryAfter = settleInterval
		return seen, err
	}}
	return pruning.Wait(ctx)
}
