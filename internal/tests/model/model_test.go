package model_test

import (
	"context"
	"fmt"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

var (
	// parts are the ConfigMaps that an owner may have, and groups are the components that may hold them.
	parts  = []string{"x", "y", "z"}
	groups = []string{"p", "q"}
)

// owner is the model of one owner.
type owner struct {
	name string
	// site is the index of the namespace that the owner is active in.
	site int
	// groupOf has the group of each part that the owner wants.
	groupOf map[string]string
	// lazy lists the nodes that are built only once the others are ready.
	lazy []string
	// revision is the content of the parts and of the sidecar, and taskRevision that of the Job in resources.
	revision, taskRevision int
	// Each of these is in the name of a component, and grows when the component is renamed.
	groupRenames, sidecarRenames, sharedRenames int

	// deployed says that a Deploy has finished since the last Destroy; interrupted, that the last verb has not.
	deployed, interrupted bool
	password              []byte
	// keptAt are the sites that have the password.
	keptAt     [2]bool
	init, task runs
}

func (o *owner) settled() bool { return o.deployed && !o.interrupted }

// present reports whether the owner may have objects.
func (o *owner) present() bool { return o.deployed || o.interrupted }

func (o *owner) objectName(suffix string) string { return o.name + "-" + suffix }

// runs bounds how often a Job has run. A run that was interrupted may or may not have started.
type runs struct {
	atLeast, atMost int
	due             bool
}

func (r *runs) start() { r.atMost, r.due = r.atMost+1, true }

func (r *runs) finish() {
	if r.due {
		r.atLeast, r.due = r.atLeast+1, false
	}
}

type world struct {
	ctx     context.Context // A world lives for one sequence.
	has     map[feature]bool
	sites   [2]*site
	owners  [2]*owner
	process *process
	// version is the operator's release, and the content of the ConfigMap that the owners share.
	version int
}

func (w *world) other(o *owner) *owner { return w.owners[1-slices.Index(w.owners[:], o)] }

func value(revision int) string { return fmt.Sprint("v", revision) }
func image(revision int) string { return fmt.Sprint("backup:", revision) }

func (w *world) graph(o *owner, at *site) (*kube.Scope, *component.Graph) {
	s, g := w.process.cluster.Scope(at.namespace, o.name), component.NewGraph()
	password := g.Add("password", secret.New(s, secret.Values{Name: s.Name("repo"), Generate: []secret.Generator{secret.Password{}}}))
	account := g.Add("account", rbac.New(s, rbac.Values{Name: "shared", Policy: kube.Policy{Shared: true}}))
	g.Add("init", job.New(s, job.Values{Name: s.Name("init"), Pod: fixture.Pod("init:1")}), password)
	g.Add("schedule", cronjob.New(s, cronjob.Values{Name: s.Name("backup"), Schedule: "@daily", Pod: fixture.Pod(image(0))}), account)
	if w.has[withTask] {
		g.Add("task", resources.New(s, resources.Values{Name: "task", Objects: []client.Object{task(s.Name("task"), o.taskRevision)}}))
	}

	builders := map[string]func() component.Deployer{
		"shared": func() component.Deployer {
			return resources.New(s, resources.Values{
				Name: fmt.Sprint("shared", o.sharedRenames), Policy: kube.Policy{Shared: true},
				Objects: []client.Object{fixture.ConfigMap("settings", "k", value(w.version))},
			})
		},
		"sidecar": func() component.Deployer {
			return sidecar.New(s, sidecar.Values{
				Name: fmt.Sprint("agent", o.sidecarRenames), Target: sidecar.Workload{Kind: "Deployment", Name: "app"},
				Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: o.name, Image: image(o.revision)}}, ShareProcessNamespace: true},
			})
		},
	}
	// A group without parts leaves the graph.
	for _, group := range o.groupOf {
		builders[group] = func() component.Deployer {
			return resources.New(s, resources.Values{Name: fmt.Sprint(group, o.groupRenames), Objects: o.partsIn(group)})
		}
	}
	// A lazy node comes after the groups that are not lazy, which have then let go of the parts that moved to it.
	gates := []component.Dependency{password}
	for _, name := range slices.Sorted(maps.Keys(builders)) {
		if slices.Contains(o.lazy, name) {
			continue
		}
		if node := g.Add(name, builders[name](), password); slices.Contains(groups, name) {
			gates = append(gates, node)
		}
	}
	for _, name := range o.lazy {
		if build := builders[name]; build != nil {
			g.AddLazy(name, func(context.Context) (component.Deployer, error) { return build(), nil }, gates...)
		}
	}
	return s, g
}

func (o *owner) partsIn(group string) (objects []client.Object) {
	for _, part := range parts {
		if o.groupOf[part] == group {
			objects = append(objects, fixture.ConfigMap(o.objectName(part), "k", value(o.revision)))
		}
	}
	return objects
}

// task returns a Job that is deleted as soon as it has finished.
func task(name string, revision int) *batchv1.Job {
	pod := fixture.Pod(image(revision))
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	return &batchv1.Job{ObjectMeta: fixture.Meta("", name), Spec: batchv1.JobSpec{Template: pod, TTLSecondsAfterFinished: new(int32(0))}}
}
