package agent

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
)

// Trigger is one run of a configuration's CronJob.
type Trigger struct {
	Client                                client.Client
	Namespace, Configuration, Job, JobUID string
}

// Run creates a session and waits for its end, so that scheduled backups never overlap and a migration
// waits for the last one. The session belongs to the Job, and goes with the CronJob's history.
func (t Trigger) Run(ctx context.Context) error {
	session := &v1alpha1.BackupSession{
		ObjectMeta: metav1.ObjectMeta{Namespace: t.Namespace, Name: t.Job, OwnerReferences: []metav1.OwnerReference{
			{APIVersion: "batch/v1", Kind: "Job", Name: t.Job, UID: types.UID(t.JobUID)},
		}},
		Spec: v1alpha1.BackupSessionSpec{Configuration: t.Configuration},
	}
	if err := t.Client.Create(ctx, session); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	err := wait.PollUntilContextCancel(ctx, retryInterval, true, func(ctx context.Context) (bool, error) {
		err := t.Client.Get(ctx, client.ObjectKeyFromObject(session), session)
		if err != nil && !apierrors.IsNotFound(err) {
			log.FromContext(ctx).Error(err, "Will try again")
			return false, nil
		}
		return session.Status.Phase.Final(), err
	})
	if err == nil && session.Status.Phase == v1alpha1.Failed {
		return fmt.Errorf("BackupSession %s has failed", session.Name)
	}
	return err
}
