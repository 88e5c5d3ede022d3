package cache

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// foreigners is a server with many objects of others. Its wide watch reports only what a test passes to report.
type foreigners struct {
	*Cache[int]
	t *testing.T

	mu           sync.Mutex
	objects      map[types.NamespacedName]json.RawMessage
	version      int
	wide         *watch.RaceFreeFakeWatcher
	gets, listed int
	// beforeReply may change an object, or fail, when a page is about to arrive.
	beforeReply func() error
}

func foreign(namespace string, i int) object.Ref {
	return object.Ref{GroupVersionKind: settings.GroupVersionKind, NamespacedName: types.NamespacedName{Namespace: namespace, Name: fmt.Sprintf("foreign-%04d", i)}}
}

func inOneNamespace(i int) object.Ref { return foreign("ns", i) }

func newForeigners(t *testing.T, count, size int, ref func(int) object.Ref) *foreigners {
	f := &foreigners{t: t, objects: map[types.NamespacedName]json.RawMessage{}}
	for i := range count {
		f.write(ref(i), strings.Repeat("x", size))
	}
	var err error
	f.Cache, err = New[int](t.Context(), Config{Get: f.get, Server: (*foreignServer)(f), Kinds: &server{}, Selector: ours.AsSelector()})
	require.NoError(t, err)
	return f
}

func (f *foreigners) write(ref object.Ref, value string) *object.Live {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.version++
	f.objects[ref.NamespacedName] = fmt.Appendf(nil, `{"metadata":{"namespace":%q,"name":%q,"resourceVersion":"%d"},"value":%q}`, ref.Namespace, ref.Name, f.version, value)
	live, err := object.ParseLive(ref.GroupVersionKind, f.objects[ref.NamespacedName])
	assert.NoError(f.t, err)
	return live
}

func (f *foreigners) report(ref object.Ref) {
	f.mu.Lock()
	f.wide.Modify(&runtime.Unknown{Raw: f.objects[ref.NamespacedName]})
	f.mu.Unlock()
	synctest.Wait()
}

func (f *foreigners) get(_ context.Context, ref object.Ref) (*object.Live, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.gets++; f.objects[ref.NamespacedName] == nil {
		return nil, apierrors.NewNotFound(schema.GroupResource{}, ref.Name)
	}
	return object.ParseLive(ref.GroupVersionKind, f.objects[ref.NamespacedName])
}

// read returns the object's value as a reader of a backlog sees it, or for nil any other reader.
func (f *foreigners) read(b *Backlog, reader int, ref object.Ref) any {
	if b != nil {
		defer f.Resume(reader, b)()
	}
	live, err := f.Get(f.t.Context(), reader, ref, Named)
	if assert.NoError(f.t, err); live == nil {
		return nil
	}
	return live.Content()["value"]
}

// enough is how many readers it takes until a list is sent.
const enough = maxNamedWatches + readsBeforePreload

func (f *foreigners) resume(b *Backlog, from, to int) {
	for i := from; i < to; i++ {
		assert.NotNil(f.t, f.read(b, i, inOneNamespace(i)))
	}
}

type foreignServer foreigners

func (f *foreignServer) ListPage(_ context.Context, kind schema.GroupVersionKind, namespace string, opts metav1.ListOptions) (items []*object.Live, page metav1.ListMeta, err error) {
	f.mu.Lock()
	page.ResourceVersion = strconv.Itoa(f.version)
	for _, name := range slices.SortedFunc(maps.Keys(f.objects), func(a, b types.NamespacedName) int { return strings.Compare(a.String(), b.String()) }) {
		if (namespace == "" || name.Namespace == namespace) && (opts.FieldSelector == "" || opts.FieldSelector == "metadata.name="+name.Name) {
			live, _ := object.ParseLive(kind, f.objects[name]) // The test has encoded it.
			items = append(items, live)
		}
	}
	first, _ := strconv.Atoi(opts.Continue)
	if items = items[first:]; len(items) > int(opts.Limit) {
		page.Continue, page.RemainingItemCount = strconv.Itoa(first+int(opts.Limit)), new(int64(len(items))-opts.Limit)
		items = items[:opts.Limit]
	}
	f.listed += len(items)
	beforeReply := f.beforeReply
	f.mu.Unlock()
	if beforeReply != nil && opts.Limit == firstPageSize {
		err = beforeReply()
	}
	return items, page, err
}

func (f *foreignServer) Watch(_ context.Context, _ schema.GroupVersionKind, _ string, opts metav1.ListOptions) (watch.Interface, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	w := watch.NewRaceFreeFake()
	if opts.FieldSelector == "" {
		f.wide = w
	}
	return w, nil
}

