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

	"github.com/deploykit/deploykit/app/internal/pod"
	"github.com/deploykit/deploykit/template"
)

const (
	manifestFolder   = "/k8s"
	maxManifestBytes = 4 << 20
	maxManifests     = 500
)

// manifestReader turns the files of an image into objects.
type manifestReader struct {
	layout *layout
	// allow is [Values.Filter].
	allow func(*unstructured.Unstructured) error
}

// read renders and checks all files of the image's folder, and fills in r.manifests and r.overlay.
func (m *manifestReader) read(r *release, image *Image) error {
	origins := m.generatedObjects(r)
	var size, count int
	var overlayFile string
	r.overlay = &appsv1.Deployment{}
	for _, file := range slices.Sorted(maps.Keys(image.Files)) {
		if !strings.HasPrefix(file, manifestFolder+"/") || file == r.PreUpgradeScript() {
			continue
		}
		if size += len(image.Files[file]); size > maxManifestBytes {
			return fmt.Errorf("%s is larger than the limit of %d MiB", manifestFolder, maxManifestBytes>>20)
		}
		// A layer is checked against its digest, so an empty file is not a truncated one.
		objects, err := template.Manifests(file, image.Files[file], map[string]any{"Namespace": m.layout.namespace}, template.AllowEmpty())
		if err != nil {
			return err
		}
		if count += len(objects); count > maxManifests {
			return fmt.Errorf("%s has more than the limit of %d objects", manifestFolder, maxManifests)
		}
		for _, object := range objects {
			id := m.identify(object.GroupVersionKind().GroupKind().String(), object.GetNamespace(), object.GetName())
			switch err = m.filter(object); {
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

func (m *manifestReader) filter(object *unstructured.Unstructured) error {
	if m.allow == nil {
		return nil
	}
	return m.allow(object.DeepCopy())
}

func (m *manifestReader) identify(kind, namespace, name string) string {
	return kind + " " + cmp.Or(namespace, m.layout.namespace) + "/" + name
}

// generatedObjects returns the objects that an image must leave to the install.
func (m *manifestReader) generatedObjects(r *release) map[string]string {
	taken := map[string]string{}
	take := func(kind string, names ...string) {
		for _, name := range names {
			taken[m.identify(kind, "", name)] = "the install itself"
		}
	}
	take("ConfigMap", m.layout.overrideName, m.layout.section(SectionRequest).name(), m.layout.section(SectionRegistration).name(), m.layout.section(SectionConfig).name(),
		m.layout.documentName, healthName(m.layout.name), m.layout.defaultsName, pod.SpecName(m.layout.name))
	take("Secret", m.layout.keysName, m.layout.handoverName, m.layout.section(SectionSetup).name(), m.layout.section(SectionAccounts).name(),
		m.layout.documentName, m.layout.imageCopyName)
	take("PersistentVolumeClaim", m.layout.name)
	for _, service := range r.services {
		take("Service", service.Name)
	}
	return taken
}
