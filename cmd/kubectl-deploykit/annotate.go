package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/reconciler"
)

// steering is a change of one annotation of an owner.
type steering struct {
	Annotation string `json:"annotation"`
	// Value is nil to remove the annotation.
	Value   *string `json:"value"`
	Follows string  `json:"follows"`
}

// notes reads a note from whichever of an owner's records has it.
type notes func(key string) (string, error)

func (s *session) steerCommand(cmd *cobra.Command, decide func(notes, []string) (steering, error)) *cobra.Command {
	return s.command(cmd, func(ctx context.Context, args []string) error {
		owner, note, err := s.fetchSteered(ctx, args[0])
		if err != nil {
			return err
		}
		change, err := decide(note, args[1:])
		if err == nil {
			err = s.annotate(ctx, owner, change.Annotation, change.Value)
		}
		if err != nil {
			return err
		}
		if s.output == "json" {
			return s.out.json(change)
		}
		s.out.line("%s: %s", referenceTo(owner), change.Follows)
		return nil
	})
}

// fetchSteered refuses an object on which no operator would see the annotation.
func (s *session) fetchSteered(ctx context.Context, arg string) (*unstructured.Unstructured, notes, error) {
	owner, err := s.fetch(ctx, arg)
	if err != nil {
		return nil, nil, err
	}
	records, err := s.recordsOf(ctx, owner)
	if _, hasCondition := readyCondition(owner); err == nil && len(records) == 0 && (!hasCondition || len(owner.GetFinalizers()) == 0) {
		err = fmt.Errorf("%s is no owner; kubectl deploykit owner says whose it is", referenceTo(owner))
	}
	return owner, func(key string) (value string, err error) {
		for i := 0; i < len(records) && value == "" && err == nil; i++ {
			scope, scopeErr := records[i].Scope(s.Client)
			if err = scopeErr; err == nil {
				value, err = scope.Note(ctx, key)
			}
		}
		return value, err
	}, err
}

func (c *connection) annotate(ctx context.Context, obj *unstructured.Unstructured, name string, value *string) error {
	patch, err := json.Marshal(map[string]any{"metadata": map[string]any{"annotations": map[string]*string{name: value}}})
	if err != nil {
		return err
	}
	return c.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}

// pausedAnnotation falls back on the usual name, since an owner with a damaged record is one that people pause.
func pausedAnnotation(note notes) string {
	name, _ := note(reconciler.PausedAnnotationNote)
	return cmp.Or(name, reconciler.PausedAnnotation)
}

func pauseCommand(s *session) *cobra.Command {
	return s.steerCommand(&cobra.Command{
		Use: "pause KIND/NAME", Short: "Stop all work on an owner", Args: cobra.ExactArgs(1), Example: "  kubectl deploykit pause etcd/store",
	}, func(note notes, _ []string) (steering, error) {
		return steering{pausedAnnotation(note), new("true"), "paused; nothing is changed, repaired or deleted until you resume, and its status goes stale"}, nil
	})
}

func resumeCommand(s *session) *cobra.Command {
	return s.steerCommand(&cobra.Command{
		Use: "resume KIND/NAME", Short: "Let the work on a paused owner go on", Args: cobra.ExactArgs(1), Example: "  kubectl deploykit resume etcd/store",
	}, func(note notes, _ []string) (steering, error) {
		return steering{pausedAnnotation(note), nil, "resumed; the operator now applies the spec, and undoes what was edited meanwhile"}, nil
	})
}

func retryCommand(s *session) *cobra.Command {
	return s.steerCommand(&cobra.Command{
		Use: "retry KIND/NAME", Short: "Reconcile an owner now, and run its failed Jobs again", Args: cobra.ExactArgs(1), Example: "  kubectl deploykit retry etcd/store",
	}, func(notes, []string) (steering, error) {
		return steering{reconciler.RetryAnnotation, new(time.Now().UTC().Format(time.RFC3339)), "its failed Jobs are deleted and run again; those that have succeeded are not"}, nil
	})
}

func approveCommand(s *session) *cobra.Command {
	var now bool
	cmd := s.steerCommand(&cobra.Command{
		Use: "approve KIND/NAME [CHANGE...]", Short: "Approve the restarts that are held, or those named", Args: cobra.MinimumNArgs(1),
		Example: "  kubectl deploykit approve etcd/store\n  kubectl deploykit approve etcd/store 3fa81c02\n  kubectl deploykit approve etcd/store --now",
	}, func(note notes, named []string) (steering, error) {
		held, err := note(reconciler.HeldRestartsNote)
		var ids, objects []string
		for line := range strings.Lines(held) {
			if id, object, _ := strings.Cut(strings.TrimSpace(line), " "); len(named) == 0 || slices.Contains(named, id) {
				ids, objects = append(ids, id), append(objects, object)
			}
		}
		switch {
		case err != nil:
			return steering{}, err
		case len(ids) == 0 || len(ids) < len(named):
			return steering{}, errors.New("no such restart is held; kubectl deploykit status shows those that are")
		case now && len(named) > 0:
			return steering{}, errors.New("--now lets all changes go, so name none")
		case now:
			return steering{reconciler.RestartNowAnnotation, new("true"), "restarting " + strings.Join(objects, ", ") + " now, whatever the window and the turns"}, nil
		default:
			return steering{reconciler.ApproveAnnotation, new(strings.Join(ids, ",")), "approved the restart of " + strings.Join(objects, ", ") + "; it still waits for its window and its turn"}, nil
		}
	})
	cmd.Flags().BoolVar(&now, "now", false, "restart at once, whatever holds it")
	return cmd
}
