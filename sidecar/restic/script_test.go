package restic_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/deploykit/deploykit/internal/tests/fixture"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

// machine runs containers' commands with real restic. Each test has a directory in place of /run/restic.
type machine struct {
	*testing.T
	programs, root string
	// origin is the directory that has been backed up.
	origin string
}

type files = map[string]string

var original = files{"a": "1", ".hidden": "2", "dir/$(b) c": "3"}

// newMachine has a snapshot of the original files, and a newer one of a dump, both of the host "web".
func newMachine(t *testing.T) *machine {
	t.Helper()
	find := exec.CommandContext(t.Context(), "../../hack/restic.sh")
	program, err := find.Output()
	if find.ProcessState.ExitCode() == 3 {
		t.Skip("needs restic, or micromamba to fetch it")
	}
	require.NoError(t, err, "fetch restic")
	m := &machine{T: t, programs: filepath.Dir(string(program)), root: t.TempDir(), origin: filepath.Join(t.TempDir(), "it's $(here)")}
	m.write(m.origin, original)
	m.write(m.origin, files{".restic-fill": "filled elsewhere", ".restic-restore.once": "another request"})
	m.restic("init")
	m.restic("backup", "--host=web", "--tag=first", m.origin)
	m.restic("backup", "--host=web", "--stdin-from-command", "echo", "dump")
	return m
}

// fork returns a machine with a copy of the repository, and an empty volume.
func (m *machine) fork(t *testing.T) *machine {
	t.Parallel()
	other := &machine{T: t, programs: m.programs, root: t.TempDir(), origin: m.origin}
	require.NoError(t, os.CopyFS(other.root+"/repository", os.DirFS(m.root+"/repository")))
	return other
}

func (m *machine) volume() string { return m.root + "/volume" }

func (m *machine) write(directory string, content files) {
	for name, text := range content {
		require.NoError(m, os.MkdirAll(filepath.Dir(filepath.Join(directory, name)), 0o700))
		require.NoError(m, os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600))
	}
}

// read leaves out the markers.
func (m *machine) read(directory string) files {
	found := files{}
	require.NoError(m, fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, ".restic-") {
			text, _ := os.ReadFile(filepath.Join(directory, name))
			found[name] = string(text)
		}
		return err
	}))
	return found
}

func (m *machine) restic(args ...string) {
	m.Helper()
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "$", "$$")
	}
	m.expect(0, "", podOf(m.T, restic.Job{Container: onClaim(args...)}).Spec.Containers[0])
}

var reference = regexp.MustCompile(`\$\$|\$\([A-Z_]+\)`)

// expect runs the container as the kubelet would.
func (m *machine) expect(code int, says string, c corev1.Container) {
	m.Helper()
	known := map[string]string{}
	expand := func(text string) string {
		return reference.ReplaceAllStringFunc(strings.ReplaceAll(text, "/run/restic", m.root), func(found string) string {
			if value, isKnown := known[found]; isKnown {
				return value
			}
			return strings.Replace(found, "$$", "$", 1)
		})
	}
	env := []string{"PATH=" + m.programs + ":" + os.Getenv("PATH")}
	for _, v := range c.Env {
		if known["$("+v.Name+")"] = expand(v.Value); v.ValueFrom != nil {
			known["$("+v.Name+")"] = "0"
		}
		env = append(env, v.Name+"="+known["$("+v.Name+")"])
	}
	var words []string
	for _, word := range slices.Concat(c.Command, c.Args) {
		words = append(words, expand(word))
	}
	require.NoError(m, os.MkdirAll(m.root+"/scratch", 0o700))
	command := exec.CommandContext(m.Context(), "env", words...)
	command.Env = env
	out, _ := command.CombinedOutput()
	require.Equal(m, code, command.ProcessState.ExitCode(), "%s", out)
	assert.Contains(m, string(out), says)
}

func (m *machine) source() restic.Source {
	s := restic.Source{Container: onClaim(), Host: "web", Directory: m.origin}
	s.SecurityContext = sidecar.Restricted()
	return s
}

func (m *machine) job(s restic.Source) corev1.Container {
	pod, err := s.Pod("data")
	require.NoError(m, err)
	return pod.Spec.Containers[0]
}

func (m *machine) initContainer(s restic.Source) corev1.Container {
	pod := &fixture.DeploymentOn("data", "web").Spec.Template.Spec
	require.NoError(m, s.AddTo("web", pod, "data"))
	return pod.InitContainers[0]
}

func (m *machine) damage(folder string) {
	require.NoError(m, filepath.WalkDir(m.root+"/repository/SHOP-web/"+folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return os.WriteFile(name, []byte(strings.Repeat("damaged", 99)), 0o600)
	}))
}

