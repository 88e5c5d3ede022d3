package app

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/deploykit/deploykit/template"
)

const (
	manifestFolder   = "/k8s"
	maxManifestBytes = 4 << 20
	maxManifests     = 500
)

// readManifests renders and checks all files of the image's folder, and fills in r.manifests and r.overlay.
func (a *App) readManifests(r *release, image *Image) error {
	origins := a.generatedObjects(r)
	var size, count int
	var overlayFile string
	r.overlay = &appsv1.Deployment{}
	for _, file := range slices.Sorted(maps.Keys(image.Files)) {
		if !strings.HasPrefix(file, manifestFolder+"/") || file == preUpgradeScript(r.Descriptor) {
			continue
		}
		if size += len(image.Files[file]); size > maxManifestBytes {
			return fmt.Errorf("%s is larger than the limit of %d MiB", manifestFolder, maxManifestBytes>>20)
		}
		objects, err := template.Manifests(file, image.Files[file], map[string]any{"Namespace": a.scope.Namespace()})
		if err != nil {
			return err
		}
		if count += len(objects); count > maxManifests {
			return fmt.Errorf("%s has more than the limit of %d objects", manifestFolder, maxManifests)
		}
		for _, object := range objects {
			id := a.identify(object.GroupVersionKind().GroupKind().String(), object.GetNamespace(), object.GetName())
			switch err = a.filter(object); {
			case err != nil:
			case object.GroupVersionKind().GroupKind() == appsv1.SchemeGroupVersion.WithKind("Deployment").GroupKind():
				if overlayFile != "" {
					err = errors.New("an image may have only one Deployment, and " + overlayFile + " has one already")
				} else {
					overlayFile, err = file, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, r.overlay, true)
				}
			case origins[id] != "":
				err = errors.New("the same object also comes from " + origins[id])
			default:
				origins[id], r.manifests = file, append(r.manifests, object)
			}
			if err != nil {
				return fmt.Errorf("%s: %s %s: %w", file, object.GetKind(), object.GetName(), err)
			}
		}
	}
	return nil
}

func (a *App) filter(object *unstructured.Unstructured) error {
	if a.values.Filter == nil {
		return nil
	}
	return a.values.Filter(object.DeepCopy())
}

func (a *App) identify(kind, namespace, name string) string {
	return kind + " " + cmp.Or(namespace, a.scope.Namespace()) + "/" + name
}

// generatedObjects returns the objects that an image must leave to the install.
func (a *App) generatedObjects(r *release) map[string]string {
	taken := map[string]string{}
	take := func(kind string, names ...string) {
		for _, name := range names {
			taken[a.identify(kind, "", name)] = "the install itself"
		}
	}
	take("ConfigMap", a.overrideName(), a.section(SectionRequest).name(), a.section(SectionRegistration).name(), a.section(SectionConfig).name(),
		a.documentName(), a.healthName(), a.defaultsName(), specName(a.name))
	take("Secret", a.keysName(), a.handoverName(), a.section(SectionSetup).name(), a.section(SectionAccounts).name(),
		a.documentName(), a.imageCopyName())
	take("PersistentVolumeClaim", a.name)
	for _, service := range r.services {
		take("Service", service.Name)
	}
	return taken
}
