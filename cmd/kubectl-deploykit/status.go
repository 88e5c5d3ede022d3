package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const watchInterval = 2 * time.Second

// verdict is how something stands and, if it is stuck, what to do.
type verdict struct {
	State   health.State `json:"state"`
	Reason  string       `json:"reason,omitempty"`
	Message string       `json:"message,omitempty"`
	WayOut  string       `json:"wayOut,omitempty"`
}

type scopeStatus struct {
	origin
	Operator string `json:"operator,omitempty"`
	Scope    string `json:"scope,omitempty"`
	verdict
	Components []componentStatus `json:"components"`
	Targets    []targetStatus    `json:"targets,omitempty"`

	record kube.ScopeKey
}

type componentStatus struct {
	Name     string              `json:"name"`
	Migrated bool                `json:"migrated,omitempty"`
	Objects  []objectStatus      `json:"objects"`
	Members  []kube.MemberStatus `json:"members,omitempty"`
}

type objectStatus struct {
	reference
	Kept     bool `json:"kept,omitempty"`
	Injected bool `json:"injected,omitempty"`
	verdict
}

func statusCommand(s *session) *cobra.Command {
	var watch bool
	cmd := s.command(&cobra.Command{
		Use: "status [KIND/NAME]", Short: "Show owners, their targets, components and objects, and why any is stuck", Args: cobra.MaximumNArgs(1),
		Example: "  kubectl deploykit status -n shop\n  kubectl deploykit status etcd/store --watch\n  kubectl deploykit status -A -o json",
	}, func(ctx context.Context, args []string) error {
		if watch {
			return s.watchStatus(ctx, args)
		}
		return s.printStatus(ctx, args, s.out)
	})
	s.addAllNamespaces(cmd)
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "print the status again whenever it has changed, until interrupted")
	return cmd
}

