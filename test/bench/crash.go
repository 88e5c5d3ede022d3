package main

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/tests/fixture"
)

// release returns the objects of version 1 or 2. The upgrade drops a Role, a ConfigMap and a Job, adds a CronJob, a
// ConfigMap and a Job, and changes the Deployment.
func release(namespace string, version int) []client.Object {
	name, suffix := nameOf(0), "-v"+strconv.Itoa(version)
	six, pod := stack(namespace, name, "a"), fixture.Pod("migrate:"+strconv.Itoa(version))
	account, optional, settings, deployment := six[0], six[1], six[3], six[5].(*appsv1.Deployment)
	if version == 2 {
		optional = six[4]
	}
	settings.SetName(name + suffix)
	deployment.Spec.Template.Spec.Containers[0].Image = "app:" + strconv.Itoa(version)
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	job := &batchv1.Job{ObjectMeta: fixture.Meta(namespace, name+suffix), Spec: batchv1.JobSpec{Template: pod, TTLSecondsAfterFinished: new(int32(3600))}}
	return []client.Object{account, optional, settings, deployment, job}
}

// sequel is what happens between a crash and the next start. Each ends with a teardown.
type sequel string

const (
	nothingHappens sequel = "nothing happens"
	ownerDeleted   sequel = "the owner is deleted"
	// ttlExpires deletes the finished Jobs that have a TTL on the server, as an outage of that length would.
	ttlExpires  sequel = "the Jobs' TTL runs out"
	jobsDeleted sequel = "someone deletes finished Jobs"
)

var sequels = []sequel{nothingHappens, ownerDeleted, ttlExpires, jobsDeleted}

// damage is summed over crashes.
type damage struct {
	crashes int
	// leaked counts what a teardown has left, the contender's own records included.
	leaked int
	// repeated counts a Job's runs after its first, and skipped the Jobs that were wanted and never ran.
	repeated, skipped int
	// stuck counts the crashes after which the next process ends its deploy with an error.
	stuck int
}

func (d damage) plus(other damage) damage {
	return damage{d.crashes + other.crashes, d.leaked + other.leaked, d.repeated + other.repeated, d.skipped + other.skipped, d.stuck + other.stuck}
}

// crashAtEachWrite does so in the deploy of version 1, and in the upgrade to version 2.
func crashAtEachWrite(ctx context.Context, srv *server, c contender, then sequel) (sum damage) {
	var mu sync.Mutex
	for version := 1; version <= 2; version++ {
		// The writes are known only by trying, so this goes on until a process has survived.
		for first, survived := 1, false; !survived; first += workers / 2 {
			inParallel(ctx, workers/2, func(i int) error {
				d := crashOnce(ctx, c, newSite(ctx, srv, srv.config), version, first+i, then)
				mu.Lock()
				defer mu.Unlock()
				sum, survived = sum.plus(d), survived || d.crashes == 0
				return nil
			})
		}
	}
	return sum
}

// crashOnce kills the process after the server has taken that write. If there are fewer writes, there is no damage.
func crashOnce(ctx context.Context, c contender, at site, version, write int, then sequel) (d damage) {
	jobs := at.watch(ctx, &batchv1.JobList{ListMeta: at.list(ctx, &batchv1.Job{}).ListMeta})
	defer jobs.Stop()
	lifetime, kill := context.WithCancel(ctx)
	defer kill()
	first := newProcess(c, at).run(lifetime)
	if version == 2 {
		must(first.rollOut(ctx, 1))
		at.awaitJobs(ctx)
	}
	first.tell(ctx, at.owner(0), release(at.namespace, version))
	first.tap.CrashAfter(write)
	go func() {
		select {
		case <-first.tap.Dead():
			kill()
		case <-lifetime.Done():
		}
	}()
	err := first.deployAndWait(lifetime, release(at.namespace, version))
	first.stop()
	if !first.tap.Crashed() {
		must(err)
		return damage{}
	}

	d.crashes = 1
	for _, job := range at.awaitJobs(ctx) {
		if then == jobsDeleted || then == ttlExpires && job.Spec.TTLSecondsAfterFinished != nil {
			must(client.IgnoreNotFound(at.srv.admin.Delete(ctx, &job, client.PropagationPolicy(metav1.DeletePropagationBackground))))
		}
	}
	next := newProcess(c, at).run(ctx)
	defer next.stop()
	if then != ownerDeleted && next.rollOut(ctx, version) != nil {
		d.stuck = 1
	}
	at.awaitJobs(ctx)
	next.tell(ctx, at.owner(0), nil)
	must(next.teardown(ctx, at.owner(0)))
	must(next.waitGone(ctx, at.owner(0)))
	d.leaked = at.countLeftovers(ctx)

	runs := at.countRuns(ctx, jobs)
	for _, n := range runs {
		d.repeated += n - 1
	}
	if then != ownerDeleted {
		d.skipped = version - len(runs)
	}
	return d
}

