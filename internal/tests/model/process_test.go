package model_test

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
)

// process is the operator from a start to a crash or a restart.
type process struct {
	tap     *deploytest.Tap
	cluster *kube.Cluster
	stop    context.CancelFunc
	// drifts counts the edits of each object that the process has had to repair.
	drifts map[string]int
}

func (w *world) startProcess(t *rapid.T) {
	if w.process != nil {
		w.process.stop()
	}
	ctx, stop := context.WithCancel(w.ctx)
	w.process = &process{tap: deploytest.NewTap(cp.Config()), stop: stop, drifts: map[string]int{}}
	var err error
	w.process.cluster, err = kube.FromConfig(ctx, w.process.tap.Config(), kube.Options{Name: fixture.Operator})
	require.NoError(t, err)
}

type pass func(context.Context, *kube.Scope, *component.Graph) error

// run makes one pass under a drawn fault, and then more until one succeeds, or fails with an error that is
// acceptable. It reports whether a pass has succeeded.
func (w *world) run(t *rapid.T, o *owner, at *site, do pass, acceptable func(error) bool) bool {
	at.prepare(t)
	tap, n := w.process.tap, rapid.IntRange(1, 12).Draw(t, "write")
	switch rapid.SampledFrom([]string{"none", "crash before", "crash after", "lost reply", "409", "429", "500", "dropped watches"}).Draw(t, "fault") {
	case "crash before":
		tap.CrashBefore(n)
	case "crash after":
		tap.CrashAfter(n)
	case "lost reply":
		tap.LoseReply(n)
	case "409":
		tap.Fail(n, http.StatusConflict)
	case "429":
		tap.Fail(n, http.StatusTooManyRequests)
	case "500":
		tap.Fail(n, http.StatusInternalServerError)
	case "dropped watches":
		tap.Before(n, tap.DropWatches)
	}

	// Faults that were armed earlier and did not strike are still there.
	for attempt := 0; ; attempt++ {
		err := w.attempt(o, at, do)
		if w.process.tap.Crashed() {
			w.startProcess(t)
		}
		if err == nil || acceptable(err) {
			return err == nil
		}
		require.True(t, mayPass(err) && attempt <= 10, "%v", err)
	}
}

// mayPass reports whether an injected fault could be the cause of err.
func mayPass(err error) bool {
	return !component.IsTerminal(err) && !errors.Is(err, context.DeadlineExceeded)
}

func never(error) bool { return false }

func (w *world) attempt(o *owner, at *site, do pass) error {
	ctx, cancel := context.WithTimeout(w.ctx, time.Minute)
	defer cancel()
	go func(dead <-chan struct{}) {
		select {
		case <-dead:
			cancel()
		case <-ctx.Done():
		}
	}(w.process.tap.Dead())
	s, g := w.graph(o, at)
	return do(ctx, s, g)
}

func untilDone(ctx context.Context, step func(context.Context) (component.Observation, error)) error {
	return component.Funcs{ObserveFunc: func(ctx context.Context, _ component.Goal) (component.Observation, error) {
		seen, err := step(ctx)
		seen.RetryAfter = 5 * time.Millisecond
		return seen, err
	}}.Wait(ctx)
}

func deploy(ctx context.Context, s *kube.Scope, g *component.Graph) error {
	if err := g.Deploy(ctx); err != nil {
		return err
	}
	if err := g.Wait(ctx); err != nil {
		return err
	}
	return untilDone(ctx, s.Prune)
}

func tearDown(ctx context.Context, s *kube.Scope, _ *component.Graph) error {
	return untilDone(ctx, s.Destroy)
}
