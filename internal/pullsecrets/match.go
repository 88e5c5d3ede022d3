package pullsecrets

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/manifest"
)

// Match returns the entries that are for a repository, each decoded as an Entry: by configuration, and in each the
// longest key first. The registry is a host with an optional port.
func Match[Entry any](configs [][]byte, registry, repository string) ([]Entry, error) {
	var entries []Entry
	for i, content := range configs {
		var config struct {
			Auths map[string]Entry `json:"auths"`
		}
		content, err := manifest.JSON("pull secret", content)
		if err == nil {
			err = json.Unmarshal(content, &config)
		}
		if err == nil && config.Auths == nil {
			err = json.Unmarshal(content, &config.Auths) // .dockercfg
		}
		if err != nil {
			// The decoder's message could quote a password.
			return nil, component.Invalid(fmt.Sprintf("PullSecrets[%d]", i), "not a Docker configuration")
		}
		for _, key := range slices.SortedFunc(maps.Keys(config.Auths), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }) {
			if covers(key, registry, repository) {
				entries = append(entries, config.Auths[key])
			}
		}
	}
	return entries, nil
}

// covers reports whether a key such as "https://host/v2/", "*.example.com" or "host/team" is for the repository.
func covers(key, registry, repository string) bool {
	key = strings.TrimPrefix(strings.TrimPrefix(key, "https://"), "http://")
	host, folder, _ := strings.Cut(strings.TrimSuffix(key, "/"), "/")
	host, registry = canonicalHost(host), canonicalHost(registry)
	if api, rest, _ := strings.Cut(folder, "/"); api == "v1" || api == "v2" {
		folder = rest
	}
	// With slashes for dots and the port's colon, a star stands for one label of the host.
	labels := strings.NewReplacer(".", "/", ":", "/")
	sameHost, _ := path.Match(labels.Replace(host), labels.Replace(registry))
	isInside := folder == "" || strings.HasPrefix(repository+"/", strings.TrimSuffix(folder, "/")+"/")
	return isInside && (sameHost || host == registry)
}

// canonicalHost gives Docker Hub one name. "docker login" stores another than the one that charts are pulled from.
func canonicalHost(host string) string {
	if host == "docker.io" || host == "registry-1.docker.io" {
		return "index.docker.io"
	}
	return host
}
