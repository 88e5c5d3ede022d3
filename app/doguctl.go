package app

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/kube"
)

// This file has what doguctl, which an application's start script calls, reads in the pod.

const globalConfigName = "global-config"

// In a state, these tell the two documents apart.
const (
	normalPrefix    = "normal:"
	sensitivePrefix = "sensitive:"
)

// hasCloudoguNames reports whether the documents are in the objects in which Cloudogu has them, which means
// beside the configuration's own keys. Another store may use those objects in any way.
func (a *App) hasCloudoguNames() bool {
	_, isFlat := a.values.Store.(FlatStore)
	return isFlat && !slices.ContainsFunc([]string{documentKey, derivedKey}, func(key string) bool {
		_, taken := a.values.Config[FlatStore{}.File(SectionConfig, key)]
		return taken
	})
}

func (a *App) documentName() string {
	if a.hasCloudoguNames() {
		return a.section(SectionConfig).name()
	}
	return a.name + "-doguctl"
}

func (a *App) healthName() string { return a.name + "-dogu-health" }

func specName(app string) string { return "dogu-spec-" + app }

func (a *App) configMap(name string, data kube.Data) *corev1.ConfigMap {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: a.labels()}}
	setData(object, data)
	return object
}

func (a *App) secret(name string, data kube.Data) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: a.labels()}, Data: data}
}

// spec returns the descriptor for doguctl. It is applied with the pod, so the two have the same version.
func (a *App) spec(r *release) *corev1.ConfigMap {
	return a.configMap(specName(a.name), kube.Data{"current": []byte(r.Version.String()), r.Version.String(): r.text})
}