func (p *process) rollOut(ctx context.Context, version int) error {
	p.tell(ctx, p.owner(0), release(p.namespace, version))
	return p.deployAndWait(ctx, release(p.namespace, version))
}

func (p *process) deployAndWait(ctx context.Context, objects []client.Object) error {
	if err := p.deploy(ctx, objects); err != nil {
		return err
	}
	return p.waitDeployed(ctx, objects)
}

// awaitJobs returns the Jobs that have finished, once no other is running.
func (s site) awaitJobs(ctx context.Context) (finished []batchv1.Job) {
	until(ctx, func() bool {
		var all batchv1.JobList
		must(s.srv.admin.List(ctx, &all, client.InNamespace(s.namespace)))
		finished = slices.DeleteFunc(all.Items, func(job batchv1.Job) bool { return isSuspended(&job) || job.DeletionTimestamp != nil })
		return !slices.ContainsFunc(finished, func(job batchv1.Job) bool { return job.Status.CompletionTime == nil })
	})
	return finished
}

func isSuspended(job *batchv1.Job) bool { return job.Spec.Suspend != nil && *job.Spec.Suspend }

// countRuns returns how often a Job of each image has been created, or resumed, since the watch began.
func (s site) countRuns(ctx context.Context, jobs watch.Interface) map[string]int {
	marker := release(s.namespace, 0)[4].(*batchv1.Job) // Its event is the last.
	marker.Spec.Suspend = new(true)
	must(s.srv.admin.Create(ctx, marker))
	runs, known := map[string]int{}, map[types.UID]bool{}
	awaitEvent(ctx, jobs, func(_ watch.EventType, obj client.Object) bool {
		if job := obj.(*batchv1.Job); !isSuspended(job) && !known[job.UID] {
			known[job.UID] = true
			runs[job.Spec.Template.Spec.Containers[0].Image]++
		}
		return obj.GetUID() == marker.UID
	})
	return runs
}

// countLeftovers counts the objects that exist and are not being deleted.
func (s site) countLeftovers(ctx context.Context) (n int) {
	for _, kind := range []client.Object{
		&corev1.ServiceAccount{}, &rbacv1.Role{}, &corev1.ConfigMap{}, &corev1.Secret{}, &appsv1.Deployment{}, &batchv1.CronJob{}, &batchv1.Job{},
	} {
		for _, obj := range s.list(ctx, kind).Items {
			if isBuiltIn := obj.Name == "default" || strings.HasPrefix(obj.Name, "kube-"); !isBuiltIn && obj.DeletionTimestamp == nil {
				n++
			}
		}
	}
	return n
}

func compareCrashes(ctx context.Context, srv *server, s settings) {
	field := slices.DeleteFunc(choose(s.contenders, slices.Concat(contenders(), taggedVariants())), func(c contender) bool { return !c.keepsInventory })
	for _, c := range field {
		c.prepare(ctx, srv)
	}
	for _, then := range sequels {
		title := "A crash at each write of a deploy and an upgrade, and before the next start " + string(then)
		if !s.rows.MatchString(title) {
			continue
		}
		table(title, "", "Crashes", "Objects leaked", "Jobs repeated", "Jobs never run", "Deploys that then fail")
		for _, c := range field {
			d := crashAtEachWrite(ctx, srv, c, then)
			row(c.name, strconv.Itoa(d.crashes), strconv.Itoa(d.leaked), strconv.Itoa(d.repeated), strconv.Itoa(d.skipped), strconv.Itoa(d.stuck))
			switch then {
			case ownerDeleted:
				s.chart.add("A crash, then "+string(then), "objects leaked for each crash", c, float64(d.leaked)/float64(d.crashes))
			case ttlExpires, jobsDeleted:
				s.chart.add("A crash, then "+string(then), "Jobs repeated for each crash", c, float64(d.repeated)/float64(d.crashes))
			default:
			}
		}
	}
}
