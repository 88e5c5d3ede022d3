package resticexec_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/deploykit/deploykit/sidecar/restic/resticexec"
)

// lab is real restic on a new repository, and a directory with one file.
type lab struct {
	*testing.T
	resticexec.Runner
	repository, data string
}

func newLab(t *testing.T) *lab {
	t.Helper()
	find := exec.CommandContext(t.Context(), "../../../hack/restic.sh")
	program, err := find.Output()
	if find.ProcessState.ExitCode() == 3 {
		t.Skip("needs restic, or micromamba to fetch it")
	}
	require.NoError(t, err, "fetch restic")
	l := &lab{T: t, repository: filepath.Join(t.TempDir(), "repository"), data: filepath.Join(t.TempDir(), "$(my) files; 'all'")}
	l.Program = strings.TrimSpace(string(program))
	t.Setenv("RESTIC_REPOSITORY", l.repository)
	t.Setenv("RESTIC_HOST", "")
	t.Setenv("RESTIC_CACHE_DIR", t.TempDir())
	t.Setenv("RESTIC_PASSWORD", "the password")
	require.NoError(t, os.Mkdir(l.data, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(l.data, "file"), []byte("content"), 0o600))
	require.NoError(t, l.Init(t.Context()))
	return l
}

func (l *lab) files() resticexec.Backup {
	return resticexec.Backup{Host: "web", Paths: []string{l.data}}
}

func (l *lab) output(args ...string) string {
	l.Helper()
	var out bytes.Buffer
	require.NoError(l, l.Runner.Run(l.Context(), &out, args...))
	return out.String()
}

func (l *lab) snapshots() (ids []string) {
	l.Helper()
	var snapshots []struct{ ID string }
	require.NoError(l, json.Unmarshal([]byte(l.output("snapshots", "--json")), &snapshots))
	for _, snapshot := range snapshots {
		ids = append(ids, snapshot.ID)
	}
	return ids
}

// stuckPrune returns a process that holds the exclusive lock, since nobody reads its output.
func (l *lab) stuckPrune() *exec.Cmd {
	l.Helper()
	reader, writer, err := os.Pipe()
	require.NoError(l, err)
	l.Cleanup(func() { _ = reader.Close() })
	require.NoError(l, writer.SetWriteDeadline(time.Now().Add(100*time.Millisecond)))
	_, err = writer.Write(make([]byte, 1<<22))
	require.ErrorIs(l, err, os.ErrDeadlineExceeded, "the pipe is full")

	prune := exec.CommandContext(l.Context(), l.Program, "prune")
	prune.Stdout = writer
	require.NoError(l, prune.Start())
	require.NoError(l, writer.Close())
	require.Eventually(l, func() bool {
		locks, _ := filepath.Glob(filepath.Join(l.repository, "locks", strings.Repeat("?", 64)))
		return len(locks) > 0
	}, time.Minute, time.Millisecond)
	return prune
}

func TestInitCanBeRepeatedAndNamesAWrongPassword(t *testing.T) {
	l := newLab(t)
	require.NoError(t, l.Init(t.Context()))
	t.Setenv("RESTIC_PASSWORD", "another")
	assert.ErrorIs(t, l.Init(t.Context()), resticexec.WrongPassword)
	t.Setenv("RESTIC_REPOSITORY", filepath.Join(t.TempDir(), "absent"))
	assert.ErrorIs(t, l.Runner.Run(t.Context(), io.Discard, "snapshots"), resticexec.NoRepository)
}

func TestLiveLockIsRespectedAndThatOfAKilledPruneIsRemoved(t *testing.T) {
	l := newLab(t)
	prune := l.stuckPrune()
	impatient := resticexec.Runner{Program: l.Program, LockWait: time.Millisecond}
	_, err := impatient.Backup(t.Context(), l.files())
	require.ErrorIs(t, err, resticexec.Locked)

	require.NoError(t, prune.Process.Kill())
	require.Error(t, prune.Wait())
	taken, err := impatient.Backup(t.Context(), l.files())
	require.NoError(t, err)
	assert.Equal(t, resticexec.Snapshot{ID: l.snapshots()[0], Files: 1, Bytes: 7}, taken)
}