func TestWithRealRestic(t *testing.T) {
	t.Parallel()
	base := newMachine(t)
	for name, test := range map[string]func(*machine){
		"a new volume is filled once, and then needs no repository": func(m *machine) {
			m.write(m.volume(), files{"lost+found/x": "", ".restic-fill.partial/leftover": "of an attempt that was killed"})
			fill := m.initContainer(m.source())
			m.expect(0, "", fill)
			require.NoError(m, os.RemoveAll(m.volume()+"/lost+found"))
			assert.Equal(m, original, m.read(m.volume()))

			for _, name := range []string{"volume/a", "volume/.hidden", "volume/dir", "repository"} {
				require.NoError(m, os.RemoveAll(filepath.Join(m.root, name)))
			}
			m.expect(0, "", fill)
			assert.Empty(m, m.read(m.volume()))
		},
		"a backup of the volume from before it was filled is passed over": func(m *machine) {
			lost := m.root + "/lost"
			s := m.source()
			s.Directory, s.Host = lost, "db"
			m.write(lost, original)
			m.restic("backup", "--host=db", lost)
			require.NoError(m, os.RemoveAll(lost))
			m.write(lost, files{".restic-fill.partial/a": "half"})
			require.NoError(m, os.MkdirAll(lost+"/dir/empty", 0o700))
			m.restic("backup", "--host=db", "--tag=unfilled", lost)

			tagged := s
			tagged.Tag = "unfilled"
			m.expect(restic.ExitNoSnapshot, "that has files", m.job(tagged))
			m.write(m.volume(), files{".snapshot/hourly": ""})
			require.NoError(m, os.Mkdir(m.volume()+"/dir", 0o700))
			m.expect(0, "", m.initContainer(s))
			require.NoError(m, os.RemoveAll(m.volume()+"/.snapshot"))
			assert.Equal(m, original, m.read(m.volume()))
		},
		"a migration carries a volume as it is, also one whose fill has not ended": func(m *machine) {
			carry := func(id string, content files) {
				via, transfer := restic.Carrier(m.source().Container), kube.Transfer{ID: id, Claim: "data"}
				pod, err := via.RestorePod(transfer)
				require.NoError(m, err)
				m.write(m.root+"/"+id, content)
				m.restic("backup", "--host=migration-data", "--tag=migration-"+id, m.root+"/"+id)
				pod.Containers[0].Command[slices.Index(pod.Containers[0].Command, "/data")] = m.root + "/" + id
				m.expect(0, "", pod.Containers[0])
			}
			carry("begun", files{".restic-fill.partial/a": "half"})
			assert.NoFileExists(m, m.volume()+"/.restic-fill")
			carry("moving", files{"a": "1", ".restic-fill.complete/b": "2"})
			assert.Equal(m, files{"a": "1", "b": "2"}, m.read(m.volume()))
		},
		"a directory that no snapshot has is an error, even if an empty volume is allowed": func(m *machine) {
			s := m.source()
			s.Directory, s.AllowEmpty = "/mistyped", true
			m.expect(1, "has the directory /mistyped", m.job(s))
		},
		"a fill that was killed among its last moves goes on": func(m *machine) {
			m.write(m.volume(), files{"a": "1", ".restic-fill.complete/b": "2"})
			m.expect(0, "", m.job(m.source()))
			assert.Equal(m, files{"a": "1", "b": "2"}, m.read(m.volume()))
			assert.NoDirExists(m, m.volume()+"/.restic-fill.complete")
		},
		"a volume with files is never written to": func(m *machine) {
			m.write(m.volume(), files{"a": "newer"})
			m.expect(restic.ExitVolumeNotEmpty, "it has a", m.job(m.source()))
			m.expect(0, "", m.initContainer(m.source()))
			assert.Equal(m, files{"a": "newer"}, m.read(m.volume()))
		},
		"a tag picks its snapshot, and its Job may run again": func(m *machine) {
			s := m.source()
			s.Tag = "first"
			m.expect(0, "", m.job(s))
			m.expect(0, "", m.job(s))
			assert.Equal(m, original, m.read(m.volume()))
			s.Tag = "second"
			m.expect(restic.ExitVolumeNotEmpty, "", m.job(s))
		},
		"no snapshot gives an empty volume only if that is allowed": func(m *machine) {
			s, byID := m.source(), m.source()
			s.Host, byID.Snapshot = "other", "0123456789abcdef"
			m.expect(restic.ExitNoSnapshot, "there is no snapshot 0123456789abcdef", m.job(byID))
			m.expect(restic.ExitNoSnapshot, "there is no snapshot of host other", m.job(s))
			s.AllowEmpty, s.Repository.Path = true, "mistyped"
			m.expect(restic.ExitRepositoryUnreadable, "the repository cannot be read", m.job(s))
			s.AllowNoRepository = true
			m.expect(0, "", m.job(s))
			assert.Empty(m, m.read(m.volume()))
		},
		"a damaged repository is never taken for an empty one": func(m *machine) {
			s := m.source()
			s.AllowEmpty, s.AllowNoRepository = true, true
			m.write(m.root+"/repository/SHOP-web/snapshots", files{strings.Repeat("f", 64): "the newest, damaged"})
			m.expect(restic.ExitRepositoryUnreadable, "a snapshot is damaged", m.job(s))
			m.damage("keys")
			m.expect(restic.ExitRepositoryUnreadable, "the repository cannot be read", m.job(s))
			assert.NoFileExists(m, m.volume()+"/.restic-fill")
		},
		"a request restores once": func(m *machine) {
			target := m.root + "/application"
			m.write(target, original)
			m.write(target, files{".restic-restore.once": "another request"})
			m.restic("backup", "--host=web", target)
			restore := func(key string) corev1.Container {
				pod := &fixture.Deployment("", "web").Spec.Template
				pod.Spec.Containers[0].VolumeMounts[0].MountPath = target
				r := restic.Restore{Container: onClaim("--delete"), Snapshot: "latest", RunKey: key, Paths: []string{target}}
				require.NoError(m, r.Ensure(m.Context(), sidecar.Workload{}, pod))
				return pod.Spec.InitContainers[0]
			}
			m.write(target, files{"a": "broken"})
			m.expect(0, "", restore(""))
			assert.Equal(m, original, m.read(target))
			m.write(target, files{"a": "later"})
			m.expect(0, "", restore(""))
			assert.Equal(m, "later", m.read(target)["a"])
			m.expect(0, "", restore("again"))
			assert.Equal(m, original, m.read(target))
		},
	} {
		t.Run(name, func(t *testing.T) { test(base.fork(t)) })
	}
}
