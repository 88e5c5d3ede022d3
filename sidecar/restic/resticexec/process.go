package resticexec

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
)

const (
	maxMessageBytes = 512
	// maxTailBytes leaves room in a termination message, which the kubelet cuts at 4 KiB.
	maxTailBytes = 3072
	// stopTimeout is how long an interrupted process gets before it is killed.
	stopTimeout = 10 * time.Second
)

// execute runs a command without a shell. Its last words are ready to be appended to an error's text.
// A nil env is this process's.
func execute(ctx context.Context, stdout io.Writer, env, command []string) (code int, lastWords string, err error) {
	var stderr tail
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.Env = stdout, &stderr, env
	// Interrupted, restic removes its lock.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, stopTimeout
	err = cmd.Run()
	switch {
	case cmd.ProcessState != nil && cmd.ProcessState.Success() && ctx.Err() == nil:
		return 0, "", nil // Also if a child that it has left running, such as one that holds a lock, keeps stderr open.
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	if text := stderr.message(); text != "" {
		lastWords = ": " + text
	}
	return cmd.ProcessState.ExitCode(), lastWords, err
}

// tail keeps the end of what is written to it.
type tail struct {
	data []byte
	// startsWithinLine says that the start of the first line is lost.
	startsWithinLine bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if excess := len(t.data) - maxTailBytes; excess > 0 {
		t.data, t.startsWithinLine = t.data[excess:], t.data[excess-1] != '\n'
	}
	return len(p), nil
}

// message returns the last lines as plain text. restic's JSON would push out what a dump has said before.
// No line is cut, since a part of a secret would escape redaction.
func (t *tail) message() string {
	data := t.data
	if t.startsWithinLine {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var text string
	for line := range bytes.Lines(data) {
		text += plain(line)
	}
	for text = strings.TrimSpace(text); len(text) > maxMessageBytes && strings.Contains(text, "\n"); {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(strings.ToValidUTF8(text, ""))
}

// plain returns the message in one of restic's JSON lines, and any other line as it is.
func plain(line []byte) string {
	var report struct {
		Type    string `json:"message_type"`
		Message string
		Error   struct{ Message string }
	}
	if json.Unmarshal(line, &report) != nil || report.Type == "" {
		return string(line)
	}
	return cmp.Or(report.Message, report.Error.Message) + "\n"
}
