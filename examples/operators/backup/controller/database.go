package controller

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/statefulset"
)

const databaseLabel = "backup.examples.deploykit.io/database"

func (o Operator) databases() reconciler.Options[*v1alpha1.Database] {
	return reconciler.Options[*v1alpha1.Database]{
		For: &v1alpha1.Database{}, Build: o.buildDatabase,
		Conditions: func(d *v1alpha1.Database) *[]metav1.Condition { return &d.Status.Conditions },
		Nodes:      func(d *v1alpha1.Database) *[]reconciler.NodeStatus { return &d.Status.Nodes },
	}
}

func (o Operator) buildDatabase(ctx context.Context, s *kube.Scope, db *v1alpha1.Database) (*component.Graph, error) {
	via, from, err := o.movers(ctx, s, statefulSet, db.Spec.Storage)
	if err != nil {
		return nil, err
	}
	// The user chooses the image, so it must not run with an account that has been given rights for something else.
	account := rbac.New(s, rbac.Values{Name: s.Name("database")})
	values := statefulset.Values{StatefulSet: setFor(db, account.AccountName()), FromBackup: map[string]kube.Backup{"data": from}, MigrateVia: via}

	g := component.NewGraph()
	credentials := g.Add("credentials", restic.New(s, restic.Values{Name: db.Name, Repository: via.Repository}))
	g.Add("database", statefulset.New(s, values), credentials, g.Add("account", account))
	return g, nil
}

func setFor(db *v1alpha1.Database, account string) *appsv1.StatefulSet {
	spec, labels := &db.Spec, map[string]string{databaseLabel: db.Name}
	container := usersContainer("app", spec.Program, spec.RunAsUser, dataDirectory)
	container.VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: dataDirectory}}
	return &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: db.Name}, Spec: appsv1.StatefulSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
			ServiceAccountName: account, Containers: []corev1.Container{container},
			SecurityContext: &corev1.PodSecurityContext{FSGroup: &spec.RunAsUser, FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch)},
		}},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, StorageClassName: spec.StorageClassName,
			Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: spec.Size}},
		}}},
	}}
}
