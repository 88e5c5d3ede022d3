package docs_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../.."

var (
	snippet = regexp.MustCompile("(?s)(?:<!-- from (\\S+) -->\n)?```go\n(.*?)```")
	link    = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/operators/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		require.NoError(t, err)
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			texts[path] = read(t, path)
		}
	}
	return texts
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func words(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestEveryGoSnippetIsPartOfACompiledFile(t *testing.T) {
	for path, text := range pages(t) {
		for _, match := range snippet.FindAllStringSubmatch(text, -1) {
			source, code := match[1], match[2]
			if filepath.Base(path) == "tutorial.md" {
				continue // hack/tutorial.sh compiles and runs these.
			}
			if assert.NotEmpty(t, source, "%s has a snippet without <!-- from file --> above it:\n%s", path, code) {
				found := strings.Contains(words(read(t, filepath.Join(root, source))), words(code))
				assert.True(t, found, "%s has a snippet that is not in %s:\n%s", path, source, code)
			}
		}
	}
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for path, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(snippet.ReplaceAllString(text, ""), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), match[1]))
			assert.NoError(t, err, path)
		}
	}
}
