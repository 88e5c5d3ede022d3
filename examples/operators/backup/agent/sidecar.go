package agent

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
)

const (
	retryInterval = 2 * time.Second
	// reportTimeout fits in a pod's default grace period, together with restic's time to stop.
	reportTimeout = 15 * time.Second
)

// Sidecar takes the snapshots that a configuration's sessions ask of its source.
type Sidecar struct {
	Client                        client.WithWatch
	Namespace, Pod, Configuration string
	Source                        Source
}

// Run works until ctx ends. It never gives up, as its end would make the application's pod unready.
func (s Sidecar) Run(ctx context.Context) {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := s.watch(ctx); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Will try again")
		}
	}, retryInterval)
}

// watch starts with an event for each session that exists, so nothing is missed between two watches.
func (s Sidecar) watch(ctx context.Context) error {
	events, err := s.Client.Watch(ctx, &v1alpha1.BackupSessionList{}, client.InNamespace(s.Namespace))
	if err != nil {
		return err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		if session, ok := event.Object.(*v1alpha1.BackupSession); ok && s.wanted(session) {
			// Forbidden is an error like any other: the right on a new session may be just about to come.
			if err := s.serve(ctx, client.ObjectKeyFromObject(session)); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

// wanted includes work that this pod had taken before its container restarted.
func (s Sidecar) wanted(session *v1alpha1.BackupSession) bool {
	entry := session.Status.Snapshot(s.Source.Host)
	return session.Spec.Configuration == s.Configuration && !session.Status.Phase.Final() && entry != nil &&
		(entry.Phase == v1alpha1.Pending || entry.Phase == v1alpha1.Running && entry.Pod == s.Pod)
}

func (s Sidecar) serve(ctx context.Context, key client.ObjectKey) error {
	if taken, err := s.report(ctx, key, v1alpha1.Snapshot{Phase: v1alpha1.Running}); !taken {
		return err
	}
	snapshot, _ := s.Source.Snapshot(ctx) // It says why it has failed.
	// Also when the pod is being stopped, or the session would wait for its timeout.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), reportTimeout)
	defer cancel()
	_, err := s.report(ctx, key, snapshot)
	return err
}

// report writes the source's entry if no other pod has written it. Of a Deployment's pods, the first to do so wins.
func (s Sidecar) report(ctx context.Context, key client.ObjectKey, snapshot v1alpha1.Snapshot) (written bool, err error) {
	snapshot.Host, snapshot.Pod = s.Source.Host, s.Pod
	err = retry.RetryOnConflict(wait.Backoff{Steps: 50, Duration: 50 * time.Millisecond, Jitter: 2}, func() error {
		session := &v1alpha1.BackupSession{}
		if err := s.Client.Get(ctx, key, session); err != nil || !s.wanted(session) {
			return err
		}
		patch := client.MergeFromWithOptions(session.DeepCopy(), client.MergeFromWithOptimisticLock{})
		*session.Status.Snapshot(s.Source.Host) = snapshot
		err := s.Client.Status().Patch(ctx, session, patch)
		written = err == nil
		return err
	})
	return written, err
}
