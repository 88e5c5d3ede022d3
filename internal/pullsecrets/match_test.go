package pullsecrets

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAKeyCoversOnlyItsOwnHostAndFolder(t *testing.T) {
	for _, c := range []struct {
		key, registry, repository string
		want                      bool
	}{
		{"example.com", "example.com", "team/shop", true},
		{"https://example.com/v2/", "example.com", "team/shop", true},
		{"example.com/team", "example.com", "team/shop", true},
		{"example.com/team/shop", "example.com", "team/shop", true},
		{"*.example.com", "eu.example.com", "shop", true},
		{"[::1]:5000", "[::1]:5000", "shop", true},
		{"https://index.docker.io/v1/", "registry-1.docker.io", "team/shop", true},
		{"docker.io", "index.docker.io", "team/shop", true},
		{"example.com/team", "example.com", "teams/shop", false},
		{"example.com", "example.com:5000", "shop", false},
		{"example.com", "example.com.example.org", "shop", false},
		{"*.example.com", "a.eu.example.com", "shop", false},
	} {
		assert.Equal(t, c.want, covers(c.key, c.registry, c.repository), "%+v", c)
	}
}
