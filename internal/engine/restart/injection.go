package restart

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/deploykit/deploykit/internal/engine/apiclient"
	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/engine/ownership"
	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/podconfig"
	"github.com/deploykit/deploykit/internal/stored"
)

// Injection is [OnConfigChange] for additions to someone else's workload. It adds an annotation once the data has
// changed that the additions refer to. Until then a note has the digests, so that turning the policy on restarts nothing.
type Injection struct {
	Identity ownership.Identity
	Workload object.Ref
	Reader   apiclient.Reader
	// Notes is nil for a scope without a record.
	Notes stored.Notes
	IsOn  bool

	// onTemplate is the annotation that the workload has, and noted the note.
	onTemplate, noted string
	current           podconfig.Digests
}

func (c *Injection) annotation() string { return InjectionAnnotation(c.Identity.ID()) }
func (c *Injection) note() string       { return InjectionNote(c.Workload) }

// InjectionAnnotation names the annotation on a pod template that has the digests of a component's latest restart.
// It stays when the policy is turned off, since its removal would restart the pods.
func InjectionAnnotation(componentID string) string {
	return stored.ConfigAnnotation + "-" + componentID
}

// InjectionNote names the note that has the digests from before the first restart. It is set only while the policy is on.
func InjectionNote(workload object.Ref) string {
	return stored.ConfigNotePrefix + workload.Kind + "/" + workload.Name
}

// InjectedDigests returns the data that the pods are known to run with, from the values of that note and annotation.
// It has only the sources whose change restarts the pods.
func InjectedDigests(noted, onTemplate string) podconfig.Digests {
	digests, restarted := podconfig.Parse(noted), podconfig.Parse(onTemplate)
	for source, first := range digests {
		digests[source] = cmp.Or(restarted[source], first)
	}
	return digests
}

// Wrap returns ensure with the annotation among its additions.
func (c *Injection) Wrap(ctx context.Context, ensure func(*corev1.PodTemplateSpec) error) (func(*corev1.PodTemplateSpec) error, error) {
	if err := c.read(ctx); err != nil || !c.IsOn && c.onTemplate == "" {
		return ensure, err
	}
	return func(pod *corev1.PodTemplateSpec) error {
		before, value := pod.Spec.DeepCopy(), c.onTemplate
		if err := ensure(pod); err != nil {
			return err
		}
		if c.IsOn {
			digests, err := readDigests(ctx, c.Reader, c.Workload.Namespace, addedSources(before, &pod.Spec))
			if err != nil {
				return err
			}
			next, changed := digests.Since(c.previous())
			if maps.Copy(c.current, next); changed || c.Notes == nil {
				value = next.String()
			}
		}
		if value != "" {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, c.annotation(), value)
		}
		return nil
	}, nil
}

func (c *Injection) read(ctx context.Context) error {
	c.current = podconfig.Digests{}
	live, err := c.Reader.Get(ctx, c.Workload, apiclient.Named)
	if live != nil {
		c.onTemplate, _ = object.MapAt(live.Content(), templateAnnotations...)[c.annotation()].(string)
	}
	if err == nil && c.Notes != nil {
		c.noted, err = c.Notes.Note(ctx, c.note())
	}
	return err
}

func (c *Injection) previous() podconfig.Digests {
	previous := podconfig.Parse(c.noted)
	for source, digest := range podconfig.Parse(c.onTemplate) {
		previous[source] = cmp.Or(digest, previous[source])
	}
	return previous
}

// CertificateExpiry returns the end of a certificate that the additions replace in the pods, or zero.
func (c *Injection) CertificateExpiry() time.Time { return c.previous().ExpiryOfReplaced(c.current) }

// Save notes the sources that are new. A digest that is noted stays, or a crash could lose a restart.
func (c *Injection) Save(ctx context.Context) error {
	if c.Notes == nil || !c.IsOn && c.noted == "" {
		return nil
	}
	noted, next := podconfig.Parse(c.noted), podconfig.Digests{}
	for source, digest := range c.current {
		next[source] = cmp.Or(noted[source], digest)
	}
	return c.Notes.SetNote(ctx, c.note(), next.String())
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
