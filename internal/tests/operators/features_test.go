package operators_test

import (
	"context"
	"fmt"
	"testing/fstest"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/app"
	"github.com/deploykit/deploykit/app/apptest"
	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/certificate"
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/cronjob"
	"github.com/deploykit/deploykit/helm"
	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
	"github.com/deploykit/deploykit/rbac"
	"github.com/deploykit/deploykit/resources"
	"github.com/deploykit/deploykit/secret"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
	"github.com/deploykit/deploykit/sidecar/restic/drill"
	"github.com/deploykit/deploykit/snapshot"
	"github.com/deploykit/deploykit/statefulset"
	"github.com/deploykit/deploykit/volume"
)

var (
	two   = []string{"1", "2"}
	three = []string{"1", "2", "3"}
	keeps = []string{"", "", "never", "always"}
)

var features = []feature{
	{
		name: "web", add: addWeb, code: choices{"oneNode": onceIn2, "restartsOnConfig": onceIn2, "daemon": onceIn4},
		spec:    choices{"image": three, "replicas": two, "value": three, "configName": {"a", "a", "b"}, "selector": {"a", "a", "a", "b"}, "patch": {"", "", `{kind: Service, metadata: {labels: {patched: "yes"}}}`}},
		invalid: choices{"patch": {`[{"op": "replace", "path": "/metadata/namespace", "value": "default"}]`, "{kind: Service, spec: {type: Nonsense}}", "not: [yaml"}},
	},
	{
		name: "store", add: addStore, code: choices{"parallel": onceIn2, "members": {"", "true", "true"}, "tls": {"", "true", "true"}, "carried": onceIn2, "clone": onceIn4}, rises: []string{"size"},
		spec: choices{"image": three, "replicas": three, "size": three, "rotation": {"a", "a", "b"}, "host": {"a", "a", "b"}, "memory": {"", "", "1Gi"}},
	},
	{name: "tasks", add: addTasks, code: choices{"ttl": onceIn2, "replace": onceIn3, "drill": onceIn3}, spec: choices{"image": three, "schedule": {"0 0 29 2 *", "0 1 29 2 *"}}},
	{
		name: "chart", add: addChart, code: choices{"hooks": {"", "true", "true"}, "claim": onceIn3}, hasDestroy: true,
		spec: choices{"image": three, "extra": onceIn2}, invalid: choices{"elsewhere": {"default"}},
	},
	{
		name: "agent", add: addAgent, code: choices{"restic": onceIn2, "restore": onceIn3}, spec: choices{"image": three, "component": {"a", "a", "b"}},
		given: func(namespace string) []client.Object {
			return []client.Object{fixture.Deployment(namespace, "theirs")}
		},
	},
	{name: "disk", add: addDisk, code: choices{"keep": keeps, "snapshots": onceIn2, "carried": onceIn2, "clone": onceIn3, "used": onceIn2}, spec: choices{"size": three, "run": two}},
	{name: "parts", add: addParts, spec: choices{"x": {"", "p", "q"}, "y": {"", "p", "q"}, "value": three, "groups": {"a", "a", "b"}}},
	{name: "shared", add: addShared, spec: choices{"value": three, "component": {"a", "a", "b"}}},
	{name: "database", add: addDatabase, code: choices{"keep": keeps}, spec: choices{"version": two, "instance": {"a", "a", "b"}}},
	{name: "bucket", add: addBucket, hasDestroy: true},
	{name: "optional", add: addOptional, spec: choices{"uses": onceIn2, "image": two}},
	{name: "backups", add: addBackups, staysInPlace: true, code: choices{"kind": {"core", "extension"}}, spec: choices{"token": two}},
	{name: "wiki", add: addWiki, code: choices{"carried": onceIn2}, hasDestroy: true, rises: []string{"version"}, spec: choices{"version": three, "value": two}},
	passwords,
}

func (p *part) keep() kube.Policy {
	return kube.Policy{Keep: map[string]kube.Keep{"never": kube.KeepNever, "always": kube.KeepAlways}[p.get("keep")]}
}

// carrier returns nil unless the option is chosen.
func (p *part) carrier(option string) kube.Carrier {
	if !p.is(option) {
		return nil
	}
	return fixture.Restic()
}

func (p *part) addPassword() (*secret.Secret, *component.Node) {
	login := secret.New(p.scope, secret.Values{Name: p.name("login"), Generate: []secret.Generator{secret.Password{}}})
	return login, p.add("login", func() component.Deployer { return login })
}

