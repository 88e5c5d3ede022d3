// Package resticexec runs the program restic, 0.17 or later, for an agent in a container of package restic.
// It creates a repository, clears stale locks, waits for live ones, and turns restic's outcome into errors.
//
// restic finds its repository in the environment. The package needs only the standard library.
package resticexec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

const (
	// defaultLockWait outlasts the 30 minutes after which restic calls the lock of another host stale.
	defaultLockWait = time.Hour
	// unlockInterval is how long restic waits for a lock before stale locks are looked for again.
	unlockInterval = 10 * time.Second
	// initTimeout is there because restic retries a missing bucket or a wrong endpoint for a quarter of an hour.
	initTimeout = time.Minute
)

// Runner runs restic. The zero value is ready to use.
type Runner struct {
	// Program is by default "restic", on the PATH.
	Program string
	// LockWait is how long a command waits for the repository's lock. The default is an hour.
	LockWait time.Duration
}

// Init creates the repository unless it exists, and fails if the repository cannot be opened.
func (r Runner) Init(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, initTimeout)
	defer cancel()
	open := func() error { return r.once(ctx, nil, "cat", "config", "--no-lock") }
	if err := open(); !errors.Is(err, NoRepository) {
		return err
	}
	if err := r.once(ctx, nil, "init"); err != nil && open() != nil { // Another pod may have been faster.
		return err
	}
	return nil
}

// Run runs one command of restic, such as "forget" with its flags, and writes its output to stdout, which may
// be nil. It waits while the repository is locked, and removes the locks of processes that have died.
// restic's notice that it waits is not part of the output.
//
// The variable RESTIC_HOST applies only to "backup", which needs that or --host. Other commands see the snapshots
// of all hosts, unless they have --host.
//
// A failure matches its [ExitCode] in [errors.Is], and quotes restic's last words.
func (r Runner) Run(ctx context.Context, stdout io.Writer, args ...string) error {
	if len(args) == 0 {
		return errors.New("restic needs a command")
	}
	if err := checkHost(args); err != nil {
		return err
	}
	deadline := time.Now().Add(cmp.Or(r.LockWait, defaultLockWait))
	// The first attempt does not wait, so that a lock which is stale already costs no time.
	for wait := time.Duration(0); ; wait = min(unlockInterval, time.Until(deadline)) {
		err := r.withoutLockNotice(ctx, stdout, slices.Insert(slices.Clone(args), 1, "--retry-lock="+max(wait, 0).String()))
		if !errors.Is(err, Locked) || wait != 0 && time.Now().After(deadline) {
			return err
		}
		// No other command ignores a stale lock, not even while it waits.
		if err := r.once(ctx, nil, "unlock"); err != nil {
			return err
		}
	}
}

func (r Runner) once(ctx context.Context, stdout io.Writer, args ...string) error {
	code, words, err := execute(ctx, stdout, environmentFor(args), append([]string{cmp.Or(r.Program, "restic")}, args...))
	switch {
	case err == nil:
		return nil
	case code > 0 && ctx.Err() == nil:
		err = ExitCode(code)
	}
	return fmt.Errorf("restic %s: %w%s", args[0], err, words)
}

// isCommand reports whether args run the named command, which global flags may precede.
func isCommand(args []string, name string) bool {
	return args[0] == name || strings.HasPrefix(args[0], "-") && slices.Contains(args[:endOfFlags(args)], name)
}

// endOfFlags returns the index from which restic takes no argument for a flag.
func endOfFlags(args []string) int {
	if i := slices.Index(args, "--"); i >= 0 {
		return i
	}
	return len(args)
}
