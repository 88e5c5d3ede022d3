package generated

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	namePath = "metadata.name"
	// shapePath stands for which fields an object has, or which objects there are.
	shapePath = "(shape)"
)

// Place names one text of one object, as in "Secret/db:data.password". It has the namespace only if that is not the
// release's. It is stored, and users write it.
type Place string

func placeOf(object, path string) Place { return Place(object + ":" + path) }

// object may have a colon in its name, as a ClusterRole does. A Secret's and a ConfigMap's has none.
func (p Place) object() string {
	object, _, _ := strings.Cut(string(p), ":")
	return object
}

func (p Place) isOfKind(kinds ...string) bool {
	kind, _, _ := strings.Cut(string(p), "/")
	return slices.Contains(kinds, kind)
}

func (p Place) isData() bool {
	return p.isOfKind("Secret", "ConfigMap") && !strings.Contains(string(p), ":metadata.") && !p.isRemark()
}

func (p Place) isSecret() bool { return p.isData() && p.isOfKind("Secret") }

// isRemark holds for an annotation, which often is a checksum that must follow what it sums up.
func (p Place) isRemark() bool {
	return strings.Contains(string(p), "metadata.annotations.") || strings.HasSuffix(string(p), ":"+shapePath)
}

// isPassing holds where no data can depend on an old value.
func (p Place) isPassing() bool { return p.isRemark() || p.isOfKind("Job", "Pod") }

// rank is lowest for the places whose value counts most.
func (p Place) rank() int {
	return slices.Index([]bool{p.isSecret(), !p.isPassing(), !p.isRemark(), true}, true)
}

// objectName returns the first part of the places in an object of that name.
func objectName(obj *unstructured.Unstructured, name, releaseNamespace string) string {
	if namespace := obj.GetNamespace(); namespace != "" && namespace != releaseNamespace {
		name = namespace + "/" + name
	}
	return obj.GetKind() + "/" + name
}

// leaf is the text at a path.
type leaf struct {
	text string
	// original is the text as the object spells it.
	original string
	// set changes the object, and reports whether the path can take that text.
	set func(string) bool
}

func newLeaf(original string, set func(string) bool) leaf {
	return leaf{withPlainPEM(original), original, func(text string) bool { return set(respelt(text, original)) }}
}

// leavesOf returns all texts of an object by their paths. Those of a Secret are decoded.
func leavesOf(obj *unstructured.Unstructured) map[string]leaf {
	leaves, content := map[string]leaf{}, obj.Object
	if obj.GetKind() == "Secret" {
		content = maps.Clone(content)
		delete(content, "data")
		delete(content, "stringData")
		data, _ := obj.Object["data"].(map[string]any)
		for key, value := range data {
			text, _ := value.(string)
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
				leaves["data."+key] = newLeaf(string(decoded), func(text string) bool { data[key] = toBase64(text); return true })
			}
		}
		addLeaves(leaves, "data.", obj.Object["stringData"])
	}
	addLeaves(leaves, "", content)
	return leaves
}

func addLeaves(leaves map[string]leaf, prefix string, value any) {
	fields, _ := value.(map[string]any)
	for key, field := range fields {
		switch field := field.(type) {
		case nil:
		case string:
			leaves[prefix+key] = newLeaf(field, func(text string) bool { fields[key] = text; return true })
		case map[string]any:
			addLeaves(leaves, prefix+key+".", field)
		case []any:
			addList(leaves, prefix+key, field)
		default:
			text, _ := json.Marshal(field) // It was JSON.
			leaves[prefix+key] = newLeaf(string(text), func(string) bool { return false })
		}
	}
}

// addList goes by the items' names. An item without one has no lasting identity, so such a list is one text, with a line
// for each item.
func addList(leaves map[string]leaf, path string, items []any) {
	byName := map[string]any{}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		metadata, _ := fields["metadata"].(map[string]any)
		name, _ := fields["name"].(string)
		nested, _ := metadata["name"].(string)
		byName[cmp.Or(name, nested)] = item
	}
	if _, hasUnnamed := byName[""]; !hasUnnamed && len(byName) == len(items) {
		for name, item := range byName {
			addLeaves(leaves, path+"["+name+"].", item)
		}
		return
	}
	var lines strings.Builder
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		_ = encoder.Encode(item) // It was JSON.
	}
	leaves[path] = newLeaf(lines.String(), func(text string) bool {
		decoder := json.NewDecoder(strings.NewReader(text))
		for i := range items {
			var item any
			if decoder.Decode(&item) != nil || !haveSameShape("", asJSON(items[i]), item, func(_, _, _ string) bool { return true }) {
				return false
			}
			items[i] = item
		}
		return true
	})
}

// asJSON returns a value with the types that package json gives it.
func asJSON(value any) (decoded any) {
	data, _ := json.Marshal(value) // It was JSON.
	_ = json.Unmarshal(data, &decoded)
	return decoded
}

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// fromBase64 returns "" for a text that is not base64.
func fromBase64(text string) string {
	decoded, err := base64.StdEncoding.Strict().DecodeString(text)
	if err != nil {
		return ""
	}
	return string(decoded)
}
