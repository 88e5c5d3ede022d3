// Package contents sees to the files on claims: it fills a new claim, and takes the last backup of a migration.
//
// While a claim's files are not ready for its application, the claim has [stored.ContentsAnnotation]. The backups
// that a migration has taken are in a note, which travels in the state.
package contents

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/pods"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Claim says how one claim gets its files, and how they leave.
type Claim struct {
	Namespace, Name string
	Mode            corev1.PersistentVolumeMode
	// From fills the claim if it is new and no migration brings it. From and Via may be nil.
	From kube.Backup
	Via  kube.Carrier
	// Application is the pod whose account, user and placement the Jobs get. Volume is the claim's name in it.
	Application corev1.PodTemplateSpec
	Volume      string

	// isOfTemplate says that Kubernetes starts pods on the claim whatever mark it has.
	isOfTemplate bool
}

const carriedNote stored.Note[carried] = stored.CarriedNote

// carried is keyed by a claim's name alone, since the destination may be another namespace.
type carried map[string]backup

type backup struct {
	ID        string `json:"id"`
	Namespace string `json:"namespace"`
	// UID is that of the claim that has the backup's files.
	UID types.UID `json:"uid"`
}

func (n carried) names() []string { return slices.Sorted(maps.Keys(n)) }

func readCarried(ctx context.Context, h *kube.Handle) (carried, error) {
	note, err := carriedNote.Get(ctx, h)
	if note == nil {
		note = carried{}
	}
	return note, err
}

// existing is a claim that exists.
type existing struct {
	*Claim
	live *corev1.PersistentVolumeClaim
}

// IsSet is false for a nil pointer too, which is how an optional value is often passed on.
func IsSet(from kube.Backup) bool {
	value := reflect.ValueOf(from)
	return from != nil && (value.Kind() != reflect.Pointer || !value.IsNil())
}

// Check returns what is wrong with the values.
func (c *Claim) Check() (err error) {
	if c.From != nil {
		_, err = c.From.Pod(c.Name)
		err = cmp.Or(c.checkMode("FromBackup"), check.Within("FromBackup", err))
	}
	if err == nil && c.Via != nil {
		_, err = c.Via.BackupPod(c.transfer(backup{ID: "id", Namespace: c.Namespace}))
		err = cmp.Or(c.checkMode("MigrateVia"), check.Within("MigrateVia", err))
	}
	return err
}

func (c *Claim) checkMode(field string) error {
	if c.Mode == corev1.PersistentVolumeBlock {
		return component.Invalid(field, "claim %s must have a file system, and not be a block device", c.Name)
	}
	return nil
}

// Permissions returns the rules for the Jobs, and for finding a claim's pods.
func Permissions(namespace string) component.Permissions {
	return component.Permissions{
		component.Allow(namespace, "batch", "jobs", permissions.Own...),
		component.Allow(namespace, "", "persistentvolumeclaims", "get", "list", "watch", "create", "patch"),
		component.Allow(namespace, "", "pods", "list"), component.Allow(namespace, "", "events", "list"),
	}
}

func (c *Claim) transfer(b backup) kube.Transfer {
	t := kube.Transfer{ID: b.ID, Namespace: b.Namespace, Claim: c.Name}
	if user := pods.Mounting(&c.Application.Spec, c.Volume); user != nil {
		t.RunAsUser, t.RunAsGroup = pods.User(&c.Application.Spec, user), ptr.Deref(user.SecurityContext, corev1.SecurityContext{}).RunAsGroup
	}
	return t
}

func (c *Claim) blank() *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: c.Name}}
}

// get returns nil for a claim that does not exist.
func (c *Claim) get(ctx context.Context, h *kube.Handle) (*corev1.PersistentVolumeClaim, kube.Presence, error) {
	live := c.blank()
	presence, err := h.Get(ctx, live)
	if err != nil || presence == kube.Absent {
		return nil, presence, err
	}
	return live, presence, nil
}

func markOf(claim *corev1.PersistentVolumeClaim) string {
	return claim.Annotations[stored.ContentsAnnotation]
}

// setMark removes the annotation for an empty mark.
func setMark(ctx context.Context, h *kube.Handle, claim *corev1.PersistentVolumeClaim, mark string) error {
	if markOf(claim) == mark {
		return nil
	}
	return h.Patch(ctx, claim, func() {
		if metav1.SetMetaDataAnnotation(&claim.ObjectMeta, stored.ContentsAnnotation, mark); mark == "" {
			delete(claim.Annotations, stored.ContentsAnnotation)
		}
	})
}

func attemptOf(h *kube.Handle) *scope.Attempt { return (*scope.Handle)(h).Attempt() }
