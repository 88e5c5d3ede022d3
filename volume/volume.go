// Package volume keeps a PersistentVolumeClaim.
//
// The claim grows when [Values.Size] does, and never shrinks. It outlives its owner by default, and an owner of the same
// name finds it again. A new claim can be filled from a VolumeSnapshot or a backup, and a migration can carry its files.
package volume

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/health"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/contents"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/patching"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/snapshots"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/internal/volumes"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values describes a PersistentVolumeClaim.
type Values struct {
	// Namespace is by default the scope's.
	Name, Namespace string
	// Size is the minimum size. A smaller claim grows, if its StorageClass allows that; a larger one stays.
	// A growth that has not happened, as when the storage has refused it, is taken back by a smaller Size.
	// A claim that is not bound cannot grow yet, and does so in the first Deploy after it is bound.
	Size resource.Quantity
	// StorageClass, AccessModes and VolumeMode describe a new claim; an existing one cannot change them.
	// The defaults are the cluster's default class, ReadWriteOnce and Filesystem.
	StorageClass *string
	AccessModes  []corev1.PersistentVolumeAccessMode
	VolumeMode   corev1.PersistentVolumeMode
	// FromSnapshot names a VolumeSnapshot in the claim's namespace that a new claim is filled from. Deploy waits
	// until it is ready to use, and makes the claim large enough for it. An existing claim stays as it is.
	FromSnapshot string
	// FromBackup, such as a restic.Source, is what a Job fills a new claim from. Deploy is pending meanwhile, and the scope starts
	// no pod on the claim. An existing claim stays as it is.
	FromBackup kube.Backup
	// MigrateVia, such as a restic.Carrier, has a migration carry the claim's files. The source takes a last backup
	// once no pod can write to the claim, and the destination fills its claim from exactly that backup.
	MigrateVia kube.Carrier
	// JobPod gives the pods of those Jobs its account, pull secrets, security context and placement.
	JobPod corev1.PodSpec
	// Validate, if set, is asked about a claim of that name that the scope does not own yet. If it returns nil, the
	// claim is adopted as under [kube.AdoptUnowned].
	Validate            func(*corev1.PersistentVolumeClaim) error
	Labels, Annotations map[string]string
	// Patches override what is generated from the other values. Like those, they change neither the class and the
	// modes of an existing claim, nor make it smaller.
	Patches []patch.Patch
	// Policy keeps the claim by default. AdoptFrom leaves the earlier managers their fields, most of which are immutable.
	Policy kube.Policy
}

// Volume keeps a claim. It is ready when the claim is bound, or waits for its first consumer.
// A migration leaves it at the source, and makes a new one at the destination, which [Values.MigrateVia] gives the same files.
type Volume struct {
	*kube.Component
	scope  *kube.Scope
	values Values
	// generated is the claim that the values and the patches describe. It has nothing of the live claim.
	generated *unstructured.Unstructured
	contents  *contents.Claim
	// invalid is what is wrong with the values.
	invalid error
}

// New returns the component.
func New(s *kube.Scope, v Values) *Volume {
	if v.Validate != nil {
		v.Policy.Adopt = cmp.Or(v.Policy.Adopt, kube.AdoptUnowned)
	}
	if !contents.IsSet(v.FromBackup) {
		v.FromBackup = nil
	}
	// Leaving the source out of a later apply would be a change, which the server refuses.
	v.Policy.CreateOnlyFields = append(slices.Clip(v.Policy.CreateOnlyFields), "spec.dataSourceRef", contentsPath)
	c := &Volume{scope: s, values: v, contents: v.contents(cmp.Or(v.Namespace, s.Namespace()))}
	var needs component.Permissions
	if v.movesFiles() {
		needs = contents.Permissions(c.contents.Namespace)
	}
	if v.FromSnapshot != "" {
		needs = append(needs, component.Allow(c.contents.Namespace, snapshots.Kind.Group, "volumesnapshots", "get", "list", "watch"))
	}
	if c.invalid = cmp.Or(v.check(), c.contents.Check()); c.invalid == nil {
		c.generated, c.invalid = c.generate()
	}
	definition := kube.Definition{
		Name:        names.Component("volume", s.Namespace(), v.Namespace, v.Name),
		Objects:     v.Policy.For(c.blank()),
		Err:         c.invalid,
		Permissions: needs,
		Deploy:      c.deploy,
		Ready:       c.ready,
	}
	if v.MigrateVia != nil {
		definition.CheckMigrate, definition.Migrate, definition.Migrated = c.contents.CheckMigrate, c.backUp, contents.Migrated
	}
	c.Component = s.Declare(definition)
	if v.movesFiles() {
		scope.AddFiller(scope.Filler{Component: (*scope.Component)(c.Component), FillsNew: v.FromBackup != nil})
	}
	return c
}

