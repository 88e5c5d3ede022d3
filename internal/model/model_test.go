package model_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/internal/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
)

var cp *deploytest.ControlPlane

func TestMain(m *testing.M) {
	// Defaults for a quick run, which the command line overrides.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "8", "rapid.steps": "12", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(deploytest.Main(m, &cp, deploytest.Options{}))
}

// owner is the model of one owner.
type owner struct {
	name string
	// site is the index of the namespace that it is active in.
	site  int
	parts []string
	// deployed says that a Deploy has finished since the last Destroy; interrupted, that the last verb has not.
	deployed, interrupted bool
	password              []byte
	// keptAt are the sites that have its password.
	keptAt [2]bool
	// mayRun is how often its Job may have run: once for each fresh install.
	mayRun int
}

type world struct {
	t      *testing.T
	sites  [2]*fixture.Env
	owners []*owner
	// theirs is the version of a stranger's object in each site.
	theirs [2]string
}

func (w *world) graph(o *owner, site int) (*kube.Scope, *component.Graph) {
	s, g := w.sites[0].Cluster.Scope(w.sites[site].Namespace, o.name), component.NewGraph()
	password := g.Add("password", secret.New(s, secret.Values{Name: s.Name("repo"), Generate: []secret.Generator{secret.Password{}}}))
	account := g.Add("account", rbac.New(s, rbac.Values{Name: "shared", Policy: kube.Policy{Shared: true}}))
	g.Add("init", job.New(s, job.Values{Name: s.Name("init"), Pod: fixture.Pod("init:1")}), password)
	g.Add("schedule", cronjob.New(s, cronjob.Values{Name: s.Name("backup"), Schedule: "@daily", Pod: fixture.Pod("backup:1")}), account)
	g.Add("sidecar", sidecar.New(s, sidecar.Values{
		Target:  sidecar.Workload{Kind: "Deployment", Name: "app"},
		Ensurer: sidecar.Additions{Containers: []corev1.Container{{Name: o.name, Image: fmt.Sprint("backup:", len(o.parts))}}, ShareProcessNamespace: true},
	}), password)
	for _, part := range o.parts {
		g.Add(part, resources.New(s, resources.Values{Name: part, Objects: []client.Object{fixture.ConfigMap(s.Name(part), "k", "v")}}))
	}
	return s, g
}

type pass func(context.Context, *kube.Scope, *component.Graph) error

// run makes one pass under a drawn fault, and then more until one succeeds. It may give up instead, if allowed.
func (w *world) run(t *rapid.T, o *owner, site int, mayGiveUp bool, do pass) bool {
	process := w.sites[0]
	n := rapid.IntRange(1, 8).Draw(t, "write")
	switch rapid.SampledFrom([]string{"none", "crash before", "crash after", "lost reply", "409", "429", "500", "dropped watches"}).Draw(t, "fault") {
	case "crash before":
		process.Tap.CrashBefore(n)
	case "crash after":
		process.Tap.CrashAfter(n)
	case "lost reply":
		process.Tap.LoseReply(n)
	case "409":
		process.Tap.Fail(n, http.StatusConflict)
	case "429":
		process.Tap.Fail(n, http.StatusTooManyRequests)
	case "500":
		process.Tap.Fail(n, http.StatusInternalServerError)
	case "dropped watches":
		process.Tap.Before(n, process.Tap.DropWatches)
	}
	giveUp := mayGiveUp && rapid.Bool().Draw(t, "give up")

	// Faults that were armed earlier and did not strike are still there.
	for attempt := 0; ; attempt++ {
		ctx, cancel := context.WithTimeout(w.t.Context(), time.Minute)
		go func(dead <-chan struct{}) {
			select {
			case <-dead:
				cancel()
			case <-ctx.Done():
			}
		}(process.Tap.Dead())
		s, g := w.graph(o, site)
		err := do(ctx, s, g)
		cancel()
		if process.Tap.Crashed() {
			process.Restart()
		}
		if err == nil || giveUp {
			return err == nil
		}
		require.False(t, component.IsTerminal(err) || errors.Is(err, context.DeadlineExceeded) || attempt > 10, "%v", err)
	}
}

func untilDone(ctx context.Context, step func(context.Context) (component.Observation, error)) error {
	return component.Funcs{ObserveFunc: func(ctx context.Context, _ component.Goal) (component.Observation, error) {
		seen, err := step(ctx)
		seen.RetryAfter = 10 * time.Millisecond
		return seen, err
	}}.Wait(ctx)
}

func deploy(ctx context.Context, s *kube.Scope, g *component.Graph) error {
	if err := g.Deploy(ctx); err != nil {
		return err
	}
	if err := g.Wait(ctx); err != nil {
		return err
	}
	return untilDone(ctx, s.Prune)
}

func tearDown(ctx context.Context, s *kube.Scope, _ *component.Graph) error {
	return untilDone(ctx, s.Destroy)
}

func (w *world) draw(t *rapid.T) *owner { return w.owners[rapid.IntRange(0, 1).Draw(t, "owner")] }

func (w *world) deploy(t *rapid.T) {
	o := w.draw(t)
	o.parts = rapid.SliceOfDistinct(rapid.SampledFrom([]string{"x", "y", "z"}), rapid.ID).Draw(t, "parts")
	if !o.deployed && !o.interrupted {
		o.mayRun++
	}
	done := w.run(t, o, o.site, true, deploy)
	o.deployed, o.interrupted = o.deployed || done, !done
}

func (w *world) destroy(t *rapid.T) {
	o := w.draw(t)
	w.run(t, o, o.site, false, tearDown)
	o.deployed, o.interrupted = false, false
}

