// Package contents sees to the files on claims: it fills a new claim from a backup, and takes the last backup of a migration.
//
// While a claim's files are not ready for its application, the claim has [stored.ContentsAnnotation]. The snapshots
// that a migration has taken are in a note, which travels in the state.
package contents

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/engine/permissions"
	"github.com/deploykit/deploykit/internal/engine/scope"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar/restic"
)

// Mover works on the claims of one component. Its zero value only refuses a state that carries claims.
type Mover struct {
	Namespace string
	// From fills a new claim that no migration brings. Via is the repository of migrations. Both may be nil.
	From *restic.Source
	Via  *restic.Container
	// Pod is what each Job's pod starts from. Its selectors that match PodLabels select the Jobs' pods instead.
	Pod       corev1.PodSpec
	PodLabels map[string]string
}

const carriedNote stored.Note[*carried] = stored.CarriedNote

type carried struct {
	Claims map[string]snapshot `json:"claims,omitempty"`
	// Complete says that every snapshot has been taken, and that no claim has been opened since.
	Complete bool `json:"complete,omitempty"`
}

type snapshot struct {
	// Tag is on this snapshot and no other. Unlike an id, it is known beforehand, and so cannot be lost with a pod.
	Tag  string `json:"tag"`
	Path string `json:"path"`
	// Claim is the one that has the snapshot's files.
	Claim types.UID `json:"claim"`
}

func readCarried(ctx context.Context, h *kube.Handle) (*carried, error) {
	c, err := carriedNote.Get(ctx, h)
	if c = cmp.Or(c, &carried{}); c.Claims == nil {
		c.Claims = map[string]snapshot{}
	}
	return c, err
}

// Check returns what is wrong with the values.
func (m *Mover) Check(claim string) (err error) {
	if m.From != nil {
		_, err = m.From.Pod(claim)
		err = check.Within("FromBackup", err)
	}
	if err == nil && m.Via != nil {
		_, err = m.sourceOf(claim, snapshot{Path: "path"}).Pod(claim)
		err = check.Within("MigrateVia", err)
	}
	return err
}

// CheckMode refuses a claim that has no files.
func CheckMode(field string, mode corev1.PersistentVolumeMode) error {
	if mode == corev1.PersistentVolumeBlock {
		return component.Invalid(field, "needs a claim with a file system, not a block device")
	}
	return nil
}

// Permissions returns the rules for the Jobs, and for finding a claim's pods.
func (m *Mover) Permissions() component.Permissions {
	if m.From == nil && m.Via == nil {
		return nil
	}
	return component.Permissions{
		component.Allow(m.Namespace, "batch", "jobs", permissions.Own...),
		component.Allow(m.Namespace, "", "persistentvolumeclaims", "get", "list", "watch", "create", "patch"),
		component.Allow(m.Namespace, "", "pods", "list"), component.Allow(m.Namespace, "", "events", "list"),
	}
}

// hostOf keeps a migration's snapshot from the keep policy of the claim's scheduled backups.
func hostOf(claim string) string { return "migration-" + claim }

func (m *Mover) sourceOf(claim string, taken snapshot) restic.Source {
	source := restic.Source{Container: *m.Via, Host: hostOf(claim), Tag: taken.Tag}
	source.Repository.Path, source.Args = cmp.Or(source.Repository.Path, taken.Path), nil
	return source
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
