package restarts

import (
	"context"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/gate"
	"github.com/deploykit/deploykit/internal/engine/inject"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/restart"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// firstDeployment has the words of [stored.FirstDeploymentNote]: "begun", and a key for each workload that the first
// deployment has created, or added to for the first time. Only their restarts are free. It is empty at any other time.
type firstDeployment []string

const (
	firstBegun = "begun"
	// allWorkloads stands for any key. Format version 1 has only this word.
	allWorkloads = "true"
	// maxFirstWorkloads keeps the note within its size.
	maxFirstWorkloads = 400
)

func keyOf(parts ...string) string { return names.Digest(parts...)[:8] }

// readFirstDeployment begins one for a new owner, unless an earlier owner of its name has left a record.
func readFirstDeployment(ctx context.Context, s *kube.Scope, isNew bool) (firstDeployment, error) {
	note, err := s.Note(ctx, stored.FirstDeploymentNote)
	if err != nil || note != "" || !isNew {
		return strings.Fields(note), err
	}
	r, err := (*scope.Scope)(s).Record().Get(ctx)
	if err != nil || slices.ContainsFunc(r.Components, func(e *record.Entry) bool {
		return len(e.Objects) > 0 || e.Notes[string(stored.TargetsNote)] != ""
	}) {
		return nil, err
	}
	first := firstDeployment{firstBegun}
	return first, first.store(ctx, s)
}

func (f firstDeployment) store(ctx context.Context, s *kube.Scope) error {
	return s.SetNote(ctx, stored.FirstDeploymentNote, strings.Join(f, " "))
}

func (f firstDeployment) covers(workload component.Reference) bool {
	return slices.Contains(f, allWorkloads) || slices.Contains(f, keyOf(workload.String()))
}

// after returns the first deployment as a write leaves it.
func (f firstDeployment) after(ctx context.Context, w gate.Write) (firstDeployment, error) {
	kind := w.Ref.GroupKind()
	switch {
	case len(f) == 0 || !runstate.MayWrite(ctx) || !restart.MayRunPods(kind):
		return f, nil
	case w.Adopts && restart.HasPodSpec(kind, w.Live.Content()): // These pods were serving before this operator came.
		return nil, nil
	case f.covers(w.Identity.Reference(w.Ref)):
		return f, nil
	case w.Action == component.Created:
		// A replacement asks about its creation while the old object is still there.
		if live, err := w.Reader.Get(ctx, w.Ref, apiclient.Labelled); err != nil || live != nil || !restart.HasPodSpec(kind, w.Body) {
			return f, err
		}
	case w.Injection == nil || w.Identity.Owns(w.Live) || inject.IsMarked(w.Identity, w.Live):
		return f, nil
	}
	if len(f) >= maxFirstWorkloads {
		return firstDeployment{allWorkloads}, nil
	}
	return append(slices.Clip(f), keyOf(w.Identity.Reference(w.Ref).String())), nil
}
