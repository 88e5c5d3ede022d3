package render

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

//go:embed testdata
var embedded embed.FS

// isReadOnce reports whether a second call has the very files of the first.
func isReadOnce(t *testing.T, fsys fs.FS) (Source, bool) {
	t.Helper()
	first, err := FromFS(fsys)
	require.NoError(t, err)
	second, err := FromFS(fsys)
	require.NoError(t, err)
	return second, first.files[0] == second.files[0]
}

func TestAnEmbeddedFolderIsReadOnceUnlessItIsWrapped(t *testing.T) {
	digests := map[string]bool{}
	for _, name := range []string{"testdata/one", "testdata/two"} {
		sub, err := fs.Sub(embedded, name)
		require.NoError(t, err)
		source, isOnce := isReadOnce(t, sub)
		assert.True(t, isOnce)
		digests[source.Digest] = true

		wrapped, err := fs.Sub(struct{ fs.FS }{embedded}, name)
		require.NoError(t, err)
		_, isOnce = isReadOnce(t, wrapped)
		assert.False(t, isOnce)
	}
	assert.Len(t, digests, 2)
}

func TestAFolderOnDiskIsReadAgainAfterAnyChange(t *testing.T) {
	write := func(path, text string) error { return os.WriteFile(path, []byte(text), 0o600) }
	for name, change := range map[string]func(dir string) error{
		"an edit that keeps the size and the time": func(dir string) error {
			path := filepath.Join(dir, "templates/a.yaml")
			info, err := os.Stat(path)
			require.NoError(t, err)
			require.NoError(t, write(path, "a: 2"))
			return os.Chtimes(path, info.ModTime(), info.ModTime())
		},
		"a new file":     func(dir string) error { return write(filepath.Join(dir, "templates/b.yaml"), "b: 1") },
		"a removed file": func(dir string) error { return os.Remove(filepath.Join(dir, "templates/a.yaml")) },
		"another rule":   func(dir string) error { return write(filepath.Join(dir, ".helmignore"), ".helmignore\na.yaml") },
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, fstest.MapFS{
				"Chart.yaml": {Data: []byte("name: shop")}, "templates/a.yaml": {Data: []byte("a: 1")}, ".helmignore": {Data: []byte(".helmignore")},
			}))
			awaitNextTick(t)
			written := time.Now()
			synctest.Test(t, func(t *testing.T) {
				time.Sleep(time.Until(written) - time.Minute)
				_, isOnce := isReadOnce(t, os.DirFS(dir))
				require.False(t, isOnce, "a further change may come within the same tick")

				time.Sleep(time.Hour)
				before, isOnce := isReadOnce(t, os.DirFS(dir))
				require.True(t, isOnce)
				require.NoError(t, change(dir))
				after, err := FromFS(os.DirFS(dir))
				require.NoError(t, err)
				assert.NotEqual(t, before.Digest, after.Digest)
			})
		})
	}
}

// awaitNextTick returns once the file system's clock has moved on.
func awaitNextTick(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	first, _ := versionOf(os.DirFS(dir), ".")
	for now := first; now == first; now, _ = versionOf(os.DirFS(dir), ".") {
		require.NoError(t, os.Chmod(dir, 0o700))
	}
}
