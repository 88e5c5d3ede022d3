package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/volume"
)

func (o Operator) volumes() reconciler.Options[*v1alpha1.Volume] {
	return reconciler.Options[*v1alpha1.Volume]{
		For: &v1alpha1.Volume{}, Build: o.buildVolume,
		Conditions: func(v *v1alpha1.Volume) *[]metav1.Condition { return &v.Status.Conditions },
		Nodes:      func(v *v1alpha1.Volume) *[]reconciler.NodeStatus { return &v.Status.Nodes },
	}
}

func (o Operator) buildVolume(ctx context.Context, s *kube.Scope, v *v1alpha1.Volume) (*component.Graph, error) {
	via, from, err := o.movers(ctx, s, claim, v.Spec)
	if err != nil {
		return nil, err
	}
	g := component.NewGraph()
	credentials := g.Add("credentials", restic.New(s, restic.Values{Name: v.Name, Repository: via.Repository}))
	g.Add("claim", volume.New(s, volume.Values{
		Name: v.Name, Size: v.Spec.Size, StorageClass: v.Spec.StorageClassName,
		FromBackup: from, MigrateVia: via, JobPod: corev1.PodSpec{AutomountServiceAccountToken: new(false)},
	}), credentials)
	return g, nil
}