// pod returns a template with its selector, whose container reads the named ConfigMaps.
func (p *part) pod(configMaps ...string) (corev1.PodTemplateSpec, *metav1.LabelSelector) {
	pod := fixture.Pod(p.image())
	pod.Labels = map[string]string{"app": p.name(p.get("selector"))}
	for _, name := range configMaps {
		source := corev1.EnvFromSource{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}}
		pod.Spec.Containers[0].EnvFrom = append(pod.Spec.Containers[0].EnvFrom, source)
	}
	return pod, metav1.SetAsLabelSelector(pod.Labels)
}

func mount(pod *corev1.PodTemplateSpec, secretName string) {
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "secret", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secretName}}})
	pod.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "secret", MountPath: "/secret"}}
}

func addWeb(p *part) {
	_, login := p.addPassword()
	account := p.add("account", func() component.Deployer {
		return rbac.New(p.scope, rbac.Values{Name: p.name(""), Rules: []rbacv1.PolicyRule{fixture.Rule("", "pods", "get")}})
	})
	config := fixture.ConfigMap(p.name(p.get("configName")), "value", p.get("value"))
	pod, selector := p.pod(config.Name)
	pod.Spec.ServiceAccountName = p.name("")
	mount(&pod, p.name("login"))
	var workload client.Object = &appsv1.Deployment{ObjectMeta: fixture.Meta("", p.name("")), Spec: appsv1.DeploymentSpec{Replicas: new(p.number("replicas")), Selector: selector, Template: pod}}
	if p.is("daemon") {
		workload = &appsv1.DaemonSet{ObjectMeta: fixture.Meta("", p.name("")), Spec: appsv1.DaemonSetSpec{Selector: selector, Template: pod}}
	}
	values := resources.Values{
		Name: "web", Policy: kube.Policy{RestartOnConfigChange: p.is("restartsOnConfig"), Replace: true},
		Objects: []client.Object{workload, &corev1.Service{ObjectMeta: fixture.Meta("", p.name("")), Spec: corev1.ServiceSpec{Selector: pod.Labels, Ports: []corev1.ServicePort{{Port: 80}}}}},
	}
	if p.is("patch") {
		values.Patches = []patch.Patch{{Patch: p.get("patch")}}
	}
	after := []component.Dependency{login, account}
	if p.is("oneNode") {
		values.Objects = append(values.Objects, config)
	} else {
		after = append(after, p.addObjects("config", kube.Policy{}, []client.Object{config}))
	}
	p.add("server", func() component.Deployer { return resources.New(p.scope, values) }, after...)
}

