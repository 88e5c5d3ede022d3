package main

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/kube"
)

// target is what an owner's record says of a target. A tenant may have written it, so nothing connects to it.
type target struct {
	Name             string `json:"name"`
	Namespace        string `json:"namespace"`
	KubeconfigSecret string `json:"kubeconfigSecret,omitempty"`
	ServiceAccount   string `json:"serviceAccount,omitempty"`
	// Server is empty for the owner's cluster.
	Server string `json:"server,omitempty"`
}

func targetsOf(r kube.Record) (targets []target) {
	for _, t := range r.Targets() {
		targets = append(targets, target(t))
	}
	return targets
}

func (t target) String() string {
	return "target " + t.Name + inBrackets("namespace "+t.Namespace, markIf(t.Server == "", "this cluster"), labelled("server", t.Server),
		labelled("Secret", t.KubeconfigSecret), labelled("account", t.ServiceAccount))
}

func targetNames(targets []target) string {
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = t.Name
	}
	return strings.Join(names, ", ")
}

// ownScopeOf returns the scope whose record lists a target.
func ownScopeOf(scope kube.ScopeKey) kube.ScopeKey {
	scope.Target, scope.TargetNamespace, scope.Hub = "", "", ""
	return scope
}

// targetRecord returns the record that a scope's target has in this cluster, or nil.
func (c *connection) targetRecord(ctx context.Context, scope kube.ScopeKey, t target) (*kube.Record, error) {
	scope.Target, scope.TargetNamespace = t.Name, t.Namespace
	if t.Server != "" {
		// A kubeconfig may lead back here. The name of the hub tells such a record from that of another hub's owner.
		if scope.Hub = c.defaultHubName(ctx); scope.Hub == "" {
			return nil, nil
		}
	}
	records, err := kube.Records(ctx, c, t.Namespace)
	if at := slices.IndexFunc(records, func(r kube.Record) bool { return r.HeldBy == scope && !isStray(r) }); at >= 0 {
		return &records[at], nil
	} else if t.Server != "" {
		return nil, nil // The namespace is probably another cluster's, so an error here means nothing.
	}
	return nil, err
}

// isStray reports whether a target's record is outside the target's namespace, and so is a copy.
func isStray(r kube.Record) bool {
	return r.Target != "" && r.ConfigMap.Namespace != r.TargetNamespace
}

// defaultHubName returns what this cluster is called on targets unless an operator chooses a name, or "" if the user
// may not read that.
func (c *connection) defaultHubName(ctx context.Context) string {
	if c.hubName == nil {
		var system corev1.Namespace
		_ = c.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &system) // The UID stays empty.
		c.hubName = new(string(system.UID))
	}
	return *c.hubName
}

type targetStatus struct {
	target
	// Components are set if the target's record is in this cluster. Unreadable says why they may be missing.
	Components []componentStatus `json:"components,omitempty"`
	Unreadable string            `json:"unreadable,omitempty"`

	record kube.ScopeKey
}

func (c *connection) statusOfTarget(ctx context.Context, scope kube.ScopeKey, t target) targetStatus {
	status := targetStatus{target: t}
	r, err := c.targetRecord(ctx, scope, t)
	if r != nil {
		if _, status.Components, err = c.readComponents(ctx, *r, originOf(scope)); err == nil {
			status.record = r.ScopeKey
		}
	}
	if err != nil {
		status.Unreadable = err.Error()
	}
	return status
}

func (status *targetStatus) tree() tree {
	t := tree{text: status.String(), children: componentTrees(status.Components, status.Namespace)}
	if status.Unreadable != "" {
		t.notes = []string{"its record cannot be read: " + status.Unreadable}
	}
	return t
}

// withoutRepeats leaves out the record of a target that is shown under its owner. A record with a hub stays, since only
// its own entry names the hub.
func withoutRepeats(all []scopeStatus) []scopeStatus {
	isUnderOwner := map[kube.ScopeKey]bool{}
	for _, scope := range all {
		for _, t := range scope.Targets {
			isUnderOwner[t.record] = true
		}
	}
	return slices.DeleteFunc(all, func(scope scopeStatus) bool { return scope.Hub == "" && isUnderOwner[scope.record] })
}