// addDoguctlMounts leaves a path to a volume of the descriptor that has it.
func (a *App) addDoguctlMounts(r *release, pod *corev1.PodSpec) {
	add := func(name, at string, source corev1.VolumeSource) {
		addMount(pod, corev1.Volume{Name: name, VolumeSource: source}, corev1.VolumeMount{MountPath: at, ReadOnly: source.EmptyDir == nil})
	}
	document := corev1.KeyToPath{Key: documentKey, Path: documentKey}
	add("ces-normal", "/etc/ces/config/normal", configMapSource(a.documentName(), nil, document))
	add("ces-sensitive", "/etc/ces/config/sensitive", corev1.VolumeSource{
		Secret: &corev1.SecretVolumeSource{SecretName: a.documentName(), Items: []corev1.KeyToPath{document}},
	})
	add("ces-global", "/etc/ces/config/global", configMapSource(globalConfigName, new(true)))
	add("ces-health", "/etc/ces/health", configMapSource(a.healthName(), nil))
	add("ces-state", "/var/ces/state", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	for _, name := range append([]string{a.name}, r.related()...) {
		add("ces-spec-"+name, path.Join("/etc/ces/dogu_json", name), configMapSource(specName(name), new(true)))
	}
}

// separateDocuments returns the objects that hold nothing but a document, by their prefix in a state.
func (a *App) separateDocuments() map[string]client.Object {
	objects := map[string]client.Object{sensitivePrefix: a.secret(a.documentName(), nil)}
	if !a.hasCloudoguNames() {
		objects[normalPrefix] = a.configMap(a.documentName(), nil)
	}
	return objects
}

// declareDoguctl returns the part with the separate documents and the dependencies' health.
func (a *App) declareDoguctl() *kube.Component {
	objects, documents := a.values.Policy.For(a.configMap(a.healthName(), nil)), a.separateDocuments()
	for _, prefix := range slices.Sorted(maps.Keys(documents)) {
		objects = append(objects, a.values.Policy.For(documents[prefix])...)
	}
	return a.scope.Declare(kube.Definition{
		Name:    a.partName("doguctl"),
		Objects: objects,
		Deploy:  func(ctx context.Context, h *kube.Handle) error { return a.provideForDoguctl(ctx, h, nil) },
		Restore: a.provideForDoguctl,
		Export:  a.exportDocuments,
	})
}

func (a *App) provideForDoguctl(ctx context.Context, h *kube.Handle, restored kube.Data) error {
	r, err := a.resolve(ctx, h, nil)
	if err != nil {
		return err
	}
	health, err := a.dependenciesHealth(ctx, h, r)
	if err != nil {
		return err
	}
	objects := []client.Object{a.configMap(a.healthName(), health)}

	sensitive, err := a.sensitiveDocument(ctx, h, r, withoutPrefix(restored, sensitivePrefix))
	if err != nil {
		return err
	}
	objects = append(objects, a.secret(a.documentName(), sensitive))
	if !a.hasCloudoguNames() {
		_, normal, err := a.normalDocument(ctx, h, r, withoutPrefix(restored, normalPrefix))
		if err != nil {
			return err
		}
		objects = append(objects, a.configMap(a.documentName(), normal))
	}
	return h.Apply(ctx, a.values.Policy.For(objects...)...)
}

func (a *App) normalDocument(ctx context.Context, h *kube.Handle, r *release, restored kube.Data) (entries, kube.Data, error) {
	config, _, err := a.section(SectionConfig).read(ctx, h)
	if err != nil {
		return nil, nil, err
	}
	return a.documentOf(ctx, h, r, config, restored)
}

// documentOf leaves out the public key, which doguctl has no use for.
func (a *App) documentOf(ctx context.Context, h *kube.Handle, r *release, config entries, restored kube.Data) (entries, kube.Data, error) {
	delete(config, publicKeyEntry)
	return nextDocument(ctx, h, a.configMap(a.documentName(), nil), restored, r.defaults, config)
}

func (a *App) sensitiveDocument(ctx context.Context, h *kube.Handle, r *release, restored kube.Data) (kube.Data, error) {
	setup, _, err := a.section(SectionSetup).read(ctx, h)
	if err != nil {
		return nil, err
	}
	accounts, _, err := a.section(SectionAccounts).read(ctx, h)
	if err != nil {
		return nil, err
	}
	_, data, err := nextDocument(ctx, h, a.secret(a.documentName(), nil), restored, r.sensitiveDefaults, overlay(setup, accounts))
	return data, err
}

// nextDocument is [mergeDocument] for the object that live names, or for the restored data if that has none.
func nextDocument(ctx context.Context, h *kube.Handle, live client.Object, restored kube.Data, defaults, ours entries) (entries, kube.Data, error) {
	if _, err := h.Get(ctx, live); err != nil {
		return nil, nil, err
	}
	data := dataOf(live)
	if data[documentKey] == nil {
		data = restored
	}
	all, next, err := mergeDocument(data, defaults, ours)
	if err != nil {
		return nil, nil, component.Terminal(fmt.Errorf("%s: %w", describe(live), err))
	}
	return all, next, nil
}

// exportDocuments returns those in which others have entries. The rest follows from the sections.
func (a *App) exportDocuments(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	exported := kube.Data{}
	for prefix, live := range a.separateDocuments() {
		presence, err := h.Get(ctx, live)
		if err != nil {
			return nil, err
		}
		if others, err := othersEntries(dataOf(live)); presence == kube.Ours && (err != nil || len(others) > 0) {
			maps.Copy(exported, withPrefix(dataOf(live), prefix))
		}
	}
	return exported, nil
}

// dependenciesHealth has "ready", or nothing, for each related application that has a Deployment.
func (a *App) dependenciesHealth(ctx context.Context, h *kube.Handle, r *release) (kube.Data, error) {
	health := kube.Data{}
	for _, name := range r.related() {
		live := deploymentNamed(name)
		switch presence, err := h.Get(ctx, live); {
		case err != nil:
			return nil, err
		case live.Status.ReadyReplicas > 0:
			health[name] = []byte(readyState)
		case presence != kube.Absent:
			health[name] = []byte{}
		}
	}
	return health, nil
}
