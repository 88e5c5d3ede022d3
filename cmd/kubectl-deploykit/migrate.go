package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/reconciler"
)

const (
	// migratedFromAnnotation has the source's UID. It tells a repeated migration from one onto another owner.
	migratedFromAnnotation = "deploykit.io/migrated-from"
	migrateInterval        = 500 * time.Millisecond
)

// The Secret with a state has this type and key. Its scope and its component are both called stateName.
const (
	stateType = "deploykit.io/state"
	stateKey  = "state.json"
	stateName = "state"
)

// migration keeps nothing itself: each step finds out from the two clusters whether it is done.
type migration struct {
	out                 printer
	from, to            *connection
	source, destination *unstructured.Unstructured
	// argument is the source as the user has named it.
	argument string
}

func migrateCommand(s *session) *cobra.Command {
	var to, toNamespace string
	var timeout time.Duration
	cmd := s.command(&cobra.Command{
		Use: "migrate KIND/NAME --to CONTEXT", Short: "Move an owner and its state to another cluster", Args: cobra.ExactArgs(1),
		Long: "Move an owner and its state to another cluster, where its operator must be running.\n" +
			"The files on its claims move only if the operator carries them.\n" +
			"It is safe to interrupt the command, and to repeat it.",
		Example: "  kubectl deploykit migrate backup/shop -n shop --to new-cluster",
	}, func(ctx context.Context, args []string) (err error) {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		m := migration{out: s.out, from: s.connection, argument: args[0]}
		if m.source, err = s.locate(args[0]); err != nil {
			return s.referToHub(ctx, args[0], err)
		}
		// The flags that name a server or a user are for the source. The destination has only its context.
		if m.to, err = connect(s.rules, clientcmd.ConfigOverrides{CurrentContext: to, Timeout: s.overrides.Timeout}); err != nil {
			return err
		}
		m.destination = m.source.DeepCopy()
		if m.source.GetNamespace() != "" {
			m.destination.SetNamespace(cmp.Or(toNamespace, s.namespace))
		}
		return m.run(ctx)
	})
	cmd.Flags().StringVar(&to, "to", "", "kubeconfig context of the destination")
	cmd.Flags().StringVar(&toNamespace, "to-namespace", "", "namespace at the destination (default the source's)")
	cmd.Flags().DurationVar(&timeout, "timeout", 30*time.Minute, "when to stop waiting")
	_ = cmd.MarkFlagRequired("to") // The flag exists.
	return cmd
}

func (m *migration) run(ctx context.Context) error {
	sourceErr, destinationErr := m.from.refresh(ctx, m.source), m.to.refresh(ctx, m.destination)
	if err := cmp.Or(client.IgnoreNotFound(sourceErr), client.IgnoreNotFound(destinationErr)); err != nil {
		return err
	}
	origin, isCreated := m.destination.GetAnnotations()[migratedFromAnnotation], destinationErr == nil
	switch {
	case sourceErr != nil && origin != "":
		m.out.line("%s has been migrated already", referenceTo(m.source))
		return nil
	case sourceErr != nil:
		return m.from.referToHub(ctx, m.argument, sourceErr)
	case m.destination.GetDeletionTimestamp() != nil:
		return fmt.Errorf("the destination's %s is being deleted", referenceTo(m.destination))
	case isCreated && origin != string(m.source.GetUID()):
		return fmt.Errorf("the destination has a %s that did not come from this source", referenceTo(m.destination))
	}
	for i, step := range []struct {
		title string
		done  bool
		do    func(context.Context) error
	}{
		{"making the source passive", isCreated, m.makePassive},
		{"copying the state", isCreated, m.copyState},
		{"restoring at the destination", false, m.restore},
		{"deleting the source", false, m.deleteSource},
	} {
		m.out.line("%d/4 %s%s", i+1, step.title, markIf(step.done, ": done before"))
		if step.done {
			continue
		}
		if err := step.do(ctx); err != nil {
			return fmt.Errorf("%s: %w; repeat the command to go on", step.title, err)
		}
	}
	m.out.line("%s has been migrated. Its state stays in a Secret at both ends, until you delete those. Keep them while a node is switched off.", referenceTo(m.source))
	return nil
}

