package conformance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/deploytest"
	"github.com/deploykit/deploykit/deploytest/internal/objects"
)

// lab runs the trials of one subject. They all use the same two namespaces, so that their results compare.
type lab struct {
	ctx     context.Context // A lab lives for one call of Check.
	t       *testing.T
	cp      *deploytest.ControlPlane
	subject Subject
	dynamic dynamic.Interface

	source, destination *corev1.ConfigMap
	// setUp taps the lab's own writes of what is given.
	setUp  *deploytest.Tap
	admin  client.Client
	places map[objects.Place]bool

	// step says what the current trial is doing, for a violation's detail.
	step      string
	processes []*process
	faults    int

	mu sync.Mutex
	// said is every error, log line, status and plan of the current trial.
	said []string
}

// broken ends a check with a violation.
type broken string

func newLab(ctx context.Context, t *testing.T, cp *deploytest.ControlPlane, subject Subject) *lab {
	t.Helper()
	subject.Patience = cmp.Or(subject.Patience, time.Minute)
	l := &lab{t: t, cp: cp, subject: subject, setUp: deploytest.NewTap(cp.Config()), places: map[objects.Place]bool{}}
	l.ctx = logr.NewContext(ctx, funcr.New(func(_, line string) { l.say(line) }, funcr.Options{Verbosity: 3}))

	var err error
	l.dynamic, err = dynamic.NewForConfig(cp.Config())
	l.check(err)
	l.admin, err = client.New(l.setUp.Config(), client.Options{Scheme: cp.Client().Scheme(), Mapper: cp.Client().RESTMapper()})
	l.check(err)
	l.source, l.destination = l.newOwner(), l.newOwner()
	return l
}

func (l *lab) newOwner() *corev1.ConfigMap {
	owner := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: l.cp.Namespace(l.t), Name: ownerName}}
	l.check(l.cp.Client().Create(l.ctx, owner))
	return owner
}

// try runs a check, and returns the detail of its violation or "".
func (l *lab) try(check func(*lab)) (detail string) {
	defer func() {
		l.stopAll()
		switch cause := recover().(type) {
		case nil:
		case broken:
			detail = string(cause)
		default:
			panic(cause)
		}
	}()
	check(l)
	return ""
}

// begin starts a trial in namespaces that hold only what is given.
func (l *lab) begin(step string, args ...any) {
	l.stopAll()
	l.wipe()
	l.step = fmt.Sprintf(step, args...)
	l.mu.Lock()
	l.said = nil
	l.mu.Unlock()
	if l.subject.ClearExternal != nil {
		l.subject.ClearExternal()
	}
	if l.subject.Given == nil {
		return
	}
	for _, owner := range []*corev1.ConfigMap{l.source, l.destination} {
		for _, given := range l.subject.Given(owner.Namespace) {
			l.check(client.IgnoreAlreadyExists(l.admin.Create(l.ctx, given, client.FieldOwner("given"))))
		}
	}
}

func (l *lab) stopAll() {
	for _, p := range l.processes {
		p.stop()
	}
	l.notePlaces()
	l.processes = nil
}

func (l *lab) externalNow() []string {
	if l.subject.External == nil {
		return nil
	}
	return slices.Sorted(slices.Values(l.subject.External()))
}

func (l *lab) say(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.said = append(l.said, text)
}

// check is for the lab's own errors, which are no finding about the subject.
func (l *lab) check(err error) {
	if err != nil {
		l.t.Fatalf("conformance: %v", err)
	}
}

func (l *lab) require(holds bool, format string, args ...any) {
	if !holds {
		panic(broken(l.step + ": " + strings.TrimSpace(fmt.Sprintf(format, args...))))
	}
}

func (l *lab) must(err error) { l.require(err == nil, "%v", err) }

func (l *lab) requireSame(want, got world, what string) {
	diff := want.diff(got)
	l.require(diff == "", "%s:\n%s", what, diff)
}
