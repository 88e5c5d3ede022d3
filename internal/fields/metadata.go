package fields

import "strings"

// EachLabelOrAnnotation visits the labels and annotations of an object and of every template within it, in no order.
// Place is the path of the map that has the entry, without positions in lists. A custom resource may have any name for
// such a map, as in podLabels, so the end of the name decides. A selector's labels are left out.
func EachLabelOrAnnotation(content Map, visit func(place, name string, value any)) {
	eachLabelOrAnnotation(nil, content, visit)
}

func eachLabelOrAnnotation(path []string, value any, visit func(place, name string, value any)) {
	switch value := value.(type) {
	case Map:
		hasEntries := len(path) > 0 && namesLabelsOrAnnotations(path[len(path)-1])
		for name, child := range value {
			if hasEntries {
				visit(strings.Join(path, "."), name, child)
			}
			eachLabelOrAnnotation(append(path, name), child, visit)
		}
	case []any:
		for _, item := range value {
			eachLabelOrAnnotation(path, item, visit)
		}
	}
}

func namesLabelsOrAnnotations(field string) bool {
	return field == "labels" || field == "annotations" || strings.HasSuffix(field, "Annotations") ||
		strings.HasSuffix(field, "Labels") && field != "matchLabels"
}
