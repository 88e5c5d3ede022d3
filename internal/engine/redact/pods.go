package redact

import (
	"slices"

	"github.com/deploykit/deploykit/internal/fields"
)

// PublicNames returns the images in an object, and the names of its containers.
func PublicNames(content fields.Map) (found []string) {
	walk("", content["spec"], func(parent, name, text string) {
		if name == "image" || name == "name" && (parent == "containers" || parent == "initContainers") {
			found = append(found, text)
		}
	})
	return found
}

// SecretsQuotable returns the names of the Secrets that a pod uses, if one of its containers has left a
// termination message, which may quote them.
func SecretsQuotable(pod fields.Map) (found []string) {
	hasMessage := false
	walk("", pod["status"], func(parent, name, _ string) { hasMessage = hasMessage || parent == "terminated" && name == "message" })
	if !hasMessage {
		return nil
	}
	walk("", pod["spec"], func(parent, name, text string) {
		if name == "secretName" || name == "name" && slices.Contains([]string{"secretKeyRef", "secretRef", "secret"}, parent) {
			found = append(found, text)
		}
	})
	return found
}

// walk visits every string field, with the name of the field or list that holds its object.
func walk(parent string, value any, visit func(parent, name, text string)) {
	switch value := value.(type) {
	case fields.Map:
		for name, child := range value {
			if text, isText := child.(string); isText && text != "" {
				visit(parent, name, text)
			}
			walk(name, child, visit)
		}
	case []any:
		for _, item := range value {
			walk(parent, item, visit)
		}
	}
}
