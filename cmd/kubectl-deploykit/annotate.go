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
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/reconciler"
)

// steering is a change of an object's annotations.
type steering struct {
	Annotation string `json:"annotation"`
	// OtherAnnotations get the same value. They are those by which further controllers of the owner are paused.
	OtherAnnotations []string `json:"otherAnnotations,omitempty"`
	// Value is nil to remove the annotation.
	Value   *string `json:"value"`
	Follows string  `json:"follows"`

	// addsToValue makes the change fail if someone has changed the owner meanwhile.
	addsToValue bool
}

// steered is what a command knows of the owner. If a record cannot be read, only approve fails: an owner with a
// damaged record is one that people pause.
type steered struct {
	annotations  map[string]string
	descriptions descriptions
	unreadable   error
}

func (s *session) steerCommand(cmd *cobra.Command, decide func(steered, []string) (steering, error)) *cobra.Command {
	return s.command(cmd, func(ctx context.Context, args []string) error {
		return retry.RetryOnConflict(retry.DefaultRetry, func() error { return s.steer(ctx, args, decide) })
	})
}

func (s *session) steer(ctx context.Context, args []string, decide func(steered, []string) (steering, error)) error {
	owner, err := s.fetch(ctx, args[0])
	if err != nil {
		return s.referToHub(ctx, args[0], err)
	}
	scopes, isRecorded, err := s.scopesOf(ctx, owner)
	if err == nil && !isRecorded {
		err = s.checkNoNamesake(ctx, args[0])
	}
	if err != nil {
		return err
	}
	all, unreadable := describe(ctx, scopes, owner)
	if !isServed(owner, isRecorded, all) {
		return fmt.Errorf("%s is no owner; %s", referenceTo(owner), s.whose(ctx, owner))
	}
	change, err := decide(steered{owner.GetAnnotations(), all, unreadable}, args[1:])
	if err == nil {
		err = s.annotate(ctx, owner, change)
	}
	if err != nil {
		return err
	}
	return s.printSteering(owner, change)
}

func (s *session) printSteering(obj client.Object, change steering) error {
	if s.output == "json" {
		return s.out.json(change)
	}
	s.out.line("%s: %s", referenceTo(obj), change.Follows)
	return nil
}

func (c *connection) annotate(ctx context.Context, obj *unstructured.Unstructured, change steering) error {
	annotations := map[string]*string{change.Annotation: change.Value}
	for _, name := range change.OtherAnnotations {
		annotations[name] = change.Value
	}
	metadata := map[string]any{"annotations": annotations}
	if change.addsToValue {
		metadata["resourceVersion"] = obj.GetResourceVersion()
	}
	patch, err := json.Marshal(map[string]any{"metadata": metadata})
	if err != nil {
		return err
	}
	return c.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}

// setPause returns the change that gives value to the annotations by which the owner's controllers are paused.
func (s steered) setPause(value *string, follows string) steering {
	var names []string
	for _, d := range s.descriptions {
		if !slices.Contains(names, d.PausedAnnotation) {
			names = append(names, d.PausedAnnotation)
		}
	}
	return steering{Annotation: names[0], OtherAnnotations: names[1:], Value: value, Follows: follows}
}

func pauseCommand(s *session) *cobra.Command {
	return s.steerCommand(&cobra.Command{
		Use: "pause KIND/NAME", Short: "Stop all work on an owner", Args: cobra.ExactArgs(1), Example: "  kubectl deploykit pause etcd/store",
	}, func(owner steered, _ []string) (steering, error) {
		return owner.setPause(new("true"), "paused; nothing is changed, repaired or deleted until you resume, and its status goes stale"), nil
	})
}

func resumeCommand(s *session) *cobra.Command {
	return s.steerCommand(&cobra.Command{
		Use: "resume KIND/NAME", Short: "Let the work on a paused owner go on", Args: cobra.ExactArgs(1), Example: "  kubectl deploykit resume etcd/store",
	}, func(owner steered, _ []string) (steering, error) {
		return owner.setPause(nil, "resumed; the operator now applies the spec, and undoes what was edited meanwhile"), nil
	})
}

func retryCommand(s *session) *cobra.Command {
	return s.steerCommand(&cobra.Command{
		Use: "retry KIND/NAME", Short: "Reconcile an owner now, and run its failed Jobs again", Args: cobra.ExactArgs(1), Example: "  kubectl deploykit retry etcd/store",
	}, func(steered, []string) (steering, error) {
		return steering{Annotation: reconciler.RetryAnnotation, Value: new(time.Now().UTC().Format(time.RFC3339)), Follows: "its failed Jobs are deleted and run again; those that have succeeded are not"}, nil
	})
}

func approveCommand(s *session) *cobra.Command {
	var now bool
	cmd := s.steerCommand(&cobra.Command{
		Use: "approve KIND/NAME [CHANGE...]", Short: "Approve the restarts that are held, or those named", Args: cobra.MinimumNArgs(1),
		Example: "  kubectl deploykit approve etcd/store\n  kubectl deploykit approve etcd/store 3fa81c02\n  kubectl deploykit approve etcd/store --now",
	}, func(owner steered, named []string) (steering, error) {
		var ids, objects []string
		for _, d := range owner.descriptions {
			for _, held := range d.HeldRestarts {
				if len(named) == 0 || slices.Contains(named, held.ID) {
					ids, objects = append(ids, held.ID), append(objects, held.Object)
				}
			}
		}
		approved := slices.Concat(ids, strings.Fields(strings.ReplaceAll(owner.annotations[reconciler.ApproveAnnotation], ",", " ")))
		slices.Sort(approved)
		switch {
		case owner.unreadable != nil:
			return steering{}, owner.unreadable
		case len(ids)+len(named) == 0 || slices.ContainsFunc(named, func(id string) bool { return !slices.Contains(approved, id) }):
			return steering{}, errors.New("no such restart is held; kubectl deploykit status shows those that are")
		case now && len(named) > 0:
			return steering{}, errors.New("--now lets all changes go, so name none")
		case now:
			return steering{Annotation: reconciler.RestartNowAnnotation, Value: new("true"), Follows: "restarting " + strings.Join(objects, ", ") + " now, whatever the window and the turns"}, nil
		default:
			return steering{
				Annotation: reconciler.ApproveAnnotation, Value: new(strings.Join(slices.Compact(approved), ",")), addsToValue: true,
				Follows: "approved the restart of " + cmp.Or(strings.Join(objects, ", "), strings.Join(named, ", ")) + "; it still waits for its window and its turn",
			}, nil
		}
	})
	cmd.Flags().BoolVar(&now, "now", false, "restart at once, whatever holds it")
	return cmd
}
