package main

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/etcd/api/v1alpha1"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/statefulset"
	"github.com/deploykit/deploykit/volume"
)

const (
	// versionNote has the version that the members are to run, once they have been ready. It moves on only after a backup.
	versionNote = "version"
	// sizeNote has the number of members when one was last added, or all were last ready.
	sizeNote = "size"
)

type operator struct {
	releases
	// members returns the hooks that talk to one cluster.
	members func(objects) *statefulset.Members
}

func (r operator) options() reconciler.Options[*v1alpha1.Etcd] {
	return reconciler.Options[*v1alpha1.Etcd]{
		For:          &v1alpha1.Etcd{},
		Build:        r.build,
		Conditions:   func(e *v1alpha1.Etcd) *[]metav1.Condition { return &e.Status.Conditions },
		Nodes:        func(e *v1alpha1.Etcd) *[]reconciler.NodeStatus { return &e.Status.Nodes },
		UpdateStatus: updateStatus,
		Hibernated:   func(e *v1alpha1.Etcd) bool { return e.Spec.Hibernated },
		DeletionProtection: func(e *v1alpha1.Etcd) string {
			if e.Spec.Protected {
				return "spec.protected is true"
			}
			return ""
		},
		// The members' data would not travel.
		WithoutMigration: true,
	}
}

func (r operator) build(ctx context.Context, s *kube.Scope, e *v1alpha1.Etcd) (*component.Graph, error) {
	version, versionErr := s.Note(ctx, versionNote)
	noted, sizeErr := s.Note(ctx, sizeNote)
	// Until the members are first ready they run the version asked for, so that a wrong one can be corrected.
	running := cmp.Or(version, e.Spec.Version)
	size, _ := strconv.Atoi(noted)
	if size < 1 || size > maxMembers {
		size = int(e.Spec.Replicas)
	}
	if err := cmp.Or(versionErr, sizeErr); err != nil {
		return nil, err
	} else if r.releases[running] == "" {
		return nil, component.Invalid("spec.version", "the operator has no --release of %q", running)
	} else if err := s.SetNote(ctx, sizeNote, strconv.Itoa(size)); err != nil {
		return nil, err
	}
	g, o := component.NewGraph(), objects{s, e}
	renewBefore := ptr.Deref(e.Spec.RenewBefore, metav1.Duration{}).Duration
	ca := certificate.NewCA(s, certificate.CAValues{Name: s.Name("ca"), RotationKey: e.Spec.CARotation})
	signer := g.Add("ca", ca)
	tls := g.Add("tls", certificate.New(s, certificate.Values{
		Name: s.Name("tls"), CA: ca, DNSNames: o.dnsNames(), IPAddresses: []string{"127.0.0.1"}, RenewBefore: renewBefore,
	}), signer)
	clientTLS := g.Add("client", certificate.New(s, certificate.Values{Name: s.Name("client"), CA: ca, Usage: certificate.Client, RenewBefore: renewBefore}), signer)
	base := g.Add("base", resources.New(s, resources.Values{Name: "base", Objects: []client.Object{o.config(), o.bootstrap(size, version != ""), o.peers(), o.clients()}}))
	members := g.Add("members", statefulset.New(s, statefulset.Values{
		StatefulSet: o.members(r.releases[running]), Members: r.members(o), Patches: e.Spec.Overrides, Policy: kube.Policy{RestartOnConfigChange: true},
	}), tls.Initially(), base.Initially())
	g.Add("budget", resources.New(s, resources.Values{Name: "budget", Objects: []client.Object{o.budget()}}))
	g.Add("metrics", resources.New(s, resources.Values{Name: "metrics", Objects: []client.Object{o.monitor()}, Policy: kube.Policy{IfServed: true}}))
	backups := g.Add("backups", volume.New(s, volume.Values{Name: s.Name("backups"), Size: e.Spec.Storage}))

	// The backup waits for the members, so each upgrade starts only when the one before has rolled out.
	next, refusal := r.next(running, e.Spec.Version)
	backup := job.New(s, job.Values{Name: s.Name("backup"), RunKey: running + " to " + next, Pod: o.backup(r.releases[running], running), Retries: 3})
	backedUp := g.Add("backup", component.When(next != running, backup), members, clientTLS, backups)
	g.Add("upgrade", component.Funcs{DeployFunc: func(ctx context.Context) error {
		if err := cmp.Or(s.SetNote(ctx, versionNote, next), s.SetNote(ctx, sizeNote, strconv.Itoa(int(e.Spec.Replicas)))); err != nil || next == running {
			return cmp.Or(err, refusal)
		}
		return &component.PendingError{Observation: component.Observation{Reason: "Upgrading", Message: "going on to " + next, RetryAfter: time.Millisecond}}
	}}, members, backedUp)
	return g, nil
}

func updateStatus(ctx context.Context, e *v1alpha1.Etcd, result reconciler.Result) (err error) {
	// The note is ahead of the members in the step that has moved it.
	rolledOut := slices.ContainsFunc(result.Nodes, func(n component.NodeStatus) bool { return n.Name == "members" && n.Phase == component.Done })
	if rolledOut && result.Operation == reconciler.Deploy && result.Reason != "Upgrading" {
		e.Status.Version, err = result.Scope.Note(ctx, versionNote)
	}
	if result.Graph != nil && err == nil {
		e.Status.Members, err = result.Graph.Component("members").(*statefulset.StatefulSet).Members(ctx)
	}
	return err
}
