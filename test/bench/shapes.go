package main

import (
	"context"
	"os"
	"path/filepath"
	goruntime "runtime"
	"runtime/pprof"
	"slices"
	"strconv"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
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
		{"Four plain objects, each a node", 4, fourNodes},
		{"A database", 4, database{}.build},
		{"A database with patches", 4, database{
			forSecrets: []patch.Patch{{Patch: `{metadata: {labels: {team: shop}}}`}},
			forSet: []patch.Patch{
				{Patch: `{spec: {template: {spec: {containers: [{name: app, resources: {limits: {memory: 1Gi}}}]}}}}`},
				{Patch: `[{op: add, path: /spec/template/spec/nodeSelector, value: {disk: ssd}}]`},
			},
		}.build},
	}
)

// fourNodes has the graph of a database, and shows what its nodes cost whatever they do.
func fourNodes(s *kube.Scope, name string) *component.Graph {
	g := component.NewGraph()
	add := func(obj client.Object, after ...component.Dependency) *component.Node {
		return g.Add(obj.GetName(), resources.New(s, resources.Values{Name: obj.GetName(), Objects: []client.Object{obj}}), after...)
	}
	plain := func(suffix string) client.Object {
		return &corev1.Secret{ObjectMeta: fixture.Meta("", name+suffix), Data: map[string][]byte{"key": []byte(name)}}
	}
	add(setMounting(name, name+"-tls", name+"-password"), add(plain("-tls"), add(plain("-ca"))), add(plain("-password")))
	return g
}

// database is a CA, a certificate, a password, and a StatefulSet that mounts the last two.
type database struct {
	forSecrets, forSet []patch.Patch
	rotationKey        string
}

func (d database) build(s *kube.Scope, name string) *component.Graph {
	g, ca := component.NewGraph(), certificate.NewCA(s, certificate.CAValues{Name: name + "-ca", RotationKey: d.rotationKey, Patches: d.forSecrets})
	tls := g.Add("tls", certificate.New(s, certificate.Values{Name: name + "-tls", CA: ca, DNSNames: []string{name}, Patches: d.forSecrets}), g.Add("ca", ca))
	password := g.Add("password", secret.New(s, secret.Values{
		Name: name + "-password", Generate: []secret.Generator{secret.Password{Key: "password"}}, Patches: d.forSecrets,
	}))
	g.Add("set", statefulset.New(s, statefulset.Values{
		StatefulSet: setMounting(name, name+"-tls", name+"-password"), Patches: d.forSet, Policy: kube.Policy{RestartOnConfigChange: true},
	}), tls, password)
	return g
}

func setMounting(name string, secrets ...string) *appsv1.StatefulSet {
	like, claim := fixture.Deployment("", name), fixture.Claim("store")
	pod := &like.Spec.Template.Spec
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: "store", MountPath: "/store"})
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
			v, name := v, s.Namespace()+"-"+name // Some objects have no namespace.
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

// idleCost is that of one idle reconcile.
type idleCost struct {
	idleShape
	requests, microseconds, cpu, allocations, kilobytes samples
}

// perObject returns the median CPU time for each object.
func (c *idleCost) perObject() float64 { return c.cpu.median() / float64(c.objects) }

// measureShapes runs each shape on reconciler, and lets them take turns.
func measureShapes(ctx context.Context, srv *server, shapes []idleShape, owners, passes, rounds int) []*idleCost {
	costs, fleets := make([]*idleCost, len(shapes)), make([]*fleet, len(shapes))
	for i, one := range shapes {
		pprof.Do(ctx, pprof.Labels("shape", one.name), func(ctx context.Context) {
			fleets[i] = startFleet(ctx, srv, shape{build: func(_ context.Context, s *kube.Scope, o *fixture.Owner) (*component.Graph, error) {
				return one.build(s, o.Name), nil
			}})
		})
		defer fleets[i].stop()
		costs[i] = &idleCost{idleShape: one}
		fleets[i].grow(ctx, owners)
	}
	fleets[len(fleets)-1].calm()
	for range rounds {
		for i, f := range fleets {
			var pass cost
			var before, after goruntime.MemStats
			goruntime.ReadMemStats(&before)
			pass.measure(f.tap, passes, func() { f.idlePass(owners) })
			goruntime.ReadMemStats(&after)
			c, each := costs[i], 1/float64(owners)
			c.requests, c.allocations = append(c.requests, pass.requests...), append(c.allocations, pass.allocations.times(each)...)
			c.microseconds, c.cpu = append(c.microseconds, pass.milliseconds.times(1000*each)...), append(c.cpu, pass.cpu.times(1000*each)...)
			c.kilobytes = append(c.kilobytes, each*float64(after.TotalAlloc-before.TotalAlloc)/1000/float64(passes))
		}
	}
	return costs
}

func compareShapes(ctx context.Context, srv *server, s settings) {
	costs := measureShapes(ctx, srv, slices.Concat([]idleShape{plainShape}, databaseShapes, ingressShapes(ctx)), s.scopes, 50, s.rounds)
	table("An idle reconcile", "", "Objects", "Requests", "Time in µs", "CPU in µs", "Allocations", "KB allocated", "CPU for each object ÷ plain")
	for _, c := range costs {
		row(c.name, strconv.Itoa(c.objects), figure(c.requests.median()), figure(c.microseconds.median()), c.cpu.String(),
			figure(c.allocations.median()), figure(c.kilobytes.median()), figure(c.perObject()/costs[0].perObject()))
	}
}
