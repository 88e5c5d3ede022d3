package operatortest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/timeline"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
	"github.com/deploykit/deploykit/kube"
)

const (
	pollInterval = 4 * time.Millisecond
	// setUpTimeout limits the waits that say nothing about the operator.
	setUpTimeout = 2 * time.Minute
)

// lab runs the sequences of one subject, one at a time. All use the same names, so that their objects compare.
type lab struct {
	*subject
	ctx     context.Context // A lab lives for one call of Check.
	t       *testing.T
	cp      *deploytest.ControlPlane
	witness *witness.Witness
	// home has the owners' objects, and system is the operator's own namespace.
	home, system string
	// config is that of a user with the rules.
	rules   []rbacv1.PolicyRule
	config  *rest.Config
	options []controller
	// targets has those of all valid specs.
	targets  []target
	provided provisions

	known *judge.Operator
	// isFinished says that an owner gets no more steps once it is ready.
	isFinished bool
	// hasMembers says that a spec has a StatefulSet whose members can be rebuilt.
	hasMembers bool
	// undisturbed has the counts of the sequences without faults.
	undisturbed map[string]judge.Tally
	// longestStandstill is the longest time for which nothing has happened, and then something has.
	longestStandstill time.Duration
	// cutShort counts the runs that an exception has ended.
	runs, faults, cutShort int
}

func newLab(ctx context.Context, t *testing.T, cp *deploytest.ControlPlane, s *subject) *lab {
	t.Helper()
	l := &lab{subject: s, ctx: ctx, t: t, cp: cp, home: cp.Namespace(t), system: cp.Namespace(t), undisturbed: map[string]judge.Tally{}}
	l.Cluster.Name, l.Cluster.RecordNamespace = cmp.Or(l.Cluster.Name, "operator-"+l.home), cmp.Or(l.Cluster.RecordNamespace, l.home)
	l.options = s.controllers(&timeline.Timeline{}, systemNamespace(l.system))
	kind := s.mapping.GroupVersionKind
	l.known = &judge.Operator{Owner: witness.Key{Group: kind.Group, Kind: kind.Kind}, Volatile: s.Volatile}
	if s.mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		l.known.Owner.Namespace = l.home
	}

	var err error
	l.witness, err = witness.New(ctx, cp.Config())
	l.check(err)
	l.check(l.witness.FollowNamespace(l.home))
	for _, key := range l.ownerKeys() {
		l.check(l.witness.Follow(objects.Place{Resource: s.mapping.Resource, Namespace: key.Namespace, Name: key.Name}))
	}
	l.wipe(everything)
	l.furnish()
	l.rules = slices.Concat(l.permissions().Rules(), s.Rules)
	l.config = cp.User(t, "", l.rules...)
	l.provide()
	return l
}

// check is for the lab's own errors, which are no finding about the subject.
func (l *lab) check(err error) {
	if err != nil {
		l.t.Fatalf("operatortest: %v", err)
	}
}

// poll waits for something that does not depend on the operator.
func (l *lab) poll(what string, isDone func() bool) {
	if err := wait.PollUntilContextTimeout(l.ctx, pollInterval, setUpTimeout, true, func(context.Context) (bool, error) { return isDone(), nil }); err != nil {
		l.check(fmt.Errorf("wait until %s: %w", what, err))
	}
}

func (l *lab) ownerKeys() (keys []witness.Key) {
	for i := range l.Owners {
		key := l.known.Owner
		if key.Name = fmt.Sprint("owner", i+1); key.Namespace == "" {
			key.Name += "-" + strings.TrimPrefix(l.home, "test-") // The namespace's whole name is what a tenant replaces.
		}
		keys = append(keys, key)
	}
	return keys
}

// permissions returns the generated rights for all specs, and those for leader election. It notes the targets too.
func (l *lab) permissions() (all component.Permissions) {
	for spec := range l.valid {
		for _, key := range l.ownerKeys() {
			sample, isHandled := l.ownerWith(key, spec), false
			for _, c := range l.options {
				if !c.view(sample).isHandled {
					continue
				}
				needs, err := l.permissionsOf(c, sample)
				if err != nil {
					l.check(fmt.Errorf("generate the RBAC rules for Specs[%d]; if Build needs other objects, add them to Subject.Given: %w", spec, err))
				}
				all, isHandled = append(all, needs...), true
			}
			if !isHandled {
				l.check(fmt.Errorf("no controller handles Specs[%d]", spec))
			}
		}
	}
	if l.Sharded {
		all = append(all, component.Allow("", "coordination.k8s.io", "leases", "get", "create", "update"), component.Allow("", "", "events", "create", "patch"))
	}
	return all
}

