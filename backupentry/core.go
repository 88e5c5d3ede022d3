package backupentry

import (
	"cmp"
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

const bucketKey = "bucketName"

// CoreEntry is Gardener's type, for code that implements [CoreDeployer] without importing Gardener.
type CoreEntry = v1beta1.BackupEntry

// CoreValues describes a BackupEntry of core.gardener.cloud.
type CoreValues struct {
	// Namespace is by default the scope's.
	Name, Namespace string
	// BucketName is the bucket of a new entry. Deploy keeps an existing entry's. So does Restore, unless the entry
	// "source-<Name>" exists: Gardener then copies the backups to BucketName, and deletes them in the old bucket.
	BucketName string
	// SwitchBucket makes Restore move the entry to BucketName in any case. Copying the backups is up to the caller.
	SwitchBucket bool
	// SeedName is the seed of a new entry, and the one that Restore moves it to. Deploy keeps an existing
	// entry's. Exactly one of SeedName and ShootRef is set.
	SeedName string
	ShootRef *corev1.ObjectReference
	// MigrateTo is the seed that Migrate hands the entry to. The default is SeedName, as in Gardener.
	// Set it if source and destination have the same scope and the source calls Destroy: their SeedName is then
	// all that tells them apart.
	MigrateTo string
	Purpose   v1beta1.ShootPurpose
	// OwnerReference asks for the entry, and so the backups, to be deleted with that owner.
	// Restore needs a Shoot here or on the entry: the gardenlet finds the ShootState by that name.
	OwnerReference *metav1.OwnerReference
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy.Keep says whether pruning and teardown may delete backups. A field that would change how the
	// object is adopted, written or awaited is refused.
	Policy kube.Policy
	Options
}

// CoreDeployer is [Core] as an interface, for code that is tested with a fake. Its further methods have
// the names that they have in Gardener.
type CoreDeployer interface {
	component.DeployMigrateWaiter
	Get(context.Context) (*v1beta1.BackupEntry, error)
	GetActualBucketName() string
	SetBucketName(string)
	SetForceDeletionAnnotation(context.Context) error
}

// Core drives a BackupEntry in the garden cluster. After Migrate, Destroy leaves the entry to its new seed.
type Core struct {
	protocol[*v1beta1.BackupEntry]
	values CoreValues
	// bucket and actualBucket are guarded by mu.
	bucket, actualBucket string
}

// NewCore returns the component.
func NewCore(s *kube.Scope, v CoreValues) *Core {
	c := &Core{values: v, bucket: v.BucketName}
	c.scope, c.options, c.seed, c.shoot, c.core = s, v.Options, v.SeedName, v.ShootRef, true
	c.generated = func() *v1beta1.BackupEntry {
		object, _ := c.object("") // The bucket may be known only from the live entry.
		return object
	}
	c.blank = func() *v1beta1.BackupEntry {
		return &v1beta1.BackupEntry{
			TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "BackupEntry"},
			ObjectMeta: metav1.ObjectMeta{Namespace: v.Namespace, Name: v.Name},
		}
	}
	c.report = func(e *v1beta1.BackupEntry) report {
		settled := e.Status.SeedName != nil && ptr.Equal(e.Status.SeedName, e.Spec.SeedName)
		redirected := ptr.Deref(e.Spec.SeedName, "") != c.destination()
		return report{e.Status.LastOperation, e.Status.LastError, e.Status.ObservedGeneration, settled, redirected}
	}
	if v.OwnerReference != nil {
		c.chosenOwner = v.OwnerReference.UID
	}
	c.declare(v.Policy, v.Patches, kube.Definition{
		Name:     names.Component("backupentry/core", s.Namespace(), v.Namespace, v.Name),
		Err:      v.check(),
		Deploy:   c.deploy,
		Migrate:  c.migrate,
		Migrated: c.moved,
		Export:   c.export,
		Restore:  c.restore,
	})
	return c
}

func (v *CoreValues) check() error {
	if err := checkPlace(v.SeedName, v.ShootRef); err != nil {
		return err
	}
	switch v.Purpose {
	case "", v1beta1.ShootPurposeEvaluation, v1beta1.ShootPurposeTesting, v1beta1.ShootPurposeDevelopment,
		v1beta1.ShootPurposeProduction, v1beta1.ShootPurposeInfrastructure:
		return check.Name("Name", v.Name, validation.DNS1123SubdomainMaxLength)
	default:
		return component.Invalid("Purpose", "%q is not one of Gardener's", v.Purpose)
	}
}

