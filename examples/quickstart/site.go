package main

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/deploykit/deploykit/backupentry/backupentrytest"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/kube"
)

const namespace = "default"

// site is a control plane with an application in it, and the operator's connection to it.
type site struct {
	plane    *deploytest.ControlPlane
	admin    client.Client
	gardener *backupentrytest.Controller
	tap      *deploytest.Tap
	cluster  *kube.Cluster
	stop     func()
}

func startSite(ctx context.Context) (*site, error) {
	log.SetLogger(logr.Discard())
	plane, err := deploytest.Start(ctx, deploytest.Options{CRDs: backupentrytest.CRDs()})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	s := &site{plane: plane, admin: plane.Client(), tap: deploytest.NewTap(plane.Config())}
	s.stop = func() {
		cancel()
		_ = plane.Stop() // The demo's result stands.
	}
	var errGardener, errCluster error
	s.gardener, errGardener = backupentrytest.Start(ctx, plane.Config())
	s.cluster, errCluster = kube.FromConfig(ctx, s.tap.Config(), kube.Options{Name: "quickstart"})
	if err := errors.Join(errGardener, errCluster, s.admin.Create(ctx, shop())); err != nil {
		s.stop()
		return nil, err
	}
	return s, nil
}

func shop() *appsv1.Deployment {
	labels := map[string]string{"app": "shop"}
	return &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "shop"},
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
				Containers: []corev1.Container{{Name: "shop", Image: "example.com/shop:1", VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}}},
				Volumes:    []corev1.Volume{{Name: "data"}},
			}},
		},
	}
}

// stack builds the graph on a new scope, as each reconcile would.
func (s *site) stack(schedule string, opts ...component.GraphOption) *component.Graph {
	return backupStack(s.cluster.Scope(namespace, "shop"), schedule, opts...)
}

// tamper patches an object behind the operator's back, and returns when that would wake its controller.
func (s *site) tamper(ctx context.Context, name string, obj client.Object, patch string) error {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[reconcile.Request]())
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	context.AfterFunc(ctx, queue.ShutDown)
	if err := s.cluster.Source(nil).Start(ctx, queue); err != nil {
		return err
	}
	obj.SetNamespace(namespace)
	obj.SetName(name)
	if err := s.admin.Patch(ctx, obj, client.RawPatch(types.MergePatchType, []byte(patch))); err != nil {
		return err
	}
	queue.Get()
	return ctx.Err()
}

func (s *site) containers(ctx context.Context) (string, error) {
	app := shop()
	err := s.admin.Get(ctx, client.ObjectKeyFromObject(app), app)
	var names []string
	for _, container := range app.Spec.Template.Spec.Containers {
		names = append(names, container.Name)
	}
	return strings.Join(names, " "), err
}

func (s *site) backupsDeleted() bool { return slices.Contains(s.gardener.Operations("shop"), "Delete") }

// leftovers lists what the operator still has in the cluster.
func (s *site) leftovers(ctx context.Context) (string, error) {
	var left []string
	for apiVersion, kinds := range map[string][]string{
		"v1": {"ConfigMap", "Secret", "ServiceAccount"}, "batch/v1": {"CronJob", "Job"},
		"rbac.authorization.k8s.io/v1": {"Role", "RoleBinding"}, "extensions.gardener.cloud/v1alpha1": {"BackupEntry"},
	} {
		for _, kind := range kinds {
			list := &metav1.PartialObjectMetadataList{}
			list.SetGroupVersionKind(schema.FromAPIVersionAndKind(apiVersion, kind+"List"))
			if err := s.admin.List(ctx, list, client.HasLabels{"deploykit.io/operator"}); err != nil {
				return "", err
			}
			for _, item := range list.Items {
				left = append(left, kind+"/"+item.Name)
			}
		}
	}
	return strings.Join(left, " "), nil
}
