package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/statefulset"
)

// membersAnnotation has the number of a StatefulSet's members.
const membersAnnotation = "deploykit.io/members"

func rebuildCommand(s *session) *cobra.Command {
	var yes bool
	cmd := s.command(&cobra.Command{
		Use: "rebuild pod/NAME", Short: "Have a member of a database leave, and join again with new claims", Args: cobra.ExactArgs(1),
		Example: "  kubectl deploykit rebuild pod/store-1",
	}, func(ctx context.Context, args []string) error { return s.rebuild(ctx, args[0], yes) })
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	return cmd
}

func (s *session) rebuild(ctx context.Context, arg string, yes bool) error {
	pod, err := s.locate(arg)
	if err != nil {
		return err
	}
	set, err := s.setOfMember(ctx, pod)
	if err != nil {
		return err
	}
	if question := "The data in the claims of " + pod.GetName() + " cannot be brought back. Type yes to delete it:"; !yes && !s.isConfirmed(question) {
		return fmt.Errorf("%s has not been rebuilt", pod.GetName())
	}
	change := steering{
		Annotation: statefulset.RebuildAnnotation, addsToValue: true,
		Follows: pod.GetName() + " is rebuilt once the other members are in sync; if its pod runs, that waits like any restart",
	}
	if err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if err := s.refresh(ctx, set); err != nil {
			return err
		}
		pods := append(strings.Fields(strings.ReplaceAll(set.GetAnnotations()[change.Annotation], ",", " ")), pod.GetName())
		slices.Sort(pods)
		change.Value = new(strings.Join(slices.Compact(pods), ","))
		return s.annotate(ctx, set, change)
	}); err != nil {
		return err
	}
	return s.printSteering(set, change)
}

// setOfMember goes by the pod's name, since a member may have no pod.
func (c *connection) setOfMember(ctx context.Context, pod *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	name, dash := pod.GetName(), strings.LastIndex(pod.GetName(), "-")
	ordinal, err := strconv.ParseInt(name[dash+1:], 10, 32)
	if pod.GroupVersionKind() != corev1.SchemeGroupVersion.WithKind("Pod") || dash < 1 || err != nil || name[dash+1:] != strconv.FormatInt(ordinal, 10) {
		return nil, fmt.Errorf("%s is no pod of a StatefulSet: name one such as pod/store-1", referenceTo(pod))
	}
	set, err := c.blank(appsv1.SchemeGroupVersion.WithKind("StatefulSet").GroupKind(), client.ObjectKey{Namespace: pod.GetNamespace(), Name: name[:dash]})
	if err != nil {
		return nil, err
	}
	if err := c.refresh(ctx, set); apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("there is no %s; for one in a target, use that cluster's kubeconfig and namespace", referenceTo(set))
	} else if err != nil {
		return nil, err
	}
	first, _, _ := unstructured.NestedInt64(set.Object, "spec", "ordinals", "start")
	switch count, err := strconv.ParseInt(set.GetAnnotations()[membersAnnotation], 10, 32); {
	case err != nil:
		return nil, fmt.Errorf("%s cannot rebuild a pod, since its operator does not set statefulset.Members", referenceTo(set))
	case ordinal < first || ordinal >= first+count:
		return nil, fmt.Errorf("%s is none of the %d members of %s", name, count, referenceTo(set))
	case count == 1:
		return nil, fmt.Errorf("%s is the only member, so no other has its data", name)
	default:
		return set, nil
	}
}
