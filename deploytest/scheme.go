package deploytest

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
)

// newScheme copies the types of extra, which others may be reading and so cannot be added to.
func newScheme(extra *runtime.Scheme) (*runtime.Scheme, error) {
	scheme := runtime.NewScheme()
	builtIn := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme)
	if err := builtIn.AddToScheme(scheme); err != nil {
		return nil, err
	}
	if extra == nil {
		return scheme, nil
	}
	for gvk := range extra.AllKnownTypes() {
		if scheme.Recognizes(gvk) {
			continue
		}
		obj, err := extra.New(gvk)
		if err != nil {
			return nil, err
		}
		scheme.AddKnownTypeWithName(gvk, obj)
	}
	return scheme, nil
}
