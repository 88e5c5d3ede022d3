package scope

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/runstate"
	"github.com/deploykit/deploykit/internal/stored"
)

// This file has the ways by which text leaves a scope. Each cleans with the one redactor, and does nothing without text.

// WithRedactedLog returns a context whose logger hides the values of the scope's Secrets.
func (s *Scope) WithRedactedLog(ctx context.Context) context.Context {
	return s.reader.Secrets.WithLog(ctx)
}

// shareSecrets makes the scopes of one step, or else an owner's targets, hide each other's values.
func shareSecrets(ctx context.Context, s *Scope) {
	if step, found := runstate.PositionOf(ctx).Step.(*Step); found && step.lead != s {
		s.reader.Secrets.Join(&step.lead.reader.Secrets.Redactor)
	} else if s.link != nil {
		s.reader.Secrets.Join(&s.root.reader.Secrets.Redactor)
	}
}

// CleanError is RedactError for an error that may quote a Secret which only earlier reconciles have read.
func (s *Scope) CleanError(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	s.LearnSecrets(ctx)
	return s.RedactError(err)
}

// CleanReport is CleanError for all the text in a report.
func (s *Scope) CleanReport(ctx context.Context, report component.Report) component.Report {
	if !report.Done { // Otherwise every node has read its Secrets.
		s.LearnSecrets(ctx)
		report.Reason = s.Redact(report.Reason)
	}
	report.Message = s.Redact(report.Message)
	for i := range report.Nodes {
		node := &report.Nodes[i]
		if node.Message, node.Err = s.Redact(node.Message), s.RedactError(node.Err); node.Phase != component.Done {
			node.Reason = s.Redact(node.Reason)
		}
	}
	return report
}

// CleanPlan is CleanError for a plan.
func (s *Scope) CleanPlan(ctx context.Context, plan component.Plan) component.Plan {
	if len(plan) == 0 {
		return plan
	}
	s.LearnSecrets(ctx)
	plan = slices.Clone(plan)
	for i := range plan {
		plan[i].Diff = s.Redact(plan[i].Diff)
	}
	return plan
}

// CleanNote returns what is stored for a user's note. Built-in components clean the messages in their notes themselves.
func CleanNote(ctx context.Context, a *Attempt, key, value string) string {
	if current, _ := a.Entry().Note(ctx, key); value == "" || value == current || stored.IsBuiltInNote(key) { // The write meets any error too.
		return value
	}
	return a.Scope.reader.Secrets.Note(value)
}
