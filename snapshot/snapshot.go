// Package snapshot takes a VolumeSnapshot of a PersistentVolumeClaim, once for each run key.
//
// Let an upgrade depend on the snapshot, and use the new version as [Values.RunKey]. Snapshots are kept by default.
// Package volume fills a new claim from one.
package snapshot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/record"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/policies"
	"github.com/deploykit/deploykit/internal/snapshots"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/patch"
)

// Values describes a VolumeSnapshot.
type Values struct {
	// Name is the snapshot's name, or with a RunKey the start of it. Namespace is by default the scope's.
	Name, Namespace string
	// RunKey says which snapshot is meant, such as the version that an upgrade goes to. A new key takes a new one.
	RunKey string
	// Claim names the PersistentVolumeClaim. SnapshotClass names the VolumeSnapshotClass, and is by default the driver's.
	// A change of either takes no new snapshot.
	Claim, SnapshotClass string
	Labels, Annotations  map[string]string
	// Patches override what is generated from the other values.
	Patches []patch.Patch
	// Policy keeps all snapshots by default. Under KeepNever, an earlier key's snapshot is deleted once the new one is ready to use.
	// A return to an earlier key deletes nothing. SkipWait is refused.
	Policy kube.Policy
}

// Snapshot takes a snapshot, and is ready when that is ready to use. From then on it never takes that one again,
// even after the snapshot's deletion, a migration, or a return to its key.
type Snapshot struct {
	*kube.Component
	values Values
	name   string
}

// maxRemembered is how many snapshots the record remembers as taken.
const maxRemembered = 50

// honoured lacks SkipWait, since a snapshot counts as taken, and replaces an earlier one, only once it is ready to use.
var honoured = policies.Honoured{
	Adopt: true, AdoptFrom: true, Keep: true, Shared: true, Replace: true,
	RestartOnConfigChange: true, IfServed: true, CreateOnly: true, CreateOnlyFields: true, Health: true,
}

// New returns the component.
func New(s *kube.Scope, v Values) *Snapshot {
	v.Policy.CreateOnlyFields = append([]string{"spec"}, v.Policy.CreateOnlyFields...)
	c := &Snapshot{values: v, name: v.Name}
	if v.RunKey != "" {
		c.name = names.Unique(v.Name, names.Digest(v.RunKey)[:10], validation.DNS1123LabelMaxLength)
	}
	c.Component = s.Declare(kube.Definition{
		Name:    names.Component("snapshot", s.Namespace(), v.Namespace, v.Name),
		Objects: []kube.Desired{c.desired(c.name)},
		Patches: v.Patches,
		Err: cmp.Or(
			check.Name("Name", v.Name, validation.DNS1123LabelMaxLength),
			check.Name("Claim", v.Claim, validation.DNS1123SubdomainMaxLength),
			honoured.Check("a snapshot", v.Policy),
		),
		Deploy: c.deploy,
		Ready:  c.ready,
	})
	return c
}

// SnapshotName returns the name of the VolumeSnapshot, for a volume's FromSnapshot.
func (c *Snapshot) SnapshotName() string { return c.name }

// Deployed reports whether the snapshot of the component's key has been asked for. To a graph, each key is a first deployment.
func (c *Snapshot) Deployed(ctx context.Context) (asked bool, err error) {
	err = c.Do(ctx, func(ctx context.Context, h *kube.Handle) error {
		taken, noteErr := takenBy(ctx, h)
		live, err := c.get(ctx, h, c.name)
		asked = slices.Contains(taken, c.name) || live != nil
		return cmp.Or(noteErr, err)
	})
	return asked, err
}

func (c *Snapshot) desired(name string) kube.Desired {
	v, u := &c.values, snapshots.Blank(c.values.Namespace, name)
	u.SetLabels(v.Labels)
	u.SetAnnotations(v.Annotations)
	spec := map[string]any{"source": map[string]any{"persistentVolumeClaimName": v.Claim}}
	if v.SnapshotClass != "" {
		spec["volumeSnapshotClassName"] = v.SnapshotClass
	}
	u.Object["spec"] = spec
	return kube.Desired{Object: u, Policy: v.Policy, HoldsData: true}
}

