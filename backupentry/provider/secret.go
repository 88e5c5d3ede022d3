package provider

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gardener/gardener/pkg/apis/core/v1beta1"
	"github.com/gardener/gardener/pkg/apis/extensions/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/deploykit/deploykit/internal/stored"
)

func noteSecret(entry *v1alpha1.BackupEntry) {
	metav1.SetMetaDataAnnotation(&entry.ObjectMeta, stored.HeldSecretAnnotation, entry.Spec.SecretRef.Namespace+"/"+entry.Spec.SecretRef.Name)
}

// formerSecret returns the Secret that is held for an entry which names another one now.
func formerSecret(entry *v1alpha1.BackupEntry) (ref corev1.SecretReference, changed bool) {
	ref.Namespace, ref.Name, changed = strings.Cut(entry.Annotations[stored.HeldSecretAnnotation], "/")
	return ref, changed && ref != entry.Spec.SecretRef
}

func (r *reconciler) releaseFormerSecret(ctx context.Context, entry *v1alpha1.BackupEntry) error {
	former, changed := formerSecret(entry)
	if !changed {
		return nil
	}
	if err := r.releaseSecret(ctx, former); err != nil {
		return err
	}
	return r.patch(ctx, entry, func() { noteSecret(entry) })
}

func (r *reconciler) releaseSeenSecret(ctx context.Context, entryName string) error {
	seen, _ := r.seenSecrets.Load(entryName)
	former, found := seen.(corev1.SecretReference)
	if !found {
		return nil
	}
	err := r.releaseSecret(ctx, former)
	if err == nil {
		r.seenSecrets.Delete(entryName)
	}
	return err
}

// secret returns the metadata of an entry's credentials.
func (r *reconciler) secret(ctx context.Context, ref corev1.SecretReference) (*metav1.PartialObjectMetadata, error) {
	secret := &metav1.PartialObjectMetadata{}
	secret.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("Secret"))
	key := client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
	if key.Namespace == "" || key.Name == "" {
		return nil, fmt.Errorf("spec.secretRef %s needs a namespace and a name: %w", key, apierrors.NewNotFound(corev1.Resource("secrets"), key.Name))
	}
	if err := r.live.Get(ctx, key, secret); err != nil {
		return nil, fmt.Errorf("spec.secretRef %s: %w", key, err)
	}
	return secret, nil
}

// holdSecret keeps the credentials for as long as they may be needed to delete the backups.
func (r *reconciler) holdSecret(ctx context.Context, entry *v1alpha1.BackupEntry) error {
	r.secrets.Lock()
	defer r.secrets.Unlock()
	secret, err := r.secret(ctx, entry.Spec.SecretRef)
	if err != nil || secret.DeletionTimestamp != nil {
		return err
	}
	return r.patch(ctx, secret, func() { controllerutil.AddFinalizer(secret, stored.BackupEntryFinalizer) })
}

// releaseSecret lets the credentials go, unless an entry still needs them.
func (r *reconciler) releaseSecret(ctx context.Context, ref corev1.SecretReference) error {
	r.secrets.Lock()
	defer r.secrets.Unlock()
	secret, err := r.secret(ctx, ref)
	if err != nil || !controllerutil.ContainsFinalizer(secret, stored.BackupEntryFinalizer) {
		return client.IgnoreNotFound(err)
	}
	var all v1alpha1.BackupEntryList
	if err := r.live.List(ctx, &all); err != nil {
		return err
	}
	if slices.ContainsFunc(all.Items, func(other v1alpha1.BackupEntry) bool {
		// Going by the status, the later of two that leave at once finds itself the last.
		last := lastOperation(&other)
		done := releases(last.Type) && last.State == v1beta1.LastOperationStateSucceeded
		return other.Spec.SecretRef == ref && controllerutil.ContainsFinalizer(&other, stored.BackupEntryFinalizer) && !done
	}) {
		return nil
	}
	return client.IgnoreNotFound(r.patch(ctx, secret, func() { controllerutil.RemoveFinalizer(secret, stored.BackupEntryFinalizer) }))
}