var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Shared: true, Replace: true, RestartOnConfigChange: true,
	IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true, SkipWait: true,
}

func (v *Values) check() error {
	if v.Size.Sign() <= 0 {
		return component.Invalid("Size", "must be above zero")
	}
	return cmp.Or(check.Name("Name", v.Name, validation.DNS1123SubdomainMaxLength), honoured.Check("a volume", v.Policy), v.checkContents())
}

func (c *Volume) blank() *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: c.values.Namespace, Name: c.values.Name}}
}

func (c *Volume) generate() (*unstructured.Unstructured, error) {
	v, claim := &c.values, c.blank()
	claim.Labels, claim.Annotations = v.Labels, v.Annotations
	claim.Spec = corev1.PersistentVolumeClaimSpec{
		StorageClassName: v.StorageClass, AccessModes: v.AccessModes, VolumeMode: new(cmp.Or(v.VolumeMode, corev1.PersistentVolumeFilesystem)),
		Resources: corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: v.Size}},
	}
	if len(v.AccessModes) == 0 {
		claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	if v.FromSnapshot != "" {
		claim.Spec.DataSourceRef = &corev1.TypedObjectReference{APIGroup: new(snapshots.Kind.Group), Kind: snapshots.Kind.Kind, Name: v.FromSnapshot}
	}
	name := patching.Name{Kind: corev1.SchemeGroupVersion.WithKind("PersistentVolumeClaim"), Name: v.Name}
	patches, err := patching.For(v.Patches, name)
	if err != nil {
		return nil, err
	}
	patched, err := patches.Apply(name, claim)
	if err == nil && patched.Object["spec"] == nil {
		err = component.Invalid("Patches", "must not remove the claim's spec")
	}
	return patched, err
}

func (c *Volume) deploy(ctx context.Context, h *kube.Handle) error {
	v, live := &c.values, c.blank()
	presence, err := volumes.Get(ctx, h, live)
	if err != nil {
		return err
	}
	if presence == kube.Foreign && v.Validate != nil {
		if err := v.Validate(live.DeepCopy()); err != nil {
			// Not terminal, whatever err is: fixing the claim helps.
			return fmt.Errorf("claim %s exists, and is %w to use: %w", v.Name, component.ErrNotOurs, err)
		}
	}
	if live.DeletionTimestamp != nil {
		if err := c.contents.Open(ctx, h); err != nil {
			return err
		}
	}
	if presence == kube.Absent {
		if err := c.create(ctx, h); err != nil {
			return err
		}
		// The server may have filled in its default class, and the next reconcile should find nothing to do.
		if presence, err = h.Get(ctx, live); presence == kube.Absent {
			return err
		}
	}
	if err := c.apply(ctx, h, c.generated.DeepCopy(), live, presence); err != nil {
		return err
	}
	if err := c.contents.Open(ctx, h); err != nil {
		return err
	}
	return contents.Finish(ctx, h)
}

func (c *Volume) create(ctx context.Context, h *kube.Handle) error {
	claim, like := c.generated.DeepCopy(), c.blank()
	isUnfilled, err := c.contents.Prepare(ctx, h)
	if isUnfilled {
		// A migration's snapshot is newer than any other source.
		unstructured.RemoveNestedField(claim.Object, "spec", "dataSourceRef")
		object.SetAnnotation(claim, stored.ContentsAnnotation, stored.ContentsUnfilled)
	} else if err == nil {
		like.Spec.Resources.Requests, err = c.readSnapshot(ctx, h)
	}
	if err != nil {
		return err
	}
	return c.apply(ctx, h, claim, like, kube.Absent)
}