func (l *lab) permissionsOf(c controller, sample *unstructured.Unstructured) (component.Permissions, error) {
	var mu sync.Mutex
	named := map[string]kube.Target{}
	opts := l.clusterOptions(l.shards()[0])
	opts.Targets.Client = func(name string, t kube.Target) client.Client {
		mu.Lock()
		defer mu.Unlock()
		named[name] = t
		return l.cp.Client()
	}
	cluster, err := kube.FromClient(l.cp.Client(), opts)
	l.check(err)
	needs, err := c.permissions(l.ctx, cluster, sample)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		l.noteTarget(name, named[name], needs.Of(name))
	}
	return needs, err
}

// mayWatch reports whether the identity of a scope may watch an object's kind.
func (l *lab) mayWatch(scope judge.Target, o *witness.Object) bool {
	mapping, err := l.cp.Client().RESTMapper().RESTMapping(o.GroupVersionKind().GroupKind())
	return err == nil && allows(l.rulesOf(scope, o.GetNamespace()), "watch", mapping.Resource.Group, mapping.Resource.Resource)
}

// mayFollow reports whether an owner that has had one valid spec can get another.
func (l *lab) mayFollow(earlier, later int) bool {
	return earlier == later || !l.isFinished && l.allows(earlier, later) && !l.known.Shrinks(earlier, later)
}

func everything(*witness.Object) bool { return true }

// isOfARun holds for all but what the lab has provided for the targets.
func (l *lab) isOfARun(o *witness.Object) bool { return !slices.Contains(l.provided.keys, o.Key()) }

func (l *lab) isInTargetNamespace(o *witness.Object) bool {
	return l.isOfARun(o) && slices.Contains(l.provided.namespaces, o.GetNamespace())
}

// wipe deletes what has come since the lab began, whatever guards it. Namespaces and CRDs are slow to go and to come
// back, and so stay.
func (l *lab) wipe(isChosen func(*witness.Object) bool) {
	left := func() []*witness.Object {
		return slices.DeleteFunc(l.witness.World().Sorted(), func(o *witness.Object) bool {
			isDefault := o.GetKind() == "ServiceAccount" && o.GetName() == "default"
			return l.witness.WasThere(o) || isDefault || o.GetKind() == "Namespace" || o.GetKind() == "CustomResourceDefinition" || !isChosen(o)
		})
	}
	discarded := map[types.UID]uint64{}
	l.poll("the test's objects have gone", func() bool {
		if len(left()) == 0 {
			l.check(l.witness.CatchUp())
		}
		all := left()
		// An owner goes first, since its controller would replace what it owns.
		slices.SortStableFunc(all, func(a, b *witness.Object) int { return cmp.Compare(depth(a), depth(b)) })
		for _, o := range all {
			if _, isAsked := discarded[o.GetUID()]; !isAsked || len(o.GetFinalizers()) > 0 && discarded[o.GetUID()] != o.Revision() {
				discarded[o.GetUID()] = o.Revision()
				l.check(objects.Discard(l.ctx, o.API, o.Unstructured))
			}
		}
		return len(all) == 0
	})
}

func depth(o *witness.Object) int {
	return slices.Index([]string{"ReplicaSet", "ControllerRevision", "Pod", "PersistentVolumeClaim"}, o.GetKind())
}

// withExternal adds what is outside Kubernetes to the objects.
func (l *lab) withExternal(world witness.World) witness.World {
	if l.External == nil {
		return world
	}
	for _, name := range l.External() {
		o := judge.External(name)
		for n := 2; world[o.Key()] != nil; n++ {
			o = judge.External(fmt.Sprintf("%s (%d)", name, n))
		}
		world[o.Key()] = o
	}
	return world
}
