package app

import (
	"context"
	"path"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/app/internal/descriptor"
	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/app/internal/settings"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/kube"
)

// layout names the objects of one application, and gives access to the sections of all in its namespace.
type layout struct {
	namespace string
	// name is the application's simple name.
	name   string
	store  Store
	policy kube.Policy
	// hasCloudoguNames says that the documents are in the objects in which Cloudogu has them, which means
	// beside the configuration's own keys. Another store may use those objects in any way.
	hasCloudoguNames bool

	keysName, handoverName, overrideName, imageCopyName string
	documentName, defaultsName                          string
}

func newLayout(namespace string, v *Values) *layout {
	// A bad name is refused by Deploy, but must not trip up the record or Destroy.
	name := names.Label(path.Base(v.Name), descriptor.MaxNameLength)
	l := &layout{
		namespace: namespace, name: name, store: v.Store, policy: v.Policy,
		keysName: name + "-private", handoverName: name + "-secrets", overrideName: name + "-descriptor", imageCopyName: name + "-dogu-image",
		documentName: name + "-doguctl", defaultsName: name + "-dogu-defaults",
	}
	_, isFlat := v.Store.(FlatStore)
	l.hasCloudoguNames = isFlat && !slices.ContainsFunc([]string{settings.DocumentKey, settings.DerivedKey}, func(key string) bool {
		_, taken := v.Config[FlatStore{}.File(SectionConfig, key)]
		return taken
	})
	if l.hasCloudoguNames {
		l.documentName = l.section(SectionConfig).name()
	}
	return l
}

// partName returns the name that a part of the application has in the record.
func (l *layout) partName(part string) string { return "app/" + l.name + "/" + part }

func (l *layout) labels() map[string]string { return pod.Labels(l.name) }

func (l *layout) section(kind Section) section { return l.sectionOf(l.name, kind) }

func (l *layout) sectionOf(app string, kind Section) section {
	return section{Section: kind, app: app, store: l.store, policy: l.policy, hasDocument: kind == SectionConfig && l.hasCloudoguNames}
}

// installed returns the named application's registered descriptor, or nil. A damaged one is an error, since
// taking it for none would skip an upgrade's hooks.
func (l *layout) installed(ctx context.Context, h *kube.Handle, app string) (*descriptor.Descriptor, error) {
	return l.sectionOf(app, SectionRegistration).descriptor(ctx, h)
}

func (l *layout) configMap(name string, data kube.Data) *corev1.ConfigMap {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: l.labels()}}
	setData(object, data)
	return object
}

func (l *layout) secret(name string, data kube.Data) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: l.labels()}, Data: data}
}

// commandIn returns a command for a ready pod of the named application.
func (l *layout) commandIn(app string, args ...string) Command {
	return Command{Namespace: l.namespace, Labels: pod.Labels(app), Container: app, Args: args}
}

func deploymentNamed(name string) *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: name}}
}
