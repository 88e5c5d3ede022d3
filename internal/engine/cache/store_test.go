package cache

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/tests/seed"
)

// Whatever the order of replies and events, a read is never older than one that was seen, and the store
// ends as the server does.
func TestTheStoreNeverGoesBackInTime(t *testing.T) {
	seed.Default(t, 2000)
	rapid.Check(t, func(t *rapid.T) {
		type event struct {
			deleted      bool
			uid, version int
		}
		live := func(e event) *object.Live {
			return object.NewLive(&unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{
				"name": "x", "uid": strconv.Itoa(e.uid), "resourceVersion": strconv.Itoa(e.version),
			}}})
		}
		name, s := types.NamespacedName{Name: "x"}, newStore(false, func(types.NamespacedName) {})
		s.replace(nil, "1")
		history, delivered, seen := []event{{deleted: true, version: 1}}, 1, 0
		var inFlight []*object.Live
		now := func() event { return history[len(history)-1] }
		deliver := func() {
			s.recordEvent(live(history[delivered]), history[delivered].deleted)
			seen, delivered = max(seen, delivered), delivered+1
		}

		t.Repeat(map[string]func(*rapid.T){
			"write": func(t *rapid.T) {
				next := event{uid: now().uid, version: now().version + 1, deleted: !now().deleted && rapid.Bool().Draw(t, "delete")}
				if now().deleted {
					next.uid++
				}
				history = append(history, next)
			},
			"reply": func(t *rapid.T) {
				if at := rapid.IntRange(0, len(history)-1).Draw(t, "late reply"); !history[at].deleted {
					s.recordReply(name, live(history[at]))
					seen = max(seen, at)
				}
			},
			"not found is sent": func(*rapid.T) {
				if stored, _ := s.get(name); now().deleted {
					inFlight = append(inFlight, stored)
				}
			},
			"not found arrives": func(t *rapid.T) {
				if len(inFlight) == 0 {
					t.Skip("none is on its way")
				}
				s.recordNotFound(name, inFlight[0])
				if stored, _ := s.get(name); inFlight[0] != nil && stored != nil {
					require.NotEqual(t, inFlight[0].UID(), stored.UID())
				}
				inFlight = inFlight[1:]
			},
			"event": func(t *rapid.T) {
				if delivered == len(history) {
					t.Skip("the watch is current")
				}
				deliver()
			},
			"relist": func(*rapid.T) {
				s.beginList()
				var items []*object.Live
				if !now().deleted {
					items = append(items, live(now()))
				}
				s.replace(items, strconv.Itoa(now().version))
				delivered, seen = len(history), len(history)-1
			},
			"": func(t *rapid.T) {
				stored, _ := s.get(name)
				require.True(t, slices.ContainsFunc(history[seen:], func(e event) bool {
					return e.deleted == (stored == nil) && (e.deleted || stored.ResourceVersion() == strconv.Itoa(e.version))
				}), "the store has %v, and has seen %v", stored, history[seen])
			},
		})
		for delivered < len(history) {
			deliver()
		}
		stored, _ := s.get(name)
		require.Equal(t, now().deleted, stored == nil)
		require.Empty(t, s.tombstones)
	})
}

// A wide watch drops the events of an object that nobody reads. Once the watch is current, the store must either
// agree with the server or ask for a request, however reads, events and lists have overtaken each other.
func TestTheStoreOfAWideWatchMissesNoChange(t *testing.T) {
	seed.Default(t, 2000)
	rapid.Check(t, func(t *rapid.T) {
		name, s := types.NamespacedName{Name: "x"}, newStore(true, func(types.NamespacedName) {})
		s.startAt("1")
		version, uid, exists := 1, 0, false
		current := func() *object.Live {
			return object.NewLive(&unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{
				"name": "x", "uid": strconv.Itoa(uid), "resourceVersion": strconv.Itoa(version),
			}}})
		}
		var events, replies []func()
		next := func(queue *[]func()) func(*rapid.T) {
			return func(t *rapid.T) {
				if len(*queue) == 0 {
					t.Skip("nothing is on its way")
				}
				(*queue)[0]()
				*queue = (*queue)[1:]
			}
		}
		write := func(*rapid.T) {
			if !exists {
				uid++
			}
			version, exists = version+1, !exists || rapid.Bool().Draw(t, "stays")
			live, deleted := current(), !exists
			events = append(events, func() { s.recordEvent(live, deleted) })
		}
		t.Repeat(map[string]func(*rapid.T){
			"write":  write,
			"track":  func(*rapid.T) { s.track(name) },
			"forget": func(*rapid.T) { s.forget(name) },
			"event":  next(&events),
			"reply":  next(&replies),
			"get": func(*rapid.T) {
				before, live, found := s.snapshot(name), current(), exists
				replies = append(replies, func() {
					if found {
						s.recordFirstRead(name, before, live)
						s.recordReply(name, live)
					} else {
						s.recordFirstRead(name, before, nil)
						s.recordNotFound(name, before.stored)
					}
				})
			},
			"relist": func(t *rapid.T) {
				s.beginList()
				var items []*object.Live
				if exists && s.wants(name) {
					items = append(items, current())
				}
				if events = nil; rapid.Bool().Draw(t, "tracked after its page") {
					s.track(name)
				}
				s.replace(items, strconv.Itoa(version))
			},
			"": func(t *rapid.T) {
				stored, fresh := s.get(name)
				if !s.wants(name) {
					require.Nil(t, stored)
				} else if fresh && len(events) == 0 {
					require.Equal(t, exists, stored != nil)
					require.True(t, !exists || stored.ResourceVersion() == strconv.Itoa(version))
				}
			},
		})
	})
}
