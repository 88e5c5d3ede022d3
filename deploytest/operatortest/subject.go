package operatortest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/timeline"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const (
	defaultPatience = 20 * time.Second
	defaultRandom   = 2
)

// subject is a [Subject] without its type parameter.
type subject struct {
	// Subject has the fields that do not depend on the type.
	Subject[client.Object]
	empty   client.Object
	mapping *meta.RESTMapping
	// specs has the valid specs, and then the invalid ones.
	specs []*unstructured.Unstructured
	valid int
	// allows is the author's word on two valid specs.
	allows func(earlier, later int) bool
	// controllers is called at each start of the operator.
	controllers func(*timeline.Timeline, systemNamespace) []controller
}

// systemNamespace is the operator's own.
type systemNamespace string

// controller is one set of options.
type controller struct {
	setup       func(_ manager.Manager, _ *kube.Cluster, onBuild func(context.Context)) error
	permissions func(context.Context, *kube.Cluster, *unstructured.Unstructured) (component.Permissions, error)
	view        func(*unstructured.Unstructured) view

	pausedAnnotation  string
	migrates          bool
	turns             int
	certificateMargin time.Duration
}

// view is what a controller's options say about an owner.
type view struct {
	isHandled, isFinished, needsApproval bool
	isHibernated, isProtected            bool
	window                               *reconciler.Window
	// condition is empty if the owner has none.
	condition metav1.Condition
}

func describe[T client.Object](cp *deploytest.ControlPlane, s Subject[T]) (*subject, error) {
	if err := s.check(cp); err != nil {
		return nil, err
	}
	d := &subject{empty: s.Options().For, valid: len(s.Specs), Subject: Subject[client.Object]{
		Given: s.Given, External: s.External, ClearExternal: s.ClearExternal, Volatile: s.Volatile, Except: s.Except,
		Cluster: s.Cluster, Rules: s.Rules, Owners: max(s.Owners, 1), Sharded: s.Sharded,
		Random: cmp.Or(s.Random, defaultRandom), Seed: s.Seed, SkipStandard: s.SkipStandard, Sequence: s.Sequence, Patience: cmp.Or(s.Patience, defaultPatience),
	}}
	kind, err := cp.Client().GroupVersionKindFor(d.empty)
	if err != nil {
		return nil, fmt.Errorf("add the owner's type to deploytest.Options.Scheme: %w", err)
	}
	if d.mapping, err = cp.Client().RESTMapper().RESTMapping(kind.GroupKind(), kind.Version); err != nil {
		return nil, fmt.Errorf("add the owner's CRD to deploytest.Options: %w", err)
	}
	for _, spec := range slices.Concat(s.Specs, s.Invalid) {
		u := &unstructured.Unstructured{}
		if err := convert(spec, &u.Object); err != nil {
			return nil, err
		}
		delete(u.Object, "status")
		u.Object["metadata"] = objects.Map{}
		u.SetGroupVersionKind(kind)
		u.SetLabels(spec.GetLabels())
		u.SetAnnotations(spec.GetAnnotations())
		d.specs = append(d.specs, u)
	}
	d.allows = func(earlier, later int) bool { return s.Allows == nil || s.Allows(s.Specs[earlier], s.Specs[later]) }
	d.controllers = func(line *timeline.Timeline, system systemNamespace) (controllers []controller) {
		for _, opts := range s.allOptions() {
			opts.Controller.NewQueue, opts.Restarts.Namespace = line.NewQueue, string(system)
			controllers = append(controllers, controllerOf(opts))
		}
		return controllers
	}
	return d, nil
}

func (s *Subject[T]) allOptions() []reconciler.Options[T] {
	all := []reconciler.Options[T]{s.Options()}
	if s.Others != nil {
		all = append(all, s.Others()...)
	}
	return all
}

