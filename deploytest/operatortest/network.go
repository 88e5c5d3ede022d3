package operatortest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/judge"
	"github.com/deploykit/deploykit/deploytest/operatortest/internal/witness"
)

const (
	// maxStrikes ends the faults of a step.
	maxStrikes = 80
	// maxFruitlessStrikes is how often one write is struck while nothing changes. An operator may have to send it after
	// each fault, as when it learns what a webhook does, and would never get to the next write.
	maxFruitlessStrikes = 2
)

// network is what the processes of one run send through. Unlike a tap, it outlives a crash, and so can strike each
// write of a step in turn.
type network struct {
	witness *witness.Witness
	// inTurn lets one write pass at a time while a fault is armed, so that the tap strikes the write that is meant.
	inTurn sync.Mutex

	mu sync.Mutex
	// sending counts each tap's writes that are under way.
	sending map[*deploytest.Tap]*sync.WaitGroup
	// writes describes all since the run began.
	writes []string
	texts  []judge.Text
	armed  *strikes
	// isCutOff says that no other cluster answers, and targetWatches ends the watches there.
	isCutOff      bool
	targetWatches []context.CancelFunc
}

// strikes is a fault during one step.
type strikes struct {
	fault fault
	at    span
	// count numbers the writes. One that is sent again after a fault keeps its number.
	count int
	// repeats has the writes that were struck, and are let through next time.
	repeats map[string]bool
	struck  []string
	// tries counts the strikes of each write in each state of the world.
	tries map[try]int
	// resume is closed when the writes may go on that halfway has stopped.
	resume    chan struct{}
	isHalfway bool
}

// try is a write, and the witness's count of changes when it was sent.
type try struct {
	write, body string
	changes     int
}

// arm sets the fault for the writes from now on, and returns the one before.
func (n *network) arm(f fault, at span) *strikes {
	n.mu.Lock()
	defer n.mu.Unlock()
	before := n.armed
	n.armed = &strikes{fault: f, at: at, repeats: map[string]bool{}, tries: map[try]int{}, resume: make(chan struct{})}
	return before
}

// isHalfway reports whether a write has been stopped.
func (n *network) isHalfway() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.armed.isHalfway
}

// written returns the writes so far.
func (n *network) written() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Clip(n.writes)
}

func (n *network) say(where, content string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.texts = append(n.texts, judge.Text{Where: where, Content: content})
}

// lastError returns the last log line with an error since the texts were taken.
func (n *network) lastError() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, text := range slices.Backward(n.texts) {
		if _, cause, found := strings.Cut(text.Content, ` "error"=`); found {
			return fmt.Sprintf("%.400s", cause)
		}
	}
	return ""
}

func (n *network) takeTexts() []judge.Text {
	n.mu.Lock()
	defer n.mu.Unlock()
	texts := n.texts
	n.texts = nil
	return texts
}

// awaitWrites returns once the last writes of a stopped process have ended.
func (n *network) awaitWrites(tap *deploytest.Tap) {
	n.mu.Lock()
	sending := n.sending[tap]
	delete(n.sending, tap)
	n.mu.Unlock()
	if sending != nil {
		sending.Wait()
	}
}

// admit notes a write, and returns the fault that strikes it. Call done when the write has ended.
func (n *network) admit(write string, body []byte, tap *deploytest.Tap) (_ fault, s *strikes, done func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.sending[tap] == nil {
		n.sending[tap] = &sync.WaitGroup{}
	}
	n.sending[tap].Add(1)
	s, done = n.armed, n.sending[tap].Done
	if tap.Crashed() {
		return "", s, done
	}
	n.writes = append(n.writes, write)
	this := try{write, string(body), n.witness.Count()}
	if s.repeats[write] || s.tries[this] == maxFruitlessStrikes {
		delete(s.repeats, write)
		return "", s, done
	}
	switch s.count++; {
	case s.fault == halfway && s.count > s.at.first:
		s.isHalfway = true
		return halfway, s, done
	case !slices.Contains(writeFaults, s.fault) || !s.at.has(s.count) || len(s.struck) == maxStrikes:
		return "", s, done
	}
	s.struck = append(s.struck, write)
	s.tries[this]++
	s.repeats[write] = s.fault == crashBefore || s.fault == refusal
	return s.fault, s, done
}

func (n *network) countStrikes() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return len(n.armed.struck)
}

func (n *network) strikesWrites() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Contains(writeFaults, n.armed.fault)
}

func (n *network) cutOffTargets(isCutOff bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.isCutOff = isCutOff; isCutOff {
		for _, cancel := range n.targetWatches {
			cancel()
		}
		n.targetWatches = nil
	}
}

