package controller

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/sidecar/restic"
)

const (
	// startTimeout is short, since a session that waits holds up the next scheduled one.
	startTimeout = 5 * time.Minute
	forgetNode   = "forget"
	accessPrefix = "access/"
)

var errMigrating = component.Terminal(errors.New("the configuration is migrating or has migrated, and takes no more backups here"))

func (o Operator) backups() reconciler.Options[*v1alpha1.BackupSession] {
	return reconciler.Options[*v1alpha1.BackupSession]{
		For: &v1alpha1.BackupSession{}, Build: o.buildBackup, UpdateStatus: collectSnapshots, WithoutMigration: true,
		Conditions: func(b *v1alpha1.BackupSession) *[]metav1.Condition { return &b.Status.Conditions },
		Nodes:      func(b *v1alpha1.BackupSession) *[]reconciler.NodeStatus { return &b.Status.Nodes },
		Finished:   func(b *v1alpha1.BackupSession) bool { return b.Status.Phase.Final() },
	}
}

// buildBackup returns a node for each snapshot, named as its host.
func (o Operator) buildBackup(ctx context.Context, s *kube.Scope, session *v1alpha1.BackupSession) (*component.Graph, error) {
	started := session.Status.StartTime
	cfg, repository, err := open(ctx, s, session.Spec.Configuration)
	migrating := cfg != nil && cfg.Annotations[reconciler.OperationAnnotation] == string(reconciler.Migrate)
	switch {
	case started == nil && migrating:
		return nil, errMigrating
	case started == nil && err != nil:
		return nil, limit(err, session.CreationTimestamp.Add(startTimeout).Sub(s.Now()))
	}
	elapsed := s.Now().Sub(cmp.Or(started, &metav1.Time{Time: s.Now()}).Time)
	if err != nil {
		return nil, limit(err, timeout-elapsed)
	}

	g := component.NewGraph()
	var snapshots []component.Dependency
	for _, target := range cfg.Spec.Targets {
		name := nameOf(target.TargetRef)
		switch found, err := inspectForSession(ctx, s, target); {
		case err != nil:
			snapshots = append(snapshots, g.AddError(name, err))
		case target.Kind == claim:
			run := restic.Job{Container: o.container(cfg, repository, "snapshot", "--host="+name, "--", dataDirectory), Claim: target.Name}
			snapshots = append(snapshots, g.AddLazy(name, func(context.Context) (component.Deployer, error) {
				return once(s, run, job.Values{Name: s.Name(name)})
			}))
		default:
			g.Add(accessPrefix+name, rbac.New(s, rbac.Values{
				Name: s.Name("report-" + name), AccountName: found.account, ExistingAccount: true, Rules: reportRules(session),
			}))
			for _, host := range found.hosts {
				standing := func(context.Context) error { return bySidecar(session.Status.Snapshot(host), elapsed, migrating) }
				snapshots = append(snapshots, g.Add(host, component.Funcs{DeployFunc: standing}))
			}
		}
	}
	if keep := restic.Keep(cfg.Spec.Keep); keep != (restic.Keep{}) && !migrating {
		g.AddLazy(forgetNode, func(context.Context) (component.Deployer, error) {
			args, err := keep.ForgetArgs()
			if err != nil {
				return nil, err
			}
			return once(s, restic.Job{Container: o.container(cfg, repository, args...)}, job.Values{Name: s.Name(forgetNode)})
		}, snapshots...)
	}
	return g, nil
}

// reportRules let a target's sidecars write the status of this session, and of no other.
func reportRules(session *v1alpha1.BackupSession) []rbacv1.PolicyRule {
	rule := component.Allow("", v1alpha1.GroupVersion.Group, "backupsessions/status", "patch").PolicyRule
	rule.ResourceNames = []string{session.Name}
	return []rbacv1.PolicyRule{rule}
}

// bySidecar says how a snapshot stands that a sidecar is to take. The sidecar's report wakes the session.
func bySidecar(snapshot *v1alpha1.Snapshot, elapsed time.Duration, migrating bool) error {
	switch snapshot = cmp.Or(snapshot, &v1alpha1.Snapshot{Phase: v1alpha1.Pending}); {
	case snapshot.Phase == v1alpha1.Succeeded:
		return nil
	case snapshot.Phase == v1alpha1.Failed:
		return component.Terminal(errors.New(snapshot.Message))
	case migrating:
		return errMigrating
	case snapshot.Phase == v1alpha1.Running:
		return limit(component.Pending("BackingUp", "pod "+snapshot.Pod+" is taking the snapshot"), timeout-elapsed)
	default:
		return limit(component.Pending("AwaitingSidecar", "no sidecar has started on the snapshot"), startTimeout-elapsed)
	}
}

// limit makes a wait fail when no time is left, and until then asks to be looked at again by that time.
func limit(err error, left time.Duration) error {
	pending, waits := component.AsPending(err)
	switch {
	case !waits:
		return err
	case left <= 0:
		return component.Terminal(fmt.Errorf("timed out: %s", pending.Message))
	}
	pending.RetryAfter = left
	return pending
}

func collectSnapshots(ctx context.Context, session *v1alpha1.BackupSession, result reconciler.Result) error {
	if result.Operation != reconciler.Deploy {
		return nil
	}
	status := &session.Status
	status.Phase = cmp.Or(status.Phase, v1alpha1.Pending)
	for _, node := range result.Nodes {
		status.Phase, status.StartTime = v1alpha1.Running, cmp.Or(status.StartTime, new(metav1.Now()))
		if node.Name == forgetNode || strings.HasPrefix(node.Name, accessPrefix) {
			continue
		}
		if status.Snapshot(node.Name) == nil {
			status.Snapshots = append(status.Snapshots, v1alpha1.Snapshot{Host: node.Name, Phase: v1alpha1.Pending})
		}
		if err := follow(ctx, status.Snapshot(node.Name), node, result.Graph.Component(node.Name)); err != nil {
			return err
		}
	}
	if result.Done {
		status.Phase = v1alpha1.Succeeded
	} else if result.Failed() {
		status.Phase = v1alpha1.Failed
	}
	return nil
}

// follow brings a snapshot's entry in line with its node.
func follow(ctx context.Context, snapshot *v1alpha1.Snapshot, node component.NodeStatus, c component.Deployer) error {
	switch run, isJob := c.(*job.Job); {
	case snapshot.Phase.Final():
	case component.IsTerminal(node.Err):
		snapshot.Phase, snapshot.Message = v1alpha1.Failed, node.Message
	case isJob && node.Phase == component.Done:
		outcome, err := run.Outcome(ctx)
		if err != nil {
			return err
		}
		if snapshot.Phase = v1alpha1.Succeeded; json.Unmarshal([]byte(outcome.Message), snapshot) != nil {
			snapshot.Message = "the pod was gone before the snapshot's id was read"
		}
	case isJob:
		snapshot.Phase = v1alpha1.Running
	}
	return nil
}