func checkPlace(seedName string, shootRef *corev1.ObjectReference) error {
	if (seedName == "") == (shootRef == nil) {
		return component.Invalid("SeedName", "set exactly one of SeedName and ShootRef")
	}
	return nil
}

// Get returns the entry, or a NotFound error.
func (c *Core) Get(ctx context.Context) (*v1beta1.BackupEntry, error) {
	entry, err := c.fetch(ctx)
	if err == nil {
		c.sawBucket(entry.Spec.BucketName)
	}
	return entry, err
}

// GetActualBucketName returns the bucket that the entry had at the last Deploy, Restore or Get.
func (c *Core) GetActualBucketName() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.actualBucket
}

// SetBucketName replaces BucketName, for a bucket that is known only after the component was built.
func (c *Core) SetBucketName(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.bucket = name
}

// SetForceDeletionAnnotation lets the entry's deletion skip the grace period. An absent entry is no error.
func (c *Core) SetForceDeletionAnnotation(ctx context.Context) error {
	return c.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		live, exists, err := c.get(ctx, h)
		if err != nil || !exists {
			return err
		}
		return h.Patch(ctx, live, func() { annotate(live, v1beta1.BackupEntryForceDeletion, "true") })
	})
}

func (c *Core) sawBucket(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.actualBucket = name
}

// object returns the entry as desired. With no bucket in use, it takes the one from the values.
func (c *Core) object(bucketInUse string) (*v1beta1.BackupEntry, error) {
	v, object := &c.values, c.blank()
	c.mu.Lock()
	object.Spec = v1beta1.BackupEntrySpec{BucketName: cmp.Or(bucketInUse, c.bucket), ShootRef: v.ShootRef}
	c.mu.Unlock()
	if v.SeedName != "" {
		object.Spec.SeedName = new(v.SeedName)
	}
	if v.Purpose != "" {
		annotate(object, constants.ShootPurpose, string(v.Purpose))
	}
	if v.OwnerReference != nil {
		object.OwnerReferences = []metav1.OwnerReference{*v.OwnerReference}
	}
	return object, check.Required("BucketName", object.Spec.BucketName)
}

func (c *Core) deploy(ctx context.Context, h *kube.Handle) error {
	live, _, err := c.get(ctx, h)
	if err != nil {
		return err
	}
	object, err := c.object(live.Spec.BucketName)
	if err != nil {
		return err
	}
	if live.Spec.SeedName != nil || live.Spec.ShootRef != nil {
		object.Spec.SeedName, object.Spec.ShootRef = live.Spec.SeedName, live.Spec.ShootRef
	}
	if live.Annotations[constants.GardenerOperation] == constants.GardenerOperationRestore {
		keepShootOwner(object, live)
	}
	c.sawBucket(object.Spec.BucketName)
	return c.reconcile(ctx, h, object, live)
}

func (c *Core) export(ctx context.Context, h *kube.Handle) (kube.Data, error) {
	live, exists, err := c.get(ctx, h)
	if !exists {
		return nil, err
	}
	return kube.Data{bucketKey: []byte(live.Spec.BucketName)}, err
}

func (c *Core) restore(ctx context.Context, h *kube.Handle, saved kube.Data) error {
	live, _, err := c.get(ctx, h)
	if err != nil {
		return err
	}
	// Gardener's own deployer leaves the annotation of an earlier Restore in place when it migrates the entry.
	isBack := c.letGo(live) && ptr.Deref(live.Spec.SeedName, "") == c.seed
	if isRepeated, err := c.isRestored(ctx, h, live); err != nil {
		return err
	} else if isRepeated && !isBack {
		return c.deploy(ctx, h)
	}
	object, err := c.inRestoredBucket(ctx, h, cmp.Or(live.Spec.BucketName, string(saved[bucketKey])), c.values.SwitchBucket, c.object)
	if err != nil {
		return err
	}
	keepShootOwner(object, live)
	if err := checkRestorable(ctx, h, object); err != nil {
		return err
	}
	c.sawBucket(object.Spec.BucketName)
	signals := map[string]string{constants.GardenerOperation: constants.GardenerOperationRestore, stored.RestoredAnnotation: c.restoration(h)}
	return c.request(ctx, h, object, live, signals, true)
}