func TestOutputHasNoNoticeOfALock(t *testing.T) {
	l := newLab(t)
	const content = "repo already locked, waiting up to 0s for the lock\nis what this log says"
	_, err := l.Backup(t.Context(), resticexec.Backup{Host: "db", Dump: &resticexec.Dump{Command: []string{"printf", content}, File: "log"}})
	require.NoError(t, err)
	// The first attempt of each command meets the lock of a process that has died.
	afterALock := func(args ...string) string {
		prune := l.stuckPrune()
		require.NoError(t, prune.Process.Kill())
		require.Error(t, prune.Wait())
		return l.output(args...)
	}
	assert.Equal(t, content, afterALock("dump", "--verbose", "--", "latest", "/log"))
	assert.Regexp(t, `^snapshot \w+ of .*\n/log\n$`, afterALock("ls", "latest"))
}

func TestHostIsByDefaultTheVariableWhichHidesNoSnapshot(t *testing.T) {
	l := newLab(t)
	assert.ErrorContains(t, l.Runner.Run(t.Context(), nil, "backup", l.data), "--host or the variable RESTIC_HOST")
	t.Setenv("RESTIC_HOST", "stable")
	_, err := l.Backup(t.Context(), resticexec.Backup{Paths: []string{l.data}})
	require.NoError(t, err)
	_, err = l.Backup(t.Context(), l.files())
	require.NoError(t, err)
	l.output("backup", l.data)

	var snapshots []struct{ Hostname string }
	require.NoError(t, json.Unmarshal([]byte(l.output("snapshots", "--json")), &snapshots))
	assert.ElementsMatch(t, []struct{ Hostname string }{{"stable"}, {"web"}, {"stable"}}, snapshots)
}

func TestPathThroughALinkIsRestoredInPlace(t *testing.T) {
	l := newLab(t)
	link := filepath.Join(t.TempDir(), "current")
	require.NoError(t, os.Symlink(filepath.Dir(l.data), link))
	through := filepath.Join(link, filepath.Base(l.data))
	taken, err := l.Backup(t.Context(), resticexec.Backup{Host: "web", Paths: []string{through}})
	require.NoError(t, err)

	require.NoError(t, os.Remove(filepath.Join(l.data, "file")))
	l.output("restore", taken.ID+":"+through, "--target="+through)
	assert.FileExists(t, filepath.Join(l.data, "file"))
}

func TestPathWhoseDataWouldNotComeBackIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, directory := range []string{"releases/1", "releases/shared", "shared", "lost+found/found"} {
		require.NoError(t, os.MkdirAll(directory, 0o700))
	}
	require.NoError(t, os.WriteFile("file", nil, 0o600))
	for link, target := range map[string]string{"current": "releases/1", "to-file": "file", "dangling": "absent"} {
		require.NoError(t, os.Symlink(target, link))
	}
	for path, cause := range map[string]string{
		"current":           "releases/1 in its place",
		"current/":          "is a symbolic link",
		"current/.":         "is a symbolic link",
		"to-file":           "is a symbolic link",
		"dangling":          "does not exist",
		"current/../shared": "releases/shared in its place",
		"lost+found/found":  "left out",
		"..":                "absolute path",
	} {
		_, err := resticexec.Runner{Program: "/absent"}.Backup(t.Context(), resticexec.Backup{Host: "web", Paths: []string{path}})
		assert.ErrorContains(t, err, cause, path)
	}
}

func TestMissingPathStoresNothing(t *testing.T) {
	l := newLab(t)
	_, err := l.Backup(t.Context(), resticexec.Backup{Host: "web", Paths: []string{l.data, l.data + "/typo"}})
	assert.ErrorIs(t, err, os.ErrNotExist)
	assert.Empty(t, l.snapshots())
}

func TestIncompleteSnapshotIsForgotten(t *testing.T) {
	l := newLab(t)
	// Even root cannot read the start of a process's memory.
	_, err := l.Backup(t.Context(), resticexec.Backup{Host: "web", Paths: []string{l.data, "/proc/self/task/../mem"}})
	assert.ErrorIs(t, err, resticexec.Incomplete)
	assert.Empty(t, l.snapshots())
}

