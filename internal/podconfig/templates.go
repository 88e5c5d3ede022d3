package podconfig

import (
	"strings"

	"github.com/deploykit/deploykit/internal/fields"
)

// PodSpecs returns the pod specs in a spec, however deep they are. So it serves a Pod, a CronJob and a custom kind.
func PodSpecs(spec fields.Map) (pods []fields.Map) {
	if len(Items(spec, "containers")) > 0 {
		return []fields.Map{spec}
	}
	for field, value := range spec {
		children := Items(spec, field)
		if child, isMap := value.(fields.Map); isMap {
			children = []fields.Map{child}
		}
		for _, child := range children {
			pods = append(pods, PodSpecs(child)...)
		}
	}
	return pods
}

// SourcesIn is [SourcesOf] for all [PodSpecs], and also has the Secrets that storage drivers read when they mount a volume.
func SourcesIn(spec fields.Map) Sources {
	found := Sources{}
	for _, pod := range PodSpecs(spec) {
		for source, isNeeded := range SourcesOf(pod) {
			found[source] = found[source] || isNeeded
		}
		for _, volume := range Items(pod, "volumes") {
			found.addCredentials(volume)
		}
	}
	return found
}

func (s Sources) addCredentials(volume fields.Map) {
	for _, value := range volume {
		driver, _ := value.(fields.Map)
		for _, field := range [...]string{"secretRef", "nodePublishSecretRef"} {
			reference, _ := driver[field].(fields.Map)
			if name, _ := reference["name"].(string); name != "" {
				s[Source{"Secret", name}] = true
			}
		}
	}
}

// IsOfCertificate reports whether a [Digest] is that of a Secret with a certificate.
func IsOfCertificate(digest string) bool { return strings.Contains(digest, "@") }
