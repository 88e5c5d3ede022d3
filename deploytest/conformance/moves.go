package conformance

import (
	"context"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// checkMoves rearranges the graph as the releases of an operator do, each in a new process.
func checkMoves(l *lab) {
	d := l.deployed("Deploy")
	d.stop()
	// A Job may go by itself, once it has finished.
	lasting := d.made.where(func(o object) bool { return o.GetKind() != "Job" })
	l.rearrange("Deploy and Prune after the component has moved behind a lazy node", behindLazyNode(l.subject.Build))
	l.requireNeverDeleted(lasting)

	// Data stays whatever happens to its component, and a shared object has co-owners in place of a component.
	moved := disposable(lasting).where(func(o object) bool {
		return d.lastApplied(o) != nil && o.GetAnnotations()["deploykit.io/component"] != ""
	})
	if len(moved) == 0 {
		return
	}
	var objects []client.Object
	for _, name := range slices.Sorted(maps.Keys(moved)) {
		objects = append(objects, d.lastApplied(moved[name]))
	}
	l.rearrange("Deploy and Prune after the objects have moved to another component",
		func(s *kube.Scope) component.DeployMigrateWaiter { return otherComponent(s, objects...) })
	l.requireNeverDeleted(moved)

	l.rearrange("Deploy and Prune after the objects have moved from another component to this one, in a lazy node",
		behindLazyNode(l.subject.Build))
	// A component that was pruned has lost its notes, and may want other objects now.
	l.requireNeverDeleted(moved.where(l.exists))
}

func otherComponent(s *kube.Scope, objects ...client.Object) *kube.Component {
	return s.Declare(kube.Definition{Name: "conformance/other", Objects: kube.Policy{}.For(objects...)})
}

// behindLazyNode builds the component only once the other component has been deployed without objects.
// That is when the other component could delete the objects which it has had before.
func behindLazyNode(build Builder) Builder {
	return func(s *kube.Scope) component.DeployMigrateWaiter {
		g := component.NewGraph()
		g.AddLazy("lazy", func(context.Context) (component.Deployer, error) { return build(s), nil }, g.Add("first", otherComponent(s)))
		return g
	}
}

// rearrange runs a whole pass from a new process: it deploys, and prunes what the pass has not built.
func (l *lab) rearrange(step string, build Builder) {
	l.step = step
	p := l.start()
	defer p.stop()
	s := p.cluster.ScopeFor(l.source)
	l.must(p.doAt(l.source, func(*kube.Scope) component.DeployMigrateWaiter { return build(s) }, deploy))
	if err := p.pruneScope(s); !errors.Is(err, kube.ErrExternal) {
		l.must(err)
	}
}

func (l *lab) requireNeverDeleted(objects world) {
	uids := map[types.UID]bool{}
	for _, o := range l.look() {
		uids[o.GetUID()] = o.GetDeletionTimestamp() == nil
	}
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		l.require(uids[objects[name].GetUID()], "%s has been deleted", name)
	}
}

// exists reports whether there is an object of that name, whatever its UID.
func (l *lab) exists(o object) bool {
	_, err := o.api.Get(l.ctx, o.GetName(), metav1.GetOptions{})
	l.check(client.IgnoreNotFound(err))
	return err == nil
}
