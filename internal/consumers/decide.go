// Package consumers finds the workloads and pods that use a rotating Secret, and says which of them may still have older data.
package consumers

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/deploykit/deploykit/internal/engine/object"
	"github.com/deploykit/deploykit/internal/podconfig"
)

// View is what is known about a rotation's Secrets and their consumers. Each list has a fixed order.
type View struct {
	// Secrets are the one that rotates, and those derived from it, such as a CA's certificates.
	Secrets []Secret
	// Absent are Secrets that may be among those once they are back.
	Absent    []podconfig.Source
	Workloads []Workload
	Pods      []Pod
	// Recreating are the records of the scopes that are creating a workload again. It is absent for a moment, while its pods run on.
	Recreating []object.Ref
	// Reloading selects the pods that are trusted to take new data in without a restart. Any other must have started with it.
	Reloading labels.Selector
	// AwaitsListing says that a search has yet to show whether there are further consumers.
	AwaitsListing bool
}

// Secret is the present version of a Secret.
type Secret struct {
	podconfig.Source
	Live   *object.Live
	Digest string
	// Written is by the server's clock, and zero if it is not known.
	Written time.Time
	// IsOutdated says that the Secret has not followed the rotation yet, so that no restart would help.
	IsOutdated bool
}

// Workload is an object of any kind that has a pod template.
type Workload struct {
	Ref     object.Ref
	Sources podconfig.Sources
	// RestartsFor has the data that the pod template is up to date with: one entry for the workload's owner, and one for each sidecar.
	RestartsFor []podconfig.Digests
	// Annotations are those of the pod template that hold digests.
	Annotations map[string]string
	Selector    labels.Selector
	// Rollout says why not all pods have the present template, or is empty.
	Rollout string
	// HasUnknownStatus says that only the workload's own scope has a rule for its status, so that a rollout is given time instead.
	HasUnknownStatus bool
}

// Pod is a pod that has not ended.
type Pod struct {
	Ref     object.Ref
	Sources podconfig.Sources
	Labels  labels.Set
	// Annotations are those that hold digests.
	Annotations map[string]string
	Created     time.Time
	IsOfJob     bool
}

// Verdict says whether the consumers have the present data.
type Verdict struct {
	// Awaited names a consumer that has not, and why. It is empty if there is none.
	Awaited string
	// AnyReloads says that a consumer takes the data in at a time that nobody reports, as one does that is never restarted for it.
	AnyReloads bool
}

// Decide is pure.
func (v *View) Decide() (verdict Verdict) {
	add := func(ref object.Ref, lag string, reloads bool) {
		if verdict.AnyReloads = verdict.AnyReloads || reloads; lag != "" {
			verdict.Awaited = cmp.Or(verdict.Awaited, ref.Kind+" "+ref.Name+": "+lag)
		}
	}
	for _, ref := range v.Recreating {
		add(ref, "a workload in this record is being created again", false)
	}
	for _, w := range v.Workloads {
		lag, reloads := v.judgeWorkload(w)
		add(w.Ref, lag, reloads)
	}
	for _, p := range v.Pods {
		lag, reloads := v.judgePod(p)
		add(p.Ref, lag, reloads)
	}
	if v.AwaitsListing {
		verdict.Awaited = cmp.Or(verdict.Awaited, "the next list of the namespace's workloads and pods")
	}
	return verdict
}

func (v *View) judgeWorkload(w Workload) (lag string, reloads bool) {
	for _, source := range v.Absent {
		if _, isUsed := w.Sources[source]; isUsed && slices.ContainsFunc(digestsOf(source, w.RestartsFor), podconfig.IsOfCertificate) {
			lag = cmp.Or(lag, "its certificate's Secret "+source.Name+" is absent")
		}
	}
	var rollout string
	for _, s := range v.usedBy(w.Sources) {
		switch digests := digestsOf(s.Source, w.RestartsFor); {
		case s.IsOutdated:
			lag = cmp.Or(lag, s.outdatedLag())
		case len(digests) == 0:
			reloads = true
		case s.differsFromAny(digests):
			lag = cmp.Or(lag, "the workload has not been restarted for "+s.String())
		default:
			rollout, reloads = w.Rollout, reloads || w.HasUnknownStatus
		}
	}
	return cmp.Or(lag, rollout), reloads
}

// judgePod covers what no workload's status shows: pods that are terminating, and those whose workload is absent or unknown.
func (v *View) judgePod(p Pod) (lag string, reloads bool) {
	var startedWith []podconfig.Digests
	for _, text := range p.Annotations {
		startedWith = append(startedWith, podconfig.Parse(text))
	}
	workloads := v.workloadsOf(p)
	for _, s := range v.usedBy(p.Sources) {
		digests := digestsOf(s.Source, startedWith)
		isOutdated := s.differsFromAny(digests)
		if len(workloads) > 0 {
			isOutdated = !slices.ContainsFunc(workloads, func(w Workload) bool {
				return len(digestsOf(s.Source, w.RestartsFor)) == 0 || maps.Equal(w.Annotations, p.Annotations)
			})
		}
		reloads = reloads || len(workloads) == 0 && len(digests) == 0
		needsRestart := !v.Reloading.Matches(p.Labels) && !slices.Contains(digests, s.Digest)
		// A pod reads a Secret when it starts, whatever its annotations say.
		switch isOlder := s.Written.IsZero() || !p.Created.After(s.Written); {
		case s.IsOutdated:
			lag = cmp.Or(lag, s.outdatedLag())
		case isOlder && (isOutdated || needsRestart || p.IsOfJob):
			lag = cmp.Or(lag, "the pod has started with an older "+s.String()+", and must end or be deleted")
		}
	}
	return lag, reloads
}

func (v *View) workloadsOf(p Pod) []Workload {
	return slices.DeleteFunc(slices.Clone(v.Workloads), func(w Workload) bool { return w.Selector == nil || !w.Selector.Matches(p.Labels) })
}

func (v *View) usedBy(sources podconfig.Sources) (used []Secret) {
	for _, s := range v.Secrets {
		if _, isUsed := sources[s.Source]; isUsed {
			used = append(used, s)
		}
	}
	return used
}

func (s Secret) outdatedLag() string {
	return "it uses " + s.String() + ", which still has the old value"
}

func (s Secret) differsFromAny(digests []string) bool {
	return slices.ContainsFunc(digests, func(digest string) bool { return digest != s.Digest })
}

func digestsOf(source podconfig.Source, all []podconfig.Digests) (found []string) {
	for _, digests := range all {
		if digest, isThere := digests[source.String()]; isThere {
			found = append(found, digest)
		}
	}
	return found
}
