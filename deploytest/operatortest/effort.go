package operatortest

import (
	"context"
	"net/http"
	"sync/atomic"

	ctrl "sigs.k8s.io/controller-runtime/pkg/controller"
)

// effort counts a process's steps and their requests. A step that waits for a target leaves its worker, and so the
// queues no longer show it.
type effort struct{ begun, ended atomic.Int64 }

// noteStep is called with the context of Build, which ends with the step.
func (e *effort) noteStep(ctx context.Context) {
	e.begun.Add(1)
	context.AfterFunc(ctx, func() { e.ended.Add(1) })
}

// activity returns whether something is under way, and a number that changes whenever something ends.
func (e *effort) activity() (isBusy bool, steps int) {
	ended := e.ended.Load()
	return e.begun.Load() > ended, int(ended)
}

// countedTransport is for what a reconcile sends after its step, such as the status.
type countedTransport struct {
	effort *effort
	next   http.RoundTripper
}

func (e *effort) wrap(next http.RoundTripper) http.RoundTripper { return countedTransport{e, next} }

func (t countedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if ctrl.ReconcileIDFromContext(req.Context()) != "" {
		t.effort.begun.Add(1)
		defer t.effort.ended.Add(1)
	}
	return t.next.RoundTrip(req)
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (t countedTransport) WrappedRoundTripper() http.RoundTripper { return t.next }
