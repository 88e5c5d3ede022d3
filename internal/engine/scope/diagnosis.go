package scope

import (
	"context"
	"sync"
	"time"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/readiness"
)

const (
	// maxDiagnosisAge is shorter than the delay after which a step asks to look at the pods again.
	maxDiagnosisAge = 15 * time.Second
	// minDiagnosisAge is how soon the first diagnosis of a step is refreshed, which keeps a lone workload's up to date.
	minDiagnosisAge = time.Second
)

// recentDiagnoses is the [readiness.Diagnoser] of a graph's step. Each change of one workload leads to a step, which
// would otherwise list the pods and events of all the other workloads that are not ready.
type recentDiagnoses struct{ scope *Scope }

// diagnosis is kept with one version of a workload.
type diagnosis struct {
	mu    sync.Mutex
	cause health.Status
	at    time.Time
}

func (d recentDiagnoses) Explain(ctx context.Context, workload *object.Live) health.Status {
	s, known := d.scope, object.Derive(workload, func() *diagnosis { return &diagnosis{} })
	known.mu.Lock()
	defer known.mu.Unlock()
	if age, isFirst := time.Since(known.at), !s.hasDiagnosed.Swap(true); age > maxDiagnosisAge || isFirst && age > minDiagnosisAge {
		diagnoser := readiness.PodDiagnoser{Reader: &s.reader, IsFirstLook: known.at.IsZero()}
		known.cause, known.at = diagnoser.Explain(ctx, workload), time.Now()
		// Only the scope that has listed the pods knows which Secrets their messages may quote.
		known.cause.Message = s.Redact(known.cause.Message)
	}
	return known.cause
}