func addStore(p *part) {
	pod, selector := p.pod()
	var after []component.Dependency
	if p.is("tls") {
		ca := certificate.NewCA(p.scope, certificate.CAValues{Name: p.name("ca"), RotationKey: p.get("rotation")})
		after = append(after, p.add("tls", func() component.Deployer {
			return certificate.New(p.scope, certificate.Values{Name: p.name("tls"), CA: ca, DNSNames: []string{p.get("host") + ".example.com"}})
		}, p.add("ca", func() component.Deployer { return ca })))
		mount(&pod, p.name("tls"))
	}
	claim := fixture.Claim("data")
	claim.Spec.Resources.Requests[corev1.ResourceStorage] = resource.MustParse(p.get("size") + "Gi")
	values := statefulset.Values{Policy: kube.Policy{RestartOnConfigChange: true}, StatefulSet: &appsv1.StatefulSet{
		ObjectMeta: fixture.Meta("", p.name("")),
		Spec:       appsv1.StatefulSetSpec{Replicas: new(p.number("replicas")), Selector: selector, Template: pod, VolumeClaimTemplates: []corev1.PersistentVolumeClaim{*claim}},
	}}
	if p.is("parallel") {
		values.StatefulSet.Spec.PodManagementPolicy = appsv1.ParallelPodManagement
	}
	if p.is("members") {
		p.addMembers(&values)
	}
	member := &values.StatefulSet.Spec.Template.Spec.Containers[0]
	member.VolumeMounts = append(member.VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/data"})
	if values.MigrateVia = p.carrier("carried"); p.is("clone") {
		values.FromBackup = map[string]kube.Backup{"data": fixture.Source()}
	}
	if p.is("memory") {
		values.Patches = []patch.Patch{{Patch: fmt.Sprintf("spec: {template: {spec: {containers: [{name: %s, resources: {limits: {memory: %s}}}]}}}", pod.Spec.Containers[0].Name, p.get("memory"))}}
	}
	p.add("members", func() component.Deployer { return statefulset.New(p.scope, values) }, after...)
}

func addTasks(p *part) {
	values := job.Values{Name: p.name("upgrade"), RunKey: p.get("image"), Pod: fixture.Pod(p.image()), Policy: kube.Policy{Replace: p.is("replace")}}
	task := &batchv1.Job{ObjectMeta: fixture.Meta("", p.name("task")), Spec: batchv1.JobSpec{Template: fixture.Pod(p.image())}}
	task.Spec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	if p.is("ttl") {
		values.TTL, task.Spec.TTLSecondsAfterFinished = new(time.Duration(0)), new(int32(0))
	}
	upgrade := p.add("upgrade", func() component.Deployer { return job.New(p.scope, values) })
	p.addObjects("task", values.Policy, []client.Object{task})
	p.add("schedule", func() component.Deployer {
		return cronjob.New(p.scope, cronjob.Values{Name: p.name("nightly"), Schedule: p.get("schedule"), Pod: fixture.Pod(p.image())})
	}, upgrade)
	if p.is("drill") {
		p.add("drill", func() component.Deployer {
			return drill.New(p.scope, drill.Values{
				Name: p.name("drill"), Schedule: p.get("schedule"), Source: *fixture.Source(), Size: resource.MustParse("1Gi"), Check: fixture.Pod(p.image()),
			})
		})
	}
}

var chart = fstest.MapFS{
	"Chart.yaml": {Data: []byte("{apiVersion: v2, name: shop, version: 1.0.0}")},
	"templates/shop.yaml": {Data: []byte(`{{ $name := .Release.Name }}
apiVersion: v1
kind: Secret
metadata: {name: {{ $name }}}
stringData: {password: {{ randAlphaNum 20 | quote }}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  selector: {matchLabels: {app: {{ $name }}}}
  template:
    metadata: {labels: {app: {{ $name }}}}
    spec:
      containers: [{name: shop, image: {{ .Values.image | quote }}, envFrom: [{secretRef: {name: {{ $name }}}}]}]
{{- if .Values.claim }}
      volumes: [{name: data, persistentVolumeClaim: {claimName: {{ $name }}}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: {{ $name }}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
{{- end }}
{{- if or .Values.extra .Values.elsewhere }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $name }}-{{ .Release.Namespace }}, namespace: {{ .Values.elsewhere | default .Release.Namespace }}}
data: {extra: "yes"}
{{- end }}
{{- range $name, $events := .Values.hooks }}
---
apiVersion: batch/v1
kind: Job
metadata: {name: {{ $.Release.Name }}-{{ $name }}, annotations: {helm.sh/hook: {{ $events | quote }}}}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: hook, image: {{ eq $name "bye" | ternary "hook:1" $.Values.image | quote }}}]}}}
{{- end }}
`)},
}

func addChart(p *part) {
	values := map[string]any{"image": p.image(), "extra": p.is("extra"), "elsewhere": p.get("elsewhere"), "claim": p.is("claim")}
	if p.is("hooks") {
		values["hooks"] = map[string]any{"before": "pre-install,pre-upgrade", "after": "post-install,post-upgrade", "bye": "pre-delete"}
	}
	p.add("release", func() component.Deployer {
		return helm.New(p.scope, helm.Values{Name: p.name(""), Chart: chart, Values: values, MigrateVia: p.carrier("claim")})
	})
}

func addAgent(p *part) {
	container := corev1.Container{Name: p.name(""), Image: p.image()}
	var after []component.Dependency
	if p.is("restic") {
		_, login := p.addPassword()
		after = append(after, p.add("repository", func() component.Deployer {
			return restic.New(p.scope, restic.Values{Name: p.name(""), Repository: restic.Repository{
				Volume: &corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}, Password: restic.SecretKey{Name: p.name("login"), Key: "password"},
			}})
		}, login))
		container.EnvFrom = []corev1.EnvFromSource{{SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: p.name("login")}}}}
	}
	ensurers := []sidecar.Ensurer{sidecar.Additions{Containers: []corev1.Container{container}, ShareProcessNamespace: true}}
	if p.is("restore") {
		restore := restic.Restore{Container: fixture.Source().Container, Snapshot: "latest", Paths: []string{"/data"}}
		restore.Name = p.name("restore")
		ensurers = append(ensurers, restore)
	}
	p.add("sidecar", func() component.Deployer {
		return sidecar.New(p.scope, sidecar.Values{
			Name: p.get("component"), Target: sidecar.Workload{Kind: "Deployment", Name: "theirs"},
			Ensurer: sidecar.Chain(ensurers...),
		})
	}, after...)
}

func addDisk(p *part) {
	values := volume.Values{Name: p.name(""), Size: resource.MustParse(p.get("size") + "Gi"), MigrateVia: p.carrier("carried"), Policy: p.keep()}
	if p.is("clone") {
		values.FromBackup = fixture.Source()
	}
	claim := p.add("claim", func() component.Deployer { return volume.New(p.scope, values) })
	if p.is("used") {
		p.addObjects("user", kube.Policy{}, []client.Object{fixture.DeploymentOn(p.name(""), p.name(""))}, claim)
	}
	if p.is("snapshots") {
		p.add("snapshot", func() component.Deployer {
			return snapshot.New(p.scope, snapshot.Values{Name: p.name("before"), RunKey: p.get("run"), Claim: p.name(""), Policy: p.keep()})
		}, claim)
	}
}

