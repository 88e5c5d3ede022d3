// Package restic runs the backup program restic in pods: as a [Sidecar], in init containers that [Restore]
// a snapshot, or as a [Job]. A [Source] fills a new volume, for packages volume, statefulset and drill.
//
// Each of those works on a [Repository]. The component that [New] returns settles a repository's path, keeps
// it through a migration, and is ready once the credentials exist. Package resticexec is for an agent of
// your own in those containers.
package restic

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/internal/check"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
	"github.com/deploykit/deploykit/kube"
)

// Values describes the use of a repository.
type Values struct {
	// Name is what is backed up, such as the owner's name.
	Name string
	// Namespace is where restic's pods run and their Secrets are. The default is the scope's.
	Namespace string
	// Without Repository.Path, the path in use stays, also after a migration. The first is [DefaultPath].
	Repository Repository
}

// Restic is the component that chooses and remembers a repository's path. It has no objects and never talks to the storage, so
// no verb deletes a backup. It is ready when each Secret has its key.
type Restic struct {
	*kube.Component
	scope  *kube.Scope
	values Values
}

// New returns the component.
func New(s *kube.Scope, v Values) *Restic {
	v.Namespace = cmp.Or(v.Namespace, s.Namespace())
	r := &Restic{scope: s, values: v}
	r.Component = s.Declare(kube.Definition{
		Name:        names.Component("restic", s.Namespace(), v.Namespace, v.Name),
		Err:         cmp.Or(check.Required("Name", v.Name), check.Required("Namespace", v.Namespace), v.Repository.check()),
		Permissions: component.Permissions{component.Allow(v.Namespace, "", "secrets", "get", "list", "watch")},
		Deploy:      r.deploy,
		Ready:       r.ready,
	})
	return r
}

// Repository returns the repository with the path in use. A migrated path is known only after Restore, so
// in a graph call it from a lazy node that depends on the component.
func (r *Restic) Repository(ctx context.Context) (Repository, error) {
	repository := r.values.Repository
	err := r.Do(ctx, func(ctx context.Context, h *kube.Handle) (err error) {
		repository.Path, err = r.path(ctx, h)
		return err
	})
	return repository, err
}

func (r *Restic) path(ctx context.Context, h *kube.Handle) (string, error) {
	inUse, err := h.Note(ctx, stored.ResticPathNote)
	return cmp.Or(r.values.Repository.Path, inUse, DefaultPath(r.values.Namespace, r.values.Name)), err
}

func (r *Restic) deploy(ctx context.Context, h *kube.Handle) error {
	path, err := r.path(ctx, h)
	if err != nil {
		return err
	}
	return h.SetNote(ctx, stored.ResticPathNote, path)
}

// ready guards the application: with a sidecar whose Secret is missing, its pods would not become ready.
func (r *Restic) ready(ctx context.Context, _ *kube.Handle) error {
	for _, c := range r.values.Repository.credentials() {
		secret := &corev1.Secret{}
		switch err := r.scope.Get(ctx, client.ObjectKey{Namespace: r.values.Namespace, Name: c.Name}, secret); {
		case apierrors.IsNotFound(err):
			return component.Pending("SecretMissing", fmt.Sprintf("Secret %s does not exist", c.Name))
		case err != nil:
			return err
		case len(secret.Data[c.Key]) == 0:
			return component.Pending("SecretKeyMissing", fmt.Sprintf("Secret %s has no value for the key %s", c.Name, c.Key))
		}
	}
	return nil
}
