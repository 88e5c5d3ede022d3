package operatortest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

// bystander names the objects that no code has declared.
const bystander = "bystander"

// furnish creates the namespace if it has been deleted, what is given, what the targets need, and the bystanders.
func (l *lab) furnish() {
	account := witness.Key{Kind: "ServiceAccount", Namespace: l.home, Name: "default"}
	if l.witness.World()[account] == nil {
		l.poll("the deleted namespace has gone", func() bool {
			err := l.cp.Client().Create(l.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: l.home}})
			l.check(client.IgnoreAlreadyExists(err))
			return err == nil
		})
		l.ensureNamespace(l.home)
		l.poll("the default account is seen", func() bool { return l.witness.World()[account] != nil })
	}

	var given []client.Object
	if l.Given != nil {
		given = l.Given(l.home)
	}
	if slices.ContainsFunc(given, isNil) {
		l.check(errors.New("one of Subject.Given is nil"))
	}
	keys := l.createAll(given)
	l.createProvisions()
	bystanders := slices.Concat(l.createAll(l.bystanders()), l.provided.keys)
	world := l.awaitGiven(slices.Concat(keys, bystanders))
	for key, o := range world {
		// A migration leaves what is on a target as the operator has changed it.
		if earlier := l.known.Given[key]; earlier != nil && earlier.GetUID() == o.GetUID() {
			world[key] = earlier
		}
	}
	l.known.Given, l.known.Bystanders = world, witness.World{}
	for _, key := range bystanders {
		l.known.Bystanders[key] = world[key]
	}
}

func (l *lab) bystanders() []client.Object {
	all := []client.Object{&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: l.system, Name: bystander}, StringData: map[string]string{"password": rand.String(24)}}}
	for _, namespace := range l.lastingNamespaces() {
		all = append(all, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: bystander}})
	}
	return all
}

// createProvisions creates what the targets need, unless it is still there.
func (l *lab) createProvisions() {
	world := l.witness.World()
	if len(l.provided.keys) > 0 && !slices.ContainsFunc(l.provided.keys, func(key witness.Key) bool { return world[key] == nil }) {
		return
	}
	l.provided.keys = l.createAll(l.provided.objects())
	for _, g := range l.provided.grants {
		l.check(g.Await(l.ctx, l.cp.Client()))
	}
}

// awaitGiven returns the named objects once their pods run, and what was in the targets' namespaces before the lab.
func (l *lab) awaitGiven(keys []witness.Key) (world witness.World) {
	began := time.Now()
	l.poll("what is given is seen", func() bool {
		world = l.witness.World()
		maps.DeleteFunc(world, func(key witness.Key, o *witness.Object) bool {
			return !slices.Contains(keys, key) && (!l.isInTargetNamespace(o) || !l.witness.WasThere(o))
		})
		unfinished := judge.Unfinished(world, false)
		if len(unfinished) > 0 && time.Since(began) > max(l.Patience, defaultPatience) {
			l.check(fmt.Errorf("the pods of Subject.Given do not start; give their ServiceAccounts and claims too: %s", unfinished[0].Text))
		}
		return !slices.ContainsFunc(keys, func(key witness.Key) bool { return world[key] == nil }) && len(unfinished) == 0
	})
	return world
}

func (l *lab) createAll(all []client.Object) (keys []witness.Key) {
	for _, o := range all {
		keys = append(keys, l.create(o))
	}
	return keys
}

// create leaves an object alone that exists already. One without a namespace gets that of the owners.
func (l *lab) create(given client.Object) witness.Key {
	c, o := l.cp.Client(), given.DeepCopyObject().(client.Object)
	kind, err := c.GroupVersionKindFor(o)
	l.check(err)
	mapping, err := c.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	l.check(err)
	if mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		if o.SetNamespace(cmp.Or(o.GetNamespace(), l.home)); o.GetNamespace() != l.home && o.GetNamespace() != l.system {
			l.ensureNamespace(o.GetNamespace())
		}
	}
	l.check(l.witness.Follow(objects.Place{Resource: mapping.Resource, Namespace: o.GetNamespace(), Name: o.GetName()}))
	if err := c.Create(l.ctx, o, client.FieldOwner("given")); err != nil && !apierrors.IsAlreadyExists(err) {
		l.check(fmt.Errorf("create %s %s: %w", kind.Kind, o.GetName(), err))
	}
	return witness.Key{Group: kind.Group, Kind: kind.Kind, Namespace: o.GetNamespace(), Name: o.GetName()}
}

// ensureNamespace returns once the namespace has its default account, without which admission refuses pods.
func (l *lab) ensureNamespace(name string) {
	c := l.cp.Client()
	l.check(client.IgnoreAlreadyExists(c.Create(l.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})))
	// Admission may still take a namespace for its deleted namesake. The account's controller does not try again then.
	l.poll("the namespace "+name+" has its default account", func() bool {
		err := client.IgnoreAlreadyExists(c.Create(l.ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}}))
		if !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			l.check(err)
		}
		return err == nil
	})
}
