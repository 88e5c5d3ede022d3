package reconciler_test

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/reconciler"
)

type rateLimitError struct{}

func (rateLimitError) Error() string             { return "slow down" }
func (rateLimitError) RetryAfter() time.Duration { return time.Hour }

func TestRequeue(t *testing.T) {
	retryable, terminal := errors.New("no route"), component.Invalid("Size", "must be above zero")
	waiting := &component.PendingError{Observation: component.Observation{RetryAfter: time.Minute}}
	for name, tc := range map[string]struct {
		nodes []error
		after time.Duration
		err   error
	}{
		"done":                   {nodes: []error{nil}},
		"waiting for an event":   {nodes: []error{component.Pending("Later", "")}},
		"waiting for a time":     {nodes: []error{waiting}, after: time.Minute},
		"retryable":              {nodes: []error{retryable}, err: retryable},
		"retryable and terminal": {nodes: []error{terminal, retryable}, err: retryable},
		"terminal":               {nodes: []error{terminal}, after: 10 * time.Minute},
		"terminal and waiting":   {nodes: []error{terminal, waiting}, after: time.Minute},
		"with a time of its own": {nodes: []error{rateLimitError{}}, after: time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(report component.Report, err error) {
				result, err := reconciler.Requeue(t.Context(), report, err)
				assert.ErrorIs(t, err, tc.err)
				assert.Equal(t, reconcile.Result{RequeueAfter: tc.after}, result)
			}
			g := component.NewGraph()
			for i, err := range tc.nodes {
				g.Add(strconv.Itoa(i), component.Funcs{DeployFunc: func(context.Context) error { return err }})
			}
			check(g.Step(t.Context()))
			if len(tc.nodes) == 1 { // As from a single component.
				check(component.Report{}, tc.nodes[0])
			}
			check(component.Report{}, errors.Join(tc.nodes...))

			conflict := errors.New("the status has changed")
			report, err := g.Step(t.Context())
			result, err := reconciler.Requeue(t.Context(), report, errors.Join(err, conflict))
			assert.ErrorIs(t, err, conflict, "the caller's own error is retried, whatever the nodes say")
			assert.Zero(t, result)
		})
	}
}
