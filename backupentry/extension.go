package backupentry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/shootstate"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

const statusKey = "status"

// ExtensionValues describes a BackupEntry of extensions.gardener.cloud, which is cluster-scoped.
type ExtensionValues struct {
	Name string
	// Type names the provider's controller. It cannot change.
	Type  string
	Class v1alpha1.ExtensionClass
	// Region may be empty only in tests: a seed refuses such an entry.
	Region string
	// BucketName and SwitchBucket are as in [CoreValues].
	BucketName   string
	SwitchBucket bool
	// SecretRef names the provider's credentials.
	SecretRef                                  corev1.SecretReference
	ProviderConfig, BackupBucketProviderStatus *runtime.RawExtension
	// ResourceKinds are the kinds beside Secret and ConfigMap that the provider's status.resources may refer to. A
	// restore creates such objects from the state, so list only kinds that whoever can edit the state may create.
	ResourceKinds []schema.GroupKind
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy.Keep says whether pruning and teardown may delete backups. A field that would change how the
	// object is adopted, written or awaited is refused.
	Policy kube.Policy
	Options
}

// Extension drives a BackupEntry in a seed. After Migrate, Destroy deletes the entry but not the backups.
type Extension struct {
	protocol[*v1alpha1.BackupEntry]
	values ExtensionValues
	// inShootState is the status that Gardener has saved, if Restore was given one.
	inShootState atomic.Pointer[shootstate.EntryStatus]
}

// NewExtension returns the component.
func NewExtension(s *kube.Scope, v ExtensionValues) *Extension {
	e := &Extension{values: v}
	e.scope, e.options, e.deleteAfterMigration = s, v.Options, true
	e.generated = func() *v1alpha1.BackupEntry { return e.object("") }
	e.beforeDelete = map[string]string{constants.ConfirmationDeletion: "true"}
	e.blank = func() *v1alpha1.BackupEntry {
		return &v1alpha1.BackupEntry{
			TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: v1alpha1.BackupEntryResource},
			ObjectMeta: metav1.ObjectMeta{Name: v.Name},
		}
	}
	e.report = func(entry *v1alpha1.BackupEntry) report {
		return extensionReport(&entry.Status.DefaultStatus)
	}
	e.declare(v.Policy, v.Patches, kube.Definition{
		Name: "backupentry/extension/" + v.Name,
		Err: cmp.Or(
			check.Name("Name", v.Name, validation.DNS1123SubdomainMaxLength),
			check.Required("Type", v.Type),
			check.Required("BucketName", v.BucketName),
			check.Required("SecretRef.Name", v.SecretRef.Name),
		),
		Permissions: component.Permissions{component.Allow("", v1alpha1.SchemeGroupVersion.Group, "backupentries/status", "patch")},
		Deploy:      e.deploy,
		Migrate:     e.migrate,
		Migrated:    e.migrated,
		Export:      e.export,
		Restore:     e.restore,
	})
	return e
}

func extensionReport(status *v1alpha1.DefaultStatus) report {
	return report{operation: status.LastOperation, err: status.LastError, generation: status.ObservedGeneration}
}

// Get returns the entry, or a NotFound error.
func (e *Extension) Get(ctx context.Context) (*v1alpha1.BackupEntry, error) { return e.fetch(ctx) }

func (e *Extension) object(bucketInUse string) *v1alpha1.BackupEntry {
	v, object := &e.values, e.blank()
	object.Spec = v1alpha1.BackupEntrySpec{
		DefaultSpec: v1alpha1.DefaultSpec{Type: v.Type, ProviderConfig: v.ProviderConfig},
		Region:      v.Region, BucketName: cmp.Or(bucketInUse, v.BucketName), SecretRef: v.SecretRef,
		BackupBucketProviderStatus: v.BackupBucketProviderStatus,
	}
	if v.Class != "" {
		object.Spec.Class = new(v.Class)
	}
	return object
}

func (e *Extension) deploy(ctx context.Context, h *kube.Handle) error {
	live, _, err := e.get(ctx, h)
	if err != nil {
		return err
	}
	return e.reconcile(ctx, h, e.object(live.Spec.BucketName), live)
}

func (e *Extension) migrate(ctx context.Context, h *kube.Handle) error {
	return e.handOver(ctx, h, e.isActive, func(live *v1alpha1.BackupEntry) {
		annotate(live, constants.GardenerOperation, constants.GardenerOperationMigrate)
		annotate(live, constants.GardenerTimestamp, e.timestamp())
	})
}

func (e *Extension) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	live, exists, err := e.get(ctx, h)
	if err != nil || !exists {
		return nil, err
	}
	objects, err := e.exportObjects(ctx, h, live.Status.Resources)
	if err != nil {
		return nil, err
	}
	status, err := json.Marshal(shootstate.EntryStatus{State: live.Status.State, Resources: live.Status.Resources, Objects: objects})
	return kube.Data{bucketKey: []byte(live.Spec.BucketName), statusKey: status}, err
}

// restore has the controller wait until the status is back, which cannot be written along with the spec.
func (e *Extension) restore(ctx context.Context, h *kube.Handle, saved kube.Data) error {
	live, _, err := e.get(ctx, h)
	if err != nil {
		return err
	}
	if isRepeated, err := e.isRestored(ctx, h, live); err != nil {
		return err
	} else if isRepeated {
		return e.deploy(ctx, h)
	}
	object, err := e.inRestoredBucket(ctx, h, cmp.Or(live.Spec.BucketName, string(saved[bucketKey])), e.values.SwitchBucket,
		func(bucket string) (*v1alpha1.BackupEntry, error) { return e.object(bucket), nil })
	if err != nil {
		return err
	}
	status := e.inShootState.Load()
	if saved[statusKey] != nil {
		if status = new(shootstate.EntryStatus); json.Unmarshal(saved[statusKey], status) != nil {
			return component.Terminal(errors.New("the entry's status in the state is damaged"))
		}
	}
	if err := e.restoreObjects(ctx, h, status, live.Status.Resources); err != nil {
		return err
	}

	signals := map[string]string{constants.GardenerOperation: constants.GardenerOperationWaitForState}
	if err := e.request(ctx, h, object, live, signals, true); err != nil {
		return err
	}
	if live, _, err = e.get(ctx, h); err != nil {
		return err
	}
	if status != nil {
		if err := h.PatchStatus(ctx, live, func() { live.Status.State, live.Status.Resources = status.State, status.Resources }); err != nil {
			return err
		}
	}
	return h.Patch(ctx, live, func() {
		annotate(live, constants.GardenerOperation, constants.GardenerOperationRestore)
		annotate(live, stored.RestoredAnnotation, e.restoration(h))
	})
}
