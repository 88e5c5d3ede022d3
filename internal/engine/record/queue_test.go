package record

import (
	"context"
	"errors"
	"maps"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
)

// slowServer has one ConfigMap. Each patch waits for its result, so that a test decides which updates meet.
type slowServer struct {
	apiclient.Reader
	apiclient.Writer
	live    *object.Live
	results chan error
	store   Store
	calls   sync.WaitGroup
}

func newSlowServer(t *testing.T, entries int) *slowServer {
	s, config := &slowServer{results: make(chan error)}, Config{Scope: &ownership.Scope{}}
	first, err := recordOf(entries, 1000).encode(nil)
	require.NoError(t, err)
	u := config.Ref().Empty()
	u.Object["data"] = first.data
	s.live, s.store = object.NewLive(u), Defer(ConfigMap(s, s, config))
	return s
}

func (s *slowServer) Get(context.Context, object.Ref, apiclient.Source) (*object.Live, error) {
	return s.live, nil
}

func (s *slowServer) Patch(ctx context.Context, request apiclient.PatchRequest) (*object.Live, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-s.results:
		if err != nil {
			return nil, err
		}
	}
	u := s.live.DeepCopy()
	maps.Copy(object.MapAt(u.Object, "data"), object.MapAt(request.After.(*unstructured.Unstructured).Object, "data"))
	s.live = object.NewLive(u)
	return s.live, nil
}

// start returns once the update waits. Its result is there after finish.
func (s *slowServer) start(ctx context.Context, name, note string) *error {
	result := new(error)
	s.calls.Go(func() { *result = s.store.Update(ctx, func(r *Record) { r.Entry(name).SetNote("new", note) }) })
	synctest.Wait()
	return result
}

func (s *slowServer) answer(result error) {
	s.results <- result
	synctest.Wait()
}

// finish returns the entries that have the note. It is a deadlock if the updates need more or fewer patches than there are results.
func (s *slowServer) finish(t *testing.T, results ...error) (changed []string) {
	for _, result := range results {
		s.answer(result)
	}
	s.calls.Wait()
	read := decode(object.MapAt(s.live.Content(), "data"))
	require.NoError(t, read.err)
	for _, e := range read.record.Components {
		if e.Notes["new"] != "" {
			changed = append(changed, e.Name)
		}
	}
	return changed
}

func TestUpdatesThatWaitShareAWriteAndItsResult(t *testing.T) {
	for result, changed := range map[error][]string{nil: {"node-0", "node-20", "node-40"}, errors.New("refused"): {"node-0"}} {
		synctest.Test(t, func(t *testing.T) {
			s := newSlowServer(t, 100)
			first, second, third := s.start(t.Context(), "node-0", "v"), s.start(t.Context(), "node-20", "v"), s.start(t.Context(), "node-40", "v")
			assert.Equal(t, changed, s.finish(t, nil, result))
			assert.NoError(t, *first)
			assert.ErrorIs(t, *second, result)
			assert.ErrorIs(t, *third, result)
		})
	}
}

func TestAFewComponentsShareNoWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlowServer(t, 3)
		for _, name := range []string{"node-0", "node-1", "node-2"} {
			s.start(t.Context(), name, "v")
		}
		assert.Len(t, s.finish(t, nil, nil, nil), 3)
	})
}

func TestOnlyTheChangeThatDoesNotFitFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlowServer(t, 100)
		s.start(t.Context(), "node-0", "v")
		small, large := s.start(t.Context(), "node-1", "v"), s.start(t.Context(), "node-2", strings.Repeat("v", maxBytes))
		assert.Equal(t, []string{"node-0", "node-1"}, s.finish(t, nil, nil))
		assert.NoError(t, *small)
		assert.ErrorIs(t, *large, errTooLarge)
	})
}

func TestAnUpdateWhoseContextHasEndedIsNotTakenAlong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlowServer(t, 100)
		ctx, cancel := context.WithCancel(t.Context())
		s.start(t.Context(), "node-0", "v")
		wanted, unwanted := s.start(t.Context(), "node-1", "v"), s.start(ctx, "node-2", "v")
		cancel()
		assert.Equal(t, []string{"node-0", "node-1"}, s.finish(t, nil, nil))
		assert.NoError(t, *wanted)
		assert.ErrorIs(t, *unwanted, context.Canceled)
	})
}

func TestAnUpdateStartsAgainIfTheContextOfTheWriterEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSlowServer(t, 100)
		ctx, cancel := context.WithCancel(t.Context())
		s.start(t.Context(), "node-0", "v")
		one, other := s.start(ctx, "node-1", "v"), s.start(ctx, "node-2", "v")
		s.answer(nil)
		cancel()
		assert.Equal(t, []string{"node-0"}, s.finish(t))
		assert.ErrorIs(t, errors.Join(*one, *other), context.Canceled)
		assert.ErrorIs(t, errors.Join(*one, *other), apiclient.ErrConflict)
	})
}