// readSnapshot returns what a new claim must request to hold its source.
func (c *Volume) readSnapshot(ctx context.Context, h *kube.Handle) (corev1.ResourceList, error) {
	name := c.values.FromSnapshot
	if name == "" {
		return nil, nil
	}
	source := snapshots.Blank(c.values.Namespace, name)
	if err := c.scope.Get(ctx, client.ObjectKeyFromObject(source), source); apierrors.IsNotFound(err) {
		return nil, awaitSnapshot(ctx, h, name)
	} else if err != nil {
		return nil, err
	}
	if status := health.Check(source); status.State != health.Healthy {
		return nil, component.Pending(status.Reason, "VolumeSnapshot "+name+": "+status.Message)
	}
	return corev1.ResourceList{corev1.ResourceStorage: snapshots.RestoreSize(source)}, nil
}

// awaitSnapshot returns the status of a snapshot that does not exist. One that the scope has taken will not come again.
func awaitSnapshot(ctx context.Context, h *kube.Handle, name string) error {
	r, err := (*scope.Handle)(h).Attempt().Record.Get(ctx)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(r.Components, func(e *record.Entry) bool { return slices.Contains(snapshots.Taken(e.Notes), name) }) {
		return component.Terminal(fmt.Errorf("VolumeSnapshot %s has been deleted, or has stayed at the source of a migration, and is not taken again: "+
			"bring it or the claim here, change the snapshot's RunKey, or clear FromSnapshot to start empty", name))
	}
	return component.Pending("SnapshotNotFound", "VolumeSnapshot "+name+" does not exist")
}

// apply sends the generated claim, with what cannot change or shrink taken from like.
func (c *Volume) apply(ctx context.Context, h *kube.Handle, claim *unstructured.Unstructured, like *corev1.PersistentVolumeClaim, presence kube.Presence) error {
	spec, _ := claim.Object["spec"].(fields.Map)
	if presence != kube.Absent {
		existing, err := fields.Encode(&like.Spec)
		if err != nil {
			return err
		}
		for _, name := range [...]string{"storageClassName", "accessModes", "volumeMode"} {
			// The class is repeated even if the server has chosen it. A field that a patch removes stays out.
			if _, isSet := spec[name]; isSet || name == "storageClassName" && c.values.StorageClass == nil {
				if delete(spec, name); existing[name] != nil {
					spec[name] = existing[name]
				}
			}
		}
	}
	current, wanted := like.Spec.Resources.Requests.Storage(), requestOf(claim)
	// The size is a minimum, so one that the volume has already ends a growth only if the storage has refused that.
	asksForLess := wanted.Cmp(*like.Status.Capacity.Storage()) > 0 || volumes.IsRefused(like)
	if lowered, isLowered := volumes.Lowered(like, wanted); isLowered && asksForLess && presence == kube.Ours {
		// Before Kubernetes 1.32 no request can come down, and the larger one stays.
		if err := c.applyWithSize(ctx, h, claim.DeepCopy(), &lowered); !apierrors.IsInvalid(err) {
			return err
		}
	}
	// The server refuses a new size for a claim that is not bound.
	unbound := like.Status.Phase == corev1.ClaimPending || like.Status.Phase == corev1.ClaimLost
	if order := current.Cmp(wanted); order > 0 || order < 0 && unbound {
		return c.applyWithSize(ctx, h, claim, current)
	}
	return h.Apply(ctx, c.desired(claim))
}

func (c *Volume) applyWithSize(ctx context.Context, h *kube.Handle, claim *unstructured.Unstructured, size *resource.Quantity) error {
	if err := unstructured.SetNestedField(claim.Object, size.String(), requestPath...); err != nil {
		return err
	}
	return h.Apply(ctx, c.desired(claim))
}

func (c *Volume) desired(claim *unstructured.Unstructured) kube.Desired {
	return kube.Desired{Object: claim, Policy: c.values.Policy, Partial: true}
}

var requestPath = []string{"spec", "resources", "requests", "storage"}

func requestOf(claim *unstructured.Unstructured) resource.Quantity {
	value, _, _ := unstructured.NestedFieldNoCopy(claim.Object, requestPath...)
	size, _ := resource.ParseQuantity(fmt.Sprint(value)) // Zero if a patch has removed it.
	return size
}
