package resticexec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"time"
)

const defaultHookTimeout = 30 * time.Second

// Backup says what one snapshot is taken of. It has either Paths or Dump.
type Backup struct {
	// Host is what restic files the snapshot under. It must stay the same from one backup to the next,
	// since a keep policy counts for each host apart. The default is the variable RESTIC_HOST; one of the two must be set.
	Host string
	// Paths must all exist. A path may pass through a symbolic link, but must not be one. Below a path,
	// a link is stored as a link, and a directory called lost+found is left out.
	Paths []string
	Dump  *Dump
	// Before runs first, in order, up to the first hook that fails. No snapshot is taken after such a failure.
	Before []Hook
	// After runs last, all of it: also if a hook or the backup has failed, or the context has ended.
	After []Hook
}

// Dump is a command whose output is stored, such as pg_dump. If the command fails, no snapshot is stored.
type Dump struct {
	// Command is a program and its arguments. No shell is involved.
	Command []string
	// File is the output's path in the snapshot. A path with a directory in it needs restic 0.18.1.
	File string
}

// Hook is a command that runs around a backup, such as to pause and resume writes.
type Hook struct {
	// Command is a program and its arguments. No shell is involved.
	Command []string
	// Timeout is 30 seconds by default.
	Timeout time.Duration
}

// Snapshot is a complete snapshot that has been stored.
type Snapshot struct {
	ID string `json:"snapshot_id"`
	// Files and Bytes count all that is in the snapshot, changed or not.
	Files int64 `json:"total_files_processed"`
	Bytes int64 `json:"total_bytes_processed"`
}

// Backup takes one snapshot. A missing path or an unreadable file is a failure, and the incomplete snapshot
// is forgotten, so that "latest" never finds it. If only an After hook fails, the snapshot is returned too.
func (r Runner) Backup(ctx context.Context, b Backup) (taken Snapshot, err error) {
	b.Host = cmp.Or(b.Host, os.Getenv(hostVariable))
	if err := b.check(); err != nil {
		return Snapshot{}, err
	}
	// Wait for the lock now, not while a hook has the application paused.
	if len(b.Before) > 0 {
		if err := r.Run(ctx, nil, "cat", "config"); err != nil {
			return Snapshot{}, err
		}
	}
	for i := 0; i < len(b.Before) && err == nil; i++ {
		err = b.Before[i].run(ctx, "before")
	}
	if err == nil {
		taken, err = r.snapshot(ctx, &b)
	}
	complete := err == nil
	for _, hook := range b.After {
		err = errors.Join(err, hook.run(context.WithoutCancel(ctx), "after"))
	}
	if !complete && taken.ID != "" {
		return Snapshot{}, errors.Join(err, r.Run(ctx, nil, "forget", taken.ID))
	}
	return taken, err
}

func (b *Backup) check() error {
	switch {
	case b.Host == "":
		return errors.New("Backup.Host or the variable " + hostVariable + " must be set: " + whyHost)
	case (len(b.Paths) == 0) == (b.Dump == nil):
		return errors.New("a Backup must have either Paths or Dump")
	case b.Dump != nil && (len(b.Dump.Command) == 0 || path.Clean("/"+b.Dump.File) == "/"):
		return errors.New("Backup.Dump needs a Command and a File")
	case slices.ContainsFunc(slices.Concat(b.Before, b.After), func(h Hook) bool { return len(h.Command) == 0 }):
		return errors.New("each Hook needs a Command")
	default:
		return nil
	}
}

// snapshot returns the snapshot's id even with an error, if restic has stored one.
func (r Runner) snapshot(ctx context.Context, b *Backup) (taken Snapshot, err error) {
	args := []string{"backup", "--json", "--quiet", "--host=" + b.Host}
	if b.Dump != nil {
		args = slices.Concat(args, []string{"--stdin-from-command", "--stdin-filename=" + b.Dump.File, "--"}, b.Dump.Command)
	} else {
		// Only root can read lost+found, which a new block volume has.
		args = slices.Concat(args, []string{"--exclude=" + lostAndFound, "--"}, b.Paths)
	}
	// Only now, since a hook may have made a path.
	for _, name := range b.Paths {
		if err := checkPath(name); err != nil {
			return Snapshot{}, err
		}
	}
	var out bytes.Buffer
	err = r.Run(ctx, &out, args...)
	for line := range bytes.Lines(out.Bytes()) {
		var summary Snapshot
		if json.Unmarshal(line, &summary) == nil && summary.ID != "" {
			return summary, err
		}
	}
	return Snapshot{}, cmp.Or(err, errors.New("restic backup has named no snapshot"))
}

func (h Hook) run(ctx context.Context, when string) error {
	timeout := cmp.Or(h.Timeout, defaultHookTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the command took more than %s", timeout))
	defer cancel()
	// The arguments are left out, as they may hold a password.
	if _, words, err := execute(ctx, nil, nil, h.Command); err != nil {
		return fmt.Errorf("the hook %s %s the backup: %w%s", h.Command[0], when, err, words)
	}
	return nil
}
