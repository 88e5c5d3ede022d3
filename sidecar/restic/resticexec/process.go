package resticexec

import (
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const (
	maxMessageBytes = 512
	// stopTimeout is how long an interrupted process gets before it is killed.
	stopTimeout = 10 * time.Second
)

// execute runs a command without a shell. Its last words are ready to be appended to an error's text.
func execute(ctx context.Context, stdout io.Writer, command []string) (code int, lastWords string, err error) {
	var stderr tail
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	// Interrupted, restic removes its lock.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, stopTimeout
	err = cmd.Run()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success() && ctx.Err() == nil:
		return 0, "", nil // Also if a child that it has left running, such as one that holds a lock, keeps stderr open.
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	if text := strings.TrimSpace(strings.ToValidUTF8(string(stderr), "")); text != "" {
		lastWords = ": " + text
	}
	return cmd.ProcessState.ExitCode(), lastWords, err
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-maxMessageBytes):]
	return len(p), nil
}
