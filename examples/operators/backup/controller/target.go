package controller

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
)

const (
	deployment  = "Deployment"
	statefulSet = "StatefulSet"
	claim       = "PersistentVolumeClaim"
)

// nameOf names the target's nodes and, but for a StatefulSet, its snapshots' host.
func nameOf(target v1alpha1.TargetRef) string {
	return strings.ToLower(target.Kind) + "-" + target.Name
}

// hostFlag tells a container in the target's pods whose snapshots it deals with.
func hostFlag(target v1alpha1.TargetRef) string {
	if target.Kind == statefulSet {
		return "--host=statefulset-$(POD_NAME)"
	}
	return "--host=" + nameOf(target)
}

// findTarget returns the configuration's target that a field refers to.
func findTarget(cfg *v1alpha1.BackupConfiguration, field string, ref v1alpha1.TargetRef) (v1alpha1.Target, error) {
	i := slices.IndexFunc(cfg.Spec.Targets, func(t v1alpha1.Target) bool { return t.TargetRef == ref })
	if i < 0 {
		return v1alpha1.Target{}, component.Invalid(field, "BackupConfiguration %s has no target %s %s", cfg.Name, ref.Kind, ref.Name)
	}
	return cfg.Spec.Targets[i], nil
}

// inspection is what the cluster says about a target.
type inspection struct {
	// account is that of a workload's pods.
	account string
	// hosts has one entry for each snapshot of a backup. A workload with no replicas has none.
	hosts []string
}

func inspect(ctx context.Context, s *kube.Scope, target v1alpha1.Target) (inspection, error) {
	key, name := client.ObjectKey{Name: target.Name}, nameOf(target.TargetRef)
	switch {
	case target.Kind != deployment && target.Kind != statefulSet && target.Kind != claim:
		return inspection{}, component.Invalid("kind", "%q is not Deployment, StatefulSet or PersistentVolumeClaim", target.Kind)
	case (target.Kind == claim) != (len(target.Paths) == 0):
		return inspection{}, component.Invalid("paths", "must be set for a workload, and not for a claim, which is backed up whole")
	case target.Kind == claim && hasCommands(target):
		return inspection{}, component.Invalid("kind", "a dump and hooks need a workload to run in")
	case target.Dump != nil && (len(target.Paths) > 1 || !strings.HasPrefix(path.Clean(target.Dump.File), path.Clean(target.Paths[0])+"/")):
		return inspection{}, component.Invalid("dump.file", "must be in the target's one path, where a restore puts it")
	case target.Kind == claim:
		return inspection{hosts: []string{name}}, s.Get(ctx, key, &corev1.PersistentVolumeClaim{})
	}

	var found inspection
	var err error
	if target.Kind == deployment {
		var workload appsv1.Deployment
		err = s.Get(ctx, key, &workload)
		found.account = workload.Spec.Template.Spec.ServiceAccountName
		if ptr.Deref(workload.Spec.Replicas, 1) > 0 {
			found.hosts = []string{name}
		}
	} else {
		var workload appsv1.StatefulSet
		err = s.Get(ctx, key, &workload)
		found.account = workload.Spec.Template.Spec.ServiceAccountName
		first := ptr.Deref(workload.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start
		for i := range ptr.Deref(workload.Spec.Replicas, 1) {
			found.hosts = append(found.hosts, name+"-"+strconv.Itoa(int(first+i)))
		}
	}
	found.account = cmp.Or(found.account, "default")
	return found, err
}

// inspectForSession makes it final that a target is missing or has no pods: a session does not wait for one.
func inspectForSession(ctx context.Context, s *kube.Scope, target v1alpha1.Target) (inspection, error) {
	found, err := inspect(ctx, s, target)
	switch {
	case apierrors.IsNotFound(err):
		err = component.Terminal(err)
	case err == nil && len(found.hosts) == 0:
		err = component.Invalid("target", "%s %s has no replicas", target.Kind, target.Name)
	}
	return found, err
}

func hasCommands(target v1alpha1.Target) bool {
	return target.Dump != nil || len(target.Before)+len(target.After) > 0
}
