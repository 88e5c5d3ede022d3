// Package resources deploys any objects, given as Go values, as YAML or in a registry.
//
// The objects are applied in a safe order, with CRDs before their instances, and the component is ready when all of them
// are healthy. An object that leaves the set is deleted, unless it holds data. A Job among the objects runs once for
// each version of its spec.
package resources

import (
	"cmp"
	"context"
	"embed"
	"io/fs"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/annotated"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/internal/manifest"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/sources"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values lists the objects, in any order and from any mix of sources. One without a namespace goes into the scope's.
type Values struct {
	// Name tells this component from the scope's other resources.
	Name string
	// Objects are typed or unstructured. They are not copied, and must not change while the component is in use.
	Objects []client.Object
	// YAML holds any number of YAML or JSON documents.
	YAML []byte
	// FS is searched recursively for .yaml, .yml and .json files, through symbolic links too.
	// An FS that has files, but none of those, is refused.
	FS fs.FS
	// Source, such as one of package source/oci, is searched as FS is. The component stays with the digest that it has
	// deployed first, until the source's reference or Patches change.
	Source kube.Source
	// ClusterWide lets a component that has a Source write beyond the namespace of a namespaced owner.
	ClusterWide bool
	// AllowEmpty lets YAML, FS, Source or one of their files hold no object, which removes the objects that it had. Without
	// it that is an error and nothing is removed, since a truncated file or an empty mount looks the same.
	// Objects may always be empty, and the others may be nil.
	AllowEmpty bool
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// MigrateVia, such as a restic.Carrier, has a migration carry the files of the claims among the objects, and of their
	// StatefulSets' claims. Each Job has the account, the user and the placement of the workload that mounts its claim.
	MigrateVia kube.Carrier
	// Policy holds for all objects. An object can change it for itself, with annotations that begin with
	// "policy.deploykit.io/":
	//
	//   - create-only, if-served, replace, restart-on-config-change, shared and skip-wait are "true" or "false".
	//   - keep is Always, Data or Never.
	//   - adopt is Never or Unowned. Only code can take an object from another owner.
	//   - create-only-fields adds paths, separated by commas or white space.
	//
	// Any other annotation with that prefix, and any other value, is a terminal error. Outside an [embed.FS], an
	// annotation that loosens the policy needs Policy.TrustAnnotations.
	Policy kube.Policy
}

// Resources keeps a set of objects, and removes those that leave the set. It is ready when all are healthy.
// A migration suspends the CronJobs among them, waits for the Jobs, and then stops the workloads that mount a claim.
type Resources struct{ *kube.Component }

var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Shared: true, Replace: true, RestartOnConfigChange: true,
	IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true, SkipWait: true,
}

// New returns the component.
func New(s *kube.Scope, v Values) *Resources {
	definition := kube.Definition{Name: "resources/" + v.Name, Patches: v.Patches}
	var err error
	definition.Objects, err = withPolicies(v.Policy, v.Objects)
	definition.Err = cmp.Or(check.Required("Name", v.Name), honoured.Check("resources", v.Policy), err)
	// YAML takes no I/O, and what is declared at once is recorded in one write with the rest of the scope.
	if v.YAML != nil {
		objects, err := manifest.ParseCached("YAML", v.YAML)
		desired, policyErr := withPolicies(v.Policy, objects)
		definition.Objects = append(definition.Objects, desired...)
		definition.Err = cmp.Or(definition.Err, err, policyErr, v.checkNotEmpty("YAML", len(objects)))
	}
	if v.FS != nil {
		definition.LoadContext = v.readFS
	}
	carry := contents.Carry{Via: v.MigrateVia, Namespace: s.Namespace(), IsFetched: v.Source != nil}
	if v.Source != nil {
		return &Resources{declareWithSource(s, v, carry, definition)}
	}
	definition.Prepare = sources.Fetched{}.Pin // The pin of a former source must not hold if that comes back.
	return &Resources{carry.Declare(s, definition)}
}

func (v Values) readFS(context.Context) ([]kube.Desired, error) {
	if _, isEmbedded := v.FS.(embed.FS); isEmbedded { // It is compiled in, and so the author's own.
		v.Policy.TrustAnnotations = true
	}
	return v.readFolder("FS", v.FS)
}

func (v Values) readFolder(field string, files fs.FS) ([]kube.Desired, error) {
	folder, err := manifest.ParseFS(files)
	if folder.EmptyFile != "" {
		err = v.checkNotEmpty(field+": "+folder.EmptyFile, 0)
	}
	desired, policyErr := withPolicies(v.Policy, folder.Objects)
	return desired, cmp.Or(err, policyErr, v.checkNotEmpty(field, len(folder.Objects)))
}

// withPolicies gives each object the policy, as changed by the object's annotations.
func withPolicies[T client.Object](policy kube.Policy, objects []T) (desired []kube.Desired, firstErr error) {
	desired = make([]kube.Desired, len(objects))
	for i, obj := range objects {
		own, err := annotated.Policy(policy, obj)
		if err != nil {
			own.Keep = kube.KeepAlways // A mistyped annotation may have been meant to keep the object.
		}
		desired[i], firstErr = kube.Desired{Object: obj, Policy: own}, cmp.Or(firstErr, err)
	}
	return desired, firstErr
}

func (v Values) checkNotEmpty(source string, objects int) error {
	if !v.AllowEmpty && objects == 0 {
		return component.Invalid(source, "holds no object, so nothing is applied or removed: add one, or set AllowEmpty to remove those that it had")
	}
	return nil
}
