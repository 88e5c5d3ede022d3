package cluster

import (
	"context"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// slowServer answers one list for each value in replies. The list has one object, named after the list's number.
type slowServer struct {
	census
	sent    atomic.Int32
	replies chan struct{}
}

// ask returns where the number of the list will be, or the error.
func (s *slowServer) ask(ctx context.Context, namespace string) *string {
	answer := new(string)
	go func() {
		found, err := s.share(ctx, collection{namespace: namespace}, func() ([]*object.Live, error) {
			item := &unstructured.Unstructured{}
			item.SetName(strconv.Itoa(int(s.sent.Add(1))))
			select {
			case <-s.replies:
				return []*object.Live{object.NewLive(item)}, nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
		if err != nil {
			*answer = err.Error()
		} else {
			*answer = found[0].Key().Name
		}
	}()
	synctest.Wait()
	return answer
}

func (s *slowServer) reply() {
	s.replies <- struct{}{}
	synctest.Wait()
}

func TestCallersShareOnlyAListThatIsSentAfterTheyHaveAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &slowServer{replies: make(chan struct{})}
		first, second, third := s.ask(t.Context(), "a"), s.ask(t.Context(), "a"), s.ask(t.Context(), "a")
		s.reply()
		late := s.ask(t.Context(), "a")
		s.reply()
		s.reply()
		assert.Equal(t, []string{"1", "2", "2", "3"}, []string{*first, *second, *third, *late})
		assert.Empty(t, s.latest)
	})
}

func TestAListThatHangsHoldsUpNoLaterOneForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &slowServer{}
		s.ask(t.Context(), "a")
		s.ask(t.Context(), "a")
		require.EqualValues(t, 1, s.sent.Load())
		time.Sleep(maxWaitForEarlierList)
		synctest.Wait()
		assert.EqualValues(t, 2, s.sent.Load())
	})
}

func TestAListWaitsForNoOtherNamespace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &slowServer{}
		s.ask(t.Context(), "a")
		s.ask(t.Context(), "b")
		assert.EqualValues(t, 2, s.sent.Load())
	})
}

func TestOneCallersEndFailsNoOther(t *testing.T) {
	for name, repliesBefore := range map[string]int{"while it waits": 0, "while its list is on its way": 1} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &slowServer{replies: make(chan struct{})}
				short, cancel := context.WithCancel(t.Context())
				s.ask(t.Context(), "a")
				sender, other := s.ask(short, "a"), s.ask(t.Context(), "a")
				for range repliesBefore {
					s.reply()
				}
				cancel()
				synctest.Wait()
				for range 2 - repliesBefore {
					s.reply()
				}
				assert.Equal(t, context.Canceled.Error(), *sender)
				assert.Equal(t, "3", *other)
			})
		})
	}
}
