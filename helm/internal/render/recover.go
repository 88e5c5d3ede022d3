package render

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// This file finds, for a call, the value that stood in the same place of the previous objects. So a password stays
// with its key although the chart's calls have moved, and although Helm has generated it.

// minTraceable is the length below which a value could be anywhere by chance.
const minTraceable = 4

// recoverValues returns what the calls that probe has seen are to give. Probed is what came of those calls.
func recoverValues(probe *generator, probed, previous *Manifest) map[site]Generated {
	now, before := textsOf(probed), textsOf(previous)
	placed, taken := map[site]Generated{}, map[string]bool{}
	for _, call := range probe.used {
		found := map[string]string{}
		for field, text := range call.Secrets() {
			if old := trace(text, now, before); old != "" {
				found[field] = old
			}
		}
		if old, ok := asEarlierValue(call, found, previous); ok && !taken[string(old.Value)] {
			placed[call.site], taken[string(old.Value)] = old, true
		}
	}
	// A new call must not get the value of one that has moved on.
	for _, call := range probe.used {
		i := slices.IndexFunc(previous.Generated, call.isSameCall)
		if _, isPlaced := placed[call.site]; !isPlaced && call.isToken() && i >= 0 && taken[string(previous.Generated[i].Value)] {
			placed[call.site] = call
		}
	}
	return placed
}

func asEarlierValue(call Generated, found map[string]string, previous *Manifest) (Generated, bool) {
	for _, old := range previous.Generated {
		for field, text := range old.Secrets() {
			if old.Function == call.Function && text != "" && found[field] == text {
				if call.isToken() {
					old.Input = "" // A password outlives a change of its length.
				}
				return old, true
			}
		}
	}
	// A CA whose key the chart has not kept can sign nothing more, so a certificate is taken only whole.
	if !previous.fromHelm || len(found) == 0 || len(found) < len(call.Secrets()) || strings.HasPrefix(call.Function, "genSignedCert") {
		return Generated{}, false
	}
	var value any = found
	if text, isText := found[""]; isText {
		value = text
	}
	encoded, err := json.Marshal(value)
	return Generated{Value: encoded}, err == nil
}

// trace returns what before has where now has value, plain or in base64. It returns "" if it cannot tell.
func trace(value string, now, before map[string]string) string {
	if len(value) < minTraceable {
		return ""
	}
	for _, path := range slices.Sorted(maps.Keys(now)) {
		if old := counterpart(value, now[path], before[path]); old != "" {
			return old
		}
		encoded := counterpart(base64.StdEncoding.EncodeToString([]byte(value)), now[path], before[path])
		if old, err := base64.StdEncoding.DecodeString(encoded); err == nil && len(old) > 0 {
			return string(old)
		}
	}
	return ""
}

// counterpart finds a value within a longer text by the start of its line.
func counterpart(value, now, before string) string {
	head, _, found := strings.Cut(now, value)
	if !found {
		return ""
	} else if now == value {
		return before
	}
	start := "\n" + head[strings.LastIndex(head, "\n")+1:]
	parts := strings.SplitN("\n"+before, start, strings.Count("\n"+head, start)+1)
	if rest := parts[len(parts)-1]; len(parts) == strings.Count("\n"+head, start)+1 && len(rest) >= len(value) {
		return rest[:len(value)]
	}
	return ""
}

// textsOf returns all strings of the objects and hooks by their paths, and those of a Secret decoded.
func textsOf(m *Manifest) map[string]string {
	texts := map[string]string{}
	for _, obj := range m.AllObjects() {
		id := obj.GetKind() + "/" + obj.GetName()
		collect(texts, id, obj.Object)
		if obj.GetKind() != "Secret" {
			continue
		}
		for field, decode := range map[string]bool{"data": true, "stringData": false} {
			entries, _, _ := unstructured.NestedStringMap(obj.Object, field)
			for key, text := range entries {
				if decoded, err := base64.StdEncoding.DecodeString(text); decode && err == nil {
					text = string(decoded)
				}
				delete(texts, id+"."+field+"."+key)
				texts[id+" "+key] = text
			}
		}
	}
	return texts
}

func collect(texts map[string]string, path string, value any) {
	switch value := value.(type) {
	case string:
		texts[path] = value
	case map[string]any:
		for key, item := range value {
			collect(texts, path+"."+key, item)
		}
	case []any:
		for i, item := range value {
			var key any = i
			if named, _ := item.(map[string]any); named["name"] != nil {
				key = named["name"]
			}
			collect(texts, fmt.Sprintf("%s[%v]", path, key), item)
		}
	}
}