func (s *session) watchStatus(ctx context.Context, args []string) error {
	var shown bytes.Buffer
	err := wait.PollUntilContextCancel(ctx, watchInterval, true, func(ctx context.Context) (bool, error) {
		var next bytes.Buffer
		if err := s.printStatus(ctx, args, printer{&next}); err != nil && !errors.Is(err, errNotReady) {
			return false, err
		}
		if bytes.Equal(next.Bytes(), shown.Bytes()) {
			return false, nil
		}
		shown = next
		_, err := fmt.Fprintln(s.out, next.String())
		return false, err
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func (s *session) printStatus(ctx context.Context, args []string, out printer) error {
	all, err := s.readStatus(ctx, args)
	if err != nil {
		return err
	}
	if s.output == "json" {
		err = out.json(map[string][]scopeStatus{"scopes": all})
	} else if len(all) == 0 {
		out.line("No records found in %s.", cmp.Or(s.searched(), "the cluster"))
	}
	for i := 0; s.output == "" && i < len(all); i++ {
		out.tree(all[i].tree(), "", "")
	}
	if err == nil && slices.ContainsFunc(all, func(scope scopeStatus) bool { return scope.State != health.Healthy }) {
		return errNotReady
	}
	return err
}

func (s *session) readStatus(ctx context.Context, args []string) ([]scopeStatus, error) {
	var records []kube.Record
	var err error
	if len(args) == 0 {
		records, err = s.recordsIn(ctx, s.searched())
	} else if name, isScope := strings.CutPrefix(args[0], "scope/"); isScope {
		records, err = s.recordsIn(ctx, s.namespace)
		if records = slices.DeleteFunc(records, func(r kube.Record) bool { return r.OwnerKind.Kind != "" || r.Owner.Name != name }); len(records) == 0 {
			err = cmp.Or(err, fmt.Errorf("there is no record of the scope %s", name))
		}
	} else {
		return s.readOwnerStatus(ctx, args[0])
	}
	return s.statusOfAll(ctx, records), err
}

// readOwnerStatus falls back on the records of targets, whose owner may be in another namespace or cluster.
func (s *session) readOwnerStatus(ctx context.Context, arg string) ([]scopeStatus, error) {
	var all []scopeStatus
	owner, err := s.locate(arg)
	if err == nil {
		if records, err := s.recordsOf(ctx, owner); err != nil || len(records) > 0 {
			return s.statusOfAll(ctx, records), err
		}
		all, err = s.statusWithoutRecord(ctx, owner)
	}
	records, recordsErr := s.targetRecordsNamed(ctx, arg)
	if len(records) == 0 {
		return all, cmp.Or(err, recordsErr)
	}
	return append(all, s.statusOfAll(ctx, records)...), nil
}

// statusWithoutRecord is for an owner that has deployed no object, and so may have no record.
func (s *session) statusWithoutRecord(ctx context.Context, owner *unstructured.Unstructured) ([]scopeStatus, error) {
	if err := s.refresh(ctx, owner); err != nil {
		return nil, err
	}
	scopes, _, err := s.scopesOf(ctx, owner)
	if err != nil {
		return nil, err
	}
	d, err := reconciler.Describe(ctx, scopes[0], owner)
	if err != nil || d.Condition == nil {
		return nil, cmp.Or(err, fmt.Errorf("%s has no record, and so owns nothing; %s", referenceTo(owner), s.whose(ctx, owner)))
	}
	return []scopeStatus{{origin: origin{Owner: referenceTo(owner)}, verdict: ownerVerdict(d, referenceTo(owner)), Components: []componentStatus{}}}, nil
}

func (s *session) statusOfAll(ctx context.Context, records []kube.Record) []scopeStatus {
	all := make([]scopeStatus, len(records))
	for i, r := range records {
		all[i] = s.statusOf(ctx, r)
	}
	return withoutRepeats(all)
}

// statusOf takes the owner's word, since only its operator knows the health rules and the nodes without objects.
func (s *session) statusOf(ctx context.Context, r kube.Record) scopeStatus {
	status := scopeStatus{origin: originOf(r.HeldBy), Operator: r.Operator, Scope: r.Name, record: r.ScopeKey}
	targets, targetsErr := s.readTargets(ctx, r)
	for _, t := range targets {
		status.Targets = append(status.Targets, s.statusOfTarget(ctx, r, t))
	}
	scope, components, err := s.readComponents(ctx, r)
	status.Components = components
	if err = cmp.Or(err, targetsErr); err != nil {
		status.verdict = verdict{State: health.Failed, Reason: "Unreadable", Message: err.Error()}
		return status
	}
	status.State = worstState(status.allComponents())
	if r.OwnerKind.Kind == "" {
		return status
	}
	owner, err := s.fetchOwner(ctx, r.ScopeKey)
	var d reconciler.Description
	if err == nil && owner != nil && r.Target == "" {
		d, err = reconciler.Describe(ctx, scope, owner)
	}
	switch {
	case errors.Is(err, errOwnerOnHub):
	case meta.IsNoMatchError(err), apierrors.IsForbidden(err): // The owner may be in another cluster.
	case err != nil:
		status.verdict = verdict{State: health.Degraded, Reason: "Unreadable", Message: err.Error()}
	case owner == nil:
		status.verdict = verdict{State: health.Degraded, Reason: "OwnerGone", Message: "the owner does not exist", WayOut: waysOut["OwnerGone"]}
		if len(status.Targets) > 0 {
			status.WayOut = targetsWayOut(r)
		}
	case r.Target != "": // The owner's report is on all of its objects, and is shown with its own record.
	case d.State == reconciler.StateUnknown:
	case d.State == reconciler.StateReady && status.contradictsReady(): // An operator that is down leaves its last report standing.
	default:
		status.verdict = ownerVerdict(d, status.Owner)
		status.Message = scope.Redact(status.Message)
	}
	return status
}

// readComponents also returns the scope, which by then knows the Secrets whose values are to be hidden.
func (c *connection) readComponents(ctx context.Context, r kube.Record) (*kube.Scope, []componentStatus, error) {
	shown := []componentStatus{}
	scope, err := r.Scope(c.Client)
	if err != nil {
		return nil, shown, err
	}
	components, err := scope.Status(ctx)
	for _, recorded := range components {
		shown = append(shown, statusOfComponent(recorded, originOf(r.HeldBy)))
	}
	return scope, shown, err
}

func statusOfComponent(c kube.ComponentStatus, of origin) componentStatus {
	shown := componentStatus{Name: c.Name, Migrated: c.Migrated, Objects: []objectStatus{}, Members: c.Members}
	for _, o := range c.Objects {
		object := objectStatus{
			reference: reference{o.Kind.Group, o.Kind.Kind, o.Key.Namespace, o.Key.Name}, Kept: o.Kept, Injected: o.Injected,
			verdict: verdict{State: o.State, Reason: o.Reason, Message: o.Message},
		}
		object.WayOut = objectWayOut(object.verdict, object.reference, of)
		shown.Objects = append(shown.Objects, object)
	}
	return shown
}

// allComponents includes those of the targets in this cluster.
func (status *scopeStatus) allComponents() []componentStatus {
	all := slices.Clone(status.Components)
	for _, t := range status.Targets {
		all = append(all, t.Components...)
	}
	return all
}

func worstState(components []componentStatus) health.State {
	worst := health.Healthy
	for _, c := range components {
		for _, o := range c.Objects {
			if severity[o.State] > severity[worst] {
				worst = o.State
			}
		}
	}
	return worst
}

// contradictsReady overlooks what the operator may know better: an object that it does not wait for, and a
// ConfigMap or Secret that a component declares but creates only on demand.
func (status *scopeStatus) contradictsReady() bool {
	return slices.ContainsFunc(status.allComponents(), func(c componentStatus) bool {
		return slices.ContainsFunc(c.Objects, func(o objectStatus) bool {
			return severity[o.State] >= severity[health.Degraded] || o.Group == "apps" && o.State == health.Progressing
		})
	})
}

var severity = map[health.State]int{health.Progressing: 1, health.Degraded: 2, health.Failed: 3}

// ownerVerdict shows the condition's reason and message, but goes by the state alone.
func ownerVerdict(d reconciler.Description, owner reference) verdict {
	v := verdict{State: health.Progressing, Reason: string(d.State), WayOut: ownerWayOut(d.State, owner)}
	if d.Condition != nil {
		v.Reason, v.Message = d.Condition.Reason, d.Condition.Message
	}
	switch d.State {
	case reconciler.StateReady:
		v.State, v.Reason = health.Healthy, ""
	case reconciler.StateFailed:
		v.State = health.Failed
	case reconciler.StateNotObserved:
		v.Reason, v.Message = string(d.State), "the operator has not seen the current spec"
	case reconciler.StatePaused, reconciler.StateObserveOnly, reconciler.StateMigrated, reconciler.StateRestartHeld, reconciler.StateHibernated:
		v.State = health.Suspended
	case reconciler.StateDeletionProtected: // The condition is True while the owner is ready.
		v.State = health.Suspended
		return v
	default:
	}
	if d.State != reconciler.StateReady && d.Condition != nil && d.Condition.Status == metav1.ConditionTrue && d.State != reconciler.StateNotObserved {
		v.Reason, v.Message = string(d.State), "" // The condition has not caught up.
	}
	return v
}

func (v verdict) tree(subject string, marks ...string) tree {
	t := tree{text: subject + "  " + string(v.State) + inBrackets(marks...)}
	if cause := strings.Trim(v.Reason+": "+v.Message, ": "); cause != "" {
		t.notes = append(t.notes, cause)
	}
	if v.WayOut != "" {
		t.notes = append(t.notes, "→ "+v.WayOut)
	}
	return t
}

func (status *scopeStatus) tree() tree {
	t := status.verdict.tree(status.String(), labelled("operator", status.Operator), labelled("scope", status.Scope), labelled("namespace", status.record.TargetNamespace))
	t.children = componentTrees(status.Components, cmp.Or(status.record.TargetNamespace, status.Owner.Namespace))
	for i := range status.Targets {
		t.children = append(t.children, status.Targets[i].tree())
	}
	return t
}

// componentTrees names an object's namespace only if it is not the usual one.
func componentTrees(components []componentStatus, usualNamespace string) (trees []tree) {
	for _, c := range components {
		branch := tree{text: c.Name + markIf(c.Migrated, "  (migrated)")}
		for _, o := range c.Objects {
			subject := o.reference
			if subject.Namespace == usualNamespace {
				subject.Namespace = ""
			}
			branch.children = append(branch.children, o.tree(subject.String(), markIf(o.Kept, "kept"), markIf(o.Injected, "someone else's")))
		}
		for _, m := range c.Members {
			branch.children = append(branch.children, tree{text: "member " + m.String()})
		}
		trees = append(trees, branch)
	}
	return trees
}
