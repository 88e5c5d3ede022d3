package helm

import (
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
)

// memo is the revision that this process has rendered for one version of a chart's Secret. It is kept with that
// version in the cache, so an idle reconcile renders nothing, and an edit of the Secret ends it.
type memo struct {
	*revision
	// data is what the Secret should have.
	data map[string][]byte
	// owner identifies the scope, and settings what else the revision has been checked under.
	owner, settings string
	// isPlanned says that the render has read what a dry run would have written.
	isPlanned bool
}

func memoSlot(secret *object.Live) *atomic.Pointer[memo] {
	return object.Derive(secret, func() *atomic.Pointer[memo] { return &atomic.Pointer[memo]{} })
}

// recallMemo returns nil if this process has rendered nothing for that version of the Secret.
func recallMemo(a *scope.Attempt, secret *object.Live) *memo {
	if secret == nil {
		return nil
	}
	if m := memoSlot(secret).Load(); m != nil && m.owner == a.Identity.Key && (!m.isPlanned || a.IsDryRun()) {
		return m
	}
	return nil
}

func (c *Chart) keepMemo(a *scope.Attempt, secret *object.Live, now *current) {
	if m := recallMemo(a, secret); secret != nil && (m == nil || m.revision != now.revision && !a.IsDryRun()) {
		memoSlot(secret).Store(&memo{revision: now.revision, data: now.data, owner: a.Identity.Key, settings: c.settings(), isPlanned: a.IsDryRun()})
	}
}

// settings has the patches too, since the digest of a live object says nothing about a field that they override.
func (c *Chart) settings() string {
	patches, _ := json.Marshal(c.values.Patches) // They are texts.
	return names.Digest(fmt.Sprint(c.namespaces(), c.adopts()), string(patches))
}
