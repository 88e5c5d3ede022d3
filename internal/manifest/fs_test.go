package manifest_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/internal/manifest"
)

func named(name string) []byte {
	return fmt.Appendf(nil, "{apiVersion: v1, kind: Thing, metadata: {name: %s}}", name)
}

// folder makes files from "path=object" and symbolic links from "path->target".
func folder(t *testing.T, entries ...string) string {
	t.Helper()
	root := t.TempDir()
	for _, entry := range entries {
		name, target, isLink := strings.Cut(entry, "->")
		name, object, _ := strings.Cut(name, "=")
		name = filepath.Join(root, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if isLink {
			require.NoError(t, os.Symlink(target, name))
		} else {
			require.NoError(t, os.WriteFile(name, named(object), 0o644))
		}
	}
	return root
}

func TestSymbolicLinksAreFollowed(t *testing.T) {
	elsewhere := folder(t, "x.yaml=x")
	for _, c := range []struct {
		reason        string
		entries, want []string
	}{
		{"a mounted volume, with its former content still there", []string{
			"..2026_01_01_00_00_00.1/a.yaml=old", "..2026_01_02_00_00_00.2/a.yaml=a", "..2026_01_02_00_00_00.2/db/b.yaml=b",
			"..data->..2026_01_02_00_00_00.2", "a.yaml->..data/a.yaml", "db->..data/db",
		}, []string{"a", "b"}},
		{"a folder that only looks like the kubelet's", []string{"..more/a.yaml=a"}, []string{"a"}},
		{"a folder elsewhere", []string{"a.yaml=a", "more->" + elsewhere}, []string{"a", "x"}},
		{"a folder with a file's name", []string{"more.yaml->" + elsewhere}, []string{"x"}},
		{"links that lead back", []string{"a/a.yaml=a", "a/up->..", "a/b->../b", "b/b.yaml=b", "b/a->../a"}, []string{"a", "b"}},
		{"a file and a folder that are reached twice", []string{"v1/a.yaml=a", "current->v1", "main.yaml->v1/a.yaml"}, []string{"a"}},
		{"an empty folder", nil, nil},
	} {
		t.Run(c.reason, func(t *testing.T) {
			found, err := manifest.ParseFS(os.DirFS(folder(t, c.entries...)))
			require.NoError(t, err)
			var names []string
			for _, obj := range found.Objects {
				names = append(names, obj.GetName())
			}
			assert.Equal(t, c.want, names)
		})
	}
}

func TestALinkThatCannotBeFollowedIsAnError(t *testing.T) {
	for _, link := range []string{"db->absent", "db.yaml->absent.yaml", "db->db"} {
		_, err := manifest.ParseFS(os.DirFS(folder(t, "a.yaml=a", link)))
		name, _, _ := strings.Cut(link, "->")
		assert.ErrorContains(t, err, name+": the symbolic link cannot be followed")
	}
	_, err := manifest.ParseFS(fstest.MapFS{"a/a.yaml": {Data: named("a")}, "a/back": {Data: []byte("../a"), Mode: fs.ModeSymlink}})
	requireTerminal(t, err, "symbolic links form a loop")
	_, err = manifest.ParseFS(fstest.MapFS{"pipe.yaml": {Mode: fs.ModeNamedPipe}})
	requireTerminal(t, err, "pipe.yaml: not a regular file")
}

// updatedVolume is a mounted volume that the kubelet updates when b.yaml is opened.
type updatedVolume struct{ fstest.MapFS }

func (v updatedVolume) Open(name string) (fs.File, error) {
	if name == "b.yaml" {
		v.MapFS["..data"].Data = []byte("..2026_02")
	}
	return v.MapFS.Open(name)
}

func TestAVolumeThatIsUpdatedWhileItIsReadIsReadAgain(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	volume := updatedVolume{fstest.MapFS{
		"..2026_01/a.yaml": {}, "..2026_01/b.yaml": {Data: named("moves")},
		"..2026_02/a.yaml": {Data: named("moves")}, "..2026_02/b.yaml": {},
		"..data": link("..2026_01"), "a.yaml": link("..data/a.yaml"), "b.yaml": link("..data/b.yaml"),
	}}
	_, err := manifest.ParseFS(volume)
	require.ErrorContains(t, err, "updated while it was read")
	found, err := manifest.ParseFS(volume)
	require.NoError(t, err)
	assert.Len(t, found.Objects, 1)
}

func TestAFolderWhoseFilesAreAllPassedOverIsRefused(t *testing.T) {
	fsys := fstest.MapFS{"a/db.yaml.tmpl": {Data: named("db")}}
	for i := range 6 {
		fsys[fmt.Sprint("notes", i)] = &fstest.MapFile{}
	}
	_, err := manifest.ParseFS(fsys)
	requireTerminal(t, err, "passed over (a/db.yaml.tmpl, notes0, notes1, notes2, notes3 and 2 more)")

	fsys["none.yaml"] = &fstest.MapFile{}
	found, err := manifest.ParseFS(fsys)
	require.NoError(t, err)
	assert.Equal(t, manifest.Folder{EmptyFile: "none.yaml"}, found)
}