func TestTheFirstReadsOfABacklogShareAList(t *testing.T) {
	const readers = 300
	for name, ref := range map[string]func(int) object.Ref{
		"in one namespace":    inOneNamespace,
		"in a namespace each": func(i int) object.Ref { return foreign(strconv.Itoa(i), i) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f, b := newForeigners(t, readers, 1, ref), NewBacklog(readers+1)
				var workers sync.WaitGroup
				for worker := range 4 {
					workers.Go(func() {
						for i := worker; i < readers; i += 4 {
							assert.Equal(t, "x", f.read(b, i, ref(i)))
						}
					})
				}
				workers.Wait()
				assert.Nil(t, f.read(b, readers, ref(readers)))
				assert.Equal(t, readsBeforePreload-1, f.gets)
				assert.Equal(t, maxNamedWatches+1+readers, f.listed)

				f.write(ref(readers-1), "new")
				f.report(ref(readers - 1))
				assert.Equal(t, "new", f.read(nil, readers-1, ref(readers-1)), "the watch takes over")
			})
		})
	}
}

func TestAListThatIsNotWorthItIsNotSent(t *testing.T) {
	for name, tc := range map[string]struct{ objects, size, readers, ofThemReading, listed int }{
		"few readers":             {objects: 500, size: 1, readers: enough + 5, ofThemReading: enough + 5},
		"few of many owners read": {objects: 500, size: 10 << 10, readers: 5000, ofThemReading: 50, listed: firstPageSize},
		"many large objects":      {objects: 500, size: 20 << 10, readers: 200, ofThemReading: 200, listed: firstPageSize},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f, b := newForeigners(t, tc.objects, tc.size, inOneNamespace), NewBacklog(tc.readers)
				for i := range tc.ofThemReading {
					f.resume(b, i, i+1)
					for range tc.readers/tc.ofThemReading - 1 {
						f.Resume(-1, b)()
					}
				}
				assert.Equal(t, tc.ofThemReading-maxNamedWatches, f.gets)
				assert.LessOrEqual(t, f.listed-maxNamedWatches-1, 2*tc.listed, "one try for the namespace, and one for the cluster")
			})
		})
	}
}

func TestAListHidesNoLaterChange(t *testing.T) {
	ref := inOneNamespace(99)
	for name, change := range map[string]func(*foreigners, *Backlog) *Backlog{
		"an event": func(f *foreigners, b *Backlog) *Backlog {
			f.write(ref, "new")
			f.report(ref)
			return b
		},
		"an own write": func(f *foreigners, b *Backlog) *Backlog {
			f.RecordWrite(ref, f.write(ref, "new"))
			return b
		},
		"an own write with an unknown result": func(f *foreigners, b *Backlog) *Backlog {
			f.write(ref, "new")
			f.Invalidate(ref)
			return b
		},
		"an event that a lost watch has skipped": func(f *foreigners, b *Backlog) *Backlog {
			f.write(ref, "new")
			f.wide.Stop()
			pass(reconnect.Cap)
			return b
		},
		"for a reader outside the backlog": func(f *foreigners, _ *Backlog) *Backlog {
			f.write(ref, "new")
			return nil
		},
		"for a later backlog": func(f *foreigners, _ *Backlog) *Backlog {
			f.write(ref, "new")
			pass(1)
			return NewBacklog(100)
		},
	} {
		for _, isUnderWay := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", while the list is under way: ", isUnderWay), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					f, b := newForeigners(t, 100, 1, inOneNamespace), NewBacklog(100)
					f.resume(b, 0, enough-1)
					if !isUnderWay {
						f.resume(b, enough-1, enough)
						assert.Equal(t, "new", f.read(change(f, b), 99, ref))
						return
					}
					// The object is on the first page, which the server has sent already.
					maps.DeleteFunc(f.objects, func(name types.NamespacedName, _ json.RawMessage) bool {
						return name != ref.NamespacedName && name != inOneNamespace(enough-1).NamespacedName
					})
					next := b
					f.beforeReply = func() error { next = change(f, b); return nil }
					f.resume(b, enough-1, enough)
					assert.Equal(t, "new", f.read(next, 99, ref))
				})
			})
		}
	}
}

func TestReadsGoOnOneByOneAfterAListHasFailed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f, tries := newForeigners(t, 100, 1, inOneNamespace), 0
		f.beforeReply = func() error {
			tries++
			return apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))
		}
		f.resume(NewBacklog(100), 0, 100)
		assert.Equal(t, 100-maxNamedWatches, f.gets)
		assert.Equal(t, 2, tries)
	})
}

func TestWhatABacklogHasNotReadIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newForeigners(t, 200, 1, inOneNamespace)
		f.resume(NewBacklog(100), 0, 100)
		wide := f.running(byKind(settings).widened())
		hasPreloads := func() bool {
			wide.mu.RLock()
			defer wide.mu.RUnlock()
			return wide.preloads != nil
		}
		require.True(t, hasPreloads())
		pass(preloadRetention)
		assert.False(t, hasPreloads())
		assert.Len(t, wide.all(), 100-maxNamedWatches)
	})
}