// newDestination returns the owner as it is to be created at the destination.
func (m *migration) newDestination() *unstructured.Unstructured {
	next := &unstructured.Unstructured{Object: maps.Clone(m.source.Object)}
	delete(next.Object, "status")
	delete(next.Object, "metadata")
	annotations := map[string]string{}
	maps.Copy(annotations, m.source.GetAnnotations())
	annotations[reconciler.OperationAnnotation], annotations[migratedFromAnnotation] = string(reconciler.Restore), string(m.source.GetUID())
	next.SetName(m.destination.GetName())
	next.SetNamespace(m.destination.GetNamespace())
	next.SetLabels(m.source.GetLabels())
	next.SetAnnotations(annotations)
	return next
}

func (m *migration) makePassive(ctx context.Context) error {
	scopes, isRecorded, err := m.from.scopesOf(ctx, m.source)
	if err == nil && !isRecorded {
		err = m.from.checkNoNamesake(ctx, m.argument)
	}
	if err != nil {
		return err
	}
	all, err := describe(ctx, scopes, m.source)
	if err != nil {
		return err
	}
	if !isServed(m.source, isRecorded, all) || m.source.GetDeletionTimestamp() != nil {
		return errors.New("the source is being deleted, or no operator has reported on it")
	}
	if err := m.to.Create(ctx, m.newDestination(), client.DryRunAll); err != nil {
		return fmt.Errorf("the source is untouched, since the destination would refuse the owner: %w", err)
	}
	if err := m.from.annotate(ctx, m.source, steering{Annotation: reconciler.OperationAnnotation, Value: new(string(reconciler.Migrate))}); err != nil {
		return err
	}
	return m.await(ctx, m.from, m.source, func(all descriptions) bool { return len(all.savedStates()) > 0 })
}

// savedStates returns the Secrets with the owner's state, or nil until every controller of the owner has saved its own.
func (all descriptions) savedStates() (saved []client.ObjectKey) {
	var awaited []client.ObjectKey
	for _, d := range all {
		if d.State == reconciler.StateFailed { // Such as a controller that refuses to migrate.
			return nil
		}
		if d.StateSecret.Name != "" { // A further scope of a controller has no state of its own.
			awaited = append(append(awaited, d.StateSecret), d.OtherStateSecrets...)
		}
		if d.State == reconciler.StateMigrated {
			saved = append(saved, d.StateSecret)
		}
	}
	if slices.ContainsFunc(awaited, func(key client.ObjectKey) bool { return !slices.Contains(saved, key) }) {
		return nil
	}
	return saved
}

// sourceStates is savedStates for the source as it is now.
func (m *migration) sourceStates(ctx context.Context) ([]client.ObjectKey, error) {
	all, err := m.from.redescribe(ctx, m.source)
	if saved := all.savedStates(); err != nil || len(saved) > 0 {
		return saved, err
	}
	return nil, errors.New("the source is no longer passive")
}

// copyState comes before the destination's owner, which would restore from whatever an earlier migration has left.
func (m *migration) copyState(ctx context.Context) error {
	saved, err := m.sourceStates(ctx)
	for i := 0; err == nil && i < len(saved); i++ {
		err = m.copySecret(ctx, saved[i])
	}
	return err
}

// isState reports whether an object is marked as the Secret in which an owner saves its state.
func isState(secret metav1.Object, owner reference) bool {
	marks := kube.Holders(secret, nil)
	return len(marks) > 0 && marks[0].Name == stateName && marks[0].Component == stateName && originOf(marks[0].ScopeKey) == origin{Owner: owner}
}

// sourceState returns only the source's state, since anyone may have edited the record that names the Secret.
func (m *migration) sourceState(ctx context.Context, key client.ObjectKey) (*corev1.Secret, error) {
	var secrets corev1.SecretList
	if err := m.from.List(ctx, &secrets, client.InNamespace(key.Namespace), client.MatchingFields{"metadata.name": key.Name}); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(secrets.Items, func(s corev1.Secret) bool { return isState(&s, referenceTo(m.source)) })
	if at < 0 {
		return nil, fmt.Errorf("the source's state should be in Secret %s, but it has no such Secret", key.Name)
	}
	return &secrets.Items[at], nil
}

func (m *migration) blankCopy(state *corev1.Secret) *corev1.Secret {
	return &corev1.Secret{Type: stateType, ObjectMeta: metav1.ObjectMeta{Namespace: cmp.Or(m.destination.GetNamespace(), state.Namespace), Name: state.Name}}
}

