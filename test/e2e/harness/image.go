package harness

import (
	"debug/elf"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/rand"
)

// LoadImage gives the node the directory rootfs as an image, with no entrypoint and root as its user.
// Avoid the tag "latest", which the kubelet would try to pull.
func (c *Cluster) LoadImage(t testing.TB, name, rootfs string) {
	t.Helper()
	loader := os.Getenv("E2E_LOAD_IMAGE")
	require.NotEmpty(t, loader, "E2E_LOAD_IMAGE must name a program that loads images: see docs/e2e.md")
	out, err := exec.CommandContext(t.Context(), loader, name, rootfs).CombinedOutput()
	require.NoError(t, err, "load image %s: %s", name, out)
}

// Image loads an image made by [RootFS] and returns its name, which is new each time.
func (c *Cluster) Image(t testing.TB, programs ...string) string {
	t.Helper()
	name := "localhost/e2e:" + rand.String(10)
	c.LoadImage(t, name, RootFS(t, programs...))
	return name
}

// RootFS returns a directory that has an empty /tmp and, in /bin, programs of this machine, with the
// libraries that they need. A program is a path, or a name on the PATH.
func RootFS(t testing.TB, programs ...string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "rootfs")
	require.NoError(t, os.MkdirAll(filepath.Join(root, "tmp"), 0o755))
	require.NoError(t, os.Chmod(filepath.Join(root, "tmp"), os.ModeSticky|0o777))
	for _, program := range programs {
		path, err := exec.LookPath(program)
		require.NoError(t, err)
		install(t, path, filepath.Join(root, "bin", filepath.Base(program)))
		for _, library := range libraries(t, path) {
			// A library that the program finds beside its own directory must lie beside /bin.
			_, beside, isRelative := strings.Cut(library, "/bin/../")
			if !isRelative {
				beside = library
			}
			install(t, library, filepath.Join(root, beside))
		}
	}
	return root
}

var libraryPath = regexp.MustCompile(`=> (/\S+)`)

// libraries includes the loader, which some programs need although they link nothing.
func libraries(t testing.TB, program string) []string {
	t.Helper()
	file, err := elf.Open(program)
	require.NoError(t, err, "%s must be a Linux binary", program)
	defer file.Close()
	loader := file.Section(".interp")
	if loader == nil {
		return nil
	}
	name, err := loader.Data()
	require.NoError(t, err)
	paths := []string{strings.TrimRight(string(name), "\x00")}

	// Some versions fail on a program that links nothing. A library that is really missing stops the container, by name.
	out, _ := exec.CommandContext(t.Context(), "ldd", program).Output()
	for _, match := range libraryPath.FindAllStringSubmatch(string(out), -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// Copy puts a file of this machine at a path in a directory made by [RootFS].
func Copy(t testing.TB, file, root, path string) {
	t.Helper()
	install(t, file, filepath.Join(root, path))
}

func install(t testing.TB, from, to string) {
	t.Helper()
	source, err := os.Open(from)
	require.NoError(t, err)
	defer source.Close()
	require.NoError(t, os.MkdirAll(filepath.Dir(to), 0o755))
	target, err := os.OpenFile(to, os.O_CREATE|os.O_TRUNC|os.O_WRONLY, 0o755)
	require.NoError(t, err)
	_, err = io.Copy(target, source)
	require.NoError(t, err)
	require.NoError(t, target.Close())
}

// Build compiles the main package in dir, within the module that dir belongs to, and returns the binary's
// path. The binary is named as the directory.
func Build(t testing.TB, dir string) string {
	t.Helper()
	dir, err := filepath.Abs(dir)
	require.NoError(t, err)
	binary := filepath.Join(t.TempDir(), filepath.Base(dir))
	out, err := exec.CommandContext(t.Context(), "go", "build", "-C", dir, "-ldflags=-s", "-o", binary, ".").CombinedOutput()
	require.NoError(t, err, "build %s: %s", dir, out)
	return binary
}
