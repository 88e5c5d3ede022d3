package main

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/deploykit/deploykit/component"
)

// releases has the image of each version that the operator can run.
type releases map[string]string

func (r releases) add(name, image string) error {
	if _, err := version.ParseSemantic(name); err != nil || image == "" {
		return fmt.Errorf("%s=%s is not VERSION=IMAGE", name, image)
	}
	r[name] = image
	return nil
}

// next returns the next version on the way to target: target itself, or the latest of the next minor version.
func (r releases) next(current, target string) (string, error) {
	if r[target] == "" {
		return current, component.Invalid("spec.version", "%q is none of %v", target, slices.Sorted(maps.Keys(r)))
	}
	from, to := version.MustParseSemantic(current), version.MustParseSemantic(target)
	switch {
	case to.Major() != from.Major() || to.Minor() < from.Minor():
		return current, component.Invalid("spec.version", "there is no way from %s to %s", current, target)
	case to.Minor() <= from.Minor()+1:
		return target, nil
	}
	next := current
	for name := range r {
		if v := version.MustParseSemantic(name); v.Major() == from.Major() && v.Minor() == from.Minor()+1 && v.GreaterThan(version.MustParseSemantic(next)) {
			next = name
		}
	}
	if next == current {
		return current, component.Invalid("spec.version", "the way to %s needs a --release of %d.%d", target, from.Major(), from.Minor()+1)
	}
	return next, nil
}
