// Package agent is what the backup operator runs in pods: restic itself, the sidecar's loop, and the
// CronJob's command. restic finds its repository in the environment.
package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
)

const (
	// exitNoRepository is restic's exit code for a repository that does not exist.
	exitNoRepository = 10
	maxMessageBytes  = 512
	// initTimeout is there because restic retries a missing bucket or a wrong endpoint for a quarter of an hour.
	initTimeout = time.Minute
)

// Init creates the repository unless it exists, and fails if it cannot be opened.
func Init(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, initTimeout)
	defer cancel()
	_, err := restic(ctx, "cat", "config", "--no-lock")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == exitNoRepository {
		_, err = restic(ctx, "init")
	}
	return err
}

// Forget runs "restic forget" with the flags.
func Forget(ctx context.Context, flags []string) error {
	// The lock of a backup that was killed would keep it out for ever. This removes only stale ones.
	if _, err := restic(ctx, "unlock"); err != nil {
		return err
	}
	_, err := restic(ctx, append([]string{"forget"}, flags...)...)
	return err
}

// Source is what one snapshot is taken of.
type Source struct {
	Host  string
	Paths []string
}

// Snapshot backs the source up. A file that cannot be read is a failure.
func (s Source) Snapshot(ctx context.Context) (v1alpha1.Snapshot, error) {
	start := time.Now()
	out, err := restic(ctx, append([]string{"backup", "--json", "--quiet", "--exclude=lost+found", "--host=" + s.Host, "--"}, s.Paths...)...)
	if err != nil {
		return v1alpha1.Snapshot{}, err
	}
	for line := range bytes.Lines(out) {
		var summary struct {
			ID string `json:"snapshot_id"`
		}
		if json.Unmarshal(line, &summary) == nil && summary.ID != "" {
			return v1alpha1.Snapshot{Host: s.Host, Phase: v1alpha1.Succeeded, ID: summary.ID, Duration: time.Since(start).Round(time.Millisecond).String()}, nil
		}
	}
	return v1alpha1.Snapshot{}, errors.New("restic backup has named no snapshot")
}

func restic(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "restic", append([]string{"--retry-lock=30m"}, args...)...)
	cmd.Stderr = &stderr
	// Interrupted, restic removes its lock.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	out, err := cmd.Output()
	if err != nil {
		last := stderr.Bytes()[max(0, stderr.Len()-maxMessageBytes):]
		return nil, fmt.Errorf("restic %s: %w: %s", args[0], err, strings.ToValidUTF8(string(bytes.TrimSpace(last)), ""))
	}
	return out, nil
}
