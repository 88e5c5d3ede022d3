package helm

import (
	"encoding/json"
	"fmt"
	"runtime"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/sized"
)

// memo is the revision that this process has rendered for one version of a chart's Secret. It is kept for as long as that
// version is, so an idle reconcile renders nothing, and an edit of the Secret ends it.
type memo struct {
	*revision
	// data is what the Secret should have.
	data map[string][]byte
	// owner identifies the scope, and settings what else the revision has been checked under.
	owner, settings string
	// isPlanned says that the render has read what a dry run would have written.
	isPlanned bool
}

// maxCachedBytes is the limit of each of the process's two caches: of revisions, and of crds folders.
const maxCachedBytes = 512 << 20

var (
	memos       = sized.New[uint64, *memo](maxCachedBytes)
	lastMemoKey atomic.Uint64
)

// memoKey belongs to one version of a Secret. Its memo goes when that version is not cached any more.
type memoKey struct {
	value uint64
	// The runtime may not notice the end of a small object without a pointer.
	_ *byte
}

func keyOf(secret *object.Live) uint64 {
	return object.Derive(secret, func() *memoKey {
		key := &memoKey{value: lastMemoKey.Add(1)}
		runtime.AddCleanup(key, memos.Remove, key.value)
		return key
	}).value
}

// sizeOf estimates the memory that decoded JSON takes.
func sizeOf[T *revision | []*unstructured.Unstructured](value T) int {
	data, _ := json.Marshal(value) // It was JSON.
	return 5*len(data) + 1<<10
}

// recallMemo returns nil if this process has rendered nothing for that version of the Secret, or has had to forget it.
func recallMemo(a *scope.Attempt, secret *object.Live) *memo {
	if secret == nil {
		return nil
	}
	if m, found := memos.Get(keyOf(secret)); found && m.owner == a.Identity.Key && (!m.isPlanned || a.IsDryRun()) {
		return m
	}
	return nil
}

func (c *Chart) keepMemo(a *scope.Attempt, secret *object.Live, now *current) {
	if m := recallMemo(a, secret); secret != nil && (m == nil || m.revision != now.revision && !a.IsDryRun()) {
		m = &memo{revision: now.revision, data: now.data, owner: a.Identity.Key, settings: c.settings(), isPlanned: a.IsDryRun()}
		memos.Add(keyOf(secret), m, sizeOf(now.revision))
	}
}

// settings has the patches too, since the digest of a live object says nothing about a field that they override.
func (c *Chart) settings() string {
	patches, _ := json.Marshal(c.values.Patches) // They are texts.
	return names.Digest(fmt.Sprint(c.namespaces(), c.adopts()), string(patches))
}
