package targets

import (
	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/engine/pool"
)

// Permissions implements [scope.Link].
func (l *link) Permissions() (needs component.Permissions) {
	only := func(name string, p component.Permission) component.Permission {
		p.ResourceNames = []string{name}
		return p
	}
	if !l.root.Settings().WithoutRecord {
		needs = append(needs, permissions.Own.On(l.root.Record().Config().Ref(), "configmaps"))
	}
	if name := l.entry.KubeconfigSecret; name != "" {
		needs = append(needs, permissions.Read.On(l.secretRef(name), "secrets"))
	}
	if l.entry.IsRemote() && !l.pool.HasHubName() {
		needs = append(needs, only(pool.SystemNamespace.Name, component.Allow("", "", "namespaces", "get")))
	}
	if !l.entry.IsRemote() && l.entry.ServiceAccount != "" {
		needs = append(needs, only(l.entry.ServiceAccount, component.Allow(l.scope.Key().Namespace, "", "serviceaccounts", "impersonate")))
	}
	return needs
}
