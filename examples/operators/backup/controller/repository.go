package controller

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/deploykit/deploykit/component"
	"github.com/deploykit/deploykit/examples/operators/backup/api/v1alpha1"
	"github.com/deploykit/deploykit/job"
	"github.com/deploykit/deploykit/kube"
	"github.com/deploykit/deploykit/sidecar"
	"github.com/deploykit/deploykit/sidecar/restic"
)

const (
	// timeout limits each Job, and each snapshot that a sidecar takes.
	timeout = 6 * time.Hour
	// jobTTL is short because even a finished pod keeps its claim from being deleted.
	jobTTL = 10 * time.Minute
)

// await reads an object that the owner cannot do without. Its coming wakes the owner.
func await(ctx context.Context, s *kube.Scope, kind, name string, obj client.Object) error {
	err := s.Get(ctx, client.ObjectKey{Name: name}, obj)
	if apierrors.IsNotFound(err) {
		return component.Pending(kind+"Missing", kind+" "+name+" does not exist")
	}
	return err
}

// describe returns a repository in the named Repo, without a path.
func describe(ctx context.Context, s *kube.Scope, name string) (restic.Repository, error) {
	repo := &v1alpha1.Repo{}
	if err := await(ctx, s, "Repo", name, repo); err != nil {
		return restic.Repository{}, err
	}
	key := func(key string) restic.SecretKey { return restic.SecretKey{Name: repo.Spec.SecretName, Key: key} }
	repository := restic.Repository{Password: key("RESTIC_PASSWORD")}
	if repo.Spec.CAKey != "" {
		repository.CA = key(repo.Spec.CAKey)
	}
	switch s3, backend := repo.Spec.S3, repo.Spec.Backend; {
	case s3 != nil:
		repository.S3 = &restic.S3{
			Scheme: s3.Scheme, Endpoint: s3.Endpoint, Bucket: s3.Bucket, Prefix: s3.Prefix, Region: s3.Region,
			AccessKeyID: key("AWS_ACCESS_KEY_ID"), SecretAccessKey: key("AWS_SECRET_ACCESS_KEY"),
		}
	case backend != nil:
		repository.Backend = &restic.Backend{URL: backend.URL, Env: map[string]restic.SecretKey{}}
		for _, variable := range backend.Variables {
			repository.Backend.Env[variable] = key(variable)
		}
	default:
		repository.Volume = &corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: repo.Spec.ClaimName}}
	}
	return repository, nil
}

// open returns the configuration that a session names, and its repository, once that can be used.
func open(ctx context.Context, s *kube.Scope, name string) (*v1alpha1.BackupConfiguration, restic.Repository, error) {
	cfg := &v1alpha1.BackupConfiguration{}
	if err := await(ctx, s, "BackupConfiguration", name, cfg); err != nil {
		return nil, restic.Repository{}, err
	}
	repository, err := describe(ctx, s, cfg.Spec.Repository)
	if repository.Path = cfg.Status.RepositoryPath; err == nil && repository.Path == "" {
		err = component.Pending("RepositoryNotReady", "the repository of BackupConfiguration "+name+" is not ready")
	}
	return cfg, repository, err
}

// movers returns what carries a claim through a migration, and what fills it from the backup of a target of that kind,
// if the user has named one.
func (o Operator) movers(ctx context.Context, s *kube.Scope, kind string, storage v1alpha1.Storage) (via restic.Carrier, from *restic.Source, err error) {
	repository, err := describe(ctx, s, storage.Repository)
	via = restic.Carrier{Image: o.Image, Repository: repository, SecurityContext: restricted(storage.RunAsUser)}
	if backup := storage.From; backup != nil {
		from = &restic.Source{Container: restic.Container(via), Host: nameOf(v1alpha1.TargetRef{Kind: kind, Name: backup.Name}), Snapshot: backup.Snapshot}
		from.Repository.Path = backup.RepositoryPath
	}
	return via, from, err
}

// container runs a subcommand of this program on the configuration's repository.
func (o Operator) container(cfg *v1alpha1.BackupConfiguration, repository restic.Repository, args ...string) restic.Container {
	security := sidecar.Restricted()
	if ptr.Deref(cfg.Spec.RunAsUser, -1) == 0 {
		// Root needs its capabilities to read and restore the files of others.
		security = &corev1.SecurityContext{RunAsNonRoot: new(false)}
	}
	security.RunAsUser = cfg.Spec.RunAsUser
	return restic.Container{Image: o.Image, Repository: repository, Command: []string{program}, Args: args, SecurityContext: security}
}

// once returns the component that runs a restic pod.
func once(s *kube.Scope, run restic.Job, values job.Values) (component.Deployer, error) {
	pod, err := run.Pod()
	if err != nil {
		return nil, err
	}
	pod.Spec.AutomountServiceAccountToken = new(false)
	values.Pod, values.Deadline, values.TTL, values.FollowClaims = pod, timeout, new(jobTTL), true
	return job.New(s, values), nil
}
