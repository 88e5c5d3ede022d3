package deploytest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	errCrashed   = errors.New("deploytest: the process has crashed")
	errReplyLost = fmt.Errorf("deploytest: the reply was lost: %w", io.ErrUnexpectedEOF)
)

type crashPoint int

const (
	noCrash crashPoint = iota
	crashBefore
	crashAfter
)

// fault is all that is to happen to one write.
type fault struct {
	before     []func()
	crash      crashPoint
	statusCode int
	loseReply  bool
}

// CrashBefore kills the client just before its nth write. That write and all
// later requests fail without reaching the server, and open watches end. There is
// no way back: the process that takes over needs a new Tap.
func (t *Tap) CrashBefore(n int) {
	t.arm(n, func(f *fault) { f.crash = crashBefore })
}

// CrashAfter is like CrashBefore, except that the nth write reaches the server.
// The client never sees the reply.
func (t *Tap) CrashAfter(n int) {
	t.arm(n, func(f *fault) { f.crash = crashAfter })
}

// Crashed reports whether an armed crash has happened.
func (t *Tap) Crashed() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.crashed
}

// Dead is closed when an armed crash happens. Cancel the client's context then: a wait
// cannot tell its own death from an outage, and would go on until its timeout.
func (t *Tap) Dead() <-chan struct{} { return t.dead }

// LoseReply lets the nth write reach the server, and gives the client an error
// that wraps io.ErrUnexpectedEOF in place of the reply.
func (t *Tap) LoseReply(n int) {
	t.arm(n, func(f *fault) { f.loseReply = true })
}

// Fail answers the nth write with an API error of that status code, such as 409,
// 429 or 500, without sending it. The reply has no Retry-After header, so
// client-go hands the error to its caller.
func (t *Tap) Fail(n, statusCode int) {
	t.arm(n, func(f *fault) { f.statusCode = statusCode })
}

// Before calls hook just before the nth write, which waits for it. That puts
// someone else's change between a client's read and its write.
func (t *Tap) Before(n int, hook func()) {
	t.arm(n, func(f *fault) { f.before = append(f.before, hook) })
}

func (t *Tap) arm(n int, set func(*fault)) {
	if n < 1 {
		panic(fmt.Sprintf("deploytest: writes are counted from 1, not %d", n))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	at := t.writes + n
	if t.faults[at] == nil {
		t.faults[at] = &fault{}
	}
	set(t.faults[at])
}

func refusal(req *http.Request, code int) (*http.Response, error) {
	// Without a verb, a 409 is a Conflict for a create too.
	body, err := json.Marshal(wireStatus(apierrors.NewGenericServerResponse(code, "", schema.GroupResource{}, "", "injected by deploytest", 0, false)))
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode:    code,
		Status:        fmt.Sprintf("%d %s", code, http.StatusText(code)),
		Header:        http.Header{"Content-Type": {runtime.ContentTypeJSON}},
		Body:          io.NopCloser(bytes.NewReader(body)),
		ContentLength: int64(len(body)),
		Request:       req,
	}, nil
}

// wireStatus adds the type, without which a client cannot decode a status.
func wireStatus(err *apierrors.StatusError) *metav1.Status {
	status := err.Status()
	status.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Status"}
	return &status
}
