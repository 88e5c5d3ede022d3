package podconfig

import (
	"strings"

	"github.com/deploykit/deploykit/internal/fields"
)

// SourcesIn is [SourcesOf] for all pod specs in a spec, however deep they are. So it serves a Pod, a CronJob and a custom kind.
func SourcesIn(spec fields.Map) Sources {
	if len(Items(spec, "containers")) > 0 {
		return SourcesOf(spec)
	}
	found := Sources{}
	for field, value := range spec {
		children := Items(spec, field)
		if child, isMap := value.(fields.Map); isMap {
			children = []fields.Map{child}
		}
		for _, child := range children {
			for source, isNeeded := range SourcesIn(child) {
				found[source] = found[source] || isNeeded
			}
		}
	}
	return found
}

// IsOfCertificate reports whether a [Digest] is that of a Secret with a certificate.
func IsOfCertificate(digest string) bool { return strings.Contains(digest, "@") }