func (s *Subject[T]) check(cp *deploytest.ControlPlane) error {
	switch {
	case !cp.HasControllerManager():
		return errors.New("start the control plane with deploytest.Options.ControllerManager, since only the real controllers make pods")
	case s.Options == nil || len(s.Specs) == 0:
		return errors.New("set Subject.Options, and at least one of Subject.Specs")
	case slices.ContainsFunc(slices.Concat(s.Specs, s.Invalid), isNil[T]):
		return errors.New("one of Subject.Specs or Subject.Invalid is nil")
	case (s.External == nil) != (s.ClearExternal == nil):
		return errors.New("set both Subject.External and Subject.ClearExternal, or neither")
	case s.Cluster.Targets.Client != nil:
		return errors.New("leave Subject.Cluster.Targets.Client nil: the targets are on the control plane, where the tester sees them")
	case s.Owners < 0 || s.Random < 0 || s.Patience < 0:
		return errors.New("the numbers in Subject must not be negative")
	case s.Patience > 0 && s.Patience < time.Second:
		return fmt.Errorf("a Subject.Patience of %s is less than Kubernetes needs: give it a second at least", s.Patience)
	}
	for _, opts := range s.allOptions() {
		switch {
		case isNil(opts.For) || opts.Build == nil || opts.Conditions == nil && (opts.GetCondition == nil || opts.SetCondition == nil):
			return errors.New("the options need For, Build, and either Conditions or both GetCondition and SetCondition")
		case opts.Conditions != nil && opts.Conditions(opts.For) == nil:
			return errors.New("the function in Options.Conditions returns nil: it must point to the owner's conditions")
		case opts.ObserveOnly:
			return errors.New("with Options.ObserveOnly no owner becomes ready")
		}
	}
	for i, e := range s.Except {
		if err := e.check(); err != nil {
			return fmt.Errorf("the exception Subject.Except[%d] %w", i, err)
		}
	}
	return nil
}

func isNil[T client.Object](o T) bool {
	value := reflect.ValueOf(o)
	return !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil()
}

func controllerOf[T client.Object](opts reconciler.Options[T]) controller {
	if hibernated := opts.Hibernated; hibernated != nil {
		opts.Hibernated = func(owner T) bool { return owner.GetAnnotations()[runningAnnotation] == "" && hibernated(owner) }
	}
	if protection := opts.DeletionProtection; protection != nil {
		opts.DeletionProtection = func(owner T) string {
			if owner.GetAnnotations()[unprotectedAnnotation] != "" {
				return ""
			}
			return protection(owner)
		}
	}
	typed := func(u *unstructured.Unstructured) T {
		owner, _ := opts.For.DeepCopyObject().(T)
		_ = convert(u, owner) // The operator reports an owner that it cannot decode.
		return owner
	}
	return controller{
		pausedAnnotation: cmp.Or(opts.PausedAnnotation, reconciler.PausedAnnotation), migrates: !opts.WithoutMigration,
		turns: opts.Restarts.MaxConcurrent, certificateMargin: cmp.Or(opts.Restarts.CertificateMargin, 7*24*time.Hour),
		setup: func(mgr manager.Manager, cluster *kube.Cluster, onBuild func(context.Context)) error {
			observed := opts
			observed.Build = func(ctx context.Context, s *kube.Scope, owner T) (*component.Graph, error) {
				onBuild(ctx)
				return opts.Build(ctx, s, owner)
			}
			return reconciler.Setup(mgr, cluster, observed)
		},
		permissions: func(ctx context.Context, cluster *kube.Cluster, sample *unstructured.Unstructured) (component.Permissions, error) {
			return reconciler.Permissions(ctx, cluster, opts, typed(sample))
		},
		view: func(u *unstructured.Unstructured) view { return viewOf(&opts, typed(u)) },
	}
}

func viewOf[T client.Object](opts *reconciler.Options[T], owner T) view {
	v := view{
		isHandled:     opts.Handles == nil || opts.Handles(owner),
		isFinished:    opts.Finished != nil && opts.Finished(owner),
		isHibernated:  opts.Hibernated != nil && opts.Hibernated(owner),
		isProtected:   opts.DeletionProtection != nil && opts.DeletionProtection(owner) != "",
		needsApproval: opts.Restarts.NeedsApproval != nil && opts.Restarts.NeedsApproval(owner),
	}
	if opts.Restarts.Window != nil {
		v.window = opts.Restarts.Window(owner)
	}
	var condition *metav1.Condition
	if conditionType := cmp.Or(opts.ConditionType, reconciler.ConditionReady); opts.Conditions != nil {
		condition = meta.FindStatusCondition(*opts.Conditions(owner), conditionType)
	} else {
		condition = opts.GetCondition(owner, conditionType)
	}
	if condition != nil {
		v.condition = *condition
	}
	return v
}

func convert(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(data, into)
}