// copySecret replaces only an earlier copy, or an earlier state of the same owner.
func (m *migration) copySecret(ctx context.Context, key client.ObjectKey) error {
	state, err := m.sourceState(ctx, key)
	if err != nil {
		return err
	}
	copied, origin := m.blankCopy(state), string(m.source.GetUID())
	_, err = controllerutil.CreateOrUpdate(ctx, m.to, copied, func() error {
		if copied.UID != "" && bytes.Equal(copied.Data[stateKey], state.Data[stateKey]) && len(state.Data[stateKey]) > 0 {
			return nil
		}
		isEarlierCopy := copied.Annotations[migratedFromAnnotation] == origin && len(kube.Holders(copied, nil)) == 0
		if copied.UID != "" && !isEarlierCopy && !isState(copied, referenceTo(m.destination)) {
			return fmt.Errorf("the destination has a Secret %s that holds no state of this owner", copied.Name)
		}
		metav1.SetMetaDataAnnotation(&copied.ObjectMeta, migratedFromAnnotation, origin)
		copied.Data = map[string][]byte{stateKey: state.Data[stateKey]}
		return nil
	})
	return err
}

func (m *migration) restore(ctx context.Context) error {
	if m.destination.GetUID() == "" {
		if err := m.to.Create(ctx, m.newDestination()); err != nil {
			return err
		}
	}
	// The annotation goes when every controller has restored its state.
	return m.await(ctx, m.to, m.destination, func(all descriptions) bool {
		return m.destination.GetAnnotations()[reconciler.OperationAnnotation] == "" &&
			!slices.ContainsFunc(all, func(d reconciler.Description) bool {
				return !slices.Contains([]reconciler.State{reconciler.StateReady, reconciler.StateHibernating, reconciler.StateHibernated, reconciler.StateUnknown}, d.State)
			})
	})
}

// deleteSource refuses a source that someone has made active again, whose teardown would delete what the two share.
func (m *migration) deleteSource(ctx context.Context) error {
	err := m.from.refresh(ctx, m.source)
	if err == nil && m.source.GetDeletionTimestamp() == nil {
		if err = m.checkCopies(ctx); err == nil {
			err = m.from.Delete(ctx, m.source, client.Preconditions{UID: new(m.source.GetUID())})
		}
	}
	if err == nil {
		err = m.await(ctx, m.from, m.source, func(all descriptions) bool {
			at := slices.IndexFunc(all, func(d reconciler.Description) bool { return d.State == reconciler.StateDeletionProtected })
			if at >= 0 {
				m.out.line("    the source is protected, and stays passive: %s", all[at].Condition.Message)
			}
			return at >= 0
		})
	}
	return client.IgnoreNotFound(err)
}

// checkCopies refuses a source that has saved another state since the copy was made, such as a newer backup of a claim.
func (m *migration) checkCopies(ctx context.Context) error {
	saved, err := m.sourceStates(ctx)
	for i := 0; err == nil && i < len(saved); i++ {
		var state *corev1.Secret
		if state, err = m.sourceState(ctx, saved[i]); err != nil {
			return err
		}
		copied := m.blankCopy(state)
		if err = m.to.Get(ctx, client.ObjectKeyFromObject(copied), copied); err == nil && !bytes.Equal(copied.Data[stateKey], state.Data[stateKey]) {
			return errors.New("the source has a newer state than the destination has started from: to start again, delete the destination's owner and its claims")
		}
		err = client.IgnoreNotFound(err)
	}
	return err
}

// await prints each new reason and message of an owner.
func (m *migration) await(ctx context.Context, c *connection, owner *unstructured.Unstructured, isDone func(descriptions) bool) error {
	var shown string
	return wait.PollUntilContextCancel(ctx, migrateInterval, true, func(ctx context.Context) (bool, error) {
		all, err := c.redescribe(ctx, owner)
		if err != nil || isDone(all) {
			return err == nil, err
		}
		var causes []string
		for _, d := range all {
			if d.Condition != nil && d.Condition.Status != metav1.ConditionTrue {
				causes = append(causes, d.Condition.Reason+": "+d.Condition.Message)
			}
		}
		if progress := cmp.Or(strings.Join(slices.Compact(causes), "; "), "waiting for the operator"); progress != shown {
			m.out.line("    %s", progress)
			shown = progress
		}
		return false, nil
	})
}
