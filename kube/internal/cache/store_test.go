package cache

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/deploykit/deploykit/internal/seed"
	"github.com/deploykit/deploykit/kube/internal/object"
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
		name, s := types.NamespacedName{Name: "x"}, newStore(func(types.NamespacedName) {})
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
					require.NotEqual(t, inFlight[0].GetUID(), stored.GetUID())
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
					return e.deleted == (stored == nil) && (e.deleted || stored.GetResourceVersion() == strconv.Itoa(e.version))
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
