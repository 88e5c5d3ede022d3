package podexec

import (
	"fmt"
	"strings"
	"sync"

	"github.com/deploykit/deploykit/component"
)

const (
	maxStdout = 1 << 20
	maxStderr = 2 << 10
)

var errTooMuchOutput = component.Terminal(fmt.Errorf("the command printed more than the limit of %d MiB", maxStdout>>20))

// head keeps what is written, up to a limit at which it calls overflow.
type head struct {
	data     []byte
	overflow func(error)
}

func (h *head) Write(p []byte) (int, error) {
	if len(h.data)+len(p) > maxStdout {
		h.overflow(errTooMuchOutput)
	} else {
		h.data = append(h.data, p...)
	}
	return len(p), nil
}

// tail keeps the end of what is written. A stream that has failed may still be writing when it is read.
type tail struct {
	mu   sync.Mutex
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.data = append(t.data, p...); len(t.data) > maxStderr {
		t.data, t.cut = t.data[len(t.data)-maxStderr:], true
	}
	return len(p), nil
}

// String leaves out a line whose start is lost: half of a secret would escape redaction.
func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := string(t.data)
	if t.cut {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.ToValidUTF8(text, "?")
}