// addParts has ConfigMaps that move between components, which are renamed too.
func addParts(p *part) {
	for _, group := range []string{"p", "q"} {
		var objects []client.Object
		for _, name := range []string{"x", "y"} {
			if p.get(name) == group {
				objects = append(objects, fixture.ConfigMap(p.name(name), "value", p.get("value")))
			}
		}
		if len(objects) > 0 {
			p.addObjects(group+p.get("groups"), kube.Policy{}, objects)
		}
	}
}

func addShared(p *part) {
	shared := kube.Policy{Shared: true}
	p.add("account", func() component.Deployer { return rbac.New(p.scope, rbac.Values{Name: "shared", Policy: shared}) })
	p.addObjects(p.get("component"), shared, []client.Object{fixture.ConfigMap("settings", "value", p.get("value"))})
}

// addDatabase has a custom resource with which the garbage collector would take a claim.
func addDatabase(p *part) {
	database := blank(databaseKind, p.name(p.get("instance")))
	database.Object["spec"] = map[string]any{"version": p.get("version")}
	p.addObjects("instance", p.keep(), []client.Object{database})
}

// addBucket has an effect outside Kubernetes, and an author who is careless with a password.
func addBucket(p *part) {
	login, generated := p.addPassword()
	name := p.name("")
	p.add("bucket", func() component.Deployer {
		return p.scope.Declare(kube.Definition{
			Name: "bucket", External: true,
			Deploy: func(ctx context.Context, h *kube.Handle) error {
				password, err := login.Value(ctx, "password")
				if err != nil {
					return err
				}
				logr.FromContextOrDiscard(ctx).Info("Opening the bucket", "url", "s3://admin:"+string(password)+"@storage")
				p.op.withBuckets(func(b sets.Set[string]) { b.Insert(name) })
				if err := h.SetNote(ctx, "opened", "true"); err != nil {
					return fmt.Errorf("open the bucket with %s: %w", password, err)
				}
				return nil
			},
			Destroy: func(context.Context, *kube.Handle) error {
				p.op.withBuckets(func(b sets.Set[string]) { b.Delete(name) })
				return nil
			},
		})
	}, generated)
}

// addOptional switches a ConfigMap off while pods still use it.
func addOptional(p *part) {
	pod, selector := p.pod()
	if p.is("uses") {
		pod, _ = p.pod(p.name("extra"))
	}
	extra := p.add("extra", func() component.Deployer {
		return component.When(p.is("uses"), resources.New(p.scope, resources.Values{Name: "extra", Objects: []client.Object{fixture.ConfigMap(p.name("extra"), "k", "v")}}))
	})
	server := &appsv1.Deployment{ObjectMeta: fixture.Meta("", p.name("")), Spec: appsv1.DeploymentSpec{Selector: selector, Template: pod}}
	p.addObjects("server", kube.Policy{}, []client.Object{server}, extra)
}

func addBackups(p *part) {
	options := backupentry.Options{ReconcileToken: p.get("token")}
	p.add("entry", func() component.Deployer {
		if p.get("kind") == "extension" {
			return backupentry.NewExtension(p.scope, backupentry.ExtensionValues{
				Name: p.scope.ClusterName("entry"), Type: "local", Region: "here", BucketName: "b", SecretRef: corev1.SecretReference{Namespace: "garden", Name: "s"}, Options: options,
			})
		}
		return backupentry.NewCore(p.scope, backupentry.CoreValues{
			Name: p.name(""), BucketName: "b", SeedName: "seed", MigrateTo: "other", Purpose: "testing", Options: options,
			OwnerReference: &metav1.OwnerReference{APIVersion: "core.gardener.cloud/v1beta1", Kind: "Shoot", Name: "shop", UID: "1"},
		})
	})
}

func addWiki(p *part) {
	name := "test/" + p.name("")
	var source apptest.Source
	for _, version := range three {
		source = append(source, fmt.Sprintf(`{"Name": %q, "Version": %q, "Image": "wiki", "Volumes": [{"Name": "data", "Path": "/data", "NeedsBackup": true}]}`, name, version))
	}
	p.add("app", func() component.Deployer {
		return app.New(p.scope, app.Values{
			Name: name, Version: p.get("version"), Config: map[string]string{"value": p.get("value")}, Claim: app.Claim{MigrateVia: p.carrier("carried")},
			Source: source, Images: apptest.Images{}, Executor: &apptest.Executor{}, KeyAlgorithm: secret.Ed25519,
		})
	})
}
