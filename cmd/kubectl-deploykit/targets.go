package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
	if r.Target != "" { // Only an owner's own record lists targets.
		return nil
	}
	for _, t := range r.Targets() {
		targets = append(targets, target(t))
	}
	return targets
}

func (t target) isInOwnersCluster() bool { return t.Server == "" && t.KubeconfigSecret == "" }

func (t target) String() string {
	return "target " + t.Name + inBrackets(labelled("namespace", t.Namespace), markIf(t.isInOwnersCluster(), "this cluster"), labelled("server", t.Server),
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

// readTargets is targetsOf with an error for a list that cannot be read.
func (c *connection) readTargets(ctx context.Context, r kube.Record) ([]target, error) {
	scope, err := r.Scope(c.Client)
	if err == nil {
		_, err = scope.Targets(ctx)
	}
	return targetsOf(r), err
}

// targetRecord returns the record of a target in the owner's own cluster, or nil if it has none yet.
func (c *connection) targetRecord(ctx context.Context, listing kube.Record, t target) (*kube.Record, error) {
	scope := listing.ScopeKey
	scope.Target, scope.TargetNamespace = t.Name, t.Namespace
	records, err := kube.Records(ctx, c, cmp.Or(t.Namespace, listing.ConfigMap.Namespace))
	if at := slices.IndexFunc(records, func(r kube.Record) bool { return r.ScopeKey == scope }); at >= 0 {
		return &records[at], nil
	}
	return nil, err
}

// isStray reports whether a target's record is outside the target's namespace, and so is a copy.
func isStray(r kube.Record) bool {
	return r.TargetNamespace != "" && r.ConfigMap.Namespace != r.TargetNamespace
}

type targetStatus struct {
	target
	// Components are set if the target's record is in the owner's cluster. Unreadable says why they may be missing.
	Components []componentStatus `json:"components,omitempty"`
	Unreadable string            `json:"unreadable,omitempty"`

	record kube.ScopeKey
}

func (c *connection) statusOfTarget(ctx context.Context, listing kube.Record, t target) targetStatus {
	status := targetStatus{target: t}
	if !t.isInOwnersCluster() {
		return status
	}
	r, err := c.targetRecord(ctx, listing, t)
	if r != nil {
		if _, status.Components, err = c.readComponents(ctx, *r); err == nil {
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

// withoutRepeats leaves out the record of a target that is shown under its owner.
func withoutRepeats(all []scopeStatus) []scopeStatus {
	isUnderOwner := map[kube.ScopeKey]bool{}
	for _, scope := range all {
		for _, t := range scope.Targets {
			isUnderOwner[t.record] = true
		}
	}
	return slices.DeleteFunc(all, func(scope scopeStatus) bool { return isUnderOwner[scope.record] })
}
