package oci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/manifest"
)

// credentialsFor returns the pull secrets' entries for a repository: by secret, and in each the longest key first.
func credentialsFor(repository name.Repository, pullSecrets [][]byte) ([]authn.Authenticator, error) {
	var credentials []authn.Authenticator
	for i, content := range pullSecrets {
		var config struct {
			Auths map[string]authn.AuthConfig `json:"auths"`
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
			if covers(key, repository) {
				credentials = append(credentials, authn.FromConfig(config.Auths[key]))
			}
		}
	}
	return credentials, nil
}

// covers reports whether a key such as "https://host/v2/", "*.example.com" or "host/team" is for repository.
func covers(key string, repository name.Repository) bool {
	key = strings.TrimPrefix(strings.TrimPrefix(key, "https://"), "http://")
	host, folder, _ := strings.Cut(strings.TrimSuffix(key, "/"), "/")
	if host == "docker.io" {
		host = name.DefaultRegistry
	}
	if api, rest, _ := strings.Cut(folder, "/"); api == "v1" || api == "v2" {
		folder = rest
	}
	// With slashes for dots and the port's colon, a star stands for one label of the host.
	labels := strings.NewReplacer(".", "/", ":", "/")
	sameHost, _ := path.Match(labels.Replace(host), labels.Replace(repository.RegistryStr()))
	_, inside := within("/"+repository.RepositoryStr(), "/"+folder)
	return inside && (sameHost || host == repository.RegistryStr())
}
