package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/jobstrategy/api/v1alpha1"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/template"
)

const jobNode = "job"

var backupJobs = reconciler.Options[*v1alpha1.BackupJob]{
	For:              &v1alpha1.BackupJob{},
	Build:            build,
	UpdateStatus:     followJob,
	WithoutMigration: true,
	Conditions:       func(b *v1alpha1.BackupJob) *[]metav1.Condition { return &b.Status.Conditions },
	Nodes:            func(b *v1alpha1.BackupJob) *[]reconciler.NodeStatus { return &b.Status.Nodes },
	Handles: func(b *v1alpha1.BackupJob) bool {
		return ptr.Deref(b.Spec.StrategyRef.APIGroup, "") == v1alpha1.GroupVersion.Group && b.Spec.StrategyRef.Kind == "Strategy"
	},
	Finished: func(b *v1alpha1.BackupJob) bool {
		return b.Status.Phase == v1alpha1.Succeeded || b.Status.Phase == v1alpha1.Failed
	},
}

func build(ctx context.Context, s *kube.Scope, backup *v1alpha1.BackupJob) (*component.Graph, error) {
	values := job.Values{Name: s.Name("backup"), Data: map[string]any{}}
	obstacle := resolve(ctx, s, &backup.Spec, &values)
	run := job.New(s, values)
	if obstacle != nil {
		// A run that has started needs its references no longer, and is followed to its end.
		if outcome, err := run.Outcome(ctx); err != nil || outcome.Phase == job.NotStarted {
			return nil, cmp.Or(err, obstacle)
		}
	}
	g := component.NewGraph()
	g.Add(jobNode, run)
	return g, nil
}

// resolve fills in the pod and its data. It reads through the scope, so a reference that appears wakes the owner.
func resolve(ctx context.Context, s *kube.Scope, spec *v1alpha1.BackupJobSpec, values *job.Values) error {
	strategy := &v1alpha1.Strategy{}
	if err := s.Get(ctx, client.ObjectKey{Name: spec.StrategyRef.Name}, strategy); err != nil {
		return awaiting("Strategy", spec.StrategyRef, err)
	}
	if err := yaml.UnmarshalStrict(strategy.Spec.Template.Raw, &values.Pod); err != nil {
		return component.Invalid("spec.template of Strategy "+strategy.Name, "%w", err)
	}
	application, err := job.Resolve(ctx, s, specOf(spec.ApplicationRef))
	if err != nil {
		return awaiting("Application", spec.ApplicationRef, err)
	}
	storage := specOf(spec.StorageRef)
	if _, err := job.Resolve(ctx, s, storage); err != nil {
		return awaiting("Storage", spec.StorageRef, err)
	}
	values.Retries = strategy.Spec.Retries
	if strategy.Spec.KeepUnrendered {
		values.TemplateOptions = []template.Option{template.KeepUnrendered()}
	}
	values.Data = map[string]any{
		"Values":  application,
		"Release": map[string]any{"Name": releaseName(spec.ApplicationRef), "Namespace": s.Namespace()},
		"Storage": map[string]any{"APIGroup": storage.Group, "Kind": storage.Kind, "Name": releaseName(spec.StorageRef)},
	}
	return nil
}

func specOf(ref corev1.TypedLocalObjectReference) job.Reference {
	return job.Reference{Group: ptr.Deref(ref.APIGroup, ""), Kind: ref.Kind, Name: ref.Name, Field: "spec"}
}

func releaseName(ref corev1.TypedLocalObjectReference) string {
	return strings.ToLower(ref.Kind) + "-" + ref.Name
}

func awaiting(role string, ref corev1.TypedLocalObjectReference, err error) error {
	if apierrors.IsNotFound(err) {
		return component.Pending(role+"Missing", ref.Kind+" "+ref.Name+" does not exist")
	}
	return fmt.Errorf("%s: %w", strings.ToLower(role), err)
}

var phases = map[job.Phase]v1alpha1.Phase{
	job.NotStarted: v1alpha1.Pending,
	job.Running:    v1alpha1.Running,
	job.Succeeded:  v1alpha1.Succeeded,
	job.Failed:     v1alpha1.Failed,
	job.Unknown:    v1alpha1.Failed,
}

func followJob(ctx context.Context, backup *v1alpha1.BackupJob, result reconciler.Result) error {
	status := &backup.Status
	status.Phase = cmp.Or(status.Phase, v1alpha1.Pending)
	if result.Graph == nil || result.Operation == reconciler.Destroy {
		return nil
	}
	outcome, err := result.Graph.Component(jobNode).(*job.Job).Outcome(ctx)
	if err != nil {
		return err
	}
	if !result.Done && !result.Failed() && outcome.Phase != job.NotStarted {
		// It may have ended since the step. A final phase now would leave the condition behind for good.
		outcome = job.Outcome{Phase: job.Running}
	}
	status.Phase, status.Message = phases[outcome.Phase], outcome.Message
	if outcome.Container != "" {
		status.ExitCode = &outcome.ExitCode
	}
	return nil
}
