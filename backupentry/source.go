package backupentry

import (
	"context"
	"fmt"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// In Gardener's migration, the destination makes the source entry "source-<name>" on the bucket in use, restores
// <name> with its own bucket, copies the backups, and deletes the source entry. The provider then deletes <name>/ in
// the source entry's bucket, so the entry must have left that bucket.

const sourcePrefix = constants.BackupSourcePrefix + "-"

// bucketOf returns the bucket of an entry of either kind, and "" for any other object.
func bucketOf(entry client.Object) string {
	content, _ := fields.Encode(entry) // It has been decoded or built from Gardener's types.
	name, _ := object.MapAt(content, "spec")[bucketKey].(string)
	return name
}

func (p *protocol[T]) blankNamed(name string) T {
	entry := p.blank()
	entry.SetName(name)
	return entry
}

// isRestored reports whether the state has been restored already, and the entry has left its source entry's bucket.
func (p *protocol[T]) isRestored(ctx context.Context, h *kube.Handle, live T) (bool, error) {
	if live.GetAnnotations()[stored.RestoredAnnotation] != p.restoration(h) {
		return false, nil
	}
	if bucketOf(live) == bucketOf(p.generated()) {
		return true, nil
	}
	source := p.blankNamed(sourcePrefix + live.GetName())
	_, err := h.Get(ctx, source)
	return bucketOf(source) != bucketOf(live), err
}

// inRestoredBucket builds the entry to restore. It stays in the bucket in use, where its backups are, unless the author
// has asked otherwise or a source entry shows that they are being copied. For "", build takes the bucket in the values.
func (p *protocol[T]) inRestoredBucket(ctx context.Context, h *kube.Handle, inUse string, switchBucket bool, build func(bucket string) (T, error)) (T, error) {
	source := p.blankNamed(sourcePrefix + p.blank().GetName())
	if err := h.Fetch(ctx, source); client.IgnoreNotFound(err) != nil {
		return p.blank(), err
	}
	old := bucketOf(source)
	if switchBucket || old != "" {
		inUse = ""
	}
	entry, err := build(inUse)
	if err != nil {
		return entry, err
	}
	patched, err := p.patched(entry)
	if err == nil && bucketOf(patched) == old {
		err = component.Invalid("BucketName", "must name another bucket than %s, since deleting %s deletes the backups there", old, source.GetName())
	}
	return entry, err
}

// checkSourceIsSpare refuses to delete a core source entry while that would delete the backups of the entry that it was
// made for. The deletion of an extension entry only carries out that of the core one, and is for the provider to judge.
func (p *protocol[T]) checkSourceIsSpare(ctx context.Context, h *kube.Handle, live T) error {
	name, isSource := strings.CutPrefix(live.GetName(), sourcePrefix)
	if !p.core || !isSource || bucketOf(live) == "" || live.GetDeletionTimestamp() != nil {
		return nil
	}
	entry := p.blankNamed(name)
	if err := h.Fetch(ctx, entry); err != nil || entry.GetDeletionTimestamp() != nil || bucketOf(entry) != bucketOf(live) {
		return client.IgnoreNotFound(err)
	}
	return fmt.Errorf("deleting the entry would delete the backups of %s, which is still in bucket %s: restore that entry with another BucketName, and copy its backups first",
		name, bucketOf(live))
}