func TestDumpIsStoredUnlessItsCommandFails(t *testing.T) {
	l := newLab(t)
	dump := func(script string) error {
		_, err := l.Backup(t.Context(), resticexec.Backup{Host: "db", Dump: &resticexec.Dump{Command: []string{"sh", "-c", script}, File: "/data/db.sql"}})
		return err
	}
	require.NoError(t, dump("echo whole"))
	// restic does not wait for a command's last words. It must have read some of these, since they overfill a pipe.
	cause := `pg_dump: error: connection to server failed: FATAL: password authentication failed for user "shop"`
	err := dump("echo half; yes '" + cause + "' | head -n 2000 >&2; exit 1")
	require.ErrorContains(t, err, cause)
	assert.ErrorContains(t, err, "command failed: exit status 1")
	assert.NotContains(t, err.Error(), "message_type")
	assert.Equal(t, "whole\n", l.output("dump", "latest", "/data/db.sql"))
}

func TestAfterHooksRunWhateverHasFailed(t *testing.T) {
	l := newLab(t)
	log := filepath.Join(t.TempDir(), "log")
	hook := func(name, then string) resticexec.Hook {
		return resticexec.Hook{Command: []string{"sh", "-c", `printf '%s ' "$1" >>"$0"; ` + then, log, name}}
	}
	slow := hook("slow", "exec sleep 600")
	slow.Timeout = time.Second
	for _, c := range []struct {
		before, after resticexec.Hook
		path          string
		ran, cause    string
		stored        bool
	}{
		{hook("pause", ":"), hook("resume", ":"), l.data, "pause second resume last ", "", true},
		{hook("pause", "echo busy >&2; false"), hook("resume", ":"), l.data, "pause resume last ", "before the backup: exit status 1: busy", false},
		{slow, hook("resume", ":"), l.data, "slow resume last ", "more than 1s", false},
		{hook("pause", ":"), hook("resume", ":"), "/absent", "pause second resume last ", "/absent", false},
		{hook("pause", ":"), hook("resume", "false"), l.data, "pause second resume last ", "after the backup", true},
	} {
		require.NoError(t, os.WriteFile(log, nil, 0o600))
		taken, err := l.Backup(t.Context(), resticexec.Backup{
			Host: "web", Paths: []string{c.path},
			Before: []resticexec.Hook{c.before, hook("second", ":")}, After: []resticexec.Hook{c.after, hook("last", ":")},
		})
		if c.cause == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.cause)
		}
		assert.Equal(t, c.stored, taken.ID != "", c.cause)
		ran, _ := os.ReadFile(log)
		assert.Equal(t, c.ran, string(ran))
	}
}

func TestAfterHooksRunWhenThePodIsStopped(t *testing.T) {
	l := newLab(t)
	started, resumed := filepath.Join(l.data, "started"), filepath.Join(l.data, "resumed")
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		assert.Eventually(t, func() bool { _, err := os.Stat(started); return err == nil }, time.Minute, time.Millisecond)
	}()
	b := l.files()
	b.Before = []resticexec.Hook{{Command: []string{"sh", "-c", `: >"$0"; exec sleep 600`, started}}}
	b.After = []resticexec.Hook{{Command: []string{"touch", resumed}}}
	_, err := l.Backup(ctx, b)
	assert.ErrorIs(t, err, context.Canceled)
	assert.FileExists(t, resumed)
}

func TestBadBackupIsRefusedBeforeAnythingRuns(t *testing.T) {
	t.Setenv("RESTIC_HOST", "")
	for cause, b := range map[string]resticexec.Backup{
		"Host":          {Paths: []string{"/"}},
		"Paths or Dump": {Host: "h"},
		"a File":        {Host: "h", Dump: &resticexec.Dump{Command: []string{"true"}}},
		"each Hook":     {Host: "h", Paths: []string{"/"}, After: []resticexec.Hook{{}}},
	} {
		_, err := resticexec.Runner{Program: "/absent"}.Backup(t.Context(), b)
		assert.ErrorContains(t, err, cause)
	}
}
