package webhook

import (
	"reflect"
	"slices"
	"strings"
)

// serverDefaults are what the server fills in, by field name, before it calls a webhook. An ensurer that
// replaces its own container drops them, which is no change.
var serverDefaults = map[string]any{
	"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File",
	"protocol": "TCP", "apiVersion": "v1", "divisor": "0", "defaultMode": int64(0o644),
	"scheme": "HTTP", "timeoutSeconds": int64(1), "periodSeconds": int64(10), "successThreshold": int64(1), "failureThreshold": int64(3),
}

// identifiers are the fields that tell the items of a list apart. The first that an item has counts.
var identifiers = []string{"mountPath", "name", "containerPort"}

// replay makes in sent the change from before to after. Before is sent as this build's Go types see it: without
// the fields that they do not know, and with some empty ones added.
//
// InItem says that this is within a list, as all that has defaults is, and no label or annotation.
func replay(sent, before, after any, inItem bool) any {
	if reflect.DeepEqual(before, after) {
		return sent
	}
	switch after := after.(type) {
	case map[string]any:
		sent, isObject := sent.(map[string]any)
		if before, wasObject := before.(map[string]any); isObject && wasObject {
			replayFields(sent, before, after, inItem)
			return sent
		}
	case []any:
		sent, _ := sent.([]any)
		if before, _ := before.([]any); len(before) == len(sent) {
			return replayItems(sent, before, after)
		}
	}
	return after
}

func replayFields(sent, before, after map[string]any, inItem bool) {
	for name, value := range before {
		if _, kept := after[name]; !kept && (!inItem || !isDefault(name, value, after)) {
			delete(sent, name)
		}
	}
	for name, value := range after {
		if !reflect.DeepEqual(before[name], value) {
			sent[name] = replay(sent[name], before[name], value, inItem)
		}
	}
}

// replayItems follows each item to its new position, so that its unknown fields stay with it.
func replayItems(sent, before, after []any) []any {
	result, unmatched := slices.Clone(after), slices.Clone(before)
	for i, item := range after {
		j := slices.IndexFunc(unmatched, func(old any) bool { return reflect.DeepEqual(old, item) })
		if j < 0 {
			j = slices.IndexFunc(unmatched, func(old any) bool { return sameItem(old, item) })
		}
		if j >= 0 {
			result[i], unmatched[j] = replay(sent[j], before[j], item, true), nil
		}
	}
	return result
}

func sameItem(a, b any) bool {
	first, _ := a.(map[string]any)
	second, _ := b.(map[string]any)
	i := slices.IndexFunc(identifiers, func(name string) bool { return first[name] != nil })
	return i >= 0 && first[identifiers[i]] == second[identifiers[i]]
}

// isDefault reports whether the server would give a field of parent that value if it were unset.
func isDefault(name string, value any, parent map[string]any) bool {
	if name != "imagePullPolicy" {
		return reflect.DeepEqual(serverDefaults[name], value)
	}
	image, _ := parent["image"].(string)
	tagged, _, hasDigest := strings.Cut(image[strings.LastIndex(image, "/")+1:], "@")
	if _, tag, _ := strings.Cut(tagged, ":"); tag == "latest" || tag == "" && !hasDigest {
		return value == "Always"
	}
	return value == "IfNotPresent"
}