// get returns nil for an absent snapshot.
func (c *Snapshot) get(ctx context.Context, h *kube.Handle, name string) (*unstructured.Unstructured, error) {
	live := snapshots.Blank(c.values.Namespace, name)
	if presence, err := h.Get(ctx, live); presence == kube.Absent {
		return nil, err
	}
	return live, nil
}

func (c *Snapshot) deploy(ctx context.Context, h *kube.Handle) error {
	if !h.Recording() {
		return component.Invalid("scope", "a snapshot needs the record, to remember that it has been taken: do not use kube.WithoutRecord")
	}
	taken, err := takenBy(ctx, h)
	if err != nil {
		return err
	}
	if slices.Contains(taken, c.name) {
		return c.retain(ctx, h, slices.Compact([]string{c.name, taken[len(taken)-1]}))
	}
	if err := h.Apply(ctx, c.desired(c.name)); err != nil {
		return err
	}
	if err := c.keepEarlier(ctx, h); err != nil {
		return err
	}
	if isTaken, err := c.noteIfReady(ctx, h); err != nil || isTaken || len(taken) == 0 || c.values.Policy.Keep != kube.KeepNever {
		return err
	}
	// Deploy would now prune the earlier snapshot, which is still the only one.
	if earlier, err := c.get(ctx, h, taken[len(taken)-1]); earlier == nil {
		return err
	}
	return c.ready(ctx, h)
}

// keepEarlier applies the present policy to the snapshots that were taken under KeepNever, which Deploy would prune.
func (c *Snapshot) keepEarlier(ctx context.Context, h *kube.Handle) error {
	e, err := attemptOf(h).Entry().Get(ctx)
	if err != nil || c.values.Policy.Keep == kube.KeepNever {
		return err
	}
	var earlier []string
	for _, it := range e.Objects {
		if it.Removal == record.Delete {
			earlier = append(earlier, it.Name)
		}
	}
	return c.retain(ctx, h, earlier)
}

// retain applies those of the named snapshots that exist, which keeps Deploy from pruning them. It takes none.
func (c *Snapshot) retain(ctx context.Context, h *kube.Handle, wanted []string) error {
	for _, name := range wanted {
		live := snapshots.Blank(c.values.Namespace, name)
		presence, err := h.Get(ctx, live)
		if err != nil {
			return err
		}
		// Any name but the current one is from the record, which must not add someone else's snapshot.
		isOwn := name == c.name || presence == kube.Ours && cmp.Or(live.GetAnnotations()[stored.ComponentAnnotation], c.Name()) == c.Name()
		if presence == kube.Absent || !isOwn || live.GetDeletionTimestamp() != nil {
			continue
		}
		if err := h.Apply(ctx, c.desired(name)); err != nil {
			return err
		}
	}
	return nil
}

func attemptOf(h *kube.Handle) *scope.Attempt { return (*scope.Handle)(h).Attempt() }

// takenBy returns the component's snapshots that have been ready to use, oldest first.
func takenBy(ctx context.Context, h *kube.Handle) ([]string, error) {
	e, err := attemptOf(h).Entry().Get(ctx)
	return snapshots.Taken(e.Notes), err
}

// noteIfReady reports whether the snapshot of the component's key has been taken.
func (c *Snapshot) noteIfReady(ctx context.Context, h *kube.Handle) (bool, error) {
	taken, err := takenBy(ctx, h)
	if err != nil || slices.Contains(taken, c.name) {
		return err == nil, err
	}
	live := snapshots.Blank(c.values.Namespace, c.name)
	if presence, err := h.Get(ctx, live); err != nil || presence != kube.Ours || h.Healthy(ctx, live) != nil {
		return false, err
	}
	a := attemptOf(h)
	return true, scope.WriteOrPutOff(a, func() error {
		return a.Entry().Update(ctx, func(e *record.Entry) {
			earlier := slices.DeleteFunc(snapshots.Taken(e.Notes), func(name string) bool { return name == c.name })
			e.SetNote(stored.EarlierSnapshotsNote, strings.Join(earlier[max(len(earlier)+1-maxRemembered, 0):], " "))
			e.SetNote(stored.SnapshotTakenNote, c.name)
		})
	})
}

func (c *Snapshot) ready(ctx context.Context, h *kube.Handle) error {
	if isTaken, err := c.noteIfReady(ctx, h); err != nil || isTaken {
		return err
	}
	return h.Ready(ctx)
}
