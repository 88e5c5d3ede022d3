package runs

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
)

// The events of a chart's removal.
const (
	PreDelete  = "pre-delete"
	PostDelete = "post-delete"
)

// ChartRevisionKey has the revision in a chart's Secret, as gzipped JSON.
const ChartRevisionKey = "revision.json.gz"

const maxRevisionBytes = 64 << 20

// ChartNeedsDestroy reports whether the attempt's component is a part of a chart whose delete hooks are yet to run. It
// needs only what is stored. If that cannot tell, the answer is true.
func ChartNeedsDestroy(ctx context.Context, a *scope.Attempt) (bool, error) {
	r, err := a.Record.Get(ctx)
	if err != nil {
		return false, err
	}
	state := chartStateOf(r, a.Identity.Component)
	if state == nil || scope.IsHandedOver(ctx, a.Scope, state) {
		return false, nil
	}
	p, err := ChartProgressNote.Decode(state.Notes[stored.ChartProgressNote])
	if err != nil || p.Change == "" {
		return err != nil, nil
	}
	events := p.DeleteEvents
	if events == nil {
		if events, err = storedDeleteEvents(ctx, a, state); err != nil {
			return false, err
		}
	}
	return slices.ContainsFunc(events, func(event string) bool { return p.Done[event] != Finished }), nil
}

// chartStateOf returns the entry with the state of the chart that a component is a part of, or nil.
func chartStateOf(r *record.Record, component string) *record.Entry {
	for _, suffix := range []string{ChartStateSuffix, ChartCRDsSuffix, ChartHooksSuffix, ChartPostHooksSuffix, ""} {
		if isChartPart(component, suffix) {
			if state := r.Entry(strings.TrimSuffix(component, suffix) + ChartStateSuffix); state != nil {
				return state
			}
		}
	}
	return nil
}

// storedDeleteEvents asks the chart's Secret. It returns both events if that is lost or damaged.
func storedDeleteEvents(ctx context.Context, a *scope.Attempt, state *record.Entry) ([]string, error) {
	events := []string{PreDelete, PostDelete}
	i := slices.IndexFunc(state.Objects, func(it record.Item) bool { return it.Ref().GroupKind() == object.Secret })
	if i < 0 {
		return events, nil
	}
	ref, live, err := a.Read(ctx, state.Objects[i], apiclient.Labelled)
	var secret corev1.Secret
	if err != nil || live == nil || !a.Identity.Owns(live) || object.Decode(live.Content(), &secret) != nil {
		return events, ref.Wrap(err)
	}
	type hook struct {
		Events []string `json:"events"`
	}
	var revision struct {
		Hooks []hook `json:"hooks"`
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(secret.Data[ChartRevisionKey]))
	if err != nil || json.NewDecoder(io.LimitReader(unpacked, maxRevisionBytes)).Decode(&revision) != nil {
		return events, nil
	}
	return slices.DeleteFunc(events, func(event string) bool {
		return !slices.ContainsFunc(revision.Hooks, func(h hook) bool { return slices.Contains(h.Events, event) })
	}), nil
}