// toTarget returns a request to another cluster as it is to be sent, or the error of an outage.
func (n *network) toTarget(req *http.Request) (*http.Request, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.isCutOff {
		if req.Body != nil {
			_ = req.Body.Close() // A RoundTripper must, even if it sends nothing.
		}
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
	}
	if !req.URL.Query().Has("watch") {
		return req, nil
	}
	ctx, cancel := context.WithCancel(req.Context())
	n.targetWatches = append(n.targetWatches, cancel)
	return req.WithContext(ctx), nil
}

// link lies between one process and its tap.
type link struct {
	network *network
	tap     *deploytest.Tap
	next    http.RoundTripper
	// staleAt is the revision at which the server seems to be for a list that allows a lag.
	staleAt uint64
	// isRemote says that the link leads to a target in another cluster.
	isRemote bool
}

func (l *link) RoundTrip(req *http.Request) (_ *http.Response, err error) {
	if l.isRemote {
		if req, err = l.network.toTarget(req); err != nil {
			return nil, err
		}
	}
	place, isObject := objects.PlaceOf(req.URL.Path)
	if req.Method == http.MethodGet {
		return l.next.RoundTrip(l.lagging(req))
	}
	body, err := bodyOf(req)
	if err != nil {
		return nil, err
	}
	var sent struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		DryRun   []string          `json:"dryRun"`
	}
	_ = json.Unmarshal(body, &sent) // A JSON patch has neither.
	if place.Resource.Resource == "events" {
		l.network.say("an event", string(body))
		if l.tap.Crashed() || req.Context().Err() != nil { // Or the recorder would print its failure among the test's output.
			return &http.Response{StatusCode: http.StatusOK, Header: req.Header.Clone(), Body: io.NopCloser(bytes.NewReader(body)), Request: req}, nil
		}
	}
	request := deploytest.Request{Method: req.Method, Path: req.URL.Path, DryRun: req.URL.Query().Has("dryRun") || len(sent.DryRun) > 0}
	if !isObject || !request.IsWrite() {
		return l.next.RoundTrip(req)
	}
	// A write that is not counted must not take the fault of another either.
	if l.network.strikesWrites() {
		l.network.inTurn.Lock()
		defer l.network.inTurn.Unlock()
	}
	if witness.Ignores(place.Resource) {
		return l.next.RoundTrip(req)
	}
	place.Name = cmp.Or(place.Name, sent.Metadata.Name)
	if err := l.network.witness.Follow(place); err != nil {
		return nil, err
	}
	return l.write(req, describeWrite(req, place), body)
}

func (l *link) write(req *http.Request, write string, body []byte) (*http.Response, error) {
	f, s, done := l.network.admit(write, body, l.tap)
	defer done()
	switch f {
	case crashBefore:
		l.tap.CrashBefore(1)
	case crashAfter:
		l.tap.CrashAfter(1)
	case lostReply:
		l.tap.LoseReply(1)
	case refusal:
		l.tap.Fail(1, []int{http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusConflict}[len(write)%3])
	case halfway:
		select {
		case <-s.resume:
		case <-req.Context().Done():
		}
	default:
	}
	return l.next.RoundTrip(req)
}

// lagging plays an API server whose cache is behind. Such a server answers from that cache only a list that asks for
// any version, so it has to be one that streams no lists.
func (l *link) lagging(req *http.Request) *http.Request {
	query := req.URL.Query()
	switch {
	case l.staleAt == 0:
		return req
	case query.Has("sendInitialEvents"):
		query.Del("resourceVersionMatch") // The server refuses that, and the client falls back on a list.
	case query.Get("resourceVersion") == "0" && !query.Has("watch"):
		query.Set("resourceVersion", strconv.FormatUint(l.staleAt, 10))
		query.Set("resourceVersionMatch", string(metav1.ResourceVersionMatchExact))
	}
	req = req.Clone(req.Context())
	req.URL.RawQuery = query.Encode()
	return req
}

// WrappedRoundTripper lets client-go reach the connections underneath.
func (l *link) WrappedRoundTripper() http.RoundTripper { return l.next }

func bodyOf(req *http.Request) ([]byte, error) {
	if req.GetBody == nil {
		return nil, nil
	}
	body, err := req.GetBody()
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

func describeWrite(req *http.Request, place objects.Place) string {
	_, subresource, _ := strings.Cut(req.URL.Path, "/"+place.Resource.Resource+"/"+place.Name+"/")
	return strings.TrimSpace(fmt.Sprintf("%s %s/%s %s", req.Method, place.Resource.Resource, place.Name, subresource))
}
