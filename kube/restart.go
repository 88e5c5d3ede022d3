package kube

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/apply"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
)

// This file has Policy.RestartOnConfigChange, where it takes more than one object's write.

// configNote and a workload name the note with the digests that an injection has started from.
const configNote = "deploykit.io/config "

// runBatch writes the configuration before it decides on the workloads, so that one change is one rollout.
func (a *attempt) runBatch(ctx context.Context, objects []apply.Object, batch apply.Batch) error {
	applier := a.applier()
	var first apply.Batch
	if slices.ContainsFunc(objects, func(o apply.Object) bool { return o.RestartOnConfigChange }) {
		first = batch.SplitConfig()
	}
	if first == nil {
		return applier.Run(ctx, batch)
	}
	contested := applier.Run(ctx, first)
	if contested != nil && !errors.Is(contested, ErrContested) {
		return contested
	}
	later := slices.DeleteFunc(slices.Clone(objects), func(o apply.Object) bool { return object.PrecedesWorkloads(o.Ref.GroupKind()) })
	batch, err := applier.Prepare(ctx, later)
	if err == nil {
		err = applier.Run(ctx, batch)
	}
	return cmp.Or(err, contested)
}

// injectedConfig adds an annotation to an injection once the data has changed that the additions refer to.
// Until then a note has the digests, so that turning the policy on restarts nothing.
type injectedConfig struct {
	attempt  *attempt
	workload object.Ref
	// stamp is the annotation that the workload has, and noted the note.
	stamp, noted string
	current      podconfig.Digests
}

func (a *attempt) readInjectedConfig(ctx context.Context, workload object.Ref) (*injectedConfig, error) {
	c := &injectedConfig{attempt: a, workload: workload, current: podconfig.Digests{}}
	live, err := a.session.Get(ctx, workload, apiclient.Named)
	if err != nil {
		return nil, err
	}
	if live != nil {
		c.stamp, _ = object.MapAt(live.Content(), "spec", "template", "metadata", "annotations")[c.annotation()].(string)
	}
	e, err := a.entry(ctx)
	c.noted = e.Notes[c.note()]
	return c, err
}

func (c *injectedConfig) annotation() string { return podconfig.Annotation + "-" + c.attempt.id.ID() }
func (c *injectedConfig) note() string       { return configNote + c.workload.Kind + "/" + c.workload.Name }

func (c *injectedConfig) isOn() bool {
	return c.attempt.component.definition.WorkloadPolicy.RestartOnConfigChange
}

// wrap returns ensure with the annotation among its additions.
func (c *injectedConfig) wrap(ctx context.Context, ensure func(*corev1.PodTemplateSpec) error) func(*corev1.PodTemplateSpec) error {
	if !c.isOn() && c.stamp == "" {
		return ensure
	}
	return func(pod *corev1.PodTemplateSpec) error {
		before, stamp := pod.Spec.DeepCopy(), c.stamp
		if err := ensure(pod); err != nil {
			return err
		}
		if c.isOn() {
			digests, err := apply.ReadDigests(ctx, &c.attempt.session, c.workload.Namespace, addedSources(before, &pod.Spec))
			if err != nil {
				return err
			}
			next, changed := digests.Since(c.previous())
			if maps.Copy(c.current, next); changed || c.attempt.scope.options.withoutRecord {
				stamp = next.String()
			}
		}
		if stamp != "" {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, c.annotation(), stamp)
		}
		return nil
	}
}

func (c *injectedConfig) previous() podconfig.Digests {
	previous := podconfig.Parse(c.noted)
	for source, digest := range podconfig.Parse(c.stamp) {
		previous[source] = cmp.Or(digest, previous[source])
	}
	return previous
}

// save notes the sources that are new. A digest that is noted stays, or a crash could lose a restart.
func (c *injectedConfig) save(ctx context.Context, h *Handle) error {
	if !h.Recording() || !c.isOn() && c.noted == "" {
		return nil
	}
	noted, next := podconfig.Parse(c.noted), podconfig.Digests{}
	for source, digest := range c.current {
		next[source] = cmp.Or(noted[source], digest)
	}
	return h.SetNote(ctx, c.note(), next.String())
}

// addedSources returns the sources that only after has, and all that its new containers use.
func addedSources(before, after *corev1.PodSpec) podconfig.Sources {
	sourcesOf := func(pod *corev1.PodSpec) podconfig.Sources {
		content, _ := fields.Encode(pod) // A pod can always be encoded.
		return podconfig.SourcesOf(content)
	}
	added := corev1.PodSpec{Containers: slices.DeleteFunc(slices.Concat(after.InitContainers, after.Containers), func(c corev1.Container) bool {
		return slices.ContainsFunc(slices.Concat(before.InitContainers, before.Containers), func(old corev1.Container) bool { return old.Name == c.Name })
	})}
	for _, container := range added.Containers {
		for _, mount := range container.VolumeMounts {
			if i := slices.IndexFunc(after.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name }); i >= 0 {
				added.Volumes = append(added.Volumes, after.Volumes[i])
			}
		}
	}
	sources, had := sourcesOf(after), sourcesOf(before)
	maps.DeleteFunc(sources, func(source podconfig.Source, _ bool) bool { _, isOld := had[source]; return isOld })
	maps.Copy(sources, sourcesOf(&added))
	return sources
}
