package fake

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/deploykit/deploykit/backupentry"
	"github.com/deploykit/deploykit/component"
)

// The further verbs of a [BackupEntry].
const (
	Get                        Verb = "Get"
	SetForceDeletionAnnotation Verb = "SetForceDeletionAnnotation"
)

// BackupEntry is a [backupentry.CoreDeployer]. As with the real one, the entry exists from Deploy or Restore
// until Destroy, and Deploy keeps its bucket. The zero value has no entry yet.
type BackupEntry struct {
	Component
	// Guarded by mu.
	bucket string
	entry  *backupentry.CoreEntry
}

// Deploy follows the script, and makes the entry.
func (b *BackupEntry) Deploy(ctx context.Context) error {
	return b.unlessFailed(b.Component.Deploy(ctx), b.ensure)
}

// Restore follows the script, and makes the entry. It moves an existing one to the bucket of SetBucketName, as the
// real one does in Gardener's migration.
func (b *BackupEntry) Restore(ctx context.Context, state *component.State) error {
	return b.unlessFailed(b.Component.Restore(ctx, state), func() {
		b.ensure()
		b.entry.Spec.BucketName = b.bucket
	})
}

// Destroy follows the script, and removes the entry.
func (b *BackupEntry) Destroy(ctx context.Context) error {
	return b.unlessFailed(b.Component.Destroy(ctx), func() { b.entry = nil })
}

// Get follows the script, and returns a copy of the entry or a NotFound error.
func (b *BackupEntry) Get(ctx context.Context) (*backupentry.CoreEntry, error) {
	var entry *backupentry.CoreEntry
	err := b.unlessFailed(b.call(ctx, Get), func() { entry = b.entry.DeepCopy() })
	if err == nil && entry == nil {
		err = apierrors.NewNotFound(schema.GroupResource{Group: "core.gardener.cloud", Resource: "backupentries"}, "fake")
	}
	return entry, err
}

// GetActualBucketName returns the entry's bucket, or "".
func (b *BackupEntry) GetActualBucketName() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.entry == nil {
		return ""
	}
	return b.entry.Spec.BucketName
}

// SetBucketName sets the bucket of an entry that is yet to be made or restored.
func (b *BackupEntry) SetBucketName(name string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.bucket = name
}

// SetForceDeletionAnnotation follows the script, and annotates the entry if there is one.
func (b *BackupEntry) SetForceDeletionAnnotation(ctx context.Context) error {
	return b.unlessFailed(b.call(ctx, SetForceDeletionAnnotation), func() {
		if b.entry != nil {
			metav1.SetMetaDataAnnotation(&b.entry.ObjectMeta, "backupentry.core.gardener.cloud/force-deletion", "true")
		}
	})
}

func (b *BackupEntry) ensure() {
	if b.entry == nil {
		b.entry = &backupentry.CoreEntry{}
		b.entry.Spec.BucketName = b.bucket
	}
}

func (b *BackupEntry) unlessFailed(err error, effect func()) error {
	if err == nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		effect()
	}
	return err
}
