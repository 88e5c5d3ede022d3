// Package agent is what the backup operator runs in pods: restic, the sidecar's loop, and the CronJob's
// command. restic finds its repository in the environment.
package agent

import (
	"context"
	"time"

	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/sidecar/restic/resticexec"
)

// Init creates the repository unless it exists, and fails if it cannot be opened.
func Init(ctx context.Context) error { return resticexec.Runner{}.Init(ctx) }

// Forget runs "restic forget" with the flags.
func Forget(ctx context.Context, flags []string) error {
	return resticexec.Runner{}.Run(ctx, nil, append([]string{"forget"}, flags...)...)
}

// Source is what one snapshot is taken of.
type Source struct {
	Host  string
	Paths []string
	v1alpha1.Commands
	// Restic is the program's path, if it is not on the PATH.
	Restic string
}

// Snapshot backs the source up. A file that cannot be read is a failure.
func (s Source) Snapshot(ctx context.Context) (v1alpha1.Snapshot, error) {
	backup := resticexec.Backup{Host: s.Host, Paths: s.Paths, Before: hooks(s.Before), After: hooks(s.After)}
	if s.Dump != nil {
		backup.Paths, backup.Dump = nil, &resticexec.Dump{Command: s.Dump.Command, File: s.Dump.File}
	}
	start := time.Now()
	taken, err := resticexec.Runner{Program: s.Restic}.Backup(ctx, backup)
	snapshot := v1alpha1.Snapshot{Host: s.Host, Phase: v1alpha1.Succeeded, ID: taken.ID, Duration: time.Since(start).Round(time.Millisecond).String()}
	if err != nil {
		snapshot.Phase, snapshot.Message = v1alpha1.Failed, err.Error()
	}
	return snapshot, err
}

func hooks(given []v1alpha1.Hook) (converted []resticexec.Hook) {
	for _, hook := range given {
		converted = append(converted, resticexec.Hook{Command: hook.Command, Timeout: time.Duration(hook.TimeoutSeconds) * time.Second})
	}
	return converted
}
