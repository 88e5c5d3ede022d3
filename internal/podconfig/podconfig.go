// Package podconfig finds the ConfigMaps and Secrets of a pod, and tells when their data has changed.
package podconfig

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"

	"github.com/deploykit/deploykit/internal/fields"
	"github.com/deploykit/deploykit/internal/names"
	"github.com/deploykit/deploykit/internal/stored"
)

// Source is a ConfigMap or Secret in the pod's namespace.
type Source struct{ Kind, Name string }

func (s Source) String() string { return s.Kind + "/" + s.Name }

// Sources maps each source to whether the pod needs it in order to start.
type Sources map[Source]bool

// references has, for each field of a pod that refers to a source, the kind and the field with its name.
var references = map[string]struct{ kind, nameField string }{
	"configMap": {"ConfigMap", "name"}, "configMapRef": {"ConfigMap", "name"}, "configMapKeyRef": {"ConfigMap", "name"},
	"secret": {"Secret", "secretName"}, "secretRef": {"Secret", "name"}, "secretKeyRef": {"Secret", "name"},
}

// SourcesOf returns what the variables and volumes in a pod's spec refer to. The credentials of image pulls and of
// storage drivers are not the pod's configuration.
func SourcesOf(pod fields.Map) Sources {
	found := Sources{}
	for _, container := range slices.Concat(Items(pod, "initContainers"), Items(pod, "containers")) {
		for _, variable := range Items(container, "env") {
			from, _ := variable["valueFrom"].(fields.Map)
			found.add(from)
		}
		for _, from := range Items(container, "envFrom") {
			found.add(from)
		}
	}
	for _, volume := range Items(pod, "volumes") {
		found.add(volume)
		projected, _ := volume["projected"].(fields.Map)
		for _, from := range Items(projected, "sources") {
			found.add(from)
		}
	}
	return found
}

func (s Sources) add(parent fields.Map) {
	for field, value := range parent {
		reference, isReference := references[field]
		content, _ := value.(fields.Map)
		name, _ := content[reference.nameField].(string)
		if name == "" {
			name, _ = content["name"].(string) // A projected Secret.
		}
		if source := (Source{reference.kind, name}); isReference && name != "" {
			s[source] = s[source] || content["optional"] != true
		}
	}
}

// Items returns the maps in a list.
func Items(content fields.Map, list string) (items []fields.Map) {
	all, _ := content[list].([]any)
	for _, item := range all {
		if item, isMap := item.(fields.Map); isMap {
			items = append(items, item)
		}
	}
	return items
}

// Digest identifies the data of a ConfigMap or Secret. After an @ it has the expiry of the certificate
// in tls.crt, if there is one. It is stored, and so must never change. It is empty for a ConfigMap that restarts no pod.
func Digest(source fields.Map) string {
	metadata, _ := source["metadata"].(fields.Map)
	if annotations, _ := metadata["annotations"].(fields.Map); source["kind"] == "ConfigMap" && annotations[stored.NoRestartAnnotation] == "true" {
		return ""
	}
	parts := make([]string, 2)
	for i, field := range [...]string{"data", "binaryData"} {
		if entries, _ := source[field].(fields.Map); len(entries) > 0 {
			encoded, _ := json.Marshal(entries) // The values are strings.
			parts[i] = string(encoded)
		}
	}
	return names.Digest(parts...)[:16] + expirySuffix(source)
}

func expirySuffix(source fields.Map) string {
	data, _ := source["data"].(fields.Map)
	encoded, _ := data[corev1.TLSCertKey].(string)
	text, _ := base64.StdEncoding.DecodeString(encoded) // What is no certificate has no expiry.
	if certificates, err := cert.ParseCertsPEM(text); err == nil {
		return "@" + strconv.FormatInt(certificates[0].NotAfter.Unix(), 10)
	}
	return ""
}

// Digests has the [Digest] of each source. That of a needed source which is absent is empty.
type Digests map[string]string

// Parse is the inverse of String.
func Parse(text string) Digests {
	digests := Digests{}
	for entry := range strings.SplitSeq(text, ",") {
		if source, digest, found := strings.Cut(entry, "="); found {
			digests[source] = digest
		}
	}
	return digests
}

func (d Digests) String() string {
	var entries []string
	for _, source := range slices.Sorted(maps.Keys(d)) {
		entries = append(entries, source+"="+d[source])
	}
	return strings.Join(entries, ",")
}

// Since returns the digests to note, and whether any data differs from the previous ones. An absent source keeps
// its digest, since new pods could not start without it.
func (d Digests) Since(previous Digests) (next Digests, changed bool) {
	next = maps.Clone(d)
	for source, digest := range d {
		if digest == "" {
			next[source] = previous[source]
		}
		changed = changed || previous[source] != "" && next[source] != previous[source]
	}
	return next, changed
}

// ExpiryOfReplaced returns the earliest expiry among the certificates in d whose data differs in next, or zero.
func (d Digests) ExpiryOfReplaced(next Digests) (earliest time.Time) {
	for source, digest := range d {
		_, suffix, _ := strings.Cut(digest, "@")
		seconds, err := strconv.ParseInt(suffix, 10, 64)
		if expiry := time.Unix(seconds, 0); err == nil && next[source] != digest && (earliest.IsZero() || expiry.Before(earliest)) {
			earliest = expiry
		}
	}
	return earliest
}
