package cache

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/internal/engine/object"
)

// This file replaces the first reads of a [Backlog] from a wide watch, which are a request each, by a list.

const (
	// readsBeforePreload is how many first reads it takes to estimate the rest.
	readsBeforePreload = 16
	// bytesPerRead is how much a list may bring for each request that it is expected to save.
	bytesPerRead = 32 << 10
	// firstPageSize is small, since the first page only has to show how many and how large the objects are.
	firstPageSize = 8
	// preloadTimeout limits how long readers wait for the list.
	preloadTimeout = 30 * time.Second
	// preloadRetention is how long after the backlog's last read the objects that nobody has read are dropped.
	preloadRetention = 15 * time.Second
)

var errTooLarge = errors.New("the list is larger than the reads are worth")

// preloads are the lists of one store, which has them only while a backlog reads. The store's mutex guards them.
type preloads struct {
	// byNamespace has "" for the whole cluster.
	byNamespace map[string]*preload
	// reads counts the first reads that were requests.
	reads  map[demand]int
	expiry *time.Timer
}

type demand struct {
	backlog   *Backlog
	namespace string
}

// preload is one list.
type preload struct {
	namespace string
	sent      time.Time
	maxBytes  int
	ended     chan struct{}
	// listed is nil until the list is complete.
	listed map[types.NamespacedName]*object.Live
	// outdated has the names for which the list no longer answers.
	outdated sets.Set[types.NamespacedName]
}

// preload does the first read of a tracked name from a list, if one is worth it. Otherwise the name stays unread.
func (i *informer) preload(ctx context.Context, b *Backlog, name types.NamespacedName) {
	p, isNew := i.preloadFor(b, name, i.selection.namespace)
	if p == nil {
		return
	}
	if isNew { // Other readers wait for it too, so it does not end with ctx.
		go func() {
			listed, err := i.listAll(p)
			if err != nil {
				i.config.Log.V(1).Info("Reading objects one by one", "watch", i.selection.String(), "cause", err.Error())
			}
			i.endPreload(p, listed)
		}()
	}
	select {
	case <-p.ended:
		i.takePreloaded(p, name)
	case <-ctx.Done():
	}
}

// listAll gives up as soon as the pages so far suggest that the list is too large.
func (i *informer) listAll(p *preload) (map[types.NamespacedName]*object.Live, error) {
	ctx, cancel := context.WithTimeout(i.alive, preloadTimeout)
	defer cancel()
	listed, size := map[types.NamespacedName]*object.Live{}, 0
	for opts := (metav1.ListOptions{Limit: firstPageSize}); ; opts.Limit = min(4*opts.Limit, pageSize) {
		found, page, err := i.config.Server.ListPage(ctx, i.selection.kind, p.namespace, opts)
		if err != nil {
			return nil, err
		}
		for _, live := range found {
			listed[live.Key()], size = live, size+live.Size()
		}
		if opts.Continue = page.Continue; opts.Continue == "" {
			return listed, nil
		}
		if size+int(ptr.Deref(page.RemainingItemCount, 0))*size/max(len(listed), 1) > p.maxBytes {
			return nil, errTooLarge
		}
	}
}

// preloadFor returns the list that may answer for a name, or nil. The caller must send a new one. It is for the name's
// namespace if the reads are there, and else for the whole of the watch.
func (s *store) preloadFor(b *Backlog, name types.NamespacedName, watched string) (_ *preload, isNew bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unread[name] == nil {
		return nil, false
	}
	all, namespaces := s.retainPreloads(), []string{name.Namespace}
	if watched != name.Namespace {
		namespaces = append(namespaces, watched)
	}
	for _, namespace := range namespaces {
		if p := all.byNamespace[namespace]; p != nil && !p.sent.Before(b.since) {
			return p, false
		}
	}
	for _, namespace := range namespaces {
		d := demand{b, namespace}
		if all.reads[d]++; all.reads[d] != readsBeforePreload {
			continue
		}
		if expected := b.expectedReads(readsBeforePreload); expected >= readsBeforePreload {
			all.byNamespace[namespace] = &preload{
				namespace: namespace, sent: time.Now(), maxBytes: expected * bytesPerRead, ended: make(chan struct{}), outdated: sets.New[types.NamespacedName](),
			}
			return all.byNamespace[namespace], true
		}
	}
	return nil, false
}

// retainPreloads needs s.mu.
func (s *store) retainPreloads() *preloads {
	if s.preloads != nil {
		s.preloads.expiry.Reset(preloadRetention)
		return s.preloads
	}
	all := &preloads{byNamespace: map[string]*preload{}, reads: map[demand]int{}}
	all.expiry = time.AfterFunc(preloadRetention, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.preloads == all {
			s.preloads = nil
		}
	})
	s.preloads = all
	return all
}

// isCurrent needs s.mu. A list that has been dropped hears of no more changes.
func (s *store) isCurrent(p *preload) bool {
	return s.preloads != nil && s.preloads.byNamespace[p.namespace] == p
}

// endPreload takes nil for a list that has failed.
func (s *store) endPreload(p *preload, listed map[types.NamespacedName]*object.Live) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.listed = listed; listed == nil && s.isCurrent(p) {
		delete(s.preloads.byNamespace, p.namespace)
	}
	close(p.ended)
}

func (s *store) takePreloaded(p *preload, name types.NamespacedName) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if first := s.unread[name]; first == nil || first.heard || !s.isCurrent(p) || p.outdated.Has(name) {
		return
	}
	delete(s.unread, name)
	if live := p.listed[name]; live != nil {
		s.put(name, live)
	}
	s.outdate(name)
}

// outdate needs s.mu. It is for each event, reply and write, none of which a list that was sent earlier may hide.
func (s *store) outdate(name types.NamespacedName) {
	if s.preloads == nil {
		return
	}
	for _, namespace := range [...]string{name.Namespace, ""} {
		if p := s.preloads.byNamespace[namespace]; p != nil {
			p.outdated.Insert(name)
			delete(p.listed, name)
		}
	}
}
