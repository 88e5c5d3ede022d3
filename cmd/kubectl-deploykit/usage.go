package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var errInUse = errors.New("in use")

// consumer is a pod that has not ended, a workload that can still start one, or another object that needs something.
type consumer struct {
	reference
	uses references
	// isGuessed says that uses were read from an object whose meaning the plugin does not know.
	isGuessed bool
}

// usage tells which objects are in use. It reads each namespace once, so a new check needs a new usage.
type usage struct {
	cluster *connection
	// consumers is by namespace, with "" for the whole cluster.
	consumers map[string][]consumer
	// unreadable says why the consumers of a namespace are incomplete.
	unreadable map[string]error
	owners     map[reference][]reference
}

func newUsage(c *connection) *usage {
	return &usage{cluster: c, consumers: map[string][]consumer{}, unreadable: map[string]error{}, owners: map[reference][]reference{}}
}

// checkUnused returns errInUse if a consumer refers to the object, and another error if it cannot tell.
func (u *usage) checkUnused(ctx context.Context, target reference) error {
	consumers, err := u.possibleConsumers(ctx, target)
	for _, c := range consumers {
		if c.uses.has(target) && c.isGuessed {
			err = fmt.Errorf("%s refers to it", c.reference)
		} else if c.uses.has(target) {
			return fmt.Errorf("%s is %w by %s", target, errInUse, c.reference)
		}
	}
	return err
}

