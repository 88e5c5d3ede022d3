package backupentry

import (
	"cmp"
	"context"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/core/v1beta1/constants"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// CoreBucketValues describes a BackupBucket of core.gardener.cloud, which is cluster-scoped.
type CoreBucketValues struct {
	Name string
	// Type and Region name the provider. They cannot change.
	Type, Region   string
	ProviderConfig *runtime.RawExtension
	// CredentialsRef names a Secret or a WorkloadIdentity.
	CredentialsRef corev1.ObjectReference
	// Exactly one of SeedName and ShootRef is set. An existing bucket keeps its own.
	SeedName string
	ShootRef *corev1.ObjectReference
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy.Keep says whether pruning and teardown may delete backups. A field that would change how the
	// object is adopted, written or awaited is refused.
	Policy kube.Policy
	Options
}

// CoreBucket drives a BackupBucket in the garden cluster. Gardener never moves a bucket, so Migrate only
// lets go of it: Destroy then leaves it in place.
type CoreBucket struct {
	protocol[*v1beta1.BackupBucket]
}

// NewCoreBucket returns the component.
func NewCoreBucket(s *kube.Scope, v CoreBucketValues) *CoreBucket {
	b := &CoreBucket{}
	b.scope, b.options, b.seed, b.shoot, b.core = s, v.Options, v.SeedName, v.ShootRef, true
	b.blank = func() *v1beta1.BackupBucket {
		return &v1beta1.BackupBucket{
			TypeMeta:   metav1.TypeMeta{APIVersion: v1beta1.SchemeGroupVersion.String(), Kind: "BackupBucket"},
			ObjectMeta: metav1.ObjectMeta{Name: v.Name},
		}
	}
	b.report = func(bucket *v1beta1.BackupBucket) report {
		return report{operation: bucket.Status.LastOperation, err: bucket.Status.LastError, generation: bucket.Status.ObservedGeneration}
	}
	b.declareBucket("backupbucket/core/"+v.Name, v.Policy, v.Patches, cmp.Or(
		checkBucket(v.Name, v.Type, v.Region),
		check.Required("CredentialsRef.Name", v.CredentialsRef.Name),
		checkPlace(v.SeedName, v.ShootRef),
	), func(object, live *v1beta1.BackupBucket) {
		object.Spec = v1beta1.BackupBucketSpec{
			Provider:       v1beta1.BackupBucketProvider{Type: v.Type, Region: v.Region},
			ProviderConfig: v.ProviderConfig, CredentialsRef: &v.CredentialsRef, ShootRef: v.ShootRef,
		}
		if live.Spec.SeedName != nil || live.Spec.ShootRef != nil {
			object.Spec.SeedName, object.Spec.ShootRef = live.Spec.SeedName, live.Spec.ShootRef
		} else if v.SeedName != "" {
			object.Spec.SeedName = &v.SeedName
		}
	})
	return b
}

// Get returns the bucket, or a NotFound error. Its status has what the provider generated.
func (b *CoreBucket) Get(ctx context.Context) (*v1beta1.BackupBucket, error) { return b.fetch(ctx) }

// ExtensionBucketValues describes a BackupBucket of extensions.gardener.cloud, which is cluster-scoped.
type ExtensionBucketValues struct {
	Name string
	// Type names the provider's controller. Neither it nor Region can change.
	Type, Region   string
	Class          v1alpha1.ExtensionClass
	ProviderConfig *runtime.RawExtension
	// SecretRef names the provider's credentials.
	SecretRef corev1.SecretReference
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy.Keep says whether pruning and teardown may delete backups. A field that would change how the
	// object is adopted, written or awaited is refused.
	Policy kube.Policy
	Options
}

// ExtensionBucket drives a BackupBucket in a seed. It migrates as a [CoreBucket] does.
type ExtensionBucket struct {
	protocol[*v1alpha1.BackupBucket]
}

// NewExtensionBucket returns the component.
func NewExtensionBucket(s *kube.Scope, v ExtensionBucketValues) *ExtensionBucket {
	b := &ExtensionBucket{}
	b.scope, b.options = s, v.Options
	b.beforeDelete = map[string]string{constants.ConfirmationDeletion: "true"}
	b.blank = func() *v1alpha1.BackupBucket {
		return &v1alpha1.BackupBucket{
			TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: v1alpha1.BackupBucketResource},
			ObjectMeta: metav1.ObjectMeta{Name: v.Name},
		}
	}
	b.report = func(bucket *v1alpha1.BackupBucket) report { return extensionReport(&bucket.Status.DefaultStatus) }
	b.declareBucket("backupbucket/extension/"+v.Name, v.Policy, v.Patches, cmp.Or(
		checkBucket(v.Name, v.Type, v.Region),
		check.Required("SecretRef.Name", v.SecretRef.Name),
	), func(object, _ *v1alpha1.BackupBucket) {
		object.Spec = v1alpha1.BackupBucketSpec{
			DefaultSpec: v1alpha1.DefaultSpec{Type: v.Type, ProviderConfig: v.ProviderConfig},
			Region:      v.Region, SecretRef: v.SecretRef,
		}
		if v.Class != "" {
			object.Spec.Class = &v.Class
		}
	})
	return b
}

// Get returns the bucket, or a NotFound error. Its status has what the provider generated.
func (b *ExtensionBucket) Get(ctx context.Context) (*v1alpha1.BackupBucket, error) {
	return b.fetch(ctx)
}

func checkBucket(name, providerType, region string) error {
	return cmp.Or(
		check.Name("Name", name, validation.DNS1123SubdomainMaxLength),
		check.Required("Type", providerType),
		check.Required("Region", region),
	)
}

// declareBucket declares a kind whose controller knows neither migrate nor restore. Fill sets object's spec.
func (p *protocol[T]) declareBucket(name string, policy kube.Policy, patches []patch.Patch, invalid error, fill func(object, live T)) {
	p.generated = func() T {
		object := p.blank()
		fill(object, p.blank())
		return object
	}
	deploy := func(ctx context.Context, h *kube.Handle) error {
		live, _, err := p.get(ctx, h)
		if err != nil {
			return err
		}
		object := p.blank()
		fill(object, live)
		if restoring := attemptOf(h).StateID != ""; !restoring || live.GetAnnotations()[stored.RestoredAnnotation] == p.restoration(h) {
			return p.reconcile(ctx, h, object, live)
		}
		signals := map[string]string{constants.GardenerOperation: constants.GardenerOperationReconcile, stored.RestoredAnnotation: p.restoration(h)}
		return p.request(ctx, h, object, live, signals, true)
	}
	p.declare(policy, patches, kube.Definition{
		Name:    name,
		Err:     invalid,
		Deploy:  deploy,
		Restore: func(ctx context.Context, h *kube.Handle, _ kube.Data) error { return deploy(ctx, h) },
		Migrate: func(ctx context.Context, h *kube.Handle) error { return p.handOver(ctx, h, p.isActive, func(T) {}) },
		Migrated: func(ctx context.Context, h *kube.Handle) error {
			if live, exists, err := p.get(ctx, h); err != nil || !exists || p.hasLeft(h, live) {
				return err
			}
			return component.Pending("NotMigrated", "the bucket has not been migrated")
		},
	})
}
