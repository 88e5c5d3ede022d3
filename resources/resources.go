// Package resources is the component "these objects exist", from Go values or YAML.
package resources

import (
	"io/fs"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/kube"
)

// Values lists the objects, in any order and from any mix of sources. One without a namespace goes into the scope's.
type Values struct {
	// Name tells this component from the scope's other resources.
	Name string
	// Objects are typed or unstructured. They are not copied, and must not change while the component is in use.
	Objects []client.Object
	// YAML holds any number of YAML or JSON documents.
	YAML []byte
	// FS is searched recursively for .yaml, .yml and .json files.
	FS     fs.FS
	Policy kube.Policy
}

// Resources keeps a set of objects, and removes those that leave the set. It is ready when all are healthy.
// A migration leaves them running at the source.
type Resources struct{ *kube.Component }

// New returns the component.
func New(s *kube.Scope, v Values) *Resources {
	definition := kube.Definition{Name: "resources/" + v.Name, Objects: v.Policy.For(v.Objects...), Err: check.Required("Name", v.Name)}
	if len(v.YAML) > 0 || v.FS != nil {
		definition.Load = v.parse
	}
	return &Resources{s.Declare(definition)}
}

func (v Values) parse() ([]kube.Desired, error) {
	objects, err := manifest.Parse("YAML", v.YAML)
	if err != nil {
		return nil, err
	}
	if v.FS != nil {
		files, err := manifest.ParseFS(v.FS)
		if err != nil {
			return nil, err
		}
		objects = append(objects, files...)
	}
	desired := make([]kube.Desired, len(objects))
	for i, obj := range objects {
		desired[i] = kube.Desired{Object: obj, Policy: v.Policy}
	}
	return desired, nil
}
