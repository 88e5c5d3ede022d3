package helm

import (
	"cmp"
	"context"
	"slices"

	"github.com/deploykit/deploykit/internal/engine/scope"
)

// defaultKubeVersion is client-go's, for a cluster that cannot be asked.
const defaultKubeVersion = "v1.37.0"

// discover returns the server's version, and each group/version and group/version/Kind that it serves. It costs a few
// requests each time.
func discover(ctx context.Context, s *scope.Scope) (version string, apiVersions []string, err error) {
	if err := ctx.Err(); err != nil {
		return "", nil, err
	}
	version, groups, err := s.Cluster().Connection.Describe()
	for _, group := range groups {
		apiVersions = append(apiVersions, group.GroupVersion)
		for _, resource := range group.APIResources {
			apiVersions = append(apiVersions, group.GroupVersion+"/"+resource.Kind)
		}
	}
	return cmp.Or(version, defaultKubeVersion), slices.Compact(slices.Sorted(slices.Values(apiVersions))), err
}
