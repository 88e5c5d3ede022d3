package backupentrytest

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// manifests are written by `make generate`.
//
//go:embed crds/*.yaml
var manifests embed.FS

// CRDs returns fresh definitions of the four kinds, each with a status subresource.
func CRDs() []*apiextensionsv1.CustomResourceDefinition {
	var crds []*apiextensionsv1.CustomResourceDefinition
	err := fs.WalkDir(manifests, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := manifests.ReadFile(path)
		if err != nil {
			return err
		}
		crd := &apiextensionsv1.CustomResourceDefinition{}
		crds = append(crds, crd)
		return yaml.Unmarshal(data, crd)
	})
	if err != nil {
		panic(fmt.Sprintf("backupentrytest: embedded CRDs: %v", err))
	}
	return crds
}

// AddToScheme adds Gardener's core v1beta1 and extensions v1alpha1 types to a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	return errors.Join(v1beta1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme))
}
