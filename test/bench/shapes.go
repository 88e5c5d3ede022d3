package main

import (
	"context"
	"os"
	"path/filepath"
	goruntime "runtime"
	"runtime/pprof"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/statefulset"
)

// ingressModule has the ingress-nginx chart 4.11.
const ingressModule = "k8s.io/ingress-nginx@v0.0.0-20240708192948-52c50467d67d"

// idleShape is a graph whose idle step is measured.
type idleShape struct {
	name string
	// objects counts those of the graph that stay, without what deploykit stores for itself.
	objects int
	build   func(s *kube.Scope, name string) *component.Graph
}

var (
	plainShape = idleShape{"Six plain objects", 6, func(s *kube.Scope, name string) *component.Graph {
		return graphOf(resources.New(s, resources.Values{Name: "stack", Objects: stack(s.Namespace(), name, "a")}))
	}}
	databaseShapes = []idleShape{
		{"A database", 4, databaseWith(nil, nil)},
		{"A database with patches", 4, databaseWith(
			[]patch.Patch{{Patch: `{metadata: {labels: {team: shop}}}`}},
			[]patch.Patch{
				{Patch: `{spec: {template: {spec: {containers: [{name: app, resources: {limits: {memory: 1Gi}}}]}}}}`},
				{Patch: `[{op: add, path: /spec/template/spec/nodeSelector, value: {disk: ssd}}]`},
			},
		)},
	}
)

// databaseWith builds a CA, a certificate, a password, and a StatefulSet that mounts the last two.
func databaseWith(forSecrets, forSet []patch.Patch) func(*kube.Scope, string) *component.Graph {
	return func(s *kube.Scope, name string) *component.Graph {
		g, ca := component.NewGraph(), certificate.NewCA(s, certificate.CAValues{Name: name + "-ca", Patches: forSecrets})
		tls := g.Add("tls", certificate.New(s, certificate.Values{Name: name + "-tls", CA: ca, DNSNames: []string{name}, Patches: forSecrets}), g.Add("ca", ca))
		password := g.Add("password", secret.New(s, secret.Values{
			Name: name + "-password", Generate: []secret.Generator{secret.Password{Key: "password"}}, Patches: forSecrets,
		}))
		g.Add("set", statefulset.New(s, statefulset.Values{
			StatefulSet: setMounting(name, name+"-tls", name+"-password"), Patches: forSet, Policy: kube.Policy{RestartOnConfigChange: true},
		}), tls, password)
		return g
	}
}

func setMounting(name string, secrets ...string) *appsv1.StatefulSet {
	like, claim := fixture.Deployment("", name), fixture.Claim("data")
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	pod := &like.Spec.Template.Spec
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "store", MountPath: "/store"})
	claim.Name = "store"
	for _, secret := range secrets {
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: secret, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret}}})
		pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: secret, MountPath: "/etc/" + secret})
	}
	return &appsv1.StatefulSet{ObjectMeta: like.ObjectMeta, Spec: appsv1.StatefulSetSpec{
		Selector: like.Spec.Selector, Template: like.Spec.Template, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*claim},
	}}
}

// ingressShapes fetches the chart from the module proxy.
func ingressShapes(ctx context.Context) []idleShape {
	folder := filepath.Join(need(fixture.ModuleDir(ctx, ingressModule)), "charts", "ingress-nginx")
	scratch := need(os.MkdirTemp("", "chart"))
	defer func() { must(os.RemoveAll(scratch)) }()
	packed := need(os.ReadFile(need(chartutil.Save(need(loader.Load(folder)), scratch))))
	from := func(v helm.Values) func(*kube.Scope, string) *component.Graph {
		return func(s *kube.Scope, name string) *component.Graph {
			v.Name, v.ClusterWide = name, true
			v.Values = map[string]any{"controller": map[string]any{
				"service": map[string]any{"type": "ClusterIP"}, "ingressClassResource": map[string]any{"name": name},
			}}
			return graphOf(helm.New(s, v))
		}
	}
	return []idleShape{
		{"The chart ingress-nginx, packaged", 11, from(helm.Values{Archive: packed})},
		{"The same, as a folder on disk", 11, from(helm.Values{Chart: os.DirFS(folder)})},
	}
}

// idleOwner is an owner whose graph is ready.
type idleOwner struct {
	idleShape
	tap       *deploytest.Tap
	step      func() component.Report
	cost      cost
	kilobytes samples
}

func deployShape(ctx context.Context, srv *server, shape idleShape) *idleOwner {
	namespace := srv.namespace(ctx)
	o, owner := &idleOwner{idleShape: shape, tap: deploytest.NewTap(srv.config)}, &fixture.Owner{ObjectMeta: fixture.Meta(namespace, namespace)}
	must(srv.admin.Create(ctx, owner))
	cluster := srv.cluster(ctx, o.tap, namespace)
	o.step = func() component.Report { return need(shape.build(cluster.ScopeFor(owner), owner.Name).Step(ctx)) }
	until(ctx, func() bool {
		o.tap.Reset()
		return o.step().Done && len(o.tap.Requests()) == 0
	})
	return o
}

// measureShapes lets the shapes take turns. Each step builds its graph anew, as a reconcile does.
func measureShapes(ctx context.Context, srv *server, shapes []idleShape, rounds, steps int) (owners []*idleOwner) {
	for _, shape := range shapes {
		owners = append(owners, deployShape(ctx, srv, shape))
	}
	for range rounds {
		for _, o := range owners {
			var before, after goruntime.MemStats
			goruntime.ReadMemStats(&before)
			pprof.Do(ctx, pprof.Labels("shape", o.name), func(context.Context) { o.cost.measure(o.tap, steps, func() { mustBeDone(o.step(), nil) }) })
			goruntime.ReadMemStats(&after)
			o.kilobytes = append(o.kilobytes, float64(after.TotalAlloc-before.TotalAlloc)/1000/float64(steps))
		}
	}
	return owners
}

func compareShapes(ctx context.Context, srv *server, s settings) {
	shapes := append(append([]idleShape{plainShape}, databaseShapes...), ingressShapes(ctx)...)
	owners := measureShapes(ctx, srv, shapes, s.rounds, 1000)
	table("An idle step", "", "Objects", "Requests", "µs", "CPU in µs", "Allocations", "KB allocated", "Time for each object ÷ plain", "CPU for each object ÷ plain")
	for _, o := range owners {
		plain, scale := owners[0].cost, float64(plainShape.objects)/float64(o.objects)
		row(o.name, strconv.Itoa(o.objects), figure(o.cost.requests.median()), o.cost.milliseconds.times(1000).String(), figure(1000*o.cost.cpu.median()),
			figure(o.cost.allocations.median()), figure(o.kilobytes.median()),
			figure(scale*o.cost.milliseconds.median()/plain.milliseconds.median()), figure(scale*o.cost.cpu.median()/plain.cpu.median()))
	}
}
