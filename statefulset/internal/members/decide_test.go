package members

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/stored"
)

// viewOf takes the members separated by commas, each with the words in which it differs from an updated follower in sync.
func viewOf(members string) *view {
	conditions := map[string]condition{"absent": absent, "terminating": terminating, "stuck": stuckTerminating, "unready": unready, "broken": broken, "warming": warmingUp}
	v := &view{canStepDown: true}
	for i, words := range strings.Split(members, ",") {
		m := member{name: fmt.Sprint(i), condition: ready, Inspection: Inspection{InSync: true}}
		for word := range strings.FieldsSeq(words) {
			switch word {
			case "ok":
			case "old":
				m.isOutdated = true
			case "leader":
				m.Leader = true
			case "lagging":
				m.InSync = false
			case "silent":
				m.Inspection, m.inspectErr = Inspection{}, errors.New("refused")
			default:
				m.condition, m.InSync = conditions[word], word == "warming"
			}
		}
		v.members = append(v.members, m)
	}
	v.Count = int32(len(v.members))
	v.wanted, v.next = v.Count, member{name: fmt.Sprint(v.Count)}
	return v
}

func TestDecide(t *testing.T) {
	wants := func(count int32) func(*view) { return func(v *view) { v.wanted = count } }
	rebuilds := func(names ...string) func(*view) { return func(v *view) { v.Rebuilds = names } }
	isAt := func(step stored.MemberStep, pod string, wanted int32) func(*view) {
		return func(v *view) { v.Change, v.wanted = stored.MemberChange{Pod: pod, Step: step}, wanted }
	}
	for name, c := range map[string]struct {
		members string
		with    func(*view)
		want    string
	}{
		"all in sync":                            {"leader, ok, ok", nil, "rest "},
		"ready is not in sync":                   {"leader, lagging, ok", nil, "wait 1"},
		"followers from the last":                {"old, old, old leader", nil, "replace 1"},
		"the leader hands over":                  {"ok, old leader, ok", nil, "step down 1"},
		"unless it cannot":                       {"ok, old leader, ok", func(v *view) { v.canStepDown = false }, "replace 1"},
		"or is alone":                            {"old leader", nil, "replace 0"},
		"one that is silent may lead":            {"old, old silent, old", nil, "wait 1"},
		"until another does":                     {"old leader, old silent, old", nil, "replace 1"},
		"no healthy pod while one is out":        {"old leader, old, unready", nil, "wait 2"},
		"nor while one is absent":                {"absent, old leader, old", nil, "wait 0"},
		"nor before minReadySeconds":             {"old leader, old, warming", nil, "wait 2"},
		"nor while none answers":                 {"old silent, old silent, old silent", nil, "wait 0"},
		"the one that lags goes first":           {"old lagging, old leader, old", nil, "replace 0"},
		"a broken pod goes whatever the rest is": {"unready, old broken, old silent", nil, "replace 1"},
		"but one at a time":                      {"terminating, old broken, old", nil, "wait 0"},
		"unless the other hangs":                 {"stuck, old broken, old", nil, "replace 1"},
		"an unready pod goes first":              {"old leader, old unready, old", nil, "replace 1"},
		"but not for another's absence":          {"old leader, old unready, absent", nil, "wait 2"},

		"growth needs all in sync":             {"leader, lagging", wants(3), "wait 1"},
		"growth follows a rollout":             {"leader, old", wants(3), "replace 1"},
		"but not one that is held":             {"leader, old", func(v *view) { v.wanted, v.areRestartsHeld = 3, true }, "begin to join 2"},
		"a join goes on without a quorum":      {"unready", isAt(stored.MemberJoining, "1", 2), "join 1"},
		"but not beside a member that is down": {"leader, broken, ok", isAt(stored.MemberJoining, "3", 4), "wait 1"},
		"a join that is unwanted is undone":    {"leader", isAt(stored.MemberJoining, "1", 1), "begin to leave 1"},
		"shrinking comes before a rollout":     {"old leader, old, old", wants(2), "begin to leave 2"},
		"a leader steps down to leave":         {"ok, ok, leader", wants(2), "step down 2"},
		"a healthy one needs all that stay":    {"leader, broken, ok, ok, ok", wants(3), "wait 1"},
		"but not those that go":                {"leader, ok, ok, broken, ok", wants(3), "begin to leave 4"},
		"unless the majority depends on it":    {"leader, broken, ok", wants(1), "wait 1"},
		"a broken one needs only a majority":   {"leader, broken, ok, ok, broken", wants(4), "begin to leave 4"},
		"a leave is repeated after a crash":    {"leader, ok, silent", isAt(stored.MemberLeaving, "2", 3), "leave 2"},
		"but not while it may be needed":       {"leader, broken, silent", isAt(stored.MemberLeaving, "2", 2), "wait 1"},
		"nor without a quorum":                 {"broken, broken, lagging", isAt(stored.MemberLeaving, "2", 2), "wait 0"},
		"one in sync is taken back":            {"leader, ok, ok", isAt(stored.MemberLeaving, "2", 3), "take back 2"},
		"a leaving pod gets a correction":      {"leader, ok, old broken", isAt(stored.MemberLeaving, "2", 3), "replace 2"},
		"and time to start":                    {"leader, ok, unready", isAt(stored.MemberLeaving, "2", 3), "wait 2"},
		"one that has not left still counts":   {"leader, broken, ok", isAt(stored.MemberLeaving, "2", 2), "wait 1"},
		"one that has left goes":               {"silent, silent", isAt(stored.MemberLeft, "2", 3), "remove 2"},

		"a rebuild takes the broken first":     {"broken, leader, ok", rebuilds("2", "0"), "begin to rebuild 0"},
		"a rebuild needs the others":           {"broken, leader, ok", rebuilds("2"), "wait 0"},
		"a leader has all the data":            {"lagging, leader, lagging", rebuilds("2"), "begin to rebuild 2"},
		"also for two that are down":           {"broken, leader, broken", rebuilds("2"), "begin to rebuild 2"},
		"but one that lags has a vote":         {"broken, leader, lagging", rebuilds("2"), "wait 0"},
		"the last copy is never wiped":         {"broken, broken, broken", rebuilds("2"), "wait 0"},
		"nor the only member":                  {"leader", rebuilds("0"), "refuse "},
		"a rebuild that waits holds up no fix": {"old lagging, leader, ok", rebuilds("2"), "replace 0"},
	} {
		v := viewOf(c.members)
		if c.with != nil {
			c.with(v)
		}
		next := v.decide()
		assert.Equal(t, c.want, fmt.Sprint(next.verb, " ", next.member.name), name)
	}
}

func TestAPodThatStaysUnreadyIsBroken(t *testing.T) {
	start := time.Now()
	pod := &corev1.Pod{Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{
		{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.NewTime(start)},
	}}}
	assert.Equal(t, unready, conditionOf(pod, 0, start.Add(startupPatience)))
	assert.Equal(t, broken, conditionOf(pod, 0, start.Add(2*startupPatience)))
}
