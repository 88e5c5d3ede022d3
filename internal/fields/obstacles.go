package fields

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

var probeHandlers = []string{"exec", "httpGet", "tcpSocket", "grpc"}

// alternatives lists, by the name of the field or list that holds them, fields of which only one may be set.
var alternatives = map[string][]string{
	"env":            {"value", "valueFrom"},
	"livenessProbe":  probeHandlers,
	"readinessProbe": probeHandlers,
	"startupProbe":   probeHandlers,
}

// Obstacles returns the fields of a built-in kind that would make it invalid once desired is merged in.
// Apply leaves them, since they are defaults or someone else's edits: the rollingUpdate beside a new
// Recreate strategy, or a port that was renumbered and now shares its name with a desired one.
func Obstacles(live, desired Map) *fieldpath.Set {
	found := fieldpath.NewSet()
	findObstacles(found, nil, "", live, desired)
	return found
}

func findObstacles(found *fieldpath.Set, path fieldpath.Path, parent string, live, desired Map) {
	for name := range live {
		if desired[name] == nil && excludes(parent, desired, name) {
			found.Insert(append(path.Copy(), Field(name)))
		}
	}
	for name, value := range desired {
		childPath := append(path.Copy(), Field(name))
		switch value := value.(type) {
		case Map:
			child, _ := live[name].(Map)
			findObstacles(found, childPath, name, child, value)
		case []any:
			if items, _ := live[name].([]any); IsKeyed(name) {
				findInList(found, childPath, name, items, value)
			}
		}
	}
}

func findInList(found *fieldpath.Set, path fieldpath.Path, list string, live, desired []any) {
	for _, item := range live {
		key := KeyOf(list, item)
		itemPath := append(path.Copy(), Element(key))
		content, _ := item.(Map)
		if i := Index(desired, key); i >= 0 {
			wanted, _ := desired[i].(Map)
			findObstacles(found, itemPath, list, content, wanted)
		} else if list == "ports" && portNameTaken(content, desired) {
			found.Insert(itemPath)
		}
	}
}

// portNameTaken also holds for a Service's unnamed port, which must be its only one.
func portNameTaken(port Map, desired []any) bool {
	if port["name"] == nil {
		return port["port"] != nil && len(desired) > 0
	}
	return Index(desired, Key{"name": port["name"]}) >= 0
}

// excludes reports whether desired rules out a sibling field of that name.
func excludes(parent string, desired Map, name string) bool {
	switch parent {
	case "strategy", "updateStrategy":
		return name == "rollingUpdate" && desired["type"] != nil && desired["type"] != "RollingUpdate"
	case "volumes":
		return len(desired) > 1 // A name and one source.
	default:
		group := alternatives[parent]
		return slices.Contains(group, name) && slices.ContainsFunc(group, func(other string) bool { return desired[other] != nil })
	}
}
