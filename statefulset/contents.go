package statefulset

import (
	"cmp"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/kube"
)

// addSources uses init containers, since Kubernetes makes a lost claim anew and starts its pod without asking.
func addSources(set *appsv1.StatefulSet, sources map[string]kube.Backup) error {
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if templateNamed(set, name) == nil {
			return component.Invalid("FromBackup", "the set has no claim template %q", name)
		}
		if !contents.IsSet(sources[name]) {
			continue
		}
		if err := sources[name].AddTo(set.Name, &set.Spec.Template.Spec, name); err != nil {
			return check.Within("FromBackup["+name+"]", err)
		}
	}
	return nil
}

func checkCarrier(set *appsv1.StatefulSet, via kube.Carrier) (err error) {
	for _, claim := range contents.FirstClaims(set, via) {
		err = cmp.Or(err, claim.Check())
	}
	return err
}
