package model_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// uids has, by name, the objects that must neither go nor be made anew.
type uids map[string]types.UID

// site is a namespace, for one sequence.
type site struct {
	ctx       context.Context // A site lives for one sequence.
	namespace string
	// theirs is the version of a stranger's ConfigMap, or "" while the site is unused.
	theirs string
	uids   uids
	// touched says that the site needs a check.
	touched bool
}

// prepare comes before each pass. Only a site that is used gets the stranger's objects.
func (s *site) prepare(t *rapid.T) {
	if s.touched = true; s.theirs != "" {
		return
	}
	theirs := fixture.ConfigMap("theirs")
	theirs.Namespace = s.namespace
	require.NoError(t, cp.Client().Create(s.ctx, theirs, client.FieldOwner("someone")))
	s.theirs = theirs.ResourceVersion
	require.NoError(t, cp.Client().Create(s.ctx, fixture.Deployment(s.namespace, "app"), client.FieldOwner("someone")))
}

// wipe empties the namespace for the next sequence.
func (s *site) wipe(t *testing.T) {
	if s.theirs == "" {
		return
	}
	for _, kind := range []client.Object{
		&corev1.ConfigMap{}, &corev1.Secret{}, &corev1.ServiceAccount{}, &appsv1.Deployment{}, &batchv1.CronJob{}, &batchv1.Job{},
	} {
		assert.NoError(t, cp.Client().DeleteAllOf(s.ctx, kind, client.InNamespace(s.namespace), client.PropagationPolicy(metav1.DeletePropagationBackground)))
	}
}

func (s *site) get(name string, into client.Object) error {
	return cp.Client().Get(s.ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, into)
}

func (s *site) app(t *rapid.T) *corev1.PodSpec {
	app := &appsv1.Deployment{}
	require.NoError(t, s.get("app", app))
	return &app.Spec.Template.Spec
}

// objects returns, by name, what the owners may have made and is not being deleted.
func (s *site) objects(t *rapid.T) map[string]client.Object {
	found := map[string]client.Object{}
	for _, list := range []client.ObjectList{
		&corev1.ConfigMapList{}, &corev1.SecretList{}, &corev1.ServiceAccountList{}, &batchv1.CronJobList{}, &batchv1.JobList{},
	} {
		require.NoError(t, cp.Client().List(s.ctx, list, client.InNamespace(s.namespace)))
		require.NoError(t, meta.EachListItem(list, func(item runtime.Object) error {
			if obj := item.(client.Object); obj.GetDeletionTimestamp() == nil {
				found[obj.GetName()] = obj
			}
			return nil
		}))
	}
	return found
}

// images returns the image of each container, by name.
func images(pod *corev1.PodSpec) map[string]string {
	byName := map[string]string{}
	for _, c := range pod.Containers {
		byName[c.Name] = c.Image
	}
	return byName
}

// content returns what the model knows of an object's data or spec.
func content(obj client.Object) string {
	switch obj := obj.(type) {
	case *corev1.ConfigMap:
		return obj.Data["k"]
	case *batchv1.CronJob:
		return obj.Spec.Schedule + " " + obj.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Image
	default:
		return ""
	}
}