// checkTeardown is checkUnused for objects that are deleted together, and for all that the garbage collector
// deletes after them. A consumer that is deleted too does not count.
func (u *usage) checkTeardown(ctx context.Context, deleted []reference) error {
	for _, target := range deleted {
		consumers, err := u.possibleConsumers(ctx, target)
		if err != nil {
			return err
		}
		for _, c := range consumers {
			if err := u.checkConsumer(ctx, c, deleted); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *usage) checkConsumer(ctx context.Context, c consumer, deleted []reference) error {
	if goes, _ := u.goesWith(ctx, c.reference, deleted); goes { // In doubt the consumer stays.
		return nil
	}
	for _, used := range slices.Concat(deleted, c.uses.objects) {
		// Reading a cluster-scoped object's owners takes rights that the user of one namespace lacks.
		if !c.uses.has(used) || used.Namespace == "" && !slices.Contains(deleted, used) {
			continue
		}
		switch goes, err := u.goesWith(ctx, used, deleted); {
		case err != nil:
			return fmt.Errorf("it is not known whether %s, which %s uses, would go with it: %w", used, c.reference, err)
		case goes:
			return fmt.Errorf("%s is %w by %s", used, errInUse, c.reference)
		}
	}
	return nil
}

// goesWith reports whether an object is among the deleted ones, or has a direct or indirect owner that is.
func (u *usage) goesWith(ctx context.Context, obj reference, deleted []reference) (bool, error) {
	var unreadable error
	for chain, i := []reference{obj}, 0; i < len(chain); i++ {
		if slices.Contains(deleted, chain[i]) {
			return true, nil
		}
		owners, err := u.ownersOf(ctx, chain[i])
		unreadable = errors.Join(unreadable, err)
		for _, owner := range owners {
			if !slices.Contains(chain, owner) {
				chain = append(chain, owner)
			}
		}
	}
	return false, unreadable
}

func (u *usage) ownersOf(ctx context.Context, ref reference) ([]reference, error) {
	if owners, known := u.owners[ref]; known {
		return owners, nil
	}
	obj, err := u.cluster.blank(ref.groupKind(), ref.key())
	if err == nil {
		err = u.cluster.refresh(ctx, obj)
	}
	if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var owners []reference
	for _, o := range obj.GetOwnerReferences() {
		owner, err := u.cluster.blank(schema.FromAPIVersionAndKind(o.APIVersion, o.Kind).GroupKind(), client.ObjectKey{Namespace: ref.Namespace, Name: o.Name})
		if err == nil {
			owners = append(owners, referenceTo(owner))
		} else if !meta.IsNoMatchError(err) {
			return nil, err
		}
	}
	u.owners[ref] = owners
	return owners, nil
}

// possibleConsumers returns the consumers of each namespace from which the object can be referred to.
func (u *usage) possibleConsumers(ctx context.Context, target reference) ([]consumer, error) {
	namespace := target.Namespace
	if namespace == "" {
		if group, isUsable := clusterKinds[target.Kind]; !isUsable || group != target.Group {
			return nil, nil
		} else if target.Kind == "Namespace" {
			namespace = target.Name
		}
	}
	if _, known := u.consumers[namespace]; !known {
		u.consumers[namespace], u.unreadable[namespace] = u.cluster.listConsumers(ctx, namespace)
	}
	if err := u.unreadable[namespace]; err != nil {
		return u.consumers[namespace], fmt.Errorf("it is not known whether anything uses %s: %w", target, err)
	}
	return u.consumers[namespace], nil
}

func (c *connection) listConsumers(ctx context.Context, namespace string) ([]consumer, error) {
	consumers, otherErr := c.listOtherConsumers(ctx, namespace)
	// A workload is listed before what it creates, so that a pod that starts meanwhile is seen through one of them.
	for _, list := range []client.ObjectList{
		&batchv1.CronJobList{}, &batchv1.JobList{}, &appsv1.DeploymentList{}, &appsv1.ReplicaSetList{}, &appsv1.StatefulSetList{},
		&appsv1.DaemonSetList{}, &corev1.ReplicationControllerList{}, &corev1.PodList{}, &corev1.PersistentVolumeClaimList{},
	} {
		if err := c.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, err
		}
		if err := meta.EachListItem(list, func(item runtime.Object) error {
			found, err := c.asConsumer(ctx, item.(client.Object))
			if len(found.uses.objects) > 0 {
				consumers = append(consumers, found)
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	return consumers, cmp.Or(c.addIndirectUses(ctx, namespace, consumers), otherErr)
}

func (c *connection) asConsumer(ctx context.Context, obj client.Object) (consumer, error) {
	kind, err := c.GroupVersionKindFor(obj)
	found := consumer{reference: reference{kind.Group, kind.Kind, obj.GetNamespace(), obj.GetName()}, uses: referencesOf(obj)}
	set, isSet := obj.(*appsv1.StatefulSet)
	if err != nil || !isSet || set.Status.CurrentRevision == "" || set.Status.CurrentRevision == set.Status.UpdateRevision {
		return found, err
	}
	// Until its rollout ends, a StatefulSet also starts pods from the previous template.
	var revision appsv1.ControllerRevision
	if err := c.Get(ctx, client.ObjectKey{Namespace: set.Namespace, Name: set.Status.CurrentRevision}, &revision); err != nil {
		return found, client.IgnoreNotFound(err)
	}
	var previous appsv1.StatefulSet
	err = json.Unmarshal(revision.Data.Raw, &previous)
	found.uses.addPod(&previous.Spec.Template.Spec)
	return found, err
}

// addIndirectUses adds what the consumers need by way of their claims and ServiceAccounts.
func (c *connection) addIndirectUses(ctx context.Context, namespace string, consumers []consumer) error {
	var claims corev1.PersistentVolumeClaimList
	var accounts corev1.ServiceAccountList
	for _, list := range []client.ObjectList{&claims, &accounts} {
		if err := c.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return err
		}
	}
	for i := range consumers {
		uses := &consumers[i].uses
		for _, claim := range claims.Items {
			if ref := (reference{"", claimKind, claim.Namespace, claim.Name}); uses.has(ref) {
				uses.objects = append(uses.objects, ref) // It may have been known only by its prefix.
				uses.addClaim(&claim.Spec, claim.Status.Phase)
			}
		}
		for _, account := range accounts.Items {
			if uses.has(reference{"", "ServiceAccount", account.Namespace, account.Name}) {
				uses.addSecrets(account.ImagePullSecrets...)
			}
		}
	}
	return nil
}
