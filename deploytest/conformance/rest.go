package conformance

import (
	"context"
	"crypto/rand"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest/internal/drift"
	"github.com/deploykit/deploykit/deploytest/internal/rewriter"
	"github.com/deploykit/deploykit/kube"
)

const unrelatedAnnotation = "example.com/unrelated"

func checkRestUnderWebhook(l *lab) {
	webhook := &rewriter.Webhook{}
	defer webhook.Install(l.t, l.cp.Client(), l.source.Namespace)()

	d := l.deployed("Deploy under a webhook that rewrites images")
	d.requireLastingRest(l.step)

	configMaps := d.made.of("ConfigMap")
	if len(configMaps) == 0 {
		return
	}
	webhook.RewritesData.Store(true)
	for _, o := range configMaps {
		d.annotate(o, true)
	}
	// A component that reads its own ConfigMaps back need not understand what the webhook has made of them.
	once := verb{"Deploy", func(ctx context.Context, c component.DeployMigrateWaiter) error {
		return deploy.run(component.NonBlocking(ctx), c)
	}}
	if d.do(once) == nil {
		d.requireLastingRest("Deploy under a webhook that rewrites ConfigMaps")
	}
}

// requireLastingRest expects no write from a Deploy that follows another, an unrelated edit, or a restart.
func (d deployment) requireLastingRest(step string) {
	l := d.lab
	l.step = "a second " + step
	d.requireRest(l.subject.Build)

	l.step = step + ", after someone has added an annotation"
	for name, o := range d.all {
		if _, made := d.made[name]; made || slices.ContainsFunc(o.GetManagedFields(), byOperator) && !o.isRecord() {
			d.annotate(o, made)
		}
	}
	d.requireRest(l.subject.Build)

	l.step = step + ", after a restart"
	restarted := l.start()
	defer restarted.stop()
	restarted.requireRest(l.subject.Build)
}

func checkRestAfterRelease(l *lab) {
	if l.subject.Changed == nil {
		return
	}
	p := l.released("a second Deploy after a restart into the changed values")
	p.requireRest(l.subject.Changed)
	l.step = "Deploy after a restart into the changed values, and another restart"
	l.start().requireRest(l.subject.Changed)
}

// released deploys the subject, and then its changed values from a new process, as a new release of an operator does.
func (l *lab) released(step string) *process {
	l.deployed(step).stop()
	p := l.start()
	l.must(p.doAt(l.source, l.subject.Changed, deploy))
	return p
}

func (p *process) requireRest(build Builder) {
	before := len(p.tap.Writes())
	p.lab.must(p.doAt(p.lab.source, build, deploy))
	sent := p.tap.Writes()[before:]
	p.lab.require(len(sent) == 0, "it sent %v", sent)
}

// annotate changes an object as someone else, and returns once the process's watch has the change. An object
// that the component has made is read through another watch than one that is given.
func (p *process) annotate(o object, made bool) {
	l, token := p.lab, rand.Text()
	patch := []byte(`{"metadata":{"annotations":{"` + unrelatedAnnotation + `":"` + token + `"}}}`)
	if _, err := o.api.Patch(l.ctx, o.GetName(), types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "someone"}); err != nil {
		l.check(client.IgnoreNotFound(err))
		return
	}
	l.check(wait.PollUntilContextTimeout(l.ctx, settleInterval, l.subject.Patience, true, func(ctx context.Context) (bool, error) {
		s, seen := p.cluster.ScopeFor(l.source), o.DeepCopy()
		exists, err := readCached(ctx, s, seen, made)
		return !exists || seen.GetAnnotations()[unrelatedAnnotation] == token, err
	}))
}

func readCached(ctx context.Context, s *kube.Scope, into *unstructured.Unstructured, made bool) (exists bool, err error) {
	if !made {
		err = s.Get(ctx, client.ObjectKeyFromObject(into), into)
		return err == nil, client.IgnoreNotFound(err)
	}
	err = s.Declare(kube.Definition{Name: "conformance/reader"}).Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		presence, err := h.Get(ctx, into)
		exists = presence != kube.Absent
		return err
	})
	return exists, err
}

func byOperator(entry metav1.ManagedFieldsEntry) bool { return drift.IsOperators(entry, operatorName) }