func (w *world) migrate(t *rapid.T) {
	o := w.draw(t)
	if !o.deployed || o.interrupted {
		t.Skip("nothing to migrate")
	}
	var state component.State
	w.run(t, o, o.site, false, func(ctx context.Context, _ *kube.Scope, g *component.Graph) error {
		if err := g.Migrate(ctx); err != nil {
			return err
		}
		if err := g.WaitMigrate(ctx); err != nil {
			return err
		}
		return g.Export(ctx, &state)
	})
	source := w.sites[o.site]
	require.True(t, *fixture.Get(source, o.name+"-backup", &batchv1.CronJob{}).Spec.Suspend, "the source is active after its export")
	require.NotContains(t, containers(source), o.name, "the source is active after its export")

	w.run(t, o, 1-o.site, false, func(ctx context.Context, _ *kube.Scope, g *component.Graph) error {
		if err := g.Restore(ctx, &state); err != nil {
			return err
		}
		return g.Wait(ctx)
	})
	w.run(t, o, o.site, false, tearDown)
	o.site = 1 - o.site
}

func (w *world) drift(t *rapid.T) {
	o := w.draw(t)
	if !o.deployed || o.interrupted {
		t.Skip("nothing to change")
	}
	site := w.sites[o.site]
	if rapid.Bool().Draw(t, "delete") {
		site.Delete(o.name+"-backup", &batchv1.CronJob{})
	} else {
		fixture.Edit(site, o.name+"-backup", &batchv1.CronJob{}, func(c *batchv1.CronJob) { c.Labels, c.Spec.Schedule = nil, "@yearly" })
	}
	w.run(t, o, o.site, false, func(ctx context.Context, _ *kube.Scope, _ *component.Graph) error {
		// The watch tells the process in its own time.
		return untilDone(ctx, func(ctx context.Context) (component.Observation, error) {
			_, g := w.graph(o, o.site)
			err, live := g.Deploy(ctx), &batchv1.CronJob{}
			return component.Observation{Done: site.Exists(o.name+"-backup", live) && live.Spec.Schedule == "@daily"}, err
		})
	})
}

func containers(site *fixture.Env) (names []string) {
	for _, c := range fixture.Get(site, "app", &appsv1.Deployment{}).Spec.Template.Spec.Containers {
		names = append(names, c.Name)
	}
	return names
}

func (w *world) check(t *rapid.T) {
	for _, o := range w.owners {
		w.checkData(t, o)
	}
	for i, site := range w.sites {
		require.Equal(t, w.theirs[i], fixture.Get(site, "theirs", &corev1.ConfigMap{}).ResourceVersion, "something foreign was touched")
		require.Equal(t, "app", containers(site)[0], "something foreign was touched")
		if !w.owners[0].interrupted && !w.owners[1].interrupted {
			w.checkLeaks(t, i)
		}
	}
}

func (w *world) checkData(t *rapid.T, o *owner) {
	for i, site := range w.sites {
		live := &corev1.Secret{}
		if !site.Exists(o.name+"-repo", live) {
			require.False(t, o.keptAt[i] || o.deployed && o.site == i, "the password is lost")
			continue
		}
		if o.keptAt[i] = true; o.password == nil {
			o.password = live.Data["password"]
		}
		require.Equal(t, o.password, live.Data["password"], "the password has changed")
	}
	runs := cp.Runs(w.sites[0].Namespace, o.name+"-init") + cp.Runs(w.sites[1].Namespace, o.name+"-init")
	require.LessOrEqual(t, runs, o.mayRun, "the Job has run again")
}

func (w *world) checkLeaks(t *rapid.T, i int) {
	site, want, sidecars, records := w.sites[i], map[string]bool{}, []string{"app"}, 0
	for _, o := range w.owners {
		if !o.deployed || o.site != i {
			require.False(t, site.Exists(o.name+"-init", &batchv1.Job{}), "the Job has leaked")
			continue
		}
		sidecars, records = append(sidecars, o.name), records+1
		want["shared"], want[o.name+"-backup"] = true, true
		for _, part := range o.parts {
			want[o.name+"-"+part] = true
		}
	}
	got := map[string]bool{}
	for _, list := range []client.ObjectList{&corev1.ConfigMapList{}, &corev1.ServiceAccountList{}, &batchv1.CronJobList{}} {
		require.NoError(t, cp.Client().List(w.t.Context(), list, client.InNamespace(site.Namespace)))
		require.NoError(t, meta.EachListItem(list, func(item runtime.Object) error {
			if name := item.(client.Object).GetName(); name != "theirs" && !strings.HasPrefix(name, "deploykit-") {
				got[name] = true
			}
			return nil
		}))
	}
	require.Equal(t, want, got)
	require.ElementsMatch(t, sidecars, containers(site))
	require.Equal(t, records > 0, fixture.Get(site, "app", &appsv1.Deployment{}).Spec.Template.Spec.ShareProcessNamespace != nil)
	require.Len(t, site.Records(), records)
}

func TestRandomLivesKeepThePromises(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		w := &world{t: t, owners: []*owner{{name: "a"}, {name: "b"}}}
		for i := range w.sites {
			w.sites[i] = fixture.NewSerial(t, cp)
			defer w.sites[i].Stop()
			theirs := fixture.ConfigMap("theirs")
			w.sites[i].Create(theirs)
			w.sites[i].Create(fixture.Deployment("", "app"))
			w.theirs[i] = theirs.ResourceVersion
		}
		rt.Repeat(map[string]func(*rapid.T){
			"":        w.check,
			"deploy":  w.deploy,
			"change":  w.deploy,
			"drift":   w.drift,
			"restart": func(*rapid.T) { w.sites[0].Restart() },
			"migrate": w.migrate,
			"destroy": w.destroy,
		})
	})
}
