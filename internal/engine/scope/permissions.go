package scope

import (
	"context"
	"slices"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/declared"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/engine/reads"
	"github.com/deploykit/deploykit/internal/runstate"
)

// Permissions lists the rules that the component needs, and those for what its scope has read so far.
func (c *Component) Permissions(ctx context.Context) (component.Permissions, error) {
	needs, err := neededBy(runstate.ForPermissions(ctx), c)
	needs = slices.Concat(AsIdentityOf(c.scope, needs), c.foreignPermissions)
	if link := c.scope.link; link != nil {
		needs = append(needs, link.Permissions()...)
	}
	return needs, c.Call().Named(c.scope.CleanError(ctx, err))
}

// AddPermissions is for what a component needs through another scope, which has named the target. Call it before the first verb.
func AddPermissions(c *Component, needs component.Permissions) { c.foreignPermissions = needs }

// AsIdentityOf returns the permissions as those of a target, if the scope has an identity of its own.
func AsIdentityOf(s *Scope, needs component.Permissions) component.Permissions {
	if s.link == nil || !s.link.Target().IsRemote() && s.link.Target().ServiceAccount == "" {
		return needs
	}
	needs = slices.Clone(needs)
	for i := range needs {
		needs[i].Target = s.key.Target.Name
	}
	return needs
}

func neededBy(ctx context.Context, c *Component) (component.Permissions, error) {
	s := c.scope
	if s.link != nil {
		if err := s.record.open(ctx); err != nil {
			return nil, err
		}
	}
	known, err := c.objects.Load(ctx)
	if err != nil {
		return nil, err
	}
	needs := slices.Clone(c.definition.Permissions)
	if !s.settings.WithoutRecord {
		needs = append(needs, permission(s, s.record.Config().Ref(), permissions.Own))
	}
	for _, ref := range s.reader.ReadFor(reads.ByUser) {
		needs = append(needs, permission(s, ref, permissions.Read))
	}
	for i, d := range slices.Concat(known.Objects, c.definition.Workloads) {
		access := permissions.Own
		if i >= len(known.Objects) {
			access = permissions.Inject
		}
		more, err := neededFor(s, &d, access)
		if needs = append(needs, more...); err != nil {
			return nil, err
		}
	}
	if c.definition.Awaited != nil {
		ref, err := s.reader.Resolve(c.definition.Awaited)
		if err != nil && !object.IsKindNotServed(err) {
			return nil, ref.Wrap(err)
		}
		needs = append(append(needs, permission(s, ref, permissions.Read)), permissions.ToDiagnose(ref)...)
	}
	return needs, nil
}

func neededFor(s *Scope, d *declared.Desired, access permissions.Access) (needs component.Permissions, err error) {
	ref, err := s.reader.Resolve(d.Content)
	if err != nil && !object.IsKindNotServed(err) {
		return nil, ref.Wrap(err)
	}
	if slices.Contains(access, "delete") && !d.At(ref).Policy.Keep {
		needs = slices.Concat(needs, permissions.ToFindUsers(ref), permissions.ToMarkClaims(ref, d.Content))
		if !d.DeletesData() {
			needs = append(needs, permissions.ToFindData(ref)...)
		}
	}
	if slices.Contains(access, "delete") {
		needs = append(needs, permissions.ToStop(ref, d.Content)...)
	}
	if d.RestartOnConfigChange {
		needs = append(needs, permissions.ToReadConfig(ref)...)
	}
	implied, err := permissions.Implied(ref, d.Content, func(id object.ID) bool {
		return slices.ContainsFunc(s.Components(), func(c *Component) bool { return c.objects.Has(id) })
	})
	return append(append(needs, permission(s, ref, access)), implied...), ref.Wrap(err)
}

func permission(s *Scope, ref object.Ref, access permissions.Access) component.Permission {
	return access.On(ref, s.Cluster().Resolver.Resource(ref.GroupVersionKind).Resource)
}
