package kube

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/permissions"
)

// Permissions lists the rules that the component needs, and those for what its scope has read so far.
func (c *Component) Permissions(ctx context.Context) (component.Permissions, error) {
	needs, err := c.permissions(dryRun(ctx))
	return needs, c.call().named(c.scope.RedactError(err))
}

func (c *Component) permissions(ctx context.Context) (component.Permissions, error) {
	s := c.scope
	declared, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	needs := slices.Clone(c.definition.Permissions)
	if !s.options.withoutRecord {
		needs = append(needs, s.permission(s.recordConfig().Ref(), permissions.Own))
	}
	for _, ref := range s.reader.readFor(readByUser) {
		needs = append(needs, s.permission(ref, permissions.Read))
	}

	add := func(obj client.Object, policy *Policy, access permissions.Access) error {
		ref, err := s.resolve(obj)
		if err != nil && !object.IsKindNotServed(err) {
			return ref.Wrap(err)
		}
		if policy.Replace {
			needs = append(needs, permissions.ToReplace(ref)...)
		}
		if policy.RestartOnConfigChange {
			needs = append(needs, permissions.ToReadConfig(ref)...)
		}
		implied, err := permissions.Implied(ref, obj, s.declares)
		needs = append(append(needs, s.permission(ref, access)), implied...)
		return ref.Wrap(err)
	}
	for _, d := range declared.objects {
		if err := add(d.Object, &d.Policy, permissions.Own); err != nil {
			return nil, err
		}
	}
	for _, workload := range c.definition.Workloads {
		if err := add(workload, &c.definition.WorkloadPolicy, permissions.Inject); err != nil {
			return nil, err
		}
	}
	if c.awaited != nil {
		ref, err := s.resolve(c.awaited)
		if err != nil && !object.IsKindNotServed(err) {
			return nil, ref.Wrap(err)
		}
		needs = append(append(needs, s.permission(ref, permissions.Read)), permissions.ToDiagnose(ref)...)
	}
	return needs, nil
}

func (s *Scope) permission(ref object.Ref, access permissions.Access) component.Permission {
	return access.On(ref, s.cluster.resolver.Resource(ref.GroupVersionKind).Resource)
}

func (s *Scope) declares(id object.ID) bool {
	return slices.ContainsFunc(s.registry.all(), func(c *Component) bool { return c.declares(id) })
}
